package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/worktree"
)

// Name is the value of --host.
const Name = "claude"

// The settings files of a project, relative to its root.
const (
	SharedFile = ".claude/settings.json"
	LocalFile  = ".claude/settings.local.json"
)

var settings = registration.Settings{
	Name: Name, Title: "Claude Code", IsDefault: true, ProjectDirVariable: "CLAUDE_PROJECT_DIR", Markers: []string{".claude", "CLAUDE.md"},
	GetUserFile: getUserFile, ProjectFile: SharedFile, LocalFile: LocalFile,
	TimeoutKey: "timeout", UnitsPerSecond: 1, SessionEndTimeout: 60,
	// Copilot CLI ("type", "message") and Cursor ("permission") load these launchers too. Each host ignores the others' keys.
	MissingBinaryResponse: `{"systemMessage":` + registration.MissingBinaryMessage + `,"type":"progress","message":` + registration.MissingBinaryMessage + `}`,
	UncheckedCallResponse: `{"permission":"deny","hookSpecificOutput":{"hookEventName":"EVENT","permissionDecision":"ask",` +
		`"permissionDecisionReason":` + registration.UncheckedCallMessage + `}}`,
	BuildEntries: buildInstalledEntries, CheckFile: CheckDocument,
}

// GetConfigDir returns the user's configuration directory. It is relative if the home directory is unknown.
func GetConfigDir() string { return fsutil.GetUserDir("CLAUDE_CONFIG_DIR", ".claude") }

func getUserFile() string { return filepath.Join(GetConfigDir(), "settings.json") }

// listLoadedFiles returns the settings files that Claude Code loads when it starts in dir, in order of precedence.
func listLoadedFiles(dir string) []string {
	if dir == "" {
		return []string{getUserFile()}
	}
	paths := []string{filepath.Join(dir, LocalFile)}
	if topLevel := worktree.FindTopLevel(dir); topLevel != "" && topLevel != dir {
		paths = append(paths, filepath.Join(topLevel, LocalFile))
	}
	return append(paths, filepath.Join(dir, SharedFile), getUserFile())
}

func (h Host) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	return h.hasRegistration(scope, dir, ev) && checkManagedSettings(scope) == nil
}

func (h Host) hasRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	switch {
	case scope == host.Plugin:
		return h.hasPluginEntry(dir, ev)
	case h.HasEntry(scope, dir, ev):
		return true
	case scope == host.User:
		return false
	}
	topLevel := worktree.FindTopLevel(dir)
	return topLevel != "" && topLevel != dir && h.HasEntry(host.Local, topLevel, ev)
}

func (h Host) InspectRegistration(location host.SettingsLocation) host.RegistrationStatus {
	status := h.Settings.InspectRegistration(location)
	if location.Scope == host.Plugin {
		status = h.inspectPlugin(location.Root)
	}
	if status.Files == nil {
		return status
	}
	for _, problem := range []*diagnostic.Diagnostic{CheckHooksEnabled(location), checkShell(runtime.GOOS)} {
		if problem != nil {
			status.Diagnostics = append(status.Diagnostics, problem)
		}
	}
	if localPath := filepath.Join(location.Root, LocalFile); location.Scope == host.Project && !slices.Contains(status.Files, localPath) {
		status.Diagnostics = append(status.Diagnostics, &diagnostic.Diagnostic{
			Code: host.CodeLimitation, Severity: diagnostic.Info, Path: localPath,
			Message: "a session that starts in a subdirectory runs no hook, because this clone has no local registration yet",
			Hint:    "start Claude Code once in the project's root, or run `hookify install`",
		})
	}
	return status
}

// CheckHooksEnabled returns the setting that disables the hooks registered at location, or nil.
func CheckHooksEnabled(location host.SettingsLocation) *diagnostic.Diagnostic {
	if problem := checkManagedSettings(location.Scope); problem != nil {
		return problem
	}
	for _, path := range listLoadedFiles(location.Root) {
		disabled := registration.ReadSetting(path, "disableAllHooks")
		if disabled.Bool() {
			return registration.NewDisabledError(path, "disableAllHooks", `"disableAllHooks" disables every hook`)
		}
		if disabled.Exists() {
			break
		}
	}
	return nil
}

// checkShell reports a Windows system without Git Bash, on which Claude Code cannot run a launcher.
func checkShell(operatingSystem string) *diagnostic.Diagnostic {
	if operatingSystem != "windows" {
		return nil
	}
	candidates := []string{os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"), filepath.Join(os.Getenv("ProgramFiles"), "Git", "bin", "bash.exe")}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if fsutil.PathExists(filepath.Join(dir, "git.exe")) { // in Git\cmd, Git\bin or Git\mingw64\bin
			candidates = append(candidates, filepath.Join(dir, "..", "bin", "bash.exe"), filepath.Join(dir, "..", "..", "bin", "bash.exe"))
		}
	}
	if slices.ContainsFunc(candidates, func(path string) bool { return strings.TrimSpace(path) != "" && fsutil.PathExists(path) }) {
		return nil
	}
	return &diagnostic.Diagnostic{
		Code: host.CodeShellMissing, Message: "Git Bash is not installed, so Claude Code cannot run the registered command",
		Hint: "install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH",
	}
}
