package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
)

// protectedNames are the files and directories whose modification Claude Code checks itself.
const protectedNames = " .git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn .gitconfig .gitmodules .bashrc .bash_profile " +
	".zshrc .zprofile .zshenv .profile .envrc .npmrc .ripgreprc .mcp.json .claude.json "

// dropsAsk reports whether Claude Code would run the call of ev although a hook asks. Under bypassPermissions, its own
// check of a protected path replaces the hook's ask and is then bypassed.
func dropsAsk(ev *event.Event) bool {
	if !ev.Spec.Name.IsPermissionEvent() || ev.Payload.GetString("permission_mode") != "bypassPermissions" {
		return false
	}
	isProtected := func(name string) bool { return strings.Contains(protectedNames, " "+strings.ToLower(name)+" ") }
	return slices.ContainsFunc(ev.GetAnalysis().ListFiles(), func(file analysis.FileAccess) bool {
		path := strings.ReplaceAll(filepath.ToSlash(file.Path), "/.claude/worktrees/", "/")
		return file.Operation.IsWrite() && !file.Implied && slices.ContainsFunc(strings.Split(path, "/"), isProtected)
	})
}
