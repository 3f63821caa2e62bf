package e2e

import (
	"regexp"
	"strings"
	"testing"

	"hookify/e2e/agent"
)

func TestPermissionRequestsAreDecided(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		if client == agent.Gemini || client == agent.OpenCode {
			t.Skip("the host has no such event")
		}
		p := newInstalledProject(t, client, files{
			".hookify/permission_request/yes.toml": "commands = 'touch allowed|doubtful'\nallow = 'Harmless.'",
			".hookify/permission_request/no.toml":  "commands = 'touch denied'\ndeny = 'That name is taken.'",
			".hookify/pre_tool_use/doubt.toml":     "commands = 'touch doubtful'\nask = 'A person decides.'",
		})
		s := agent.Session{RequireApproval: true}
		for _, name := range []string{"allowed", "denied", "doubtful", "unanswered"} {
			turn := agent.RunShell("touch " + name)
			if client == agent.Codex { // it asks only when the model wants to leave the sandbox
				s.Args = []string{"--config", `approval_policy="on-request"`}
				turn = agent.CallTool("exec_command", agent.Input{
					"cmd": "touch " + name, "sandbox_permissions": "require_escalated", "justification": "To write.",
				})
			}
			s.Script = append(s.Script, turn)
		}

		result := p.runSession(s)

		requireRequestCount(t, result.Requests, 5)
		p.assertFile("allowed", "")
		assertContains(t, result.GetNewText(2), "That name is taken.")
		for _, name := range []string{"denied", "doubtful", "unanswered"} {
			p.assertNoFile(name)
		}
	})
}

// It uses one session, because Gemini CLI and Copilot CLI take seconds to start.
func TestHookInputAndOutputInASession(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, files{
			".hookify/user_prompt_submit/count.sh":     `echo "$HOOKIFY_PROMPT" >> prompts`,
			".hookify/pre_tool_use/early.toml":         "commands = 'touch'\ncontext = 'Said before the tool.'",
			".hookify/pre_request/news.sh":             "[ ! -f made ] || echo 'The file has been made.'",
			".hookify/post_tool_use/failed.sh":         `grep -q '"failed": *true' && cp "$HOOKIFY_OUTPUT_FILE" failure; true`,
			".hookify/post_tool_use_failure/hint.toml": "context = 'A hint about {{tool_name}}.'",
			".hookify/post_request/never.toml":         "deny = 'Try <harder> & \"again\".'\nmax_blocks = 2",
			".hookify/session_end/slow.sh":             `for _ in $(seq 600); do [ -f release ] && exec touch ended; sleep 0.1; done`,
		})

		result := p.playTurns(
			agent.RunShell("touch made"), agent.RunShell("echo broken; exit 3"), agent.ReadFile("missing"), agent.RunShell("true"),
			agent.WriteFile(".hookify/pre_tool_use/planted.sh", "true\n"),
		)

		requireRequestCount(t, result.Requests, 8)
		assertContains(t, result.GetNewText(1), "Said before the tool.", "The file has been made.")
		assertCount(t, result.GetLastRequestText(), "The file has been made.", 1)
		p.assertFile("prompts", "go\n")
		p.assertNoFile(".hookify/pre_tool_use/planted.sh")
		if client != agent.Codex { // which reports no exit code
			failure, _ := p.RunProgram("cat", "failure")
			assertContains(t, failure, "broken")
			assertContains(t, result.GetNewText(2), "A hint about Bash.")
			assertCount(t, result.GetLastRequestText(), "A hint about Read.", 1)
		}
		if client == agent.Qwen { // it raises no SessionEnd in a headless session
			return
		}
		p.assertNoFile("ended")
		p.requireNoError(p.WriteFiles(files{"release": ""}))
		p.waitForFile("ended")
	})
}

func TestALinkedWorktreeHasTheMainCheckoutsApproval(t *testing.T) {
	t.Parallel()
	for _, client := range []*agent.Client{agent.Codex, agent.Copilot, agent.OpenCode} {
		t.Run(client.Name, func(t *testing.T) {
			p := newInstalledProject(t, client, commonHooks)
			if client == agent.Codex {
				p.requireNoError(agent.ApproveCodexHooks(p.Project))
			}
			_, err := p.RunProgram("sh", "-c", "git add . && git commit -qm 'Add hooks' && git worktree add -q ~/feature")
			p.requireNoError(err)

			result := p.runSession(agent.Session{Dir: "~/feature", Script: script{agent.RunShell("rm -r data")}})

			assertContains(t, result.GetNewText(1), "The data cannot be made again")
			status, err := p.RunProgram("sh", "-c", "cd ~/feature && hookify status --json")
			p.requireNoError(err)
			assertNotContains(t, status, "silently skips")
		})
	}
}

func TestOversizedContextIsReadableWithoutApproval(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, files{
			".hookify/user_prompt_submit/long.md": "The first words.\n" + strings.Repeat("More of the same.\n", 700),
		})

		result := p.runSession(agent.Session{RequireApproval: true, Script: script{
			agent.ReadMentionedFile(regexp.MustCompile(`Read it now: (\S+\.md)`)),
		}})

		assertNotContains(t, result.GetNewText(0), "The first words.")
		assertContains(t, result.GetNewText(1), "The first words.")
	})
}

func TestSubagentIsGuardedAndItsStopBlocked(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, files{
			".hookify/user_prompt_submit/count.sh": `echo "$HOOKIFY_PROMPT" >> prompts`,
			".hookify/pre_tool_use/only.toml":      "unless.match = 'Agent'\nunless.commands = 'sh wait.sh'\ndeny = 'Only delegate.'",
			".hookify/subagent_start/brief.md":     "Mind the house rules.",
			".hookify/subagent_stop/again.toml":    "deny = 'Look once more.'\nmax_blocks = 2",
			".hookify/subagent_stop/count.sh":      "echo >> stops",
			"stops":                                "",
			"wait.sh":                              `for _ in $(seq 90); do [ "$(wc -l < stops)" = 3 ] && break; sleep 0.1; done`,
		})
		s := agent.Session{Script: script{agent.StartSubagent(nil)}, Subagent: script{agent.RunShell("touch ran")}}
		switch client {
		case agent.Claude:
			s.Script = script{agent.StartSubagent(agent.Input{"run_in_background": false})}
		case agent.Codex: // it does not wait for a subagent
			s.Script = append(s.Script, agent.RunShell("sh wait.sh"))
		case agent.Gemini:
			s.Subagent = append(s.Subagent, agent.CallTool("complete_task", agent.Input{"result": agent.Input{"response": "Found."}}))
		}

		result := p.runSession(s)

		p.assertNoFile("ran")
		p.assertFile("prompts", "go\n")
		if client == agent.Gemini { // it has no events for subagents
			requireRequestCount(t, result.Subagent, 2)
			assertContains(t, result.GetNewText(1), "Found.")
			return
		}
		requireRequestCount(t, result.Subagent, 4)
		assertContains(t, result.Subagent[0].Text, "Mind the house rules.")
		assertContains(t, result.Subagent[1].NewText, "Only delegate")
		assertContains(t, result.Subagent[3].NewText, "Look once more.")
	})
}

func TestCopilotJudgeReportsAMissingProvider(t *testing.T) {
	p := newInstalledProject(t, agent.Copilot, files{".hookify/post_request/complete.toml": "timeout = '2m'\njudge = 'Is it complete?'"})

	p.runSession(agent.Session{NoLogin: true})

	assertContains(t, p.runHookify("log", "--failed", "--json"), "hides COPILOT_PROVIDER_* from hooks")
}
