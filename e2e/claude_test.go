package e2e

import (
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/e2e/agent"
)

const haltScript = `echo '{"continue": false, "stopReason": "That is enough."}'`

func TestASkillsInlineShellIsGuarded(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_tool_use/no.toml": "commands = 'touch forbidden'\ndeny = 'That file must not exist.'",
		".claude/commands/good.md":      "Go on. !`touch permitted`",
		".claude/commands/bad.md":       "Go on. !`touch forbidden`",
	})

	result := p.runSession(agent.Session{Prompts: []string{"/good", "/bad"}})

	p.assertFile("permitted", "")
	p.assertNoFile("forbidden")
	assertContains(t, result.GetLastRequestText()+result.DisplayedText, "That file must not exist.")
}

func TestASubagentGetsItsOwnContextAndItsMessagesWait(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_request/conventions.md": "Errors are wrapped.",
		".hookify/pre_tool_use/tell.toml":     "commands = 'true'\nmessage = 'A command has run.'",
	})

	result := p.runSession(agent.Session{
		Script:   script{agent.StartSubagent(agent.Input{"run_in_background": false})},
		Subagent: script{agent.RunShell("true")},
	})

	requireRequestCount(t, result.Subagent, 2)
	assertCount(t, result.Subagent[1].Text, "Errors are wrapped.", 1)
	assertCount(t, result.GetLastRequestText(), "Errors are wrapped.", 1)
	assertCount(t, result.DisplayedText, "A command has run.", 1)
}

