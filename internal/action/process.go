package action

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/strutil"
	"hookify/runner"
	"hookify/runner/prestart"
)

// runProcess runs process with the environment of a script, and with the event on stdin unless process.Stdin is set.
// The result has Process if it started, and Failure if it did not exit by itself. Its output is not parsed.
func (r *Runtime) runProcess(ctx context.Context, call *hook.Invocation, process runner.Command) hook.Result {
	h, ev := call.Hook, call.Event
	switch {
	case r.DryRun:
		return hook.Result{SkipReason: "matches, but this is a dry run"}
	case len(r.Chain) > scriptio.MaxDepth:
		return hook.NewErrorResult("was not started: agents started by hooks are nested deeper than the limit of %d", scriptio.MaxDepth)
	}
	shared, vars := r.getSharedInput(ev), scriptio.NewVars(call)
	vars.Env = append(vars.Env, shared.vars.Env...)
	vars.Dropped = append(vars.Dropped, shared.vars.Dropped...)
	packagePath, _ := fsutil.GetRelativePath(r.ProjectDir, h.BaseDir)
	vars.SetVar(scriptio.MainRootVar, filepath.Join(r.MainRoot, packagePath))
	vars.SetVar(scriptio.HooksDirVar, filepath.Dir(filepath.Dir(h.Path)))
	vars.SetVar(scriptio.ChainVar, r.Chain.FormatWithHook(h))
	vars.SetVar(scriptio.ProjectDirVar, r.getProjectDir(call))

	input, envFile := scriptio.NewBareInput(ev), ""
	if !h.Native {
		input = shared.input.AddString("event", scriptio.GetEventName(h))
		source := readSource(h)
		usesAnalysis := ev.Tool != "" && strings.Contains(source, "analysis") // computed only for a script that may read it
		usesFiles := strings.Contains(source, getFilesCommand)                // the list differs between hooks, and may exceed a variable's limit
		if usesAnalysis {
			input = input.AddRaw("analysis", ev.GetAnalysis().FormatJSON())
		}
		if usesFiles {
			input = input.AddString("files", strings.Join(call.Match.Files, "\n"))
		}
		if usesAnalysis || usesFiles { // `hookify get` must read the same fields as stdin has
			defer os.Remove(writeVarFile(vars, scriptio.InputVar, input.GetChunks()...))
		}
		if h.Event == event.PreRequest && ev.GetPrompt() == "" {
			input = input.AddRaw("request_preview", scriptio.FormatToolPreview(ev))
		}
		if output, ran := ev.GetOutput(); ran {
			file := writeVarFile(vars, scriptio.OutputVar, output)
			defer os.Remove(file)
			input = input.AddString("output_file", file)
		}
	}
	if ev.Spec.HasFlag(event.HasEnvFile) {
		envFile = writeVarFile(vars, scriptio.EnvFileVar)
		defer os.Remove(envFile)
	}
	for _, dropped := range vars.Dropped {
		if scriptio.IsVarReferenced(readSource(h)+strings.Join(process.Argv, " "), dropped.Name) {
			return hook.NewErrorResult("reads $%s, which is not set because %s; `hookify get` and stdin have the whole event", dropped.Name, dropped.Reason)
		}
	}
	if process.Stdin == nil {
		process.Stdin = input.GetChunks()
	}
	process.Env, process.Dir = slices.Concat(r.inheritedEnv, vars.Env, process.Env), getWorkingDir(call)

	result := convertProcessResult(r.startProcess(ctx, h, process))
	if envFile != "" && result.Failure == nil {
		if exports, _ := fsutil.ReadText(envFile); exports != "" {
			result.Env = strings.TrimSuffix(exports, "\n") + "\n"
		}
	}
	return result
}

// startProcess runs process for h, in a prestarted interpreter if one is permitted and available.
func (r *Runtime) startProcess(ctx context.Context, h *hook.Hook, process runner.Command) (runner.Result, error) {
	if !r.AllowsPrestart || h.Prestart != nil && !*h.Prestart || h.Type != hook.Script && !h.Run.IsSet() {
		return runner.RunCommand(ctx, process)
	}
	return prestart.RunCommand(ctx, process, prestart.Options{SessionDir: r.Session.Dir, EventVars: scriptio.ListVarNames(), HostPID: host.GetProcessID()})
}

func convertProcessResult(exited runner.Result, err error) (result hook.Result) {
	switch {
	case err != nil:
		return hook.NewErrorResult("could not start: %v", err)
	case exited.OutputLimitExceeded:
		result = hook.NewErrorResult("printed more than the limit of %d MiB", runner.MaxStdout>>20)
	case exited.Canceled:
		result = hook.NewErrorResult("timed out")
	case exited.Signal != "":
		result = hook.NewErrorResult("terminated by %s%s", exited.Signal, strings.TrimSuffix(": "+strutil.GetTail(exited.Stderr, 3, 600), ": "))
	}
	result.Process = &hook.ProcessResult{ExitCode: exited.ExitCode, Stdout: exited.Stdout, Stderr: exited.Stderr, TimedOut: exited.Canceled && !exited.OutputLimitExceeded}
	return result
}

// getWorkingDir returns the directory in which the hook's process runs.
func getWorkingDir(call *hook.Invocation) string {
	if call.Hook.Cwd == hook.InAgentDir {
		for _, dir := range []string{call.Event.Payload.GetString("new_cwd"), call.Event.Cwd} {
			if dir != "" && fsutil.PathExists(dir) && (fsutil.ContainsPath(call.Hook.BaseDir, fsutil.ResolvePath(dir)) || call.Hook.BaseDir == "") {
				return dir
			}
		}
	}
	return call.Event.Root
}

// sharedInput is the input that all processes of one event share. It is built when the first of them starts.
type sharedInput struct {
	input scriptio.Input
	vars  scriptio.Vars
}

func (r *Runtime) getSharedInput(ev *event.Event) *sharedInput {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.shared == nil {
		r.shared, r.inheritedEnv = map[*event.Event]*sharedInput{}, scriptio.GetInheritedEnv()
		_ = os.MkdirAll(r.Session.GetScratchDir(), 0o700) // a script that needs it reports the error
	}
	if r.shared[ev] == nil {
		shared := &sharedInput{input: scriptio.NewInput(ev, func() string { return r.findModel(ev) })}
		shared.vars.SetVar(scriptio.SessionDirVar, r.Session.GetScratchDir())
		r.tempFiles = append(r.tempFiles, writeVarFile(&shared.vars, scriptio.InputVar, shared.input.GetChunks()...))
		if ev.Original != "" {
			r.tempFiles = append(r.tempFiles, writeVarFile(&shared.vars, scriptio.OriginalVar, ev.Original))
		}
		r.shared[ev] = shared
	}
	return r.shared[ev]
}

// writeVarFile writes content to a temporary file and sets the variable name to its path, or drops the variable on error.
func writeVarFile(vars *scriptio.Vars, name string, content ...string) string {
	path, err := runner.WriteTempFile(content...)
	if err != nil {
		vars.DropVar(name, err.Error())
	}
	vars.SetVar(name, path)
	return path
}
