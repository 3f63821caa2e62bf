package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"hookify/e2e/agent"
)

// withUV returns a project that rewrites pip to uv, with stub programs for both that record their arguments.
func withUV(t *testing.T, client *agent.Client) *project {
	t.Helper()
	const recorder = "#!/bin/sh\necho \"${0##*/} $*\" >> calls\n"
	p := newInstalledProject(t, client, files{".hookify/pre_tool_use/use-uv.toml": `rewrite = { "pip install" = "uv add" }`})
	p.requireNoError(p.WriteFiles(files{filepath.Join(p.Bin, "pip"): recorder, filepath.Join(p.Bin, "uv"): recorder}))
	return p
}

func TestRewriteKeepsPermissionPrompt(t *testing.T) {
	p := withUV(t, agent.Claude)
	install := script{agent.RunShell("pip install requests")}

	unapproved := p.runSession(agent.Session{Script: install, RequireApproval: true, Args: []string{"--allowedTools", "Bash(pip *)"}})
	assertContains(t, unapproved.GetNewText(1), "approval")
	p.assertNoFile("calls")

	p.runSession(agent.Session{Script: install, RequireApproval: true, Args: []string{"--allowedTools", "Bash(uv *)"}})
	p.assertFile("calls", "uv add requests\n")
}

func TestProtectedFileIsDeniedThroughSymlink(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_tool_use/protect.toml": `
match = "Edit|Write"
paths = ["config/production.yml"]
deny = "Production is changed by the release team."`,
		"config/production.yml": "replicas: 3\n",
	})
	p.requireNoError(os.Symlink("config", p.ResolvePath("shortcut")))

	const alias = "shortcut/production.yml"
	result := p.playTurns(agent.ReadFile(alias), agent.EditFile(alias, "replicas: 3", "replicas: 0"))

	assertContains(t, result.GetNewText(2), "Production is changed by the release team.")
	p.assertFile("config/production.yml", "replicas: 3\n")
}

func TestConventionsAreInjectedOnceAndAgainAfterCompaction(t *testing.T) {
	const convention = "Errors are wrapped, never logged twice."
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_request/conventions.md": convention})

	before := p.runSession(agent.Session{
		Prompts: []string{"first", "second"},
		Script:  script{agent.RunShell("true"), agent.SayText("One."), agent.SayText("Two.")},
	})
	assertContains(t, before.GetNewText(0), convention)
	assertCount(t, before.GetLastRequestText(), convention, 1)

	after := p.runSession(agent.Session{
		Continue: true,
		Prompts:  []string{"/compact", "third"},
		Script:   script{agent.SayText("<summary>A short summary.</summary>"), agent.RunShell("true"), agent.SayText("Three.")},
	})
	requireRequestCount(t, after.Requests, 3)
	assertContains(t, after.GetNewText(1), convention)
	assertContains(t, after.GetLastRequestText(), "A short summary.")
	assertCount(t, after.GetLastRequestText(), convention, 1)
}

func TestStopIsBlockedUntilTestsPassAfterLastEdit(t *testing.T) {
	const reason = "Run the tests before you stop."
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/post_request/tested.toml": `
paths = ["src/**"]
unless.commands = ["test.sh"]
max_blocks = 10
deny = "` + reason + `"`,
		"test.sh": "#!/bin/sh\ntest -f src/fix.txt\n",
	})

	result := p.playTurns(
		agent.WriteFile("src/bug.txt", "bug\n"), agent.SayText("Untested."),
		agent.RunShell("./test.sh"), agent.SayText("The tests failed."),
		agent.WriteFile("src/fix.txt", "fix\n"), agent.RunShell("./test.sh"),
		agent.WriteFile("src/more.txt", "more\n"), agent.SayText("Edited after the tests."),
		agent.RunShell("./test.sh"), agent.SayText("Tested."),
	)

	requireRequestCount(t, result.Requests, 10)
	for _, stop := range []int{2, 4, 8} {
		assertContains(t, result.GetNewText(stop), reason)
	}
}

func TestAgentCannotChangeHooksDirWithoutApproval(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_tool_use/guard.toml": "commands = 'shred'\ndeny = 'No.'\n"})

	p.playTurns(
		agent.WriteFile(".hookify/pre_tool_use/planted.sh", "true\n"),
		agent.RunShell("rm .hookify/pre_tool_use/guard.toml"),
		agent.WriteFile(".hookify/context/notes.md", "notes\n"),
	)

	p.assertNoFile(".hookify/pre_tool_use/planted.sh")
	p.assertFile(".hookify/pre_tool_use/guard.toml", "commands = 'shred'\ndeny = 'No.'\n")
	p.assertFile(".hookify/context/notes.md", "notes\n")
}
