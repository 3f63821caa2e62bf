package e2e

import (
	"testing"

	"hookify/e2e/agent"
)

func TestCrashedGuardStopsTheCall(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_tool_use/guard.py": "import missing_module\n"})

	result := p.playTurns(agent.RunShell("touch first"), agent.RunShell("touch second"))

	assertContains(t, result.GetLastRequestText(), "could not check the call", "ModuleNotFoundError")
	p.assertNoFile("first")
	p.assertNoFile("second")

	p.requireNoError(p.WriteFiles(files{".hookify/config.toml": `on_error = "warn"`}))
	p.playTurns(agent.RunShell("touch third"))
	p.assertFile("third", "")
}
