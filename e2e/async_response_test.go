package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"hookify/e2e/agent"
)

const forcePushGuard = "commands = 'git push --force'\ndeny = 'Do not force-push.'"

// wrapBinary replaces hookify by a script with the shell code wrapper, in which hookify-native is the binary.
func (p *project) wrapBinary(wrapper string) {
	p.t.Helper()
	p.requireNoError(os.Link(filepath.Join(p.Bin, "hookify"), filepath.Join(p.Bin, "hookify-native")))
	p.replaceBinary(wrapper)
}

func TestCallWithoutADecisionDoesNotWaitForTheLauncher(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{".hookify/pre_tool_use/guard.toml": forcePushGuard})
	p.wrapBinary(`hookify-native "$@" || exit
[ "$HOOKIFY_HOST_FD" ] && [ ! -e ran ] || exit 0
for attempt in $(seq 300); do [ -e ran ] && exec touch outlived; sleep 0.1; done`)

	result := p.playTurns(
		agent.RunShell("touch ran; for attempt in $(seq 300); do [ -e outlived ] && break; sleep 0.1; done"),
		agent.RunShell("git push --force --dry-run"))

	p.assertFile("outlived", "")
	assertContains(t, result.GetNewText(2), "Do not force-push.")
	assertNotContains(t, result.GetNewText(1)+result.DisplayedText, "async")
	assertContains(t, p.runHookify("log", "--all"), "touch ran")
}

func TestAsyncResponseLeavesOtherHooksInEffect(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{
		".hookify/pre_tool_use/guard.toml": forcePushGuard,
		".claude/settings.json":            `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"sleep 0.5; echo 'A native deny.' >&2; exit 2"}]}]}}`,
	})

	result := p.playTurns(agent.RunShell("touch ran"))

	p.assertNoFile("ran")
	assertContains(t, result.GetNewText(1), "A native deny.")
}

func TestHooksDoNotInheritTheHostsStdout(t *testing.T) {
	for name, wrapper := range map[string]string{
		"inherited by the binary": `exec hookify-native "$@"`,
		"closed by a wrapper":     `exec hookify-native "$@" 3>&-`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newInstalledProject(t, agent.Claude, files{
				".hookify/pre_tool_use/probe.sh": `#!/bin/sh
{ true >&3; } 2>/dev/null && state=open || state=closed
echo "$state ${HOOKIFY_HOST_FD-unset}" >probe`,
			})
			p.wrapBinary(wrapper)

			p.playTurns(agent.RunShell("touch ran"))

			p.assertFile("ran", "")
			p.assertFile("probe", "closed unset\n")
		})
	}
}
