package secretfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
)

func TestLoadValuesFindsFilesThatCallMayRead(t *testing.T) {
	home := fsutil.ResolvePath(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	root := filepath.Join(home, "app")
	files := map[string]string{
		"app/.env": "A_TOKEN=root-value\nB_TOKEN=public-value\n", "app/.env.example": "B_TOKEN=public-value\n",
		"app/a/.env": "TOKEN=near-value\n", "app/z/deep/server.pem": "TOKEN=deep-value\n",
		".cloud/credentials": "TOKEN=home-value\n",
	}
	for index := range maxProjectDirectories {
		files[fmt.Sprintf("app/m%d/notes.txt", index)] = "TOKEN=not-a-secret-file\n"
	}
	for name, content := range files {
		if err := fsutil.WriteFile(filepath.Join(home, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var globs filter.Globs
	table, _ := decode.ParseTOML("", `redact = [".env", "*.{key,pem}", "~/.cloud/"]`)
	if err := globs.UnmarshalNode(table.GetChild("redact")); err != nil {
		t.Fatal(err)
	}
	for line, expected := range map[string][]string{
		"printenv":              {"home-value", "near-value", "root-value"},
		"grep -rh TOKEN .":      {"deep-value", "home-value", "near-value", "root-value"},
		"cd z/deep && printenv": {"deep-value", "home-value", "near-value", "root-value"},
	} {
		payload, _ := event.Sample{Event: "post_tool_use", Command: line}.BuildPayload(root)
		ev, err := event.ParseEvent(payload.FormatJSON())
		if err != nil {
			t.Fatal(err)
		}
		ev.Root = root
		if actual := slices.Sorted(slices.Values(LoadValues(ev, globs))); !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q, expected %q", line, actual, expected)
		}
	}
}
