package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/host/registry"

	"github.com/tidwall/gjson"

	"hookify/internal/changeset"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
)

func createHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_STATE_HOME", "COPILOT_PROJECT_DIR",
		"CLAUDE_PROJECT_DIR", "CLAUDE_PID", "AI_AGENT", "QWEN_HOME", "QWEN_CODE_HOOK_APPROVALS_PATH", "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH", filepath.Join(home, "managed"))
	t.Setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", filepath.Join(home, "managed/gemini.json"))
	t.Setenv("XDG_CONFIG_HOME", home)
	return home
}

// createProject returns a checkout with the subdirectory sub, and a temporary home directory.
func createProject(t *testing.T) (location host.SettingsLocation, home string) {
	t.Helper()
	root := t.TempDir()
	writeFile(t, filepath.Join(root, ".git/HEAD"), "")
	writeFile(t, filepath.Join(root, "sub/file"), "")
	return host.SettingsLocation{Scope: host.Project, Root: root}, createHome(t)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := fsutil.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(path string) string {
	text, _ := fsutil.ReadFile(path, registration.MaxFileSize)
	return text
}

// newApplier returns a function that applies changes and counts them.
func newApplier(t *testing.T) func(changeset.Plan, error) int {
	return func(changes changeset.Plan, err error) int {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			if err := change.ApplyChange(); err != nil {
				t.Fatal(err)
			}
		}
		return len(changes)
	}
}

func newEvent(name string) *event.Event {
	return host.ParsePartialEvent(registry.GetDefaultHost(), "", name)
}

func TestInstallThenUninstallLeavesNothing(t *testing.T) {
	for _, h := range registry.ListHosts() {
		project, home := createProject(t)
		apply := newApplier(t)
		for _, location := range []host.SettingsLocation{project, {Scope: host.User}} {
			apply(h.PlanInstall(location, nil))
			status := h.InspectRegistration(location)
			if status.Outdated || !slices.Contains(status.Events, "PreToolUse") ||
				slices.Contains(status.Events, "PreCompact") || !h.IsUsedIn(project.Root) && location == project {
				t.Errorf("%s, %s: %+v", h.GetName(), location.Scope, status)
			}
			for _, path := range status.Files {
				if text := readFile(path); strings.HasSuffix(path, ".json") && !gjson.Valid(text) || strings.Contains(text, home) {
					t.Errorf("%s is %s", path, text)
				}
			}
			if apply(h.PlanInstall(location, nil)) != 0 {
				t.Errorf("%s: a second install changed something", h.GetName())
			}
			apply(h.PlanUninstall(location))
		}
		if remaining, _ := os.ReadDir(project.Root); len(remaining) != 2 {
			t.Errorf("%s left %v in the project", h.GetName(), remaining)
		}
		if remaining, _ := os.ReadDir(home); len(remaining) != 0 {
			t.Errorf("%s left %v in the home directory", h.GetName(), remaining)
		}
	}
}

func TestInstallThenUninstallKeepsBytesLinkAndMode(t *testing.T) {
	others := `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"python3 ~/hookify/stop.py run"},` +
		`{"type":"command","command":"/opt/not-hookify run"},{"type":"command","command":"hookify run && say done"}]}]}}`
	for _, original := range []string{
		"", "\n", "{}", "{\n}\n", `{"hooks":{}}`, "{\n  \"hooks\": {\n    \"Stop\": []\n  }\n}\n", others,
		"\ufeff{\r\n\t\"a\": \"&<>\",\r\n\t\"n\": 12345678901234567890\r\n}", `{"hooks":{},"hooks":{"Stop":[]}}`,
	} {
		location, home := createProject(t)
		apply, target, link := newApplier(t), filepath.Join(home, "real.json"), filepath.Join(location.Root, claude.SharedFile)
		writeFile(t, target, original)
		_ = os.Mkdir(filepath.Dir(link), 0o700)
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
		apply(registry.GetDefaultHost().PlanInstall(location, []host.Subscription{{Spec: event.LookupSpec("PreCompact")}}))
		if !strings.Contains(readFile(target), "PreCompact") || registry.GetDefaultHost().InspectRegistration(location).Outdated {
			t.Errorf("%q became %q", original, readFile(target))
		}
		apply(registry.GetDefaultHost().PlanInstall(location, nil))
		apply(registry.GetDefaultHost().PlanUninstall(location))
		if info, err := os.Stat(link); err != nil || info.Mode() != 0o600 || readFile(target) != original {
			t.Errorf("%q was restored as %q, %v", original, readFile(target), err)
		}
	}
}

