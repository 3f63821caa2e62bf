package e2e

import (
	"testing"

	"hookify/e2e/agent"
)

// droppedInScripts has a script for each of the main events. Those without a shebang have no execute bit either.
var droppedInScripts = files{
	".hookify/startup/greet.sh": `echo "The build server is called $(cat server.txt)."`,
	".hookify/pre_tool_use/keep-data.sh": `#!/bin/sh
case $HOOKIFY_COMMAND in *"rm -r"*) echo "The data cannot be made again." >&2; exit 2 ;; esac`,
	".hookify/post_tool_use/keep-failure.sh": `#!/bin/sh
# hookify: match = "Bash"
if grep -q '"failed": *true'; then cp "$HOOKIFY_OUTPUT_FILE" "$HOOKIFY_SESSION_DIR/failure"; fi`,
	".hookify/pre_request/tell-failure.sh": `#!/bin/sh
if [ -f "$HOOKIFY_SESSION_DIR/failure" ]; then sed 's/^/still failing: /' "$HOOKIFY_SESSION_DIR/failure"; fi`,
	".hookify/post_request/archive.sh": `printf %s "$HOOKIFY_MESSAGE" > answer.txt`,
	// It blocks until the test creates the file "release", after the client has exited.
	".hookify/session_end/slow.sh": `for _ in $(seq 300); do [ -f release ] && exec touch finished; sleep 0.1; done`,

	"server.txt":   "juniper",
	"data/records": "precious\n",
	"test.sh":      "#!/bin/sh\necho 'FAIL TestTotal: got 41'\nexit 1\n",
	"src/main.go":  "package main\n",
}

func TestDroppedInScriptsRunThroughASession(t *testing.T) {
	t.Parallel()
	for name, dir := range map[string]string{"started in the root": ".", "started in a subdirectory": "src"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, agent.Claude, nil)
			p.runHookify("init")
			p.requireNoError(p.WriteFiles(droppedInScripts))

			result := p.runSession(agent.Session{Dir: dir, Script: script{
				agent.RunShell("rm -r " + p.ResolvePath("data")),
				agent.RunShell(p.ResolvePath("test.sh")),
				agent.SayText("One test still fails."),
			}})

			assertContains(t, result.GetNewText(0), "The build server is called juniper.")
			assertContains(t, result.GetNewText(1), "The data cannot be made again.", "keep-data.sh")
			p.assertFile("data/records", "precious\n")
			assertNotContains(t, result.GetNewText(1), "still failing")
			assertContains(t, result.GetNewText(2), "still failing: FAIL TestTotal: got 41")
			p.assertFile("answer.txt", "One test still fails.")

			p.assertNoFile("finished")
			p.requireNoError(p.WriteFiles(files{"release": ""}))
			p.waitForFile("finished")

			assertContains(t, p.runHookify("status"),
				"greet.sh", "keep-data.sh", "keep-failure.sh", "tell-failure.sh", "archive.sh", "slow.sh")
			assertContains(t, p.runHookify("log"), "keep-data.sh")
			assertContains(t, p.runHookify("replay", "last"), "session_end", "slow.sh")
		})
	}
}

func TestInitInstallsWorkingHooks(t *testing.T) {
	p := newProject(t, agent.Claude, files{"uncommitted-notes.txt": ""})
	p.runHookify("init")

	// The variable turns off the git status that Claude Code itself would send.
	result := p.runSession(agent.Session{
		Env:    []string{"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1"},
		Script: script{agent.RunShell("touch ran && git push --force")},
	})

	assertContains(t, result.GetNewText(0), "uncommitted-notes.txt")
	assertContains(t, result.GetNewText(1), "pre_tool_use/")
	p.assertNoFile("ran")
}

func TestOnlyPermissionScriptsFollowWorkingDirectory(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_tool_use/cwd.sh":  `pwd >> "$HOOKIFY_ROOT/before"`,
		".hookify/post_tool_use/cwd.sh": "pwd >> after",
		"src/main.go":                   "package main\n",
	})

	result := p.playTurns(agent.RunShell("cd src"), agent.RunShell("pwd"))

	assertContains(t, result.GetNewText(2), p.ResolvePath("src"))
	p.assertFile("before", p.Root+"\n"+p.ResolvePath("src")+"\n")
	p.assertFile("after", p.Root+"\n"+p.Root+"\n")
}

func TestEnvFileOfEachScriptAppliesToShell(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/startup/a.sh": `echo 'export FIRST=one' > "$CLAUDE_ENV_FILE"`,
		".hookify/startup/b.sh": `echo 'export SECOND=two' > "$CLAUDE_ENV_FILE"`,
	})

	assertContains(t, p.playTurns(agent.RunShell("printenv FIRST SECOND")).GetNewText(1), "one\ntwo")
}

func TestGuardTimeoutBlocksCall(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_tool_use/stuck.sh": "# hookify: timeout = \"200ms\"\nsleep 60\n",
	})

	assertContains(t, p.playTurns(agent.RunShell("touch ran")).GetNewText(1), "stuck.sh")
	p.assertNoFile("ran")
}

func TestMaxBlocksEndsStopLoopWithMessage(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/post_request/never-content.sh": "echo 'Not good enough.' >&2; exit 2",
	})

	// A tool call between the stops resets Claude Code's own count.
	var turns script
	for range 6 {
		turns = append(turns, agent.SayText("Finished."), agent.RunShell("true"))
	}
	result := p.playTurns(turns...)

	requireRequestCount(t, result.Requests, 7)
	assertContains(t, result.GetNewText(5), "Not good enough.")
	assertContains(t, result.DisplayedText, "never-content.sh")
}

func TestNestedAgentDoesNotRecurse(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/post_request/summarise.sh": "echo run >> runs; claude -p summarise > summary.txt < /dev/null",
	})

	result := p.runSession(agent.Session{Nested: script{agent.SayText("All quiet.")}})

	requireRequestCount(t, result.Nested, 1)
	p.assertFile("summary.txt", "All quiet.\n")
	p.assertFile("runs", "run\n")
}
