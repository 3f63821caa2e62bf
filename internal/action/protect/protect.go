// Package protect asks the user before a tool call changes or disables the hooks. It stops accidents, not a determined
// attacker.
package protect

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/strutil"
	"hookify/layout"
)

// HookName is the name of the built-in hook.
const HookName = "hookify/protect"

// A Guard protects the hooks directories, the state directory and the hosts' registrations of hookify.
type Guard struct {
	listDirectories func() []string // absolute, both as configured and with symbolic links resolved
}

// NewGuard returns a Guard for projectDir, which may be "", the user's hooks directory, the state directory and every
// directory named .hookify.
func NewGuard(projectDir string) Guard {
	return Guard{func() []string { return nil }}.WithDirectories(func() []string {
		return []string{projectDir, layout.GetUserDir(), store.GetStateDir()}
	})
}

// WithDirectories returns a Guard that also protects the non-empty results of list, which it calls at most once.
func (g Guard) WithDirectories(list func() []string) Guard {
	return Guard{sync.OnceValue(func() []string {
		directories := slices.Clone(g.listDirectories())
		for _, directory := range list() {
			if directory != "" && !slices.Contains(directories, directory) {
				directories = append(directories, filepath.Clean(directory), fsutil.ResolvePath(directory))
			}
		}
		return slices.Compact(directories)
	})}
}

// NewHook returns the built-in hook for eventName, whose action is g.
func (g Guard) NewHook(eventName event.Name) *hook.Hook {
	return &hook.Hook{Name: HookName, Source: hook.Builtin, Event: eventName, Stage: hook.Stage{Number: hook.Last}}
}

// Run implements hook.Action.
func (g Guard) Run(ctx context.Context, call *hook.Invocation) (result hook.Result) {
	if subject := g.findChange(ctx, call.Event); subject != "" {
		result.Verdict = event.NewVerdict(event.Ask, HookName, subject+" changes the hooks that guard this session.")
	}
	return result
}

// findChange returns a description of the part of the call that changes the hooks, or "".
func (g Guard) findChange(ctx context.Context, ev *event.Event) string {
	call := ev.GetAnalysis()
	if call.IsReadOnly() && len(call.Commands) > 0 {
		return ""
	}
	c := checker{Guard: g, event: ev, settingsResults: map[settingsAccess]bool{}}
	for _, command := range call.Commands {
		if !command.Remote && c.isChangingCommand(ctx, command) {
			return "`" + strutil.TruncateText(command.Text, 200) + "`"
		}
	}
	if ev.IsShell() || call.IsReadOnly() {
		return ""
	}
	for _, file := range call.ListFiles() {
		if file.Command == nil && c.isChangingAccess(file) {
			return "Writing " + filepath.Clean(file.Path)
		}
	}
	return ""
}

// IsReadOnlyAccess reports whether the call only reads protected directories. Such a call passes even if a hook is
// broken, so that the agent can diagnose it.
func (g Guard) IsReadOnlyAccess(ev *event.Event) bool {
	if !ev.IsShell() {
		return slices.Contains([]string{"Read", "Grep", "Glob", "LS"}, ev.Tool) && ev.GetPath() != "" && g.containsPath(ev.GetPath())
	}
	call := ev.GetAnalysis()
	if call.Opaque || len(call.Commands) == 0 {
		return false
	}
	for i, command := range call.Commands {
		if !g.readsOnlyHooks(command, i > 0) {
			return false
		}
	}
	return true
}

// readsOnlyHooks reports whether command reads only protected directories or, if mayReadPipe is set, standard input.
func (g Guard) readsOnlyHooks(command *analysis.Command, mayReadPipe bool) bool {
	name := command.GetName()
	if command.Guessed || len(command.Variables) > 0 || name == "" || command.Words[0].Text != name || analysis.HasUnknownWord(command.Words) {
		return false
	}
	var paths []string
	for _, target := range command.ListTargets() {
		paths = append(paths, target.Path)
	}
	switch name {
	case "hookify":
		isInspection := len(command.Operands) == 0 || slices.Contains([]string{"status", "doctor", "log"}, command.Operands[0].Text)
		return isInspection && !modifiesHookConfig(command)
	case "ls", "stat":
		for _, operand := range command.Operands {
			paths = append(paths, fsutil.MakeAbsolute(command.Directory, operand.Text))
		}
	case "cat", "head", "tail", "wc", "grep", "nl", "file":
	default:
		return false
	}
	isUnprotected := func(path string) bool { return !g.containsPath(path) }
	return command.IsReadOnly() && (len(paths) > 0 || mayReadPipe) && !slices.ContainsFunc(paths, isUnprotected)
}
