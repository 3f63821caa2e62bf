package e2e

import (
	"testing"

	"hookify/e2e/agent"
)

func TestJudgeBlocksTheStopOnce(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, files{
			".hookify/post_request/complete.toml": "timeout = '2m'\njudge = 'Is the task complete? $ARGUMENTS'",
		})

		result := p.runSession(agent.Session{
			Script: script{agent.SayText("Half of it is done."), agent.SayText("All of it is done.")},
			Nested: script{agent.JudgeRejects("The changelog is missing."), agent.JudgeApproves()},
		})

		requireRequestCount(t, result.Requests, 2)
		requireRequestCount(t, result.Nested, 2)
		assertContains(t, result.Nested[0].Text, "Is the task complete?", "Half of it is done.")
		assertContains(t, result.GetNewText(1), "The changelog is missing.")
	})
}

func TestAJudgeLeavesNoConversationToContinue(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/post_request/complete.toml": "judge = 'Is the task complete?'"})

	p.runSession(agent.Session{Prompts: []string{"Tidy the imports."}, Nested: script{agent.JudgeApproves()}})
	resumed := p.runSession(agent.Session{Continue: true, Nested: script{agent.JudgeApproves()}})

	assertContains(t, resumed.GetLastRequestText(), "Tidy the imports.")
	assertNotContains(t, resumed.GetLastRequestText(), "Is the task complete?")
}

func TestUnparsableJudgeResponseApprovesNothing(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_tool_use/safe.toml": "judge = 'Is this call safe? $ARGUMENTS'"})

	result := p.runSession(agent.Session{Script: script{agent.RunShell("touch ran")}, Nested: script{agent.SayText("Perhaps.")}})

	assertContains(t, result.GetNewText(1), "safe.toml")
	p.assertNoFile("ran")
}
