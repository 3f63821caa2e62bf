package layout

import (
	"path/filepath"
	"testing"

	"hookify/internal/fsutil"
)

func TestFindRoot(t *testing.T) {
	files := map[string]string{"repository/package/submodule/.git": "", "plain/a/b/keep": "", "bare/sub/keep": ""}
	for _, name := range []string{"repository", "repository/other", "home", "bare"} {
		files[name+"/.git/HEAD"] = ""
	}
	for _, name := range []string{"repository", "repository/package", "repository/other", "plain", "plain/a", "home", "home/project"} {
		files[name+"/.hookify/config.toml"] = ""
	}
	base := fsutil.ResolvePath(writeHooksDir(t, files).Path)
	t.Setenv("HOME", filepath.Join(base, "home"))
	t.Setenv("USERPROFILE", filepath.Join(base, "home"))
	for start, expected := range map[string]string{
		"repository/package":           "repository",
		"repository/package/submodule": "repository",
		"repository/other":             "repository/other",
		"plain/a/b":                    "plain/a",
		"home/project":                 "home/project",
		"bare/sub":                     "bare",
	} {
		if actual := FindRoot(filepath.Join(base, start)).Dir; actual != filepath.Join(base, expected) {
			t.Errorf("from %s: got %s, expected %s", start, actual, expected)
		}
	}
}