func TestInstallReplacesEntriesWrittenManually(t *testing.T) {
	location, _ := createProject(t)
	path := filepath.Join(location.Root, claude.SharedFile)
	writeFile(t, path, `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"hookify run"},{"type":"command","command":"x"}]},
		{"matcher":"","hooks":[{"command":"\"/my tools/hookify\" run"},{"command":"/bin/hookify","args":["run"]}]}]}}`)
	if !registry.GetDefaultHost().InspectRegistration(location).Outdated || registry.GetDefaultHost().LoadsRegistration(host.Project, location.Root, newEvent("Stop")) {
		t.Error("an entry without --scope counts as the project's")
	}
	newApplier(t)(registry.GetDefaultHost().PlanInstall(location, nil))
	expected := rawjson.QuoteStrings([]string{"x", claude.NewHost().FormatLauncher(registration.File{Scope: host.Project}, event.LookupSpec("Stop"))})
	if actual := gjson.Get(readFile(path), "hooks.Stop.#.hooks.#.command|@flatten").Raw; !rawjson.IsEqual(actual, expected) {
		t.Errorf("the commands are %s", actual)
	}
	if excluded := readFile(filepath.Join(location.Root, ".git/info/exclude")); excluded != "/"+claude.LocalFile+"\n" {
		t.Errorf("git excludes %q", excluded)
	}
}

func TestPlanningErrors(t *testing.T) {
	location, _ := createProject(t)
	path := filepath.Join(location.Root, claude.SharedFile)
	changes, _ := registry.GetDefaultHost().PlanInstall(location, nil)
	planInstall := func(text string) error {
		writeFile(t, path, text)
		_, err := registry.GetDefaultHost().PlanInstall(location, nil)
		return err
	}
	_, local := lookupHost(t, "codex").PlanInstall(host.SettingsLocation{Scope: host.Local, Root: location.Root}, nil)
	_, unknown := registry.LookupHost("codx")
	for expected, err := range map[string]error{
		"line 2, column 3":          planInstall("{\n  // note\n}"),
		`"hooks" must be an object`: planInstall(`{"hooks":[]}`),
		"changed by something else": changes[0].ApplyChange(),
		"Codex has no local":        local,
		`did you mean "codex"`:      unknown,
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %s", err, expected)
		}
	}
	writeFile(t, filepath.Join(location.Root, ".gemini/settings.json"), "{\n  // note\n}")
	if _, err := lookupHost(t, "gemini").PlanInstall(location, nil); err != nil {
		t.Errorf("Gemini allows comments, but: %v", err)
	}
}

func TestLoadsFromASubdirectory(t *testing.T) {
	for name, expected := range map[string]bool{"claude": true, "codex": true, "gemini": false, "copilot": true, "qwen": false, "opencode": true} {
		location, home := createProject(t)
		h, ev := lookupHost(t, name), newEvent("PostToolUseFailure")
		writeFile(t, filepath.Join(home, ".copilot/config.json"), `// note`+"\n"+`{"trustedFolders":[`+rawjson.QuoteString(location.Root)+`]}`)
		if h.LoadsRegistration(host.Project, location.Root, ev) {
			t.Errorf("%s loads what is not installed", name)
		}
		newApplier(t)(h.PlanInstall(location, []host.Subscription{{Spec: ev.Spec}}))
		if !h.LoadsRegistration(host.Project, location.Root, ev) || h.LoadsRegistration(host.User, location.Root, ev) || h.LoadsRegistration(host.Project, location.Root, newEvent("PreCompact")) {
			t.Errorf("%s is wrong about the root directory", name)
		}
		if actual := h.LoadsRegistration(host.Project, filepath.Join(location.Root, "sub"), ev); actual != expected {
			t.Errorf("%s loads from a subdirectory: %t", name, actual)
		}
	}
}

