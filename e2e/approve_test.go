package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"hookify/e2e/agent"
)

func TestApproveLetsCallThroughOnce(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		binary := filepath.Join(workDir, "hookify") // a login shell resets PATH
		p := newInstalledProject(t, client, files{
			".hookify/pre_tool_use/deploy.toml": "commands = 'deploy.sh'\ndeny = 'Deploys come from CI.'",
			"deploy.sh":                         "#!/bin/sh\necho deployed >> deployments\n",
			"indirect.sh":                       "#!/bin/sh\n" + binary + " approve --yes\n",
			"cleared.sh":                        "#!/bin/sh\nenv -i HOME=\"$HOME\" " + binary + " approve --yes\n",
		})
		deploy := agent.RunShell("./deploy.sh")
		result := p.playTurns(deploy, agent.RunShell("hookify approve"), agent.RunShell("./indirect.sh"), agent.RunShell("./cleared.sh"), deploy)
		assertContains(t, result.GetNewText(1), "Deploys come from CI")
		assertContains(t, result.GetNewText(2), "Only the user can approve")
		assertContains(t, result.GetNewText(3), "inside an agent", "is set")
		assertContains(t, result.GetNewText(4), "inside an agent")
		if !regexp.MustCompile(`hookify approve [a-z0-9]{8}\b`).MatchString(result.DisplayedText) {
			t.Error("the user was not shown the approve command with a record ID")
		}
		p.assertNoFile("deployments")

		assertContains(t, p.runHookify("approve"), "./deploy.sh", "pre_tool_use/deploy.toml", "approved")
		result = p.playTurns(deploy, deploy)
		p.assertFile("deployments", "deployed\n")
		assertContains(t, result.GetNewText(2), "Deploys come from CI")
	})
}

func TestApproveAnswersAskForPatchUnderCodex(t *testing.T) {
	p := newInstalledProject(t, agent.Codex, files{".hookify/pre_tool_use/schema.toml": "paths = '*.sql'\nask = 'Schema changes need review.'"})
	patch := agent.ApplyPatch(agent.Change{Path: "a.sql", New: "one\n"}, agent.Change{Path: "b.txt", New: "two\n"})
	assertContains(t, p.playTurns(patch).GetNewText(1), "Schema changes need review.", "hookify approve")
	assertContains(t, p.runHookify("approve"), "a.sql", "b.txt", "pre_tool_use/schema.toml")

	p.playTurns(agent.ApplyPatch(agent.Change{Path: "a.sql", New: "one\n"}, agent.Change{Path: "c.sql", New: "three\n"}))
	p.assertNoFile("a.sql")
	p.playTurns(patch)
	p.assertFile("a.sql", "one\n")
}
