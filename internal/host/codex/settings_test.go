package codex

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/rawjson"
)

var update = flag.Bool("update", false, "rewrite testdata/entries.jsonl")

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := fsutil.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// A change makes Codex silently skip every user's entries until they approve them again.
func TestEntriesDoNotChangeUnnoticed(t *testing.T) {
	var actual string
	for _, scope := range []host.Scope{host.Project, host.User} {
		for _, name := range settings.Events {
			actual += settings.BuildFields(registration.File{Scope: scope}, event.LookupSpec(name)).FormatJSON() + "\n"
		}
	}
	if *update {
		writeFile(t, "testdata/entries.jsonl", actual)
	}
	if expected, _ := fsutil.ReadText("testdata/entries.jsonl"); actual != expected {
		t.Errorf("the entries have become:\n%s", actual)
	}
}

func TestEntriesOfVersion01RemainEffective(t *testing.T) {
	text, err := fsutil.ReadText("testdata/entries-v0.1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(`--scope (\w+) --event (\w+)`)
	for line := range strings.Lines(text) {
		flags := pattern.FindStringSubmatch(line)
		document := registration.Document{Scope: host.Scope(flags[1]), Text: `{"hooks":{"` + flags[2] + `":[{"hooks":[` + line + `]}]}}`}
		if entries := settings.ListEntries(document); len(entries) != 1 || !settings.IsEffective(document.File, entries[0]) {
			t.Errorf("%s is not recognized", line)
		}
	}
}

// installEntries registers hookify at location, and returns the tables that Codex saves when the user approves that.
func installEntries(t *testing.T, location host.SettingsLocation) (tables string) {
	t.Helper()
	plan, err := NewHost().PlanInstall(location, nil)
	if err == nil {
		_, err = plan.ApplyChanges()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range settings.ListEntries(registration.Document{Text: plan[0].New}) {
		name := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(entry.Event, "_$0"))
		hash, _ := computeHash(name, entry)
		tables += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", plan[0].Path+":"+name+":0:0", hash)
	}
	return tables
}

func TestApprovalsAreReported(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	location := host.SettingsLocation{Scope: host.Project, Root: t.TempDir()}
	trust := "[projects." + rawjson.QuoteString(location.Root) + "]\ntrust_level = \"trusted\"\n"
	approvals := installEntries(t, location)
	for config, expected := range map[string]string{
		approvals: "",
		strings.Replace(approvals, "sha256:", "sha256:0", 1): "Codex silently skips SessionStart; type /hooks in Codex and approve hookify's entries again, because they have changed",
		approvals + "enabled = false\n":                      "Codex silently skips SubagentStop; type /hooks in Codex and enable hookify's entries",
	} {
		writeFile(t, filepath.Join(getHomeDir(), configFile), trust+config)
		actual := ""
		for _, problem := range NewHost().InspectRegistration(location).Diagnostics {
			actual += problem.FormatMessage()
		}
		if actual != expected {
			t.Errorf("the diagnostics are %q, expected %q", actual, expected)
		}
	}
}

func TestUnapprovedEntryIsNotLoaded(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	root := t.TempDir()
	installEntries(t, host.SettingsLocation{Scope: host.Project, Root: root})
	writeFile(t, filepath.Join(getHomeDir(), configFile), installEntries(t, host.SettingsLocation{Scope: host.User}))
	stop := host.ParsePartialEvent(NewHost(), "", "Stop")
	if NewHost().LoadsRegistration(host.Project, root, stop) || !NewHost().LoadsRegistration(host.User, root, stop) {
		t.Error("only the user's entry is approved")
	}
}

func TestManagedRequirementsAreReported(t *testing.T) {
	path := filepath.Join(t.TempDir(), "requirements.toml")
	for text, expectedCount := range map[string]int{
		"allow_managed_hooks_only = true\r\n": 1, "[features]\nhooks = false": 1, "allow_managed_hooks_only = false": 0, "": 0,
	} {
		writeFile(t, path, text)
		if problems := checkRequirements(path); len(problems) != expectedCount {
			t.Errorf("%q gave %v", text, problems)
		}
	}
}
