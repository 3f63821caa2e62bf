package e2e

import (
	"testing"

	"hookify/e2e/agent"
)

// newReleaseWorkflow lets publish.sh run only after test.sh has passed, which it does once src/fix.txt exists.
// The extra settings go into the state "tested".
func newReleaseWorkflow(extra string) files {
	return files{
		".hookify/workflows/release.toml": `
[[state]]
name = "editing"
enter.match = "Edit|Write"
next = ["tested"]

[[state]]
name = "tested"
enter.commands = ["test.sh"]
next = ["editing", "published"]
` + extra + `

[[state]]
name = "published"
enter.commands = ["publish.sh"]
`,
		"src/main.go": "package main\n",
		"test.sh":     "#!/bin/sh\ntest -f src/fix.txt\n",
		"publish.sh":  "#!/bin/sh\necho \"$1\" >> published\n",
	}
}

func TestWorkflowDeniesPublishUntilTestsPass(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, newReleaseWorkflow(""))

	result := p.playTurns(
		agent.RunShell("./publish.sh before-testing"),
		agent.RunShell("./test.sh"),
		agent.RunShell("./publish.sh after-failing"),
		agent.RunShell("./test.sh || true"),
		agent.RunShell("./publish.sh after-hiding-the-failure"),
		agent.WriteFile("src/fix.txt", "fix\n"),
		agent.RunShell("./test.sh"),
		agent.WriteFile("src/more.txt", "more\n"),
		agent.RunShell("./publish.sh after-a-further-edit"),
		agent.RunShell("./test.sh"),
		agent.RunShell("./publish.sh at-last"),
	)

	for _, refusal := range []int{1, 3, 5, 9} {
		assertContains(t, result.GetNewText(refusal), "editing", "tested", "test.sh")
	}
	p.assertFile("published", "at-last\n")
}

func TestOneCommandLineCannotSkipAFailedState(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, newReleaseWorkflow(""))

	assertContains(t, p.playTurns(agent.RunShell("./test.sh; ./publish.sh")).GetNewText(1), "tested")
	p.assertNoFile("published")
}

func TestWorkflowStateSurvivesResumeButNotNewSession(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, newReleaseWorkflow(""))

	p.playTurns(agent.WriteFile("src/fix.txt", "fix\n"), agent.RunShell("./test.sh"))
	p.runSession(agent.Session{Continue: true, Script: script{agent.RunShell("./publish.sh resumed")}})
	p.playTurns(agent.RunShell("./test.sh"))
	p.playTurns(agent.RunShell("./publish.sh new-session"))

	p.assertFile("published", "resumed\n")
}

func TestScriptEditResetsWorkflowUnderEveryHost(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		content := newReleaseWorkflow(`check = "./test.sh"`)
		content["src/fix.txt"] = "fix\n"
		content["generate.sh"] = "#!/bin/sh\necho '// generated' >> src/main.go\n"
		p := newInstalledProject(t, client, content)

		p.playTurns(
			agent.RunShell("./test.sh"),
			agent.RunShell("./generate.sh"),
			agent.RunShell("./publish.sh untested"),
			agent.RunShell("./test.sh"),
			agent.RunShell("./publish.sh tested"),
		)

		p.assertFile("published", "tested\n")
	})
}

func TestOnlyTheUserApprovesAState(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/workflows/review.toml": `state = [
  { name = "plan", never.paths = "*.go", next = ["accepted", "approved"] },
  { name = "accepted", enter.when.prompt = "^LGTM", next = "plan" },
  { name = "approved", approval = true, next = "plan" },
]`})

	result := p.runSession(agent.Session{
		Prompts: []string{"go", "LGTM"},
		Script: script{
			agent.RunShell("hookify flow next approved"), agent.RunShell("echo 1 > early.go"), agent.SayText("Here is the plan."),
			agent.RunShell("echo 1 > late.go"),
		},
	})

	assertContains(t, result.GetLastRequestText(), "requires your approval")
	p.assertNoFile("early.go")
	p.assertFile("late.go", "1\n")
}
