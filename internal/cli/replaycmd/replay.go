// Package replaycmd implements `hookify replay`.
package replaycmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hookify/internal/changeset"
	"hookify/internal/cli/backtest"
	"hookify/internal/cli/hooktest"
	"hookify/internal/cli/log"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/replay"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/redact"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
	"hookify/layout"
)

// Options are the flags of `hookify replay`.
type Options struct {
	Input                    replay.Input // the flags that describe or modify the event
	Since                    string       // if set, the command is a backtest
	StartProcesses           bool         // in a backtest
	DryRun, Save, Full, JSON bool
}

// RunCommand runs a backtest if options.Since is set, and otherwise replays the event in source: an event name, a
// file, "-" for stdin, a record ID or "last".
func RunCommand(ctx context.Context, source string, options Options) error {
	input := options.Input
	describesEvent := source+input.Host != "" || input.Sample != (event.Sample{}) || len(input.Set)+len(input.Changed) > 0
	switch {
	case options.Since == "" && options.StartProcesses:
		return errors.New("--run requires --since; a single replay starts processes by default")
	case options.Since == "" && source == "":
		return errors.New("missing argument: give an event, a file, a record ID, last or --since; see `hookify replay --help`")
	case options.Since == "":
		return replayEvent(ctx, source, options)
	case describesEvent || options.Save:
		return errors.New("--since evaluates the recorded events, so it cannot be combined with an event, its flags or --save")
	}
	since, err := log.ParseTime(options.Since, time.Now())
	if err != nil {
		return err
	}
	return backtest.RunCommand(ctx, project.OpenWorkspace(), backtest.Options{
		Since: since, Hook: input.Hook, StartProcesses: options.StartProcesses && !options.DryRun, Full: options.Full, JSON: options.JSON,
	})
}

// replayEvent returns output.ExitError(2) if the event is blocked, and output.ExitError(1) if a hook failed.
func replayEvent(ctx context.Context, source string, options Options) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	input, err := loadInput(w, source, options.Input)
	if err != nil {
		return err
	}
	result, err := replay.DispatchInput(ctx, w, input, options.DryRun)
	if err != nil {
		return err
	}
	if options.JSON {
		err = printJSON(p, result)
		p = output.NewPrinter(os.Stderr)
	} else {
		printResult(p, result, options.Full)
	}
	switch {
	case err != nil:
		return err
	case options.Save && options.DryRun:
		return errors.New("a dry run has no decision to save")
	case options.Save:
		return saveCase(p, w, input, result)
	case result.IsBlocked():
		return output.ExitError(2)
	case result.GetOutcome() == replay.OutcomeFail:
		return output.ExitError(1)
	}
	return nil
}

// loadInput interprets source as an event name, a file or a record ID, in that order, and applies flags to the result.
func loadInput(w *workspace.Workspace, source string, flags replay.Input) (input replay.Input, err error) {
	if _, ok := event.ParseName(source); ok {
		flags.Event = source
		dir := fsutil.ResolvePath(w.StartDir)
		flags.Cwd, _ = fsutil.GetRelativePath(w.Root.Dir, dir)
		flags.File = strings.TrimPrefix(flags.File, dir+"/") // keeps a saved case valid in another checkout
		return flags, nil
	}
	if source == "-" || source != "last" && (fsutil.PathExists(source) || strings.ContainsAny(source, "./")) {
		input.Payload, err = readPayload(source)
	} else {
		input, err = loadRecordedInput(w, source)
	}
	if err == nil && flags.Sample != (event.Sample{}) {
		err = errors.New("a complete event is modified with --set PATH=VALUE, as in --set tool_input.command=ls")
	}
	input.Host = cmp.Or(flags.Host, input.Host)
	input.Hook = flags.Hook
	input.Set = flags.Set
	input.Changed = flags.Changed
	return input, err
}

// readPayload reads the file at path, or stdin for "-". An empty file yields " ", since an empty Payload denotes a sample.
func readPayload(path string) (content string, err error) {
	if path == "-" {
		var data []byte
		data, err = io.ReadAll(io.LimitReader(os.Stdin, event.MaxSize+1))
		content = string(data)
	} else {
		content, err = fsutil.ReadFile(path, event.MaxSize)
	}
	return cmp.Or(fsutil.NormalizeText(content), " "), err
}

func loadRecordedInput(w *workspace.Workspace, id string) (replay.Input, error) {
	records := journal.FindRecords(w.Store, id)
	switch {
	case records != nil:
		return replay.NewRecordedInput(&records[0])
	case id == "last":
		return replay.Input{}, errors.New("no event with hooks has been recorded here yet; try `hookify replay pre_tool_use --command ls`")
	}
	hint := "; `hookify log` lists the records"
	if diagnostic.FindNearest(id, event.ListNameStrings()) != "" {
		hint = diagnostic.FormatSuggestion(id, event.ListNameStrings())
	}
	return replay.Input{}, fmt.Errorf("%q is not an event, a file or a record%s", id, hint)
}

// saveCase appends input and the outcome of result to tests/saved.toml.
func saveCase(p *output.Printer, w *workspace.Workspace, input replay.Input, result *replay.Result) error {
	hooksDir := cmp.Or(w.Project, w.User)
	if hooksDir == nil {
		return project.NewNoHooksDirError(false)
	}
	step := hooktest.Step{Input: input.MakePortable(w.Root.Dir), Expect: result.GetOutcome()}
	step.Payload = redact.MaskSecrets(step.Payload)
	merged := result.GetMergedRecord()
	name := strings.TrimSpace(output.GetEventName(merged) + " " + output.FormatOneLine(merged.Summary, 60))
	change, err := hooktest.PlanCaseAppend(filepath.Join(hooksDir.Path, layout.TestsDir, "saved.toml"), name, step)
	if err != nil {
		return err
	}
	change.Verb = "saved"
	p.PrintLine()
	return p.ApplyPlan(changeset.Plan{change})
}
