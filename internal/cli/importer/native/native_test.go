package native

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/filter"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

func newHandler(event, matcher, raw string) claudesettings.Handler {
	return claudesettings.Handler{Event: event, Group: rawjson.Members{}.SetString("matcher", matcher), Raw: raw}
}

func formatCommand(commandLine, extraFields string) string {
	return `{"type":"command","command":` + rawjson.QuoteString(commandLine) + extraFields + "}"
}

func TestConvertToHook(t *testing.T) {
	for _, c := range []struct {
		handler  claudesettings.Handler
		expected string
	}{
		{newHandler("PreToolUse", "Edit|Write", formatCommand("./guard.sh", `,"timeout":2.50,"if":"Edit(*.ts)","onFailure":"block"`)),
			"match = \"Edit|Write\"\nif = \"Edit(*.ts)\"\nrun = \"./guard.sh\"\ntimeout = 2.5\non_error = \"deny\"\n"},
		{newHandler("PostToolUse", "*", formatCommand("${CLAUDE_PROJECT_DIR}/fmt", `,"args":[],"async":true`)),
			"run = [\"${CLAUDE_PROJECT_DIR}/fmt\"]\nasync = true\n"},
		{newHandler("Stop", "(", formatCommand("a\nb", `,"onFailure":"block","statusMessage":"Wait"`)), "run = '''\na\nb'''\n"},
		{newHandler("Stop", "", `{"type":"http","url":"http://localhost:1","headers":{"X-A":"$A"},"allowedEnvVars":["A"]}`),
			"url = \"http://localhost:1\"\nheaders = { \"X-A\" = \"$A\" }\nallowed_env = [\"A\"]\n"},
	} {
		draft, err := ConvertToHook(host.Project, []claudesettings.Handler{c.handler})
		if keys, _, _ := strings.Cut(draft.Text, "\nimported.from"); err != nil || keys != "native = true\n"+c.expected {
			t.Errorf("%s became (%v)\n%s", c.handler.Raw, err, draft.Text)
		}
	}
}

func TestDeriveName(t *testing.T) {
	for line, expected := range map[string]string{
		`"$CLAUDE_PROJECT_DIR"/.claude/hooks/protect_files.sh`: "protect-files",
		"uv run --frozen hooks/lint.py":                        "lint",
		"jq -r .tool_input.file_path | xargs npx prettier -w":  "prettier",
		"go run ./cmd/tracker/main.go hooks stop":              "tracker-stop",
		"bash hooks/10-first.sh":                               "hook-10-first",
		"python3 README.local.py":                              "hook-readme-local",
		"echo done":                                            "echo",
		"A=1":                                                  "hook",
	} {
		if actual := deriveName(claudesettings.Handler{Raw: formatCommand(line, "")}); actual != expected {
			t.Errorf("%s is called %s, expected %s", line, actual, expected)
		}
	}
}

func TestIncompatibleHandlersAreSkipped(t *testing.T) {
	root := t.TempDir()
	checker := NewChecker(root, host.Project, false)
	if err := os.WriteFile(filepath.Join(root, "async.sh"), []byte(`echo '{"async": true}'`), 0o600); err != nil {
		t.Fatal(err)
	}
	for expected, h := range map[string]claudesettings.Handler{
		"unknown event":      newHandler("preEdit", "", formatCommand("x", "")),
		"of type prompt":     newHandler("Stop", "", `{"type":"prompt","prompt":"Done?"}`),
		"not a JSON":         newHandler("Stop", "", formatCommand("x", `,"async":"true"`)),
		"asyncRewake":        newHandler("Stop", "", formatCommand("x", `,"asyncRewake":true`)),
		`with an "if"`:       newHandler("Stop", "", formatCommand("x", `,"if":"Bash"`)),
		"Bash pattern":       newHandler("PreToolUse", "", formatCommand("x", `,"if":"Bash(git push *)"`)),
		"5000 seconds":       newHandler("Stop", "", formatCommand("x", `,"timeout":5000`)),
		"90 seconds":         newHandler("SessionEnd", "", formatCommand("x", `,"timeout":90`)),
		"onFailure":          newHandler("SubagentStop", "", formatCommand("x", `,"onFailure":"block"`)),
		"powershell":         newHandler("Stop", "", formatCommand("x", `,"shell":"powershell"`)),
		`{"async": true}`:    newHandler("Stop", "", formatCommand(`sh "$CLAUDE_PROJECT_DIR"/async.sh`, "")),
		"parent process":     newHandler("Stop", "", formatCommand("touch /tmp/$PPID", "")),
		"plugin's directory": newHandler("Stop", "", formatCommand("${CLAUDE_PLUGIN_ROOT}/x", "")),
		"hookify itself":     newHandler("Stop", "", formatCommand("cd x && hookify run", "")),
		"does not expand":    newHandler("Stop", "", formatCommand("echo {{file}}", "")),
		"JavaScript regex":   newHandler("PreToolUse", "(?i)bash", formatCommand("x", "")),
		"an invalid one":     newHandler("PreToolUse", "*ash", formatCommand("x", "")),
		"old name":           newHandler("PreToolUse", "^Task$", formatCommand("x", "")),
		"files to watch":     newHandler("FileChanged", ".env", formatCommand("x", "")),
		"worktrees":          newHandler("WorktreeCreate", "", formatCommand("x", "")),
		"never calls":        newHandler("SessionStart", "", `{"type":"http","url":"http://localhost:1"}`),
		"expand a $":         newHandler("Stop", "", `{"type":"http","url":"http://localhost:1/$x"}`),
		"cannot represent":   newHandler("Stop", "", formatCommand("x", `,"args":[1]`)),
	} {
		err := checker.CheckCompatibility(h)
		if err == nil {
			_, err = ConvertToHook(host.Project, []claudesettings.Handler{h})
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: the error is %v, expected %q", h.Raw, err, expected)
		}
	}
}

// GroupDuplicates must equal the transitive closure of a pairwise comparison.
func TestGroupDuplicatesAgreesWithPairwiseComparison(t *testing.T) {
	matchers := []string{"Bash", "Edit", "Read", "Edit|Write", "Write,Grep", "Task", "Agent", "^Re.d$", "^Agent$", "mcp__.*", "*"}
	overlaps := func(a, b claudesettings.Handler) bool {
		first, _ := filter.CompileMatcher(a.GetMatcher())
		second, _ := filter.CompileMatcher(b.GetMatcher())
		return a.Raw == b.Raw && (first.Names == nil && second.Names == nil ||
			slices.ContainsFunc(strings.Fields("Bash Edit Read Write Grep Task Agent"), func(tool string) bool {
				matchesFirst, _ := first.MatchesValue(tool)
				matchesSecond, _ := second.MatchesValue(tool)
				return matchesFirst && matchesSecond
			}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		handlers := make([]claudesettings.Handler, 7)
		for i := range handlers {
			handlers[i] = newHandler("PreToolUse", matchers[random.IntN(len(matchers))], formatCommand(strconv.Itoa(random.IntN(2)), ""))
		}
		reachable := map[int]bool{0: true}
		for range handlers {
			for i := range handlers {
				for j := range handlers {
					reachable[j] = reachable[j] || reachable[i] && overlaps(handlers[i], handlers[j])
				}
			}
		}
		groups := GroupDuplicates(handlers)
		for i := range handlers {
			if (groups[i] == groups[0]) != reachable[i] {
				t.Fatalf("the groups of %v are %v, expected the first to be %v", handlers, groups, reachable)
			}
		}
	}
}