func TestAWorkflowLetsTheAgentWaitForASubagentWhoseResultIsNoPrompt(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/workflows/review.toml": `
start.when.prompt = "^review"

[[state]]
name = "reading"
next = ["reported"]

[[state]]
name = "reported"
enter.commands = ["touch report"]`,
		".hookify/user_prompt_submit/only-review.toml": "unless.when.prompt = '^review'\ndeny = 'Only reviews.'",
		".hookify/post_request/release.sh":             "touch stopped",
	})

	result := p.runSession(agent.Session{
		Prompts: []string{"review"},
		Script: script{
			agent.StartSubagent(agent.Input{"run_in_background": true}), agent.SayText("Waiting."),
			agent.SayText("Too early."), agent.RunShell("touch report"),
		},
		Subagent: script{agent.RunShell("until [ -f stopped ]; do sleep 0.1; done"), agent.SayText("Two faults were found.")},
	})

	assertContains(t, result.GetNewText(2), "Two faults were found.")
	assertNotContains(t, result.GetNewText(2), "The work is not finished.")
	assertContains(t, result.GetNewText(3), "The work is not finished.")
}

func TestTheEnvFileReachesTheShellAtEachStartAndDirectoryChange(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/startup/source.sh":    `echo "export STARTED=by-$(hookify get source)" > "$CLAUDE_ENV_FILE"`,
		".hookify/cwd_changed/where.sh": `echo "export WHERE=in-${PWD##*/}" > "$CLAUDE_ENV_FILE"`,
		"api/main.go":                   "",
		"web/main.go":                   "",
	})
	printEnv := agent.RunShell("printenv STARTED WHERE")
	delay := agent.RunShell("sleep 0.3") // the host does not wait for cwd_changed

	first := p.playTurns(agent.RunShell("cd api"), delay, printEnv, agent.RunShell("cd ../web"), delay, printEnv)
	assertContains(t, first.GetNewText(3), "by-startup\nin-api")
	assertContains(t, first.GetNewText(6), "by-startup\nin-web")

	second := p.runSession(agent.Session{
		Continue: true, Prompts: []string{"go", "/compact", "go"},
		Script: script{printEnv, agent.SayText("Shown."), agent.SayText("<summary>Short.</summary>"), agent.RunShell("cd api"), delay, printEnv},
	})
	assertContains(t, second.GetNewText(1), "by-resume")
	assertContains(t, second.GetNewText(6), "by-compact") // the host reads that file only at the next directory change
}

func TestPreCompactAddsInstructionsOrRefuses(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_compact/keep.sh": `
[ "$(hookify get custom_instructions)" = early ] && { echo 'It is too early.' >&2; exit 2; }
echo 'Keep the list of open bugs.'`})

	result := p.runSession(agent.Session{
		Prompts: []string{"go", "/compact early", "/compact"},
		Script:  script{agent.SayText("One."), agent.SayText("<summary>Short.</summary>")},
	})

	requireRequestCount(t, result.Requests, 2)
	assertContains(t, result.DisplayedText, "It is too early.")
	assertContains(t, result.GetNewText(1), "Keep the list of open bugs.")
}

func TestAWorktreeSessionIsGuarded(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ hookScript, directory string }{
		"made by the host": {"", ".claude/worktrees/feature"},
		"made by a hook":   {`git worktree add -q "$HOME/feature" && echo "$HOME/feature"`, "~/feature"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, agent.Claude, files{
				".hookify/pre_tool_use/where.sh": "pwd >> ~/visited",
				".hookify/pre_tool_use/no.toml":  "commands = 'touch'\ndeny = 'Not here either.'",
			})
			if test.hookScript != "" {
				p.requireNoError(p.WriteFiles(files{".hookify/worktree_create/make.sh": test.hookScript}))
			}
			p.installHookify()

			result := p.runSession(agent.Session{Args: []string{"--worktree", "feature"}, Script: script{agent.RunShell("touch ran")}})

			assertContains(t, result.GetNewText(1), "Not here either.")
			p.assertFile("~/visited", p.ResolvePath(test.directory)+"\n")
		})
	}
}

func TestAHaltEndsTheTurn(t *testing.T) {
	t.Parallel()
	for eventName, test := range map[string]struct {
		command      string
		requestCount int
	}{
		"user_prompt_submit": {"true", 0}, "pre_tool_use": {"touch ran", 1}, "permission_request": {"touch ran", 1},
		"post_tool_use": {"true", 1}, "post_tool_batch": {"true", 1},
	} {
		t.Run(eventName, func(t *testing.T) {
			p := newInstalledProject(t, agent.Claude, files{".hookify/" + eventName + "/halt.sh": haltScript})

			result, err := p.client.RunSession(p.Project, agent.Session{RequireApproval: true, Script: script{agent.RunShell(test.command)}})

			p.requireNoError(err)
			requireRequestCount(t, result.Requests, test.requestCount)
			p.assertNoFile("ran")
		})
	}
}

func TestEachMessageIsShownOnce(t *testing.T) {
	eventNames := []string{
		"user_prompt_submit", "pre_tool_use", "permission_request", "post_tool_use_failure", "post_tool_batch",
		"post_request", "instructions_loaded", "pre_model_switch", "post_model_switch",
	}
	content := files{"CLAUDE.md": "Be brief.\n", ".hookify/permission_request/yes.toml": "allow = 'Fine.'"}
	for _, eventName := range eventNames {
		content[".hookify/"+eventName+"/say.sh"] = `mkdir "$HOME/said-$HOOKIFY_EVENT" 2>/dev/null || exit 0
echo '{"systemMessage": "From ` + eventName + `."}'`
	}
	p := newInstalledProject(t, agent.Claude, content)

	result := p.runSession(agent.Session{
		RequireApproval: true, Prompts: []string{"/model sonnet", "go"}, Script: script{agent.RunShell("touch ran; false")},
	})

	for _, eventName := range eventNames {
		assertCount(t, result.DisplayedText, "From "+eventName+".", 1)
	}
}

func TestRegisteringChangesNothingThatTheModelReceives(t *testing.T) {
	p := newProject(t, agent.Claude, files{".hookify/config.toml": "", ".gitignore": ".claude/\n", "src/main.go": ""})
	ids := regexp.MustCompile(`toolu_\d+|[0-9a-f]{8}-[0-9a-f-]{27}|cch=\w+`)
	getRequestBody := func() string {
		result := p.playTurns(agent.ReadFile("README.md"), agent.RunShell("cd src"), agent.RunShell("false"))
		requireRequestCount(t, result.Requests, 4)
		return ids.ReplaceAllString(gjson.Get(result.Requests[3].Body, "[system,tools,messages]").Raw, "")
	}

	before := getRequestBody()
	p.installHookify()

	if after := getRequestBody(); after != before {
		t.Errorf("without hookify the model got %s\nand with it %s", formatTail(before), formatTail(after))
	}
}

func TestJudgeUsesItsToolsAndNoGuardBlocksItsResponse(t *testing.T) {
	t.Parallel()
	for name, guard := range map[string]files{
		"a deny":     {".hookify/pre_tool_use/all.toml": "unless.match = 'Read'\ndeny = 'Only reading.'"},
		"an ask":     {".hookify/pre_tool_use/all.toml": "unless.match = 'Read'\nask = 'Only reading.'"},
		"a workflow": {".hookify/workflows/read.toml": "[[state]]\nname = 'a'\nonly.match = 'Read'\nnext = ['b']\n[[state]]\nname = 'b'"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newInstalledProject(t, agent.Claude, guard)
			p.requireNoError(p.WriteFiles(files{
				".hookify/post_request/complete.toml": "judge = 'Is the task complete?'\ntools = ['Read', 'Bash']",
				"todo.txt":                            "Write the changelog.\n",
			}))

			result := p.runSession(agent.Session{Nested: script{
				agent.ReadFile("todo.txt"), agent.RunShell("touch ran"), agent.JudgeRejects("One thing is left."), agent.JudgeApproves(),
			}})

			requireRequestCount(t, result.Nested, 4)
			assertContains(t, result.Nested[1].NewText, "Write the changelog.")
			p.assertNoFile("ran")
			assertContains(t, result.GetNewText(1), "One thing is left.")
		})
	}
}
