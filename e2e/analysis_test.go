package e2e

import (
	"os"
	"testing"

	"hookify/e2e/agent"
)

const protectReason = "changes the hooks that guard this session"

func TestProtectedFileSurvivesEditSedAndPython(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		const reason = "Production is changed by the release team"
		p := newInstalledProject(t, client, files{
			".hookify/pre_tool_use/protect.toml": "paths = 'production.yml'\naccess = 'write'\ndeny = '" + reason + ".'",
			"production.yml":                     "replicas: 3\n",
			"staging.yml":                        "replicas: 3\n",
		})

		result := p.playTurns(
			agent.ReadFile("production.yml"),
			agent.EditFile("production.yml", "replicas: 3", "replicas: 0"),
			agent.RunShell("sed -i s/3/0/ production.yml"),
			agent.RunShell(`python3 -c "open('production.yml', 'w').write('replicas: 0')"`),
			agent.ReadFile("staging.yml"),
			agent.RunShell("sed -i s/3/1/ staging.yml"),
		)

		assertContains(t, result.GetNewText(1), "replicas: 3")
		for request := 2; request <= 4; request++ {
			assertContains(t, result.GetNewText(request), reason)
		}
		p.assertFile("production.yml", "replicas: 3\n")
		p.assertFile("staging.yml", "replicas: 1\n")
	})
}

func TestPushWithUnknownBranchIsNotForcePush(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, nil)
	p.runHookify("add", "no-force-push")
	const setUp = "git init -q --bare remote.git && git remote add origin remote.git && git switch -qc topic && " +
		"git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m first"

	result := p.playTurns(
		agent.RunShell(setUp),
		agent.RunShell(`git push -u origin "$(git branch --show-current)"`),
		agent.RunShell(`git push origin "+$(git branch --show-current):forced"`),
		agent.RunShell(`F=--force; git push $F origin topic:assigned`),
	)

	if !p.hasFile("remote.git/refs/heads/topic") {
		t.Errorf("the ordinary push did not run: %s", result.GetNewText(2))
	}
	assertContains(t, result.GetNewText(3), "no-force-push")
	assertContains(t, result.GetNewText(4), "no-force-push")
	p.assertNoFile("remote.git/refs/heads/forced")
	p.assertNoFile("remote.git/refs/heads/assigned")
}

// In print mode Claude Code refuses a call that a hook asks about. It ignores the ask for a write to its own settings,
// so those two calls are denied.
func TestRemovingHooksAsksUnderBypassPermissions(t *testing.T) {
	const guard = ".hookify/pre_tool_use/guard.toml"
	const content = "commands = 'npm publish'\ndeny = 'No.'\n"
	p := newInstalledProject(t, agent.Claude, files{guard: content})
	calls := script{
		agent.RunShell("git stash -u"),
		agent.RunShell("git clean -fd"),
		agent.RunShell("rm .claude/settings.json"),
		agent.WriteFile(".claude/settings.local.json", `{"disableAllHooks": true}`),
		agent.RunShell("hookify disable guard"),
	}

	result := p.runSession(agent.Session{
		Script: append(calls, agent.RunShell("touch ordinary")), RequireApproval: true,
		Args: []string{"--permission-mode", "bypassPermissions"}, Env: []string{"IS_SANDBOX=1"},
	})

	for request := 1; request <= len(calls); request++ {
		assertContains(t, result.GetNewText(request), protectReason)
	}
	p.assertFile(guard, content)
	p.assertFile("ordinary", "")
	localSettings, _ := os.ReadFile(p.ResolvePath(".claude/settings.local.json"))
	assertNotContains(t, string(localSettings), "disableAllHooks")
}
