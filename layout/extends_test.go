package layout

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/event"
	"hookify/internal/hook"
)

func TestParseReference(t *testing.T) {
	for text, expected := range map[string]string{ // URL, "|" and Ref
		"https://example.com/org/policy.git@v1":      "https://example.com/org/policy.git|v1",
		"https://me@example.com/policy":              "https://me@example.com/policy|",
		"https://example.com/@org/policy":            "https://example.com/@org/policy|",
		"git@example.com:org/policy.git@release/v1":  "git@example.com:org/policy.git|release/v1",
		"ssh://git@example.com:22/org/policy@v1":     "ssh://git@example.com:22/org/policy|v1",
		"file:///srv/a@b/policy.git@policy@1.0":      "file:///srv/a@b/policy.git|policy@1.0",
		"../policy.git@v1":                           "../policy.git|v1",
		"../shared-policy":                           "|",
		"node_modules/@org/policy@2":                 "|",
		`C:\policies\base`:                           "|",
		"":                                           "error",
		"-x":                                         "error",
		"ssh://-oOption=x/policy":                    "error",
		"git@-oOption=x:policy":                      "error",
		"ext::program":                               "error",
		"https://example.com/policy.git@":            "error",
		"https://example.com/policy.git@--force":     "error",
		"https://example.com/policy.git@main:target": "error",
		"https://example.com/policy.git\n":           "error",
	} {
		reference, err := ParseReference(text)
		actual := reference.URL + "|" + reference.Ref
		if err != nil {
			actual = "error"
		}
		if actual != expected {
			t.Errorf("%q: got %s (%v), expected %s", text, actual, err, expected)
		}
	}
}

func TestSourcesAreLoadedOnceWithUniqueNames(t *testing.T) {
	dir := writeHooksDir(t, map[string]string{
		"project/.hookify/config.toml":       "extends = ['../a/policy', '../../b/policy']",
		"project/.hookify/config.local.toml": "extends = '../user'",
		"a/policy/config.toml":               "extends = '../../base'",
		"b/policy/.hookify/config.toml":      "extends = '../../base'",
		"base/startup/a.md":                  "",
		"user/startup/a.md":                  "",
	})
	var origins []string
	for _, source := range OpenHooksDir(filepath.Join(dir.Path, "project", HooksDirName), hook.Project).Inherited {
		origins = append(origins, fmt.Sprint(source.Origin, source.Err))
	}
	if actual, expected := strings.Join(origins, " "), "base:<nil> policy:<nil> policy-2:<nil> user-2:<nil>"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestProjectConfigOverridesInheritedSettings(t *testing.T) {
	dir := writeHooksDir(t, map[string]string{
		"config.toml":                  "extends = 'lib/policy'\non_error = 'ask'\n[hook.'policy:startup/a.sh']\nlock = 'project'\n[hook.'startup/a.sh']\nenabled = false",
		"lib/policy/config.toml":       "timeout = 7\non_error = 'deny'\n[hook.'startup/a.sh']\nlock = 'policy'",
		"lib/policy/config.local.toml": "timeout = 8",
		"lib/policy/startup/a.sh":      "# hookify: stdout = 'log'",
	})
	hooks := dir.Inherited[0].LoadHooks(event.Startup)
	h := hooks[0]
	if actual := fmt.Sprintf("%s %v %s %s %q", h.Name, h.Timeout, h.OnError, h.Lock.Name, h.SkipReason); actual != `policy:startup/a.sh 7s ask project ""` {
		t.Errorf("got %s", actual)
	}
	var positions []string
	for _, setting := range dir.Inherited[0].TraceSettings(h) {
		positions = append(positions, fmt.Sprintf("%s=%s:%d", setting.Key, setting.Name, setting.Line))
	}
	expected := "timeout=policy:config.toml:1 lock=config.toml:4 on_error=config.toml:2 stdout=policy:startup/a.sh:1"
	if actual := strings.Join(positions, " "); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestIsolatedSourceHasNoOverrides(t *testing.T) {
	dir := writeHooksDir(t, map[string]string{
		"config.toml":  "extends = ['lib/a', 'lib/b']\ndisabled_events = 'startup'",
		"startup/a.md": "", "lib/a/startup/a.md": "", "lib/b/startup/a.md": "",
	})
	var names []string
	for _, source := range dir.Inherited[1].IsolateSource().ListWithInherited() {
		hooks := source.LoadHooks(event.Startup)
		for _, h := range hooks {
			names = append(names, h.Name+h.SkipReason)
		}
	}
	if actual := strings.Join(names, " "); actual != "b:startup/a.md" {
		t.Errorf("got %s", actual)
	}
}
