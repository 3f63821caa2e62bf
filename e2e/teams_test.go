package e2e

import (
	"path/filepath"
	"strconv"
	"testing"

	"hookify/e2e/agent"
)

func formatDenyRule(command, reason string) string {
	return "commands = " + strconv.Quote(command) + "\ndeny = " + strconv.Quote(reason) + "\n"
}

// newMonorepo returns a committed project with a root guard, two packages, a policy from a git URL and a local guard.
func newMonorepo(t *testing.T) *project {
	t.Helper()
	p := newProject(t, agent.Claude, files{
		"../policy/pre_tool_use/policy.toml":                formatDenyRule("touch policy-marker", "POLICY-DENIED"),
		".hookify/pre_tool_use/root.toml":                   formatDenyRule("touch root-marker", "ROOT-DENIED"),
		".hookify/pre_tool_use/mine.local.toml":             formatDenyRule("touch local-marker", "LOCAL-DENIED"),
		"packages/api/.hookify/startup/context.md":          "API-CONTEXT",
		"packages/api/.hookify/pre_tool_use/generated.toml": "paths = '/generated.go'\ndeny = 'API-DENIED'",
		"packages/api/.hookify/post_request/tests.toml":     `check = 'echo "CHECKED-IN-$(basename "$PWD")"; false'` + "\nmax_blocks = 1",
		"packages/web/.hookify/startup/context.md":          "WEB-CONTEXT",
		"packages/web/.hookify/post_request/tests.toml":     "deny = 'WEB-STOP'",
	})
	policyURL := "file://" + filepath.ToSlash(p.ResolvePath("../policy"))
	p.requireNoError(p.WriteFiles(files{".hookify/config.toml": "extends = '" + policyURL + "@v1'\n"}))
	p.runShellLine("cd ../policy && git init -q && git add . && git commit -qm policy && git tag v1")
	p.runHookify("update")
	p.installHookify()
	p.runShellLine("git add . && git commit -qm hooks && mv ../policy ../policy-offline")
	return p
}

func (p *project) runShellLine(line string) {
	p.t.Helper()
	_, err := p.RunProgram("sh", "-c", line)
	p.requireNoError(err)
}

// assertMonorepoIsGuarded runs a session in startDir, whose path to the package api is apiPath.
func (p *project) assertMonorepoIsGuarded(startDir, apiPath string) *agent.Result {
	p.t.Helper()
	result := p.runSession(agent.Session{Dir: startDir, Script: script{
		agent.RunShell("touch root-marker"),
		agent.RunShell("touch policy-marker"),
		agent.RunShell("touch local-marker"),
		agent.RunShell("echo x > " + apiPath + "/generated.go"),
		agent.RunShell("echo x > " + apiPath + "/main.go"),
		agent.SayText("finished"),
	}})
	assertContains(p.t, result.GetNewText(1), "ROOT-DENIED")
	assertContains(p.t, result.GetNewText(2), "policy:pre_tool_use/policy.toml", "POLICY-DENIED")
	assertContains(p.t, result.GetNewText(4), "API-DENIED")
	assertContains(p.t, result.GetNewText(6), "CHECKED-IN-api")
	assertCount(p.t, result.GetLastRequestText(), "API-CONTEXT", 1)
	assertNotContains(p.t, result.GetLastRequestText(), "WEB-")
	for _, name := range []string{"root-marker", "policy-marker", apiPath + "/generated.go"} {
		p.assertNoFile(filepath.Join(startDir, name))
	}
	return result
}

func TestMonorepoStartedAtRoot(t *testing.T) {
	result := newMonorepo(t).assertMonorepoIsGuarded(".", "packages/api")
	assertContains(t, result.GetNewText(3), "LOCAL-DENIED")
	assertContains(t, result.GetNewText(4), "API-CONTEXT")
}

func TestMonorepoStartedInPackage(t *testing.T) {
	result := newMonorepo(t).assertMonorepoIsGuarded("packages/api", ".")
	assertContains(t, result.GetNewText(0), "API-CONTEXT")
	assertContains(t, result.GetNewText(3), "LOCAL-DENIED")
}

func TestMonorepoInLinkedWorktree(t *testing.T) {
	p := newMonorepo(t)
	p.runShellLine("git worktree add -q ../feature")
	assertContains(t, p.assertMonorepoIsGuarded("../feature", "packages/api").GetNewText(3), "LOCAL-DENIED")
}

func TestMonorepoStartedInPackageOfLinkedWorktree(t *testing.T) {
	p := newMonorepo(t)
	p.runShellLine("git worktree add -q ../feature")
	assertContains(t, p.assertMonorepoIsGuarded("../feature/packages/api", ".").GetNewText(3), "LOCAL-DENIED")
}

// The first session at the root completes the registration that a session in a package needs.
func TestMonorepoInFreshClone(t *testing.T) {
	p := newMonorepo(t)
	p.runShellLine("git clone -q . ../clone")
	p.assertMonorepoIsGuarded("../clone", "packages/api")
	p.assertFile("../clone/local-marker", "")
	p.runShellLine("rm ../clone/packages/api/main.go")
	p.assertMonorepoIsGuarded("../clone/packages/api", ".")
}

// A script that the call's analysis cannot see into changes the package.
func TestPackageCheckFollowsObservedChange(t *testing.T) {
	p := newMonorepo(t)
	p.requireNoError(p.WriteFiles(files{"generate.sh": "#!/bin/sh\necho x > packages/api/main.go\n"}))
	result := p.playTurns(agent.RunShell("./generate.sh"), agent.SayText("finished"))
	assertContains(t, result.GetNewText(2), "CHECKED-IN-api")
	assertNotContains(t, result.GetLastRequestText(), "WEB-")
}

// The older branch has neither the hooks nor the committed registration, so the local one delivers the warning.
func TestCheckoutThatRemovesGuardsIsReported(t *testing.T) {
	p := newMonorepo(t)
	p.runShellLine("git branch older HEAD~1 && rm .hookify/pre_tool_use/mine.local.toml")
	result := p.playTurns(agent.RunShell("git switch -q older"), agent.RunShell("sleep 2"), agent.RunShell("true"))
	assertContains(t, result.DisplayedText, "now removed or disabled", "pre_tool_use/root.toml", "policy:pre_tool_use/policy.toml")
}
