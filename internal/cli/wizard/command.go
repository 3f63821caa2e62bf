package wizard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"hookify/internal/cli/hooktest"
	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/replay"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/workspace"
)

// Options are the flags of `hookify new`.
type Options struct {
	Draft         Draft
	Force, DryRun bool
}

// RunCommand creates a hook and its test case, replays the case, and prints the steps that remain. It prompts
// for the event if eventName is "".
func RunCommand(ctx context.Context, eventName string, options Options) error {
	p, w := output.NewStdoutPrinter(), project.OpenWritableWorkspace()
	plan, err := planHook(w, eventName, &options)
	if err != nil {
		return err
	}
	if options.DryRun {
		plan.printFiles(p, "would add")
		return nil
	}
	if err := plan.writeFiles(); err != nil {
		return err
	}
	plan.printFiles(p, "wrote")
	w = workspace.OpenWorkspace(w.Root.Dir)
	actions, err := plan.replayCase(ctx, p, w)
	p.PrintLine()
	p.PrintRequiredActions(append(actions, install.ListRequiredActions(w, options.Draft.Scope)...)...)
	return err
}

// planHook prompts for what options.Draft lacks, and rejects a duplicate hook unless the user confirms it.
func planHook(w *workspace.Workspace, eventName string, options *Options) (*hookPlan, error) {
	draft := &options.Draft
	if eventName != "" {
		name, ok := w.Project.ParseEventName(eventName)
		if !ok {
			return nil, newUnknownEventError(eventName)
		}
		draft.Event = name
	}
	var t *terminal
	if draft.Event == "" || draft.Action == "" {
		if !output.IsInteractive() {
			return nil, errors.New("there is no terminal to prompt in; give an event and an action, as `hookify new --help` shows")
		}
		t = newTerminal(os.Stdin, os.Stdout)
		if err := draft.promptForMissing(t, w); err != nil {
			return nil, err
		}
	}
	plan, err := draft.buildPlan(w)
	if err != nil || plan.duplicate == nil || options.Force {
		return plan, err
	}
	var response string
	if t != nil {
		response = t.promptChoice(plan.duplicate.Name+" already does this. Add the new hook too?", []choice{{name: "no"}, {name: "yes"}})
	}
	if response == "yes" {
		return plan, nil
	}
	return nil, fmt.Errorf("%s already does this; edit that hook, or add this one too with --force", plan.duplicate.Name)
}

func newUnknownEventError(name string) error {
	return fmt.Errorf("unknown event %q%s", name, diagnostic.FormatSuggestion(name, event.ListNameStrings()))
}

func (plan *hookPlan) printFiles(p *output.Printer, verb string) {
	indent := output.Cell{Text: "    "}
	p.PrintChange(verb, plan.hook.Path)
	p.PrintBlock(indent, output.Dim, plan.content, 0)
	if plan.testCase != nil {
		p.PrintChange(verb, plan.casePath)
		p.PrintBlock(indent, output.Dim, hooktest.FormatCase(plan.testCase.Name, plan.testCase.Step), 0)
	}
}

// replayCase replays the new test case, and returns the actions that its result requires of the user.
func (plan *hookPlan) replayCase(ctx context.Context, p *output.Printer, w *workspace.Workspace) (actions []string, err error) {
	saveCommand := fmt.Sprintf("`hookify replay %s --hook %s ... --save`", plan.hook.Event, plan.hook.Name)
	if plan.testCase == nil {
		return []string{fmt.Sprintf("no sample event matches the filter (%s); add a case with %s", plan.mismatchReason, saveCommand)}, nil
	}
	result, err := replay.DispatchInput(ctx, w, plan.testCase.Input, false)
	if err != nil {
		return nil, err
	}
	p.PrintLine()
	p.PrintRecords(result.Records, 12)
	if actual := result.GetOutcome(); actual != cmp.Or(plan.testCase.Expect, actual) {
		actions = append(actions, fmt.Sprintf("the case expects %s, but got %s; fix the hook, or put a real example into %s",
			plan.testCase.Expect, actual, output.FormatPath(plan.casePath)))
	}
	if plan.hook.Type == hook.Script {
		actions = append(actions, "complete the script, then add cases with "+saveCommand)
	}
	return actions, nil
}