func TestEntriesThatWouldNotRunAreNotLoaded(t *testing.T) {
	const handler = `{"type":"command","command":"hookify run --scope project"}`
	launcher := rawjson.QuoteString(strings.Replace(claude.NewHost().FormatLauncher(registration.File{Scope: host.Project}, event.LookupSpec("Stop")), "|| ", "|| true; ", 1))
	for text, expected := range map[string]bool{
		`{"hooks":{"Stop":[{"hooks":[` + handler + `]}]}}`:                                true,
		`{"hooks":{"Stop":[{"hooks":[` + handler + `]}]}} // note`:                        false,
		`{"hooks":{"Stop":[{"hooks":[` + handler + `]}],"PreToolUse":[{"command":"x"}]}}`: false,
		`{"hooks":{"Stop":[{"hooks":[` + handler + `]}],"Stop":[]}}`:                      false,
		`{"hooks":{"Stop":[{"matcher":"x","hooks":[` + handler + `]}]}}`:                  false,
		`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":` + launcher + `}]}]}}`:  false,
	} {
		root := t.TempDir()
		writeFile(t, filepath.Join(root, claude.SharedFile), text)
		if actual := registry.GetDefaultHost().LoadsRegistration(host.Project, root, newEvent("Stop")); actual != expected {
			t.Errorf("%s is loaded: %t", text, actual)
		}
	}
}

func TestDetectCaller(t *testing.T) {
	location, _ := createProject(t)
	assertCaller := func(payload, expected string, expectedDuplicate bool) {
		t.Helper()
		if caller, duplicate := registry.DetectCaller(registry.GetDefaultHost(), payload); caller.GetName() != expected || duplicate != expectedDuplicate {
			t.Errorf("DetectCaller(%s) = %s, %t", payload, caller.GetName(), duplicate)
		}
	}
	_, fromClaude := readPayload(t, "claude/PreToolUse-Bash")
	_, fromCopilot := readPayload(t, "copilot/PermissionRequest-bash")
	assertCaller(fromCopilot, "claude", false)
	assertCaller(`{"cursor_version":"1","hook_event_name":"stop"}`, "cursor", false)
	assertCaller(`{"tool_input":{"cursor_version":"1"}}`, "claude", false)
	t.Setenv("COPILOT_PROJECT_DIR", location.Root)
	assertCaller(fromClaude, "claude", false)
	assertCaller(fromCopilot, "copilot", false)
	newApplier(t)(lookupHost(t, "copilot").PlanInstall(location, nil))
	assertCaller(fromCopilot, "copilot", true)
}

