//go:build unix

package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func assertMode(t *testing.T, path string, expected fs.FileMode) {
	t.Helper()
	if info, err := os.Lstat(path); err != nil || info.Mode() != expected {
		t.Errorf("%s: got %v, %v; expected %v", path, info, err, expected)
	}
}

func TestAFIFONeverBlocks(t *testing.T) {
	dir := t.TempDir()
	requireNoError(t, syscall.Mkfifo(dir+"/fifo", 0o600), os.Symlink("fifo", dir+"/link"))
	_, readErr := ReadText(dir + "/link")
	_, appendErr := AppendLine(dir+"/fifo", nil)
	for _, err := range []error{readErr, appendErr, WriteFile(dir+"/link", "", 0o600)} {
		if !errors.Is(err, ErrNotRegular) {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.ReadDir(dir + "/fifo"); err == nil {
		t.Error("it was listed")
	}
	if got, _ := os.ReadDir(dir); len(got) != 2 || got[0].Type() != fs.ModeNamedPipe || got[1].Type() != fs.ModeSymlink {
		t.Errorf("got %v", got)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	requireNoError(t, os.Symlink("private/file", dir+"/link"), WriteFile(dir+"/link", "one", 0o600), WriteFile(dir+"/link", "two", 0o644))
	assertContent(t, dir+"/private/file", "two")
	assertMode(t, dir+"/private/file", 0o600)
	assertMode(t, dir+"/private", fs.ModeDir|0o700)
	if entries, _ := os.ReadDir(dir + "/private"); len(entries) != 1 {
		t.Errorf("remaining entries: %v", entries)
	}
}

func TestWriteRefusesASymlinkLoop(t *testing.T) {
	loop := t.TempDir() + "/loop"
	requireNoError(t, os.Symlink("loop", loop))
	if err := WriteFile(loop, "", 0o600); err == nil {
		t.Error("the link was replaced")
	}
}

func TestResolvePath(t *testing.T) {
	dir := ResolvePath(t.TempDir())
	requireNoError(t, os.MkdirAll(dir+"/a/b", 0o700), os.Symlink("a/b", dir+"/link"), os.Symlink("link/new", dir+"/dangling"),
		os.Symlink("loop", dir+"/loop"), os.Symlink("twice/../twice", dir+"/twice"))
	for path, expected := range map[string]string{
		"/link/..": "/a", "/link/../new/file": "/a/new/file", "/dangling/": "/a/b/new", "/new/../link": "/a/b",
		"/loop/x": "/loop/x",
	} {
		if got := ResolvePath(dir + path); got != dir+expected {
			t.Errorf("%s: got %s", path, got)
		}
	}
	if got := ResolvePath(dir + "/twice"); !strings.HasPrefix(got, dir) {
		t.Errorf("got %s", got)
	}
}

func TestPathsFromTheEnvironment(t *testing.T) {
	t.Setenv("HOME", "/home/a")
	t.Setenv("ABSOLUTE", "/state")
	t.Setenv("RELATIVE", "state")
	got := []string{MakeAbsolute("/d", "~/f"), MakeAbsolute("/d", "../f"), MakeAbsolute("/d", "/f"), GetUserDir("ABSOLUTE", "x"), GetUserDir("RELATIVE", "x")}
	t.Setenv("HOME", "")
	got = append(got, GetUserDir("RELATIVE", "x"))
	if expected := []string{"/home/a/f", "/d/../f", "/f", "/state", "/home/a/x", ""}; !slices.Equal(got, expected) {
		t.Errorf("got %q", got)
	}
}
