package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookify/layout"
)

func TestWriteGitIgnoreLeavesPatternsThatGitCanRead(t *testing.T) {
	encodeUTF16 := func(ascii string) string { return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00" }
	for original, expected := range map[string]string{
		encodeUTF16("tmp\r\n"):        "tmp\n" + layout.GitIgnore,
		encodeUTF16(layout.GitIgnore): layout.GitIgnore,
		"tmp\r":                       "tmp\n" + layout.GitIgnore,
		"caf\xe9\n":                   "caf\xe9\n" + layout.GitIgnore,
		"tmp\r\nother":                strings.ReplaceAll("tmp\nother\n"+layout.GitIgnore, "\n", "\r\n"),
	} {
		path := filepath.Join(t.TempDir(), ".gitignore")
		if err := os.WriteFile(path, []byte(original), 0o600); err != nil {
			t.Fatal(err)
		}
		for callCount := 1; callCount <= 2; callCount++ {
			err := WriteGitIgnore(filepath.Dir(path))
			if actual, _ := os.ReadFile(path); err != nil || string(actual) != expected {
				t.Errorf("%q is %q after %d calls (error: %v), expected %q", original, actual, callCount, err, expected)
			}
		}
	}
}
