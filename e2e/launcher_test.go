package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"hookify/e2e/agent"
)

// replaceBinary removes hookify, and puts a script with the shell code stub in its place unless that is "".
func (p *project) replaceBinary(stub string) {
	p.t.Helper()
	path := filepath.Join(p.Bin, "hookify")
	p.requireNoError(os.Remove(path))
	if stub != "" {
		p.requireNoError(p.WriteFiles(files{path: "#!/bin/sh\n" + stub + "\n"}))
	}
}

func TestMissingBinaryStopsCallsInAProjectWithGuards(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newInstalledProject(t, client, countingHooks)
		p.replaceBinary("")

		result := p.playTurns(agent.RunShell("touch ran"))

		p.assertNoFile("ran")
		assertContains(t, result.GetNewText(1)+result.DisplayedText, "go install ./cmd/hookify")
	})
}

func TestMissingBinaryBlocksNoProjectWithoutGuards(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := newProject(t, client, files{".hookify/post_tool_use/count.sh": "echo run >> project-runs"})
		for _, other := range agent.Clients {
			p.runHookify("install", "--host", other.Name)
		}
		p.replaceBinary("")

		result := p.playTurns(agent.RunShell("touch ran"), agent.SayText("Work went on."))

		requireRequestCount(t, result.Requests, 2)
		assertContains(t, result.DisplayedText, "Work went on.")
		p.assertFile("ran", "")
		p.assertNoFile("project-runs")
	})
}

func TestBrokenBinaryAsksUnlessTheUserOptsOut(t *testing.T) {
	t.Parallel()
	for name, stub := range map[string]string{
		"missing": "",
		"killed":  `grep -q PreToolUse && kill -KILL $$; exit 0`,
		"crashed": `grep -q PreToolUse || exit 0; echo 'fatal error: out of memory' >&2; exit 2`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newInstalledProject(t, agent.Claude, countingHooks)
			p.requireNoError(p.WriteFiles(files{"sub/file": ""}))
			p.replaceBinary(stub)

			result := p.runSession(agent.Session{Dir: "sub", Script: script{agent.RunShell("touch unchecked")}})
			p.runSession(agent.Session{Env: []string{"HOOKIFY=0"}, Script: script{agent.RunShell("touch ran")}})

			p.assertNoFile("sub/unchecked")
			assertContains(t, result.GetNewText(1), "go install ./cmd/hookify")
			p.assertFile("ran", "")
		})
	}
}

func TestStopReasonDoesNotIncludeTheLauncher(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/post_request/once.toml": "deny = 'Run the tests.'\nmax_blocks = 1"})

	feedback := p.playTurns().GetNewText(1)

	assertCount(t, feedback, "Run the tests.", 1)
	assertNotContains(t, feedback, "PATH=")
}
