package analysis

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hookify/internal/fsutil"
)

// fixtureFiles is the content of the repository that newFixture creates. .env and build are ignored, and notes.txt is
// untracked.
var fixtureFiles = map[string]string{
	".gitignore":      ".env\nbuild/\n",
	".env":            "TOKEN=value\n",
	"README.md":       "# App\n",
	"lock.json":       "{}\n",
	"web/lock.json":   "{}\n",
	"web/index.js":    "// TODO\n",
	"db/sql/001.sql":  "create table a (id int);\n",
	"src/app.py":      "print(1)\n",
	"build/out.txt":   "\n",
	"app/[id]/a.tsx":  "\n",
	"my notes/a b.md": "\n",
	"fix.patch":       "--- a/db/sql/001.sql\n+++ b/db/sql/001.sql\n@@ -1 +1 @@\n-create table a (id int);\n+create table b (id int);\n",
}

// newFixture returns the root of a temporary repository on the branch main, below a temporary HOME.
func newFixture(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the command lines use Unix paths")
	}
	home := fsutil.ResolvePath(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", filepath.Join(home, "tmp"))
	t.Setenv("XDG_CONFIG_HOME", "")
	root := filepath.Join(home, "app")
	writeFiles(t, home, map[string]string{"tmp/.keep": ""})
	writeFiles(t, root, fixtureFiles)
	runShell(t, root, "git init -qb main && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm initial && echo >notes.txt")
	return root
}

func writeFiles(t testing.TB, directory string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func runShell(t testing.TB, directory, script string) {
	t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// readSections returns the lines under each [heading] of a file in testdata, with ¶ replaced by a newline.
func readSections(t testing.TB, name string) map[string][]string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string][]string{}
	heading := ""
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") && !strings.Contains(line, " ") {
			heading = strings.Trim(line, "[]")
		} else if line != "" && heading != "" {
			sections[heading] = append(sections[heading], strings.ReplaceAll(line, "¶", "\n"))
		}
	}
	return sections
}

// formatAccesses returns the files of call as sorted words of the form r:PATH, w:PATH or rw:PATH. PATH is relative to
// root, or starts with ~ or /, and has _ for a space.
func formatAccesses(call *Call, root string) string {
	summary := call.BuildSummary()
	var words []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(summary.Reads, summary.Writes)))) {
		prefix := ""
		if slices.Contains(summary.Reads, path) {
			prefix += "r"
		}
		if slices.Contains(summary.Writes, path) {
			prefix += "w"
		}
		if relativePath, ok := fsutil.GetRelativePath(root, path); ok {
			path = filepath.Clean(relativePath)
		} else if relativePath, ok := fsutil.GetRelativePath(filepath.Dir(root), path); ok {
			path = "~/" + relativePath
		}
		words = append(words, prefix+":"+strings.ReplaceAll(path, " ", "_"))
	}
	return sortWords(strings.Join(words, " "))
}

func sortWords(text string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(text)), " ")
}
