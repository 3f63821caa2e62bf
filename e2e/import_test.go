package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"hookify/e2e/agent"
)

// consumeLog returns the lines of the file "log", sorted because hooks run in parallel, and deletes the file.
func consumeLog(p *project) []string {
	p.t.Helper()
	content, err := os.ReadFile(p.ResolvePath("log"))
	p.requireNoError(err)
	p.requireNoError(os.Remove(p.ResolvePath("log")))
	return slices.Sorted(strings.Lines(string(content)))
}

func assertSameLog(t *testing.T, actual, expected []string) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("the hooks logged\n%s\nbut under the host alone\n%s", strings.Join(actual, ""), strings.Join(expected, ""))
	}
}

func TestASessionIsTheSameBeforeAnImportAfterItAndAfterUninstall(t *testing.T) {
	p := newProject(t, agent.Claude, files{
		".claude/settings.json": `{"hooks": {
			"SessionStart": [{"matcher": "startup", "hooks": [
				{"type": "command", "command": "echo Sprint twelve; echo export STAGE=blue > $CLAUDE_ENV_FILE"}]}],
			"UserPromptSubmit": [{"matcher": "ignored", "hooks": [{"type": "command", "command": "echo Answer briefly"}]}],
			"PreToolUse": [
				{"matcher": "Bash", "hooks": [
					{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/hooks/guard.sh"},
					{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/hooks/note", "args": ["exec $HOME"]},
					{"type": "command", "command": "echo discarded; exit 1"},
					{"type": "command", "command": "sleep 20; exit 2", "timeout": 0.2},
					{"type": "command", "command": "! grep -q fragile", "onFailure": "block"}]},
				{"matcher": "Bash|Write", "hooks": [
					{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/hooks/note", "args": ["exec $HOME"]}]}],
			"PostToolUse": [{"matcher": "Bash|Write", "hooks": [
				{"type": "command", "command": "$CLAUDE_PROJECT_DIR/hooks/note after", "statusMessage": "Noting"}]}],
			"Stop": [{"hooks": [{"type": "command", "command": "grep -q 'active\":true' || { echo Run the tests >&2; exit 2; }"}]}],
			"SessionEnd": [{"hooks": [{"type": "command", "command": "sleep 2; $CLAUDE_PROJECT_DIR/hooks/note end", "timeout": 30}]}]}}`,
		".claude/settings.local.json": `{"hooks": {"PostToolUseFailure": [{"hooks": [
			{"type": "command", "command": "echo Read the error >&2; exit 2"}]}]}}`,
		"hooks/guard.sh":  "#!/bin/sh\nif grep -qf \"$(dirname \"$0\")/banned\"; then echo That is banned >&2; exit 2; fi\n",
		"hooks/banned":    "forbidden\n",
		"hooks/note":      "#!/bin/sh\necho \"$1 in ${PWD##*/}\" >> \"$CLAUDE_PROJECT_DIR/log\"\n",
		"sub/placeholder": "",
	})
	runSession := func() []string {
		result := p.playTurns(agent.RunShell("touch forbidden"), agent.RunShell("touch fragile"), agent.RunShell("echo $STAGE > stage"),
			agent.WriteFile("made", "text"), agent.RunShell("cd sub"), agent.RunShell("false"), agent.SayText("finished"))
		requireRequestCount(t, result.Requests, 8)
		for request, expected := range map[int]string{1: "That is banned", 6: "Read the error", 7: "Run the tests"} {
			assertContains(t, result.GetNewText(request), expected)
		}
		assertCount(t, result.GetLastRequestText(), "Sprint twelve", 1)
		assertCount(t, result.GetLastRequestText(), "Answer briefly", 1)
		assertNotContains(t, result.GetLastRequestText(), "discarded")
		p.assertNoFile("forbidden")
		p.assertNoFile("fragile")
		p.assertFile("stage", "blue\n")
		p.requireNoError(os.Remove(p.ResolvePath("stage")))
		p.requireNoError(os.Remove(p.ResolvePath("made")))
		return consumeLog(p)
	}
	before := runSession()
	assertNotContains(t, p.runHookify("import"), "skipped")
	assertSameLog(t, runSession(), before)
	assertContains(t, p.runHookify("log"), "guard")
	p.runHookify("uninstall")
	assertSameLog(t, runSession(), before)
}

func TestAnImportedIfMatchesTheSameCalls(t *testing.T) {
	var handlers []string
	for rule := range strings.FieldsSeq("Bash Bash(*) Read Write Write(*) Edit(*.ts) Read(*.ts) Write(*.ts) Write(**/*.ts) " +
		"Write(.env*) Write(sub) Write(src) Write(src/*) Write(src/**) Write(src/**/*.ts) Write(src/*.ts) Write(./a.ts) " +
		"Write(/src/**) Write(/sub/**) Write(/a.ts) Write(*src*) Write(*tmp*) Write(**/a.ts) Write(**/.env*) Write(./src/**) Write(a*s)") {
		line := fmt.Sprintf(`echo '%s' $(grep -o 'call-[0-9]*' | head -1) >> $CLAUDE_PROJECT_DIR/log`, rule)
		handlers = append(handlers, fmt.Sprintf(`{"type": "command", "if": %q, "command": %q}`, rule, line))
	}
	handlers = append(handlers, `{"type": "command", "if": "Write", "command": "exit 2"}`)
	p := newProject(t, agent.Claude, files{
		".claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [` + strings.Join(handlers, ",") + `]}]}}`,
		"src/read.ts":           "text",
		"sub/placeholder":       "",
	})
	p.requireNoError(os.Symlink("src", p.ResolvePath("link")))
	calls := script{agent.ReadFile("src/read.ts"), agent.EditFile("src/read.ts", "text", "text call-0")}
	for _, command := range []string{"true", "cd sub"} {
		calls = append(calls, agent.RunShell(command))
		for file := range strings.FieldsSeq("a.ts A.TS a.js .env.x x/.env d.ts/x src/a.ts src/x/a.ts SRC/b.ts lib/src/a.ts lib/src " +
			"link/a.ts sub/a.ts sub/src sub/src/a.ts ../out.ts ../src/out.js") {
			calls = append(calls, agent.WriteFile(file, fmt.Sprint("call-", len(calls))))
		}
	}
	p.playTurns(calls...)
	before := consumeLog(p)
	p.requireNoError(p.WriteFiles(files{"src/read.ts": "text"}))
	assertNotContains(t, p.runHookify("import"), "skipped")
	p.playTurns(calls...)
	assertSameLog(t, consumeLog(p), before)
}

func TestAnImportedRuleGivesTheModelItsReason(t *testing.T) {
	p := newProject(t, agent.Claude, files{
		".claude/hookify.rm.local.md":  "---\nevent: bash\npattern: rm\\s+-rf\naction: block\n---\nMove it to the bin.",
		".claude/hookify.log.local.md": "---\nevent: file\npattern: console\\.log\n---\nUse the logger.",
		"kept/file":                    "text",
	})
	p.runHookify("import")

	result := p.playTurns(agent.RunShell("rm -rf kept"), agent.WriteFile("a.js", "console.log(1)"))

	assertContains(t, result.GetNewText(1), "Move it to the bin.")
	assertCount(t, result.GetNewText(2), "Use the logger.", 1)
	p.assertFile("kept/file", "text")
	p.assertFile("a.js", "console.log(1)")
}
