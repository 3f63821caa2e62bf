package gemini

import (
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
)

func TestPathsAreResolvedAsByTheHost(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"config/prod/app.yaml", "a/twice.txt", "b/twice.txt", "top.txt", "a/top.txt", "@scope/index.js"} {
		if err := fsutil.WriteFile(filepath.Join(root, name), "", 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct{ tool, path, oldString, expected string }{
		{"replace", "app.yaml", "x", "config/prod/app.yaml"},
		{"replace", "od/app.yaml", "x", "config/prod/app.yaml"},
		{"replace", `@prod\app.yaml`, "x", "config/prod/app.yaml"},
		{"replace", "twice.txt", "x", "a/twice.txt b/twice.txt"},
		{"replace", "top.txt", "x", "top.txt"},
		{"replace", "app.yaml", "", "app.yaml"}, // it creates the file
		{"replace", "missing.txt", "x", "missing.txt"},
		{"write_file", "app.yaml", "", "app.yaml"},
		{"write_file", "@.hookify/guard.toml", "", ".hookify/guard.toml"},
		{"write_file", "@/a/new.txt", "", "a/new.txt"},
		{"write_file", "@scope/new.js", "", "@scope/new.js"},
		{"write_file", "%2Ehookify%2Fguard.toml", "", ".hookify/guard.toml"},
		{"write_file", "100%.txt", "", "100%.txt"},
		{"read_file", "missing/../.e\x00nv", "", ".env"},
	} {
		input := rawjson.NewObject().AddString("file_path", test.path).AddString("old_string", test.oldString)
		payload := rawjson.NewObject().AddString("cwd", root).AddString("tool_name", test.tool).AddRaw("tool_input", input.FormatJSON())
		events, err := NewHost().DecodeEvents(payload.FormatJSON(), "BeforeTool")
		var paths []string
		for _, ev := range events {
			relativePath, _ := fsutil.GetRelativePath(root, ev.Input.GetString("file_path"))
			paths = append(paths, relativePath)
		}
		if actual := strings.Join(paths, " "); err != nil || actual != test.expected {
			t.Errorf("%s on %q targets %q, %v; expected %q", test.tool, test.path, actual, err, test.expected)
		}
	}
}
