package wizard

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/cli/hooktest"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/workspace"
)

func newEmptyProject(t *testing.T) *workspace.Workspace {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return workspace.OpenEmptyWorkspace(t.TempDir())
}

func TestGeneratedCasePasses(t *testing.T) {
	drafts := []Draft{
		{Commands: []string{"git push -f|--force"}},
		{Commands: []string{"python* -m pip", "pip"}},
		{Commands: []string{"rm -r /*"}},
		{Commands: []string{"git push ... +* !--dry-run", "!git push backup"}},
		{Commands: []string{"terraform"}, When: []string{`command=-auto-approve\b`}},
		{Paths: []string{"src/**/*.{ts,tsx}"}},
		{Paths: []string{".env*", "!.env.example"}, Match: "Read"},
		{Paths: []string{"/vendor/"}, Match: "Write|Edit"},
		{Paths: []string{"**/v[0-9]/?.sql"}},
		{Paths: []string{"secrets/**"}},
		{Paths: []string{"*.js"}, When: []string{`content=(?i)console\.(log|debug)\(`}},
		{When: []string{`command=^curl\s+.*\|\s*(ba)?sh$`}},
		{When: []string{"old_content=LICENSE"}},
		{When: []string{"skill=^release$"}},
		{When: []string{"host=codex"}},
		{Match: "mcp__github__.*"},
		{Match: "WebFetch", When: []string{`tool_input.url=^http://\w{3,}`}},
		{UnlessCommands: []string{"git"}},
		{Event: event.UserPromptSubmit, When: []string{`prompt=sk-[a-z]{20}`}},
		{Event: event.PostToolUse, Commands: []string{"go test"}, When: []string{"output=FAIL"}},
		{Event: event.PostRequest, Paths: []string{"*.go"}, UnlessCommands: []string{"go test"}},
		{Event: event.PostRequest, Commands: []string{"git commit"}},
		{Event: event.PostRequest, Action: actionContext},
		{Event: event.Startup, Match: "compact", Action: actionContext},
		{Event: event.PreRequest, Action: actionContext},
		{Event: event.Startup, Match: "^res.me$", Action: actionMessage},
		{Commands: []string{"go vet"}, Action: actionAllow, Scope: host.Local},
		{Commands: []string{"go get"}, Action: actionAsk, Scope: host.User},
	}
	for _, draft := range drafts {
		draft.Event, draft.Action = cmp.Or(draft.Event, event.PreToolUse), cmp.Or(draft.Action, actionDeny)
		draft.Text = `It's "{{command}}" \ again.`
		w := newEmptyProject(t)
		plan, err := draft.buildPlan(w)
		if err != nil || plan.testCase == nil {
			t.Errorf("%+v: no case: %v, %+v", draft, err, plan)
			continue
		}
		if err := plan.writeFiles(); err != nil {
			t.Fatal(err)
		}
		saved, err := hooktest.LoadCases(plan.casePath)
		if err != nil {
			t.Fatal(err)
		}
		if mismatch := saved[0].RunCase(t.Context(), workspace.OpenWorkspace(w.Root.Dir)); mismatch != nil {
			t.Errorf("%s: expected %s, got %s", plan.content, mismatch.Expected, mismatch.Actual)
		}
	}
}

func TestPromptForMissing(t *testing.T) {
	for _, c := range []struct{ responses, file, content string }{
		{"\n\ngit push, npm publish\n\nNot here.\n\n\n", "deny-git-push.toml",
			"commands = [\"git push\", \"npm publish\"]\ndeny = \"Not here.\"\n"},
		{"post_tool_use\nedits\n*.{c,h}, docs/\nrun\nmake\nblock\nlocal\nbuild\na.c\n", "build.local.toml",
			"match = \"Edit|Write\"\npaths = [\"*.{c,h}\", \"docs/\"]\ncheck = \"make\"\n"},
		{"9\nother\nsesion_end\nSessionEnd\nall\nrun\n\necho {{file}}\nsync\nbackground\nuser\n../x\nsync\n", "sync.toml",
			"async = true\nrun = \"sync\"\n"},
		{"1\r\nfiles\r\n^a$\r\n.env\r\nask\r\nSecrets.\r\n1\r\n\r\n", "ask-env.toml", "paths = [\".env\"]\nask = \"Secrets.\"\n"},
	} {
		w, draft := newEmptyProject(t), Draft{Scope: host.Project}
		if err := draft.promptForMissing(newTerminal(strings.NewReader(c.responses), io.Discard), w); err != nil {
			t.Fatalf("%q: %v", c.responses, err)
		}
		plan, err := draft.buildPlan(w)
		if err != nil || filepath.Base(plan.hook.Path) != c.file || plan.content != c.content {
			t.Errorf("%q gives %+v, %v", c.responses, plan, err)
		}
		for length := range len(c.responses) - 1 {
			draft := Draft{Scope: host.Project}
			if draft.promptForMissing(newTerminal(strings.NewReader(c.responses[:length]), io.Discard), w) == nil {
				t.Errorf("%q is accepted although responses are missing", c.responses[:length])
			}
		}
	}
}
