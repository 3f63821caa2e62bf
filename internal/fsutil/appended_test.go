package fsutil

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReadAppendedLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if lines, size := ReadAppendedLines(path, 0), GetFileSize(path); lines != nil || size != 0 {
		t.Errorf("a missing file has the lines %q and the size %d", lines, size)
	}
	if err := os.WriteFile(path, []byte("a\nb\npartial"), 0o600); err != nil {
		t.Fatal(err)
	}
	for offset, expected := range map[int64]string{0: "a\nb\n", 2: "b\n", 4: "", GetFileSize(path): "", 100: ""} {
		if actual := string(ReadAppendedLines(path, offset)); actual != expected {
			t.Errorf("offset %d: actual %q, expected %q", offset, actual, expected)
		}
	}
}
