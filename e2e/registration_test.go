package e2e

import (
	"os"
	"testing"

	"hookify/e2e/agent"
)

// countingHooks has hooks that append a line at each run, one of them in the user's hooks directory, and some context.
var countingHooks = files{
	".hookify/pre_tool_use/count.sh":          "echo run >> project-runs",
	".hookify/startup/server.md":              "The build server is called juniper.",
	"~/.config/hookify/pre_tool_use/count.sh": `echo run >> "$HOME/user-runs"`,
}

func (p *project) assertEachHookRanOnce() {
	p.t.Helper()
	result := p.playTurns(agent.RunShell("touch ran"))
	p.assertFile("ran", "")
	p.assertFile("project-runs", "run\n")
	p.assertFile("~/user-runs", "run\n")
	assertCount(p.t, result.GetLastRequestText(), "juniper", 1)
}

func TestUserAndProjectRegistrationsRunEachHookOnce(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, countingHooks)
		p.installHookify("--user")
		p.runHookify("trust")
		p.assertEachHookRanOnce()
	})
}

func TestCopilotLoadingClaudeCodesSettingsRunsEachHookOnce(t *testing.T) {
	t.Parallel()
	for name, hosts := range map[string][]string{"alone": {"claude"}, "with its own": {"claude", "copilot"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, agent.Copilot, countingHooks)
			for _, host := range hosts {
				p.runHookify("install", "--host", host)
			}
			p.assertEachHookRanOnce()
		})
	}
}

func TestAnUntrustedCloneRunsNothing(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newProject(t, client, countingHooks)
		p.installHookify("--user")

		result := p.playTurns(agent.RunShell("true"))

		p.assertNoFile("project-runs")
		assertNotContains(t, result.GetLastRequestText(), "juniper")
		p.assertFile("~/user-runs", "run\n")
		if client == agent.Claude { // the others show no notice when they run headless
			assertCount(t, result.DisplayedText, "hookify trust", 1)
		}

		p.runHookify("trust")
		p.requireNoError(os.Remove(p.ResolvePath("~/user-runs")))
		p.assertEachHookRanOnce()
	})
}

func TestNothingRunsAfterUninstall(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, countingHooks)
		p.runHookify("uninstall", "--host", client.Name)

		p.playTurns(agent.RunShell("touch ran"))

		p.assertFile("ran", "")
		p.assertNoFile("project-runs")
	})
}
