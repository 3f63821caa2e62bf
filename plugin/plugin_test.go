package plugin

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/internal/host/claude"
)

var update = flag.Bool("update", false, "rewrite hooks/hooks.json")

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestHooksAreCurrent(t *testing.T) {
	const path = "hooks/hooks.json"
	expected, err := claude.GeneratePluginHooks()
	if err == nil && *update {
		err = os.WriteFile(path, []byte(expected), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if readFile(t, path) != expected {
		t.Errorf("%s is out of date; run `go generate ./...`", path)
	}
	if command := gjson.Get(expected, "hooks.PostToolUse.0.hooks.0.command").Str; !strings.HasSuffix(command, "exec hookify run --scope plugin --timeout 660") {
		t.Errorf("the plugin runs %q", command)
	}
}

func TestManifestsMatchPluginID(t *testing.T) {
	marketplace := gjson.Parse(readFile(t, "../.claude-plugin/marketplace.json"))
	for _, name := range []gjson.Result{marketplace.Get("plugins.0.name"), gjson.Get(readFile(t, ".claude-plugin/plugin.json"), "name")} {
		if id := name.Str + "@" + marketplace.Get("name").Str; id != claude.PluginID {
			t.Errorf("the manifests define %s, expected %s", id, claude.PluginID)
		}
	}
}
