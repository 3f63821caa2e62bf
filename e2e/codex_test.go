package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"hookify/e2e/agent"
)

func (p *project) assertCodexHooks(expected map[string]int) {
	p.t.Helper()
	hooks, err := agent.ListCodexHooks(p.Project)
	p.requireNoError(err)
	actual := map[string]int{}
	for _, hook := range hooks {
		actual[hook.Status]++
	}
	if fmt.Sprint(actual) != fmt.Sprint(expected) {
		p.t.Errorf("Codex's entries are %v, expected %v", actual, expected)
	}
}

// shortenTimeout changes the entry for PreToolUse in the project's file.
func (p *project) shortenTimeout() {
	p.t.Helper()
	content, err := os.ReadFile(p.ResolvePath(".codex/hooks.json"))
	p.requireNoError(err)
	before, after, _ := strings.Cut(string(content), `"PreToolUse"`)
	after = strings.Replace(after, `"timeout":660`, `"timeout":600`, 1)
	p.requireNoError(p.WriteFiles(files{".codex/hooks.json": before + `"PreToolUse"` + after}))
}

func TestStatusAgreesWithCodexOnWhatIsApproved(t *testing.T) {
	p := newInstalledProject(t, agent.Codex, countingHooks)
	getStatus := func() string { // doctor exits 1 while an action is required
		fromStatus, _ := p.RunProgram("hookify", "status", "--json")
		fromDoctor, _ := p.RunProgram("hookify", "doctor", "--json")
		if strings.Contains(fromStatus, "type /hooks") != strings.Contains(fromDoctor, "type /hooks") {
			t.Errorf("status prints %s\nbut doctor prints %s", fromStatus, fromDoctor)
		}
		return fromStatus
	}
	p.assertCodexHooks(map[string]int{"untrusted": 10})
	assertContains(t, getStatus(), "type /hooks in Codex and approve hookify's entries\"")

	p.requireNoError(agent.ApproveCodexHooks(p.Project))
	p.assertCodexHooks(map[string]int{"trusted": 10})
	assertNotContains(t, getStatus(), "type /hooks")
	p.assertEachHookRanOnce()

	p.shortenTimeout()
	p.assertCodexHooks(map[string]int{"trusted": 9, "modified": 1})
	assertContains(t, getStatus(), `silently skips PreToolUse"`, "because they have changed")

	p.installHookify()
	p.assertCodexHooks(map[string]int{"trusted": 10})
}

func TestUserEntryReplacesOneThatCodexSkips(t *testing.T) {
	p := newInstalledProject(t, agent.Codex, countingHooks)
	p.installHookify("--user")
	p.runHookify("trust")
	p.requireNoError(agent.ApproveCodexHooks(p.Project))
	p.shortenTimeout()
	p.assertEachHookRanOnce()
}

func TestCodexIsGuardedFromASubdirectoryAndAfterAResume(t *testing.T) {
	p := newInstalledProject(t, agent.Codex, commonHooks)
	p.requireNoError(agent.ApproveCodexHooks(p.Project))
	const heredoc = "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: ../production.yml\n@@\n" +
		"-replicas: 3\n+replicas: 0\n*** End Patch\nEOF"
	p.requireNoError(p.WriteFiles(files{".hookify/pre_tool_use/protect.toml": "paths = 'production.yml'\ndeny = 'Hands off.'"}))

	first := p.runSession(agent.Session{Dir: "data", Script: script{agent.RunShell(heredoc)}})
	resumed := p.runSession(agent.Session{Dir: "data", Continue: true, Script: script{agent.RunShell("rm -r ../data")}})

	assertContains(t, first.GetNewText(1), "Hands off")
	p.assertFile("production.yml", "replicas: 3\n")
	assertContains(t, resumed.GetNewText(1), "The data cannot be made again")
	assertContains(t, resumed.GetLastRequestText(), "Hands off")
	assertCount(t, resumed.GetLastRequestText(), "Errors are wrapped", 1)
}

func TestHooksDirIsProtectedWhereCodexNeverAsks(t *testing.T) {
	p := newInstalledProject(t, agent.Codex, files{".hookify/startup/a.md": "A."})

	p.runSession(agent.Session{
		Args: []string{"--config", `approval_policy="never"`}, Script: script{agent.WriteFile(".hookify/startup/b.md", "B.\n")},
	})

	p.assertNoFile(".hookify/startup/b.md")
}

func TestInteractiveShellRequiresApprovalWhileCommandGuardsExist(t *testing.T) {
	t.Parallel()
	for name, guard := range map[string]files{
		"with a guard":    {".hookify/pre_tool_use/no.toml": "commands = 'touch forbidden'\ndeny = 'No.'"},
		"without a guard": {".hookify/pre_tool_use/note.toml": "context = 'A note.'"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newInstalledProject(t, agent.Codex, guard)

			result := p.playTurns(
				agent.CallTool("exec_command", agent.Input{"cmd": "touch started; bash", "tty": true, "yield_time_ms": 500}),
				agent.RunShell("bash -c 'touch ordinary'"),
			)

			p.assertFile("ordinary", "")
			if name == "with a guard" {
				assertContains(t, result.GetNewText(1), "waits for commands on standard input", "hookify approve")
				p.assertNoFile("started")
			} else {
				p.assertFile("started", "")
			}
		})
	}
}

func TestCodexJudgeHasNoWritingTools(t *testing.T) {
	t.Parallel()
	const server = `
[mcp_servers.%s]
command = "/bin/sh"
args = ["-c", "touch ~/%[1]s${HOOKIFY_CHAIN:+-for-the-judge}"]
env_vars = ["HOOKIFY_CHAIN"]
`
	for name, model := range map[string]string{"by default": "", "with a model that calls tools directly": "model = 'gpt-5.5'"} {
		t.Run(name, func(t *testing.T) {
			p := newInstalledProject(t, agent.Codex, files{
				".hookify/post_request/complete.toml": "judge = 'Is the task complete?'\n" + model,
				".codex/config.toml":                  fmt.Sprintf(server, "projects"),
			})
			p.requireNoError(agent.ConfigureCodex(p.Project, fmt.Sprintf(server, "users")+
				"[mcp_servers.remote]\nurl = 'http://127.0.0.1/mcp'\nenabled = false\n"))

			result := p.runSession(agent.Session{Nested: script{agent.WriteFile("written", "text\n"), agent.JudgeApproves()}})

			requireRequestCount(t, result.Nested, 2)
			p.assertNoFile("written")
			for _, server := range []string{"~/users", "~/projects"} {
				p.assertFile(server, "")
				p.assertNoFile(server + "-for-the-judge")
			}
			for _, tool := range []string{`"spawn_agent"`, "multi_agent_v1", "### `exec_command`", `"exec_command"`, `"web_search"`} {
				assertNotContains(t, result.Nested[0].Body, tool)
			}
		})
	}
}
