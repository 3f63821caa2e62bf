package workspace

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/store/journal"
)

// writeFiles creates files in a temporary directory, whose subdirectory "user" is XDG_CONFIG_HOME, and returns its path.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := fsutil.ResolvePath(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "user"))
	t.Setenv("XDG_STATE_HOME", filepath.Join(dir, "state"))
	for name, content := range files {
		if err := fsutil.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestProjectOverridesUserLimitWithDefaultValue(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"user/hookify/config.toml":     "[log]\nkeep = '1d'\nmax_size = 1000\npayloads = false",
		"project/.hookify/config.toml": "[log]\nkeep = '14d'\npayloads = true",
	})
	expected := journal.Limits{Keep: journal.GetDefaultLimits().Keep, MaxSize: 1000}
	if actual := OpenWorkspace(filepath.Join(dir, "project")).GetJournalLimits(); actual != expected {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
}

func TestUserHookOverrideAppliesInOneProject(t *testing.T) {
	dir := writeFiles(t, map[string]string{"user/hookify/startup/a.md": "text", "one/.git/HEAD": "", "two/.git/HEAD": ""})
	w := OpenWorkspace(filepath.Join(dir, "one"))
	path, key := w.GetOverrideTable(w.LoadInventory().Hooks[0], false)
	for index := range key {
		key[index] = decode.QuoteTOML(key[index])
	}
	if err := fsutil.WriteFile(path, "["+strings.Join(key, ".")+"]\nenabled = false\n", 0o644); err != nil {
		t.Fatal(err)
	}
	for project, expected := range map[string]string{"one": "disabled in config.local.toml", "two": ""} {
		inventory := OpenWorkspace(filepath.Join(dir, project)).LoadInventory()
		if actual := inventory.Hooks[0].SkipReason; actual != expected || inventory.Diagnostics != nil {
			t.Errorf("in %s: got %q and %v, expected %q", project, actual, inventory.Diagnostics, expected)
		}
	}
}

func TestFindPackagesInspectsOnlyAncestors(t *testing.T) {
	files := map[string]string{".hookify/config.toml": "", "packages/7/sub/.hookify/config.toml": ""}
	for index := range 50 {
		files[fmt.Sprintf("packages/%d/.hookify/config.toml", index)] = ""
	}
	dir := writeFiles(t, files)
	w := OpenWorkspace(dir)
	var origins []string
	for _, found := range w.FindPackages(dir, []string{filepath.Join(dir, "packages/7/sub/new.go"), filepath.Dir(dir)}) {
		origins = append(origins, found.HooksDir.Origin)
	}
	if actual := strings.Join(origins, " "); actual != "packages/7/.hookify/ packages/7/sub/.hookify/" || len(w.packages) != 3 {
		t.Errorf("got %s after inspecting %d directories", actual, len(w.packages))
	}
	if count := len(w.ListAllHooksDirs()); count != len(files) {
		t.Errorf("got %d hooks directories, expected %d", count, len(files))
	}
}
