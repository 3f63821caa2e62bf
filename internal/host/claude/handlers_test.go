package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := fsutil.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// createClone returns a project that has only the shared settings file, with content.
func createClone(t *testing.T, content string) host.SettingsLocation {
	t.Helper()
	root := fsutil.ResolvePath(t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", root)
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	if content == "" {
		content, _ = settings.RegisterInDocument(registration.Document{Scope: host.Project}, nil)
	}
	writeFile(t, filepath.Join(root, SharedFile), content)
	return host.SettingsLocation{Scope: host.Project, Root: root}
}

func readEntries(t *testing.T, path string) []registration.Entry {
	t.Helper()
	document, err := settings.ReadDocument(registration.File{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	return settings.ListEntries(document)
}

func applyUpdate(t *testing.T, request host.UpdateRequest) host.Update {
	t.Helper()
	update, err := NewHost().PlanUpdate(request)
	if err == nil {
		_, err = update.Plan.ApplyChanges()
	}
	if err != nil {
		t.Fatal(err)
	}
	return update
}

func TestUpdateExtendsOnlyTheLocalFile(t *testing.T) {
	location := createClone(t, "")
	shared, _ := os.ReadFile(filepath.Join(location.Root, SharedFile))
	if lineCount := strings.Count(string(shared), "\n"); lineCount > 40 || len(shared) > 6000 {
		t.Errorf("the shared file has %d lines and %d bytes", lineCount, len(shared))
	}
	subscribe := func(name string, tools ...string) []host.Subscription {
		return []host.Subscription{{Spec: event.LookupSpec(name), Tools: tools}}
	}
	for i, step := range []struct {
		subscriptions                    []host.Subscription
		removeUnused, isChanged, isAdded bool
		expected                         string // the entries that are not always registered
	}{
		{nil, false, true, false, ""}, // a fresh clone gets the local file
		{nil, true, false, false, ""},
		{subscribe("PreToolUse", "Bash"), false, false, false, ""},
		{subscribe("PostToolUse", "Write", "Edit"), false, true, true, "PostToolUse(Edit|Write)"},
		{subscribe("PostToolUse", "Edit"), false, false, false, "PostToolUse(Edit|Write)"},
		{subscribe("PostToolUse", "Bash|mcp__.*"), false, true, true, "PostToolUse(Bash|Edit|Write|mcp__.*)"},
		{subscribe("PostToolUse", "Edit"), true, true, false, "PostToolUse(Edit)"},
		{subscribe("PostToolUse", "^(A|B)$"), false, true, true, "PostToolUse()"},
		{subscribe("Notification", "idle"), true, true, true, "Notification()"},
		{nil, true, true, false, ""},
	} {
		update := applyUpdate(t, host.UpdateRequest{Location: location, Subscriptions: step.subscriptions, RemoveUnused: step.removeUnused})
		actual := ""
		for _, entry := range readEntries(t, filepath.Join(location.Root, LocalFile)) {
			if !isAlwaysRegistered(host.Project, event.LookupSpec(entry.Event)) || entry.Matcher != "" {
				actual += entry.Event + "(" + entry.Matcher + ")"
			}
		}
		if actual != step.expected || (update.Plan != nil) != step.isChanged || update.AddsEvents != step.isAdded {
			t.Errorf("step %d: %q with %d changes and AddsEvents %t, expected %+v", i, actual, len(update.Plan), update.AddsEvents, step)
		}
	}
	if after, _ := os.ReadFile(filepath.Join(location.Root, SharedFile)); string(after) != string(shared) {
		t.Error("the shared file has changed")
	}
}

// Claude Code would run two different commands, and so each hook twice.
func TestLocalFileFollowsTheSharedCommands(t *testing.T) {
	released, err := fsutil.ReadText("testdata/settings-v0.1.json")
	if err != nil {
		t.Fatal(err)
	}
	location := createClone(t, "")
	sharedPath := filepath.Join(location.Root, SharedFile)
	current, _ := fsutil.ReadText(sharedPath)
	for _, content := range []string{current, released, current} {
		writeFile(t, sharedPath, content)
		applyUpdate(t, host.UpdateRequest{Location: location})
		local := readEntries(t, filepath.Join(location.Root, LocalFile))
		if len(local) == 0 || !hasSameCommands(readEntries(t, sharedPath), local) {
			t.Errorf("the local entries are %+v", local)
		}
		if isOutdated := NewHost().InspectRegistration(location).Outdated; isOutdated != (content == released) {
			t.Errorf("Outdated is %t", isOutdated)
		}
	}
}

func TestUpdateIgnoresForeignCommandsAndPreservesInvalidFiles(t *testing.T) {
	subscriptions := []host.Subscription{{Spec: event.PostToolUse.GetSpec()}}
	location := createClone(t, "")
	sharedPath := filepath.Join(location.Root, SharedFile)
	current, _ := fsutil.ReadText(sharedPath)
	for _, content := range []string{"{}", strings.ReplaceAll(current, "--scope project", "--scope project; other")} {
		writeFile(t, sharedPath, content)
		if update := applyUpdate(t, host.UpdateRequest{Location: location, Subscriptions: subscriptions}); update.Plan != nil {
			t.Errorf("%.200s caused an update", content)
		}
	}
	writeFile(t, sharedPath, current)
	for _, content := range []string{"{ // comment\n}", `{"model": 1}`} {
		writeFile(t, filepath.Join(location.Root, LocalFile), content)
		if update, err := NewHost().PlanUpdate(host.UpdateRequest{Location: location, Subscriptions: subscriptions}); err == nil || update.Plan != nil {
			t.Errorf("%s gave %v, %v", content, update, err)
		}
	}
}

func TestWindowsRequiresGitBash(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CLAUDE_CODE_GIT_BASH_PATH", "")
	t.Setenv("ProgramFiles", dir)
	t.Setenv("PATH", filepath.Join(dir, "Tools/cmd")+string(os.PathListSeparator)+filepath.Join(dir, "System32"))
	writeFile(t, filepath.Join(dir, "Tools/cmd/git.exe"), "")
	writeFile(t, filepath.Join(dir, "System32/bash.exe"), "") // WSL's launcher
	if problem := checkShell("windows"); problem == nil || problem.Code != host.CodeShellMissing || checkShell("linux") != nil {
		t.Errorf("without Git Bash the result is %v", problem)
	}
	writeFile(t, filepath.Join(dir, "Tools/bin/bash.exe"), "")
	if problem := checkShell("windows"); problem != nil {
		t.Error(problem)
	}
}
