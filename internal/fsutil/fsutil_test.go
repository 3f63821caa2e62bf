package fsutil

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func requireNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func assertContent(t *testing.T, path, expected string) {
	t.Helper()
	if got, err := ReadFile(path, MaxConfigSize); got != expected || err != nil {
		t.Errorf("%s contains %q, %v; expected %q", path, got, err, expected)
	}
}

func TestNormalizeText(t *testing.T) {
	for content, expected := range map[string]string{
		"": "", "a": "a", "\uFEFF": "", "a\rb\xff\n": "a\rb\xff\n", "\uFEFFé\r\n": "é\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n", "\xfe\xff\x00a": "a",
	} {
		if got := NormalizeText(content); got != expected {
			t.Errorf("%q: got %q", content, got)
		}
	}
}

func FuzzNormalizeText(f *testing.F) {
	f.Add("a\n\nb")
	f.Add(strings.Repeat("é\n", 200))
	f.Fuzz(func(t *testing.T, clean string) {
		clean = "#" + strings.ToValidUTF8(strings.ReplaceAll(clean, "\r", ""), "")
		if got := NormalizeText("\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")); got != clean || NormalizeText(clean) != clean {
			t.Errorf("got %q", got)
		}
	})
}

func TestReadLimitsAndErrors(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	requireNoError(t, WriteFile(path, strings.Repeat("x", MaxConfigSize+1), 0o600))
	if head, size, err := ReadPrefix(path, 2); head != "xx" || size != MaxConfigSize+1 || err != nil {
		t.Errorf("got %q, %d, %v", head, size, err)
	}
	if _, err := ReadText(path); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
	if _, err := ReadText(dir); !errors.Is(err, ErrNotRegular) {
		t.Errorf("got %v", err)
	}
	for _, missing := range []string{filepath.Join(dir, "b"), filepath.Join(path, "b")} {
		_, listErr := os.ReadDir(missing)
		if _, err := ReadText(missing); !IsNotExist(err) || !IsNotExist(listErr) || PathExists(missing) {
			t.Errorf("%s: got %v and %v", missing, err, listErr)
		}
	}
}

func TestAppendLineTerminatesAPartialLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	requireNoError(t, WriteFile(path, "part", 0o600))
	if size, err := AppendLine(path, []byte("whole")); size != 4 || err != nil {
		t.Errorf("got %d, %v", size, err)
	}
	assertContent(t, path, "part\nwhole\n")
}

func TestConcurrentAppendsDoNotInterleave(t *testing.T) {
	path, line := filepath.Join(t.TempDir(), "new", "log"), strings.Repeat("x", 5000)
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			if _, err := AppendLine(path, []byte(line)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	content, err := ReadText(path)
	if err != nil || !slices.Equal(strings.Fields(content), slices.Repeat([]string{line}, 50)) {
		t.Errorf("got %d bytes, %v", len(content), err)
	}
}

func TestGetRelativePath(t *testing.T) {
	for _, c := range []struct {
		dir, path, expected string
		ok                  bool
	}{
		{"/a", "/a/b/c", "b/c", true},
		{"/a", "/a", "", true},
		{"/", "/a", "a", true},
		{"/a", "/ab", "", false},
		{"/a/b", "/a", "", false},
		{"", "/a", "", false},
	} {
		if got, ok := GetRelativePath(filepath.FromSlash(c.dir), filepath.FromSlash(c.path)); got != c.expected || ok != c.ok {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
}