func TestInspectRegistrationReportsWhatPreventsCalls(t *testing.T) {
	for _, test := range []struct {
		hostName, file, text string // ROOT in text is the project's root
		expected             string // the codes and texts of the diagnostics
	}{
		{"claude", ".claude/settings.json", "{}", ""},
		{"claude", ".claude/settings.json", `{"disableAllHooks":true}`, "hooks_disabled*disableAllHooks*remove*"},
		{"claude", "managed/managed-settings.json", `{"disableAllHooks":true}`, "managed_settings*disableAllHooks*"},
		{"claude", "managed/managed-settings.json", "\ufeff{\"allowManagedHooksOnly\":true}\r\n", "managed_settings*allowManagedHooksOnly*"},
		{"claude", "managed/managed-settings.json", `{"allowManagedHooksOnly":false,"strictPluginOnlyCustomization":["skills"]}`, ""},
		{"claude", "managed/managed-settings.d/10.json", `{"strictPluginOnlyCustomization":["hooks"]}`, "managed_settings*strictPluginOnlyCustomization*plugin*"},
		{"claude", ".claude/remote-settings.json", `{"strictPluginOnlyCustomization":true}`, "managed_settings*"},
		{"claude", ".claude/settings.json", `{"allowManagedHooksOnly":true}`, ""},
		{"codex", ".codex/config.toml", "", "approval_required*trust it\napproval_required*PreToolUse*/hooks*"},
		{"gemini", ".gemini/trustedFolders.json", "{}", "approval_required*trust it\nhost_limitation*subdirectory*"},
		{"gemini", ".gemini/trustedFolders.json", `{ROOT:"TRUST_FOLDER"}`, "host_limitation*start it in the project's root*"},
		{"gemini", ".gemini/settings.json", `{"hooksConfig":{"disabled":["hookify"]}}`, "hooks_disabled*lists hookify; remove it*"},
		{"gemini", "managed/gemini.json", `{"hooksConfig":{"enabled":false}}`, "managed_settings*administrator*"},
		{"qwen", ".qwen/settings.json", `{"hooks":{"disabled":["hookify"]}}`, "hooks_disabled*\napproval_required*\nhost_limitation*"},
		{"qwen", ".qwen/hookApprovals.json", `{ROOT:{"status":"approved"}}`, "host_limitation*subdirectory*"},
		{"opencode", "unrelated", "", ""},
		{"copilot", ".copilot/config.json", "{}", "approval_required*trust it"},
		{"copilot", ".copilot/config.json", `{"trustedFolders":[ROOT]}`, ""},
	} {
		location, home := createProject(t)
		h := lookupHost(t, test.hostName)
		newApplier(t)(h.PlanInstall(location, nil))
		writeFile(t, filepath.Join(home, test.file), strings.Replace(test.text, "ROOT", rawjson.QuoteString(location.Root), 1))
		var lines []string
		for _, problem := range h.InspectRegistration(location).Diagnostics {
			lines = append(lines, string(problem.Code)+" "+problem.FormatMessage())
		}
		if actual := strings.Join(lines, "\n"); !matchesPattern(actual, test.expected) {
			t.Errorf("%s with %s: %q, expected %q", test.hostName, test.text, actual, test.expected)
		}
		// Otherwise the plugin would yield to a registration that the host never calls.
		if isManaged := strings.HasPrefix(test.expected, "managed"); test.hostName == "claude" && h.LoadsRegistration(host.Project, location.Root, newEvent("Stop")) == isManaged {
			t.Errorf("with %s, LoadsRegistration is %t", test.text, isManaged)
		}
	}
}

func TestOpenCodePluginIsReplacedOnlyIfItWasGenerated(t *testing.T) {
	location, _ := createProject(t)
	h, path := lookupHost(t, "opencode"), filepath.Join(location.Root, ".opencode/plugins/hookify.js")
	newApplier(t)(h.PlanInstall(location, nil))
	generated := readFile(path)
	writeFile(t, path, strings.ReplaceAll(generated, "\n", "\r\n"))
	if status := h.InspectRegistration(location); status.Outdated || status.Files == nil {
		t.Errorf("with CRLF the status is %+v", status)
	}
	writeFile(t, path, generated+"// edited\n")
	if !h.InspectRegistration(location).Outdated || h.LoadsRegistration(host.Project, location.Root, newEvent("Stop")) {
		t.Error("an edited plugin counts as current")
	}
	writeFile(t, path, "export const Own = async () => ({})\n")
	_, err := h.PlanInstall(location, nil)
	if changeCount := newApplier(t)(h.PlanUninstall(location)); err == nil || changeCount != 0 {
		t.Errorf("for a foreign file, install returned %v and uninstall made %d changes", err, changeCount)
	}
}
