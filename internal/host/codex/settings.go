package codex

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/worktree"
)

const sessionEndTimeout = 3

var settings = registration.Settings{
	Name: "codex", Title: "Codex", Markers: []string{".codex"},
	Events: []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd",
		"SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Interrupt",
	},
	GetUserFile: getUserFile, ProjectFile: ".codex/hooks.json", PowerShellKey: "commandWindows",
	TimeoutKey: "timeout", UnitsPerSecond: 1, SessionEndTimeout: sessionEndTimeout,
	MissingBinaryResponse: `{"systemMessage":` + registration.MissingBinaryMessage + `}`,
	UncheckedCallResponse: `{"decision":"block","reason":` + registration.UncheckedCallMessage + `}`,
	CheckFile:             checkFile, CheckEnvironment: checkEnvironment,
}

func getHomeDir() string { return fsutil.GetUserDir("CODEX_HOME", ".codex") }

func getUserFile() string { return filepath.Join(getHomeDir(), "hooks.json") }

func readUserConfig() (config, error) { return readConfig(filepath.Join(getHomeDir(), configFile)) }

// LoadsRegistration counts an unapproved entry only if the other scope's entry is unapproved too: hookify is running, so
// Codex must then have been started with approvals bypassed.
func (h Host) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	path, entry, found := h.findEntry(scope, dir, ev)
	if !found {
		return false
	}
	otherScope := host.User
	if scope == host.User {
		otherScope = host.Project
	}
	otherPath, otherEntry, found := h.findEntry(otherScope, dir, ev)
	if !found {
		return true
	}
	userConfig, _ := readUserConfig()
	return userConfig.getApproval(path, entry) == approved || userConfig.getApproval(otherPath, otherEntry) != approved
}

func (h Host) findEntry(scope host.Scope, dir string, ev *event.Event) (path string, entry registration.Entry, found bool) {
	var files []registration.File
	if scope == host.User {
		files = h.ListFiles(host.SettingsLocation{Scope: host.User})
	} else {
		for _, projectDir := range listProjectDirs(dir) {
			files = append(files, h.ListFiles(host.SettingsLocation{Scope: scope, Root: mapToMainCheckout(projectDir)})...)
		}
	}
	for _, file := range files {
		if entry, found := h.FindLoadedEntry(file, ev); found {
			return file.Path, entry, true
		}
	}
	return "", entry, false
}

// listProjectDirs returns the directories with a .codex that Codex loads: from dir up to the top level of the checkout.
func listProjectDirs(dir string) (dirs []string) {
	for topLevel := cmp.Or(worktree.FindTopLevel(dir), dir); ; dir = filepath.Dir(dir) {
		if fsutil.PathExists(filepath.Join(dir, ".codex")) {
			dirs = append(dirs, dir)
		}
		if len(dir) <= len(topLevel) {
			return dirs
		}
	}
}

// mapToMainCheckout returns the directory whose hooks.json Codex loads for dir. It never loads a linked worktree's own.
func mapToMainCheckout(dir string) string {
	if topLevel := worktree.FindTopLevel(dir); topLevel != "" {
		if mainCheckout := worktree.FindMainCheckout(topLevel); mainCheckout != "" {
			return filepath.Join(mainCheckout, strings.TrimPrefix(dir, topLevel))
		}
	}
	return dir
}

func (h Host) InspectRegistration(location host.SettingsLocation) host.RegistrationStatus {
	status := h.Settings.InspectRegistration(location)
	if location.Scope != host.Project || status.Files == nil {
		return status
	}
	if mainRoot := mapToMainCheckout(location.Root); mainRoot != location.Root {
		mainStatus := h.Settings.InspectRegistration(host.SettingsLocation{Scope: host.Project, Root: mainRoot})
		status.Diagnostics = mainStatus.Diagnostics
		if mainStatus.Files == nil {
			status.Diagnostics = []*diagnostic.Diagnostic{{
				Code: host.CodeNotRegistered, Path: status.Files[0], Message: "Codex loads a linked worktree's hooks from the main checkout",
				Hint: "run `hookify install --host codex` in " + mainRoot,
			}}
		}
	}
	return status
}

func checkFile(document registration.Document) *diagnostic.Diagnostic {
	for _, member := range document.GetMembers() {
		if member.Key != "hooks" && member.Key != "description" {
			return &diagnostic.Diagnostic{
				Code: host.CodeHooksDisabled, Path: document.Path, Key: member.Key, Hint: "remove it",
				Message: fmt.Sprintf("Codex runs no hook of %s, because the key %q is unknown", document.Path, member.Key),
			}
		}
	}
	return nil
}

// getRequirementsFile returns the path of the administrator's requirements.
func getRequirementsFile() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("ProgramData"), "OpenAI", "Codex", "requirements.toml")
	}
	return "/etc/codex/requirements.toml"
}

// checkRequirements returns the setting in the requirements file at path that disables the user's hooks, if any.
func checkRequirements(path string) []*diagnostic.Diagnostic {
	requirements, _ := readConfig(path)
	key := "allow_managed_hooks_only"
	if hasValue(requirements.GetChild("features").GetChild("hooks"), "false") {
		key = "features.hooks"
	} else if !hasValue(requirements.GetChild(key), "true") {
		return nil
	}
	return []*diagnostic.Diagnostic{{
		Code: host.CodeManagedSettings, Path: path, Key: key, Hint: "ask your administrator to register hookify in " + path,
		Message: "the managed setting " + key + " prevents Codex from calling hookify",
	}}
}

func checkEnvironment(location host.SettingsLocation, path string, entries []registration.Entry) []*diagnostic.Diagnostic {
	problems := checkRequirements(getRequirementsFile())
	userConfig, err := readUserConfig()
	if err != nil {
		return append(problems, &diagnostic.Diagnostic{Code: host.CodeHooksDisabled, Path: path, Message: "Codex's config is invalid: " + err.Error()})
	}
	addProblem := func(code diagnostic.Code, message, hint string) {
		problems = append(problems, &diagnostic.Diagnostic{Code: code, Path: path, Message: message, Hint: hint})
	}
	if hasValue(userConfig.GetChild("features").GetChild("hooks"), "false") {
		addProblem(host.CodeHooksDisabled, "hooks = false disables every hook", "remove it from [features] in Codex's config.toml")
	}
	if location.Scope == host.Project && !userConfig.trustsProject(location.Root) {
		addProblem(host.CodeApprovalRequired, "Codex does not trust this project", "start Codex in this project and trust it")
	}
	var eventsByApproval [disabled + 1][]string
	for _, entry := range entries {
		state := userConfig.getApproval(path, entry)
		eventsByApproval[state] = append(eventsByApproval[state], entry.Event)
	}
	for state, action := range []string{
		unapproved: "approve hookify's entries",
		modified:   "approve hookify's entries again, because they have changed",
		disabled:   "enable hookify's entries",
	} {
		if events := eventsByApproval[state]; action != "" && events != nil {
			addProblem(host.CodeApprovalRequired, "Codex silently skips "+strings.Join(events, ", "), "type /hooks in Codex and "+action)
		}
	}
	return problems
}
