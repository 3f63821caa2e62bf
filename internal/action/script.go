package action

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
	"hookify/runner"
)

func (r *Runtime) runScript(ctx context.Context, call *hook.Invocation) hook.Result {
	h := call.Hook
	if h.Event.IsPermissionEvent() && !h.Native && strings.TrimSpace(fsutil.NormalizeText(h.Head)) == "" {
		return hook.NewErrorResult("the script is empty")
	}
	process, err := runner.NewScriptCommand(h.Path, h.Head)
	if err != nil && !r.DryRun {
		return hook.NewErrorResult("could not start: %v", err)
	}
	if err == nil && !h.Native && strings.Contains(process.Argv[0], "/") {
		// An interpreter such as .venv/bin/python is relative to the root, wherever the script runs.
		process.Argv[0] = fsutil.MakeAbsolute(call.Event.Root, process.Argv[0])
	}
	return r.runAsScript(ctx, call, process)
}

func (r *Runtime) runCommand(ctx context.Context, call *hook.Invocation) hook.Result {
	return r.runAsScript(ctx, call, r.buildCommand(call, call.Hook.Run))
}

func (r *Runtime) runAsScript(ctx context.Context, call *hook.Invocation, process runner.Command) hook.Result {
	exited := r.runProcess(ctx, call, process)
	if exited.Process == nil || exited.Failure != nil && call.Hook.Native {
		return exited
	}
	output := *exited.Process
	if exited.Failure != nil {
		// From a process that was terminated, only a deny that it had already printed counts.
		output.ExitCode, output.Stdout = 0, strutil.TruncateText(output.Stdout, 1<<20)
		if parsed := scriptio.ParseOutput(call, process.Argv, &output); parsed.Decision == event.Deny {
			exited.Decision, exited.Reasons = parsed.Decision, parsed.Reasons
		}
		return exited
	}
	result := scriptio.ParseOutput(call, process.Argv, &output)
	result.Env = exited.Env
	return result
}

// RunCheck runs command, and denies if its exit code is not 0.
func (r *Runtime) RunCheck(ctx context.Context, call *hook.Invocation, command hook.Command) hook.Result {
	result := r.runProcess(ctx, call, r.buildCommand(call, command))
	process := result.Process
	switch {
	case process == nil || result.Failure != nil:
	case process.ExitCode != 0:
		const maxLines, maxBytes = 60, 4000
		output := strutil.GetTail(process.Stdout, maxLines, maxBytes) + "\n" + strutil.GetTail(process.Stderr, maxLines, maxBytes)
		reason := fmt.Sprintf("`%s` failed with exit %d.\n%s", strutil.TruncateText(command.String(), 200), process.ExitCode, strings.TrimSpace(output))
		result.Verdict = event.NewVerdict(event.Deny, call.Hook.Name, reason)
		if process.ExitCode == 126 || process.ExitCode == 127 {
			result.Failure = hook.NewErrorResult("could not start a program: %s", strutil.GetTail(process.Stderr, 3, 600)).Failure
		}
	case call.Hook.Stdout != "":
		result.MergeVerdict(scriptio.RoutePlainOutput(call, process.Stdout))
	}
	return result
}

// buildCommand converts command for the runner. It never inserts text from the event.
func (r *Runtime) buildCommand(call *hook.Invocation, command hook.Command) runner.Command {
	switch {
	case command.Argv != nil:
		argv := slices.Clone(command.Argv)
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "${"+scriptio.ProjectDirVar+"}", r.getProjectDir(call))
		}
		return runner.Command{Argv: argv}
	case call.Hook.Native:
		return runner.NewSystemShellCommand(command.Line)
	}
	return runner.NewBashCommand(command.Line)
}

func (r *Runtime) getProjectDir(call *hook.Invocation) string {
	switch {
	case !call.Hook.Native:
		return call.Event.Root
	case call.Hook.Source == hook.User:
		return cmp.Or(os.Getenv(scriptio.ProjectDirVar), r.ProjectDir)
	}
	return r.ProjectDir
}
