package importer

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"hookify/internal/changeset"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/rawjson"
	"hookify/internal/workspace"
)

var sampleFiles = map[string]string{
	".claude/settings.json": `{"model": "opus", "hooks": {
		"PreToolUse": [
			{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh"}, {"type": "prompt", "prompt": "Safe?"}]},
			{"matcher": "Bash|Edit", "hooks": [{"type": "command", "command": "./guard.sh"}]},
			{"matcher": "Read", "hooks": [{"type": "command", "command": "./guard.sh", "timeout": 5}]}],
		"PreCompact": [{"matcher": "", "hooks": [{"type": "command", "command": "./save.sh", "once": true}]}]}}`,
	".claude/settings.local.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say", "args": ["done"]}]}]}}`,
	".claude/hookify.rm.local.md": "---\nevent: allChanges\npattern: rm -rf\n---\nCareful.",
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProject(t *testing.T, files map[string]string) string {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(variable, t.TempDir())
	}
	root := fsutil.ResolvePath(t.TempDir())
	for name, content := range files {
		requireNoError(t, fsutil.WriteFile(filepath.Join(root, name), content, 0o644))
	}
	return root
}

func readAllFiles(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	requireNoError(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path[len(root):]], err = fsutil.ReadFile(path, fsutil.MaxConfigSize)
		}
		return err
	}))
	return files
}

// listActiveHandlers returns the handlers that the host runs directly, and the imported ones whose event is registered.
func listActiveHandlers(t *testing.T, root string) (direct, viaHookify []string) {
	target, err := openDestination(workspace.OpenWorkspace(root), host.Project)
	requireNoError(t, err)
	for _, f := range claudesettings.ReadFiles(root) {
		formatHandler := func(h claudesettings.Handler) string {
			return string(f.Scope) + h.Event + rawjson.CanonicalizeValue(h.Group.FormatJSON()) + rawjson.CanonicalizeValue(h.Raw)
		}
		isRegistered := map[string]bool{}
		for _, h := range f.ListHandlers() {
			if h.IsHookify {
				isRegistered[h.Event] = true
			} else {
				direct = append(direct, formatHandler(h))
			}
		}
		for _, imported := range target.listImportedHooks() {
			handlers, err := readHandlers(imported)
			requireNoError(t, err)
			for _, h := range handlers {
				if isRegistered[h.Event] && imported.Imported.From == string(f.Scope) {
					viaHookify = append(viaHookify, formatHandler(h))
				}
			}
		}
	}
	slices.Sort(direct)
	return direct, viaHookify
}

type planFunc func(*workspace.Workspace, host.Scope) (*Plan, error)

// applyPlan applies the first maxChanges changes that plan returns, and returns their total number.
func applyPlan(t *testing.T, root string, plan planFunc, maxChanges int) int {
	t.Helper()
	planned, err := plan(workspace.OpenWorkspace(root), host.Project)
	requireNoError(t, err)
	requireNoError(t, planned.Err)
	_, err = planned.Changes[:min(maxChanges, len(planned.Changes))].ApplyChanges()
	requireNoError(t, err)
	return len(planned.Changes)
}

const allChanges = 1 << 30

func TestAnInterruptedPlanLosesNoHook(t *testing.T) {
	referenceRoot := newProject(t, sampleFiles)
	before, _ := listActiveHandlers(t, referenceRoot)
	importSteps := applyPlan(t, referenceRoot, PlanImport, allChanges)
	imported := readAllFiles(t, referenceRoot)
	if direct, viaHookify := listActiveHandlers(t, referenceRoot); len(direct) != 1 || len(viaHookify) != len(before)-1 {
		t.Fatalf("only the prompt hook should be skipped, but the host runs %q and hookify %q", direct, viaHookify)
	}
	restoreSteps := applyPlan(t, referenceRoot, PlanRestore, allChanges)

	for stop := range max(importSteps, restoreSteps) + 1 {
		root := newProject(t, sampleFiles)
		interruptAndResume := func(plan planFunc) {
			applyPlan(t, root, plan, stop)
			direct, viaHookify := listActiveHandlers(t, root)
			if actual := slices.Compact(slices.Sorted(slices.Values(append(direct, viaHookify...)))); !slices.Equal(actual, before) {
				t.Errorf("after %d steps these run: %q, expected %q", stop, actual, before)
			}
			applyPlan(t, root, plan, allChanges)
			if left := applyPlan(t, root, plan, 0); left > 0 {
				t.Errorf("after %d steps and the rest, %d are left", stop, left)
			}
		}
		interruptAndResume(PlanImport)
		if !maps.Equal(readAllFiles(t, root), imported) {
			t.Errorf("an import that stopped after %d steps ends in other files: %q", stop, readAllFiles(t, root))
		}
		interruptAndResume(PlanRestore)
		if direct, viaHookify := listActiveHandlers(t, root); !slices.Equal(direct, before) || viaHookify != nil {
			t.Errorf("after restoring, the host runs %q and hookify %q", direct, viaHookify)
		}
	}
}

func TestAConcurrentEditOfTheSettingsIsKept(t *testing.T) {
	root := newProject(t, sampleFiles)
	plan, err := PlanImport(workspace.OpenWorkspace(root), host.Project)
	requireNoError(t, err)
	const edited = `{"model": "sonnet"}`
	requireNoError(t, fsutil.WriteFile(filepath.Join(root, ".claude/settings.json"), edited, 0o644))
	if _, err := plan.Changes.ApplyChanges(); err == nil || diagnostic.ConvertErrors(err)[0].Code != changeset.CodeConcurrentEdit {
		t.Errorf("ApplyChanges returned %v", err)
	}
	if actual, _ := fsutil.ReadText(filepath.Join(root, ".claude/settings.json")); actual != edited {
		t.Errorf("the settings file contains %s", actual)
	}
}
