package fsutil

import (
	"os"
	"path/filepath"
	"testing"
)

func TestConvertWindowsPath(t *testing.T) {
	for path, expected := range map[string]string{
		"/c/project/a.go": `C:\project\a.go`, "/cygdrive/e/a": `E:\a`, "/mnt/c/a": `C:\a`, "/c": `C:\`, `\project\a`: `D:\project\a`, "/project/a": `D:\project\a`,
		`\c\a`: `D:\c\a`, "d:src/a": `src\a`, "C:/a": `C:\a`, `\\?\C:\a`: `C:\a`, `\\?\UNC\host\share`: `\\host\share`,
		"//host/share": `\\host\share`, "c/a": `c\a`, "": "", "/": `D:\`,
	} {
		if actual := ConvertWindowsPath("D:", path); actual != expected {
			t.Errorf("%s became %s, expected %s", path, actual, expected)
		}
	}
}

func TestContainmentFollowsTheFileSystemsLetterCase(t *testing.T) {
	root := t.TempDir()
	requireNoError(t, os.Mkdir(filepath.Join(root, "same"), 0o700), os.Mkdir(filepath.Join(root, "distinct"), 0o700))
	// On a case-sensitive file system, a symlink makes two names refer to one directory.
	isCaseSensitive := os.Mkdir(filepath.Join(root, "DISTINCT"), 0o700) == nil
	if isCaseSensitive {
		requireNoError(t, os.Symlink("same", filepath.Join(root, "SAME")))
	}
	if relative, isInside := GetRelativePath(filepath.Join(root, "same"), filepath.Join(root, "SAME", "New")); relative != "New" || !isInside {
		t.Errorf("got %q, %v", relative, isInside)
	}
	if _, isInside := GetRelativePath(filepath.Join(root, "distinct"), filepath.Join(root, "DISTINCT", "a")); isInside == isCaseSensitive {
		t.Errorf("isInside is %v", isInside)
	}
}
