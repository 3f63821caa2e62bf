package copilot

import (
	"cmp"
	"path/filepath"
	"slices"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/worktree"
)

// Name is the value of --host.
const Name = "copilot"

var settings = registration.Settings{
	Name: Name, Title: "Copilot CLI", ProjectDirVariable: "COPILOT_PROJECT_DIR", Markers: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
	Events: []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd",
		"PostToolUseFailure", "SubagentStart", "SubagentStop", "PreCompact", "Notification",
	},
	GetUserFile: getUserFile, ProjectFile: ".github/hooks/hookify.json", Ungrouped: true, Version: "1", PowerShellKey: "powershell",
	TimeoutKey: "timeoutSec", UnitsPerSecond: 1, SessionEndTimeout: 60,
	MissingBinaryResponse: `{"type":"progress","message":` + registration.MissingBinaryMessage + `}`,
	// VS Code loads this file too, and reads only the nested form.
	UncheckedCallResponse: `{"hookSpecificOutput":{"hookEventName":"EVENT","permissionDecision":"ask",` +
		`"permissionDecisionReason":` + registration.UncheckedCallMessage + `}}`,
	CheckFile: checkFile, CheckEnvironment: checkEnvironment,
}

func getHomeDir() string { return fsutil.GetUserDir("COPILOT_HOME", ".copilot") }

func getUserFile() string { return filepath.Join(getHomeDir(), "hooks", "hookify.json") }

// LoadsRegistration checks the top level of the checkout, where Copilot CLI also loads Claude Code's project settings.
func (h Host) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	if scope == host.User {
		return h.HasEntry(scope, dir, ev)
	}
	topLevel := cmp.Or(worktree.FindTopLevel(dir), dir)
	return (h.HasEntry(scope, topLevel, ev) || claude.NewHost().HasEntry(scope, topLevel, ev)) && isTrustedDir(topLevel)
}

func checkFile(document registration.Document) *diagnostic.Diagnostic {
	if document.GetMembers().GetRaw("disableAllHooks") == "true" {
		return newHooksDisabledError(document.Path)
	}
	return nil
}

func newHooksDisabledError(path string) *diagnostic.Diagnostic {
	return registration.NewDisabledError(path, "disableAllHooks", `"disableAllHooks" disables hookify`)
}

func checkEnvironment(location host.SettingsLocation, path string, _ []registration.Entry) (problems []*diagnostic.Diagnostic) {
	if userSettings := filepath.Join(getHomeDir(), "settings.json"); registration.ReadSetting(userSettings, "disableAllHooks").Bool() {
		problems = append(problems, newHooksDisabledError(userSettings))
	}
	if location.Scope == host.Project && !isTrustedDir(location.Root) {
		problems = append(problems, &diagnostic.Diagnostic{
			Code: host.CodeApprovalRequired, Path: path, Message: "Copilot CLI silently skips the hooks of an untrusted directory",
			Hint: "start Copilot CLI in this project and trust it",
		})
	}
	return problems
}

// isTrustedDir reports whether root or its main checkout is in trustedFolders. Trust for a single session is not recorded.
func isTrustedDir(root string) bool {
	trustedDirs := translate.ListStrings(registration.ReadSetting(filepath.Join(getHomeDir(), "config.json"), "trustedFolders").Raw)
	mainCheckout := cmp.Or(worktree.FindMainCheckout(root), root)
	return slices.ContainsFunc(trustedDirs, func(dir string) bool {
		return registration.ContainsPath(dir, root) || registration.ContainsPath(dir, mainCheckout)
	})
}
