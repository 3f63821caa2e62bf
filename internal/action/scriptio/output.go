package scriptio

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
)

// ParseOutput converts the exit code and output of process, which was started with argv, into a result.
func ParseOutput(call *hook.Invocation, argv []string, process *hook.ProcessResult) hook.Result {
	h, exitCode := call.Hook, process.ExitCode
	stdout, stderr := fsutil.NormalizeText(process.Stdout), strings.TrimSpace(process.Stderr)
	result, plainText, responded := parseStdout(call, stdout)
	result.Process = process
	setFailure := func(isExecutionError bool, cause, output string) {
		if output != "" {
			cause += ": " + strutil.GetTail(output, 3, 600)
		}
		result.Failure = &hook.Failure{Cause: cause, IsExecutionError: isExecutionError}
	}
	isGuard := h.Event.IsPermissionEvent() && !h.Native
	switch {
	case exitCode == 2 && !h.Native && isInterpreterError(argv, stderr), exitCode == 2 && h.Native && isMissingScriptError(call, stdout, stderr):
		setFailure(true, "could not be run", stderr)
	case exitCode == 2 && h.Native && call.Event.Spec.Name == event.PermissionRequest: // the host ignores it
	case exitCode == 2:
		if result.Decision != event.Deny || len(result.Reasons) == 0 {
			result.Decision = event.Deny
			result.Reasons = event.NewMessages(h.Name, cmp.Or(stderr, strings.TrimSpace(plainText)))
		}
		result.Failure = nil
	case exitCode == 126 || exitCode == 127:
		setFailure(true, fmt.Sprintf("could not start a program (exit %d)", exitCode), stderr)
	case !h.Native && result.Decision != event.Deny && isTerminalError(stderr):
		setFailure(true, "requires a terminal, which hooks do not have", stderr)
	case exitCode != 0 && (!responded || h.OnError != "") && result.Failure == nil:
		isSignal := exitCode > 128 && exitCode < 128+32
		setFailure(isSignal || isGuard && !responded, fmt.Sprintf("failed with exit %d", exitCode), cmp.Or(stderr, strings.TrimSpace(plainText)))
		if exitCode == 1 && call.Event.Spec.BlockEffect != event.CannotBlock && !h.IsAsync() && h.OnError != hook.DenyOnError {
			result.Failure.Cause += " (only exit 2 blocks)"
		}
	default:
		if exitCode == 0 {
			result.MergeVerdict(RoutePlainOutput(call, plainText))
		}
		if program := findMissingProgram(stderr, call.Event); program != "" && result.Failure == nil && !h.Native {
			setFailure(isGuard, fmt.Sprintf("exited %d, but %s was not found", exitCode, program), "")
		}
	}
	if result.Decision > event.Allow && len(result.Reasons) == 0 {
		result.Reasons = event.NewMessages(h.Name, "the hook gave no reason")
	}
	return result
}

// RoutePlainOutput returns a verdict that sends output where the hook's stdout setting, or else its event, directs it.
func RoutePlainOutput(call *hook.Invocation, output string) (verdict event.Verdict) {
	h, spec := call.Hook, call.Event.Spec
	messages := event.NewMessages(h.Name, output)
	switch {
	case h.Stdout == hook.ToLog:
	case h.Stdout == hook.ToMessage:
		verdict.Messages = messages
	case h.Stdout == hook.ToContext, spec.HasFlag(event.StdoutIsContext), h.Event == event.PreRequest:
		verdict.Context = messages
	case spec.HasFlag(event.StdoutIsResponse):
		verdict.PlainOutput = messages
	case h.Event == event.PreToolUse && !h.Native:
		verdict.Context, verdict.Messages = messages, messages
	}
	return verdict
}

// isInterpreterError reports whether an exit code of 2 comes from the interpreter rather than from the script. A script
// that reports a syntax error in another file does block, so the message must be about a program or file in argv.
func isInterpreterError(argv []string, stderr string) bool {
	keywords := []string{
		"syntax error", "unexpected eof", "parse error", "cannot open", "can't open", "bad substitution", "illegal option", "invalid option",
	}
	commandLine := strings.Join(argv, " ")
	for line := range strings.Lines(strutil.GetTail(stderr, 4, 4096)) {
		source, message, _ := strings.Cut(strings.TrimPrefix(line, "…"), ": ")
		message = strings.ToLower(message)
		if strings.HasPrefix(message, "can't open file '") || strings.HasPrefix(line, "Can't open perl script") {
			return true
		}
		hasLineNumber := strings.Contains(message, "line ") || message != "" && '0' <= message[0] && message[0] <= '9'
		if hasLineNumber && source != "" && strings.Contains(commandLine, source) &&
			slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(message, keyword) }) {
			return true
		}
	}
	return false
}

// isMissingScriptError implements Claude Code's rule for an exit code of 2 that does not block a stop.
func isMissingScriptError(call *hook.Invocation, stdout, stderr string) bool {
	return call.Event.Spec.BlockEffect == event.ResumesAgent && strings.TrimSpace(stdout) == "" &&
		(strings.Contains(stderr, "No such file") || strings.Contains(stderr, "can't open"))
}

// isTerminalError reports whether stderr shows a failure to open /dev/tty.
func isTerminalError(stderr string) bool {
	if !strings.Contains(stderr, "/dev/tty") {
		return false
	}
	stderr = strings.ToLower(stderr)
	return strings.Contains(stderr, "no such device") || strings.Contains(stderr, "device not configured")
}

// findMissingProgram returns the first program that a shell reports as not found in stderr, or "".
func findMissingProgram(stderr string, ev *event.Event) string {
	for line := range strings.Lines(stderr) {
		parts := strings.Split(strings.TrimSpace(line), ": ")
		last := len(parts) - 1
		switch {
		case last < 2:
		case parts[last] == "command not found", last >= 3 && parts[last] == "not found": // bash, dash
			return parts[last-1]
		case parts[last-1] == "command not found": // zsh
			return parts[last]
		case parts[last] == "No such file or directory" && strings.HasPrefix(parts[last-2], "line ") && isProgramPath(parts[last-1], ev):
			return parts[last-1]
		}
	}
	return ""
}

// isProgramPath reports whether missingPath is a program or a library rather than the target of a redirection, for which
// bash prints the same message. A file that the tool input of ev names may not exist yet.
func isProgramPath(missingPath string, ev *event.Event) bool {
	isScript := slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl"}, path.Ext(missingPath))
	isInstalled := slices.Contains([]string{"bin", ".bin", "scripts"}, path.Base(path.Dir(missingPath)))
	return (isScript || isInstalled) && !strings.Contains(ev.Payload.GetRaw("tool_input"), path.Base(missingPath))
}
