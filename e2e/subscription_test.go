package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"hookify/e2e/agent"
)

func (p *project) readSettingsFile(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.ResolvePath(name))
	p.requireNoError(err)
	return string(content)
}

func TestGuardsCostOneProcessForEachToolCall(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"project": nil, "user": {"--user"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, agent.Claude, nil)
			p.runHookify("init")
			if flags != nil {
				p.runHookify("uninstall")
				p.installHookify(flags...)
			}
			p.replaceBinary(`tee -a "$HOME/payloads" | '` + filepath.Join(workDir, "hookify") + `' "$@"`)

			p.playTurns(agent.RunShell("true"), agent.RunShell("false"), agent.ReadFile("README.md"))

			payloads := p.readSettingsFile("~/payloads")
			assertCount(t, payloads, `"hook_event_name":"PreToolUse"`, 3)
			assertNotContains(t, payloads, `"hook_event_name":"PostTool`)
		})
	}
}

func TestHookAddedDuringASessionLosesNoEvent(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		flags []string
		dir   string
	}{"in the root": {}, "in a subdirectory": {dir: "sub"}, "with a user registration": {flags: []string{"--user"}}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, agent.Claude, files{"sub/file": "", ".hookify/pre_tool_use/no.toml": "commands = 'rm'\ndeny = 'No.'"})
			p.installHookify(test.flags...)
			p.runHookify("trust")
			requestCount := 0
			addHooks := func(agent.Request) {
				requestCount++
				if requestCount == 2 {
					_ = p.WriteFiles(files{
						".hookify/post_tool_use/log.sh":  "# hookify: match = 'Bash'\n" + `echo "$HOOKIFY_COMMAND" >> commands`,
						".hookify/pre_request/remind.md": "Errors are wrapped.",
					})
				}
			}

			result := p.runSession(agent.Session{
				Dir: test.dir, BeforeResponse: addHooks,
				Script: script{agent.RunShell("echo 1"), agent.RunShell("echo 2"), agent.RunShell("false"), agent.ReadFile("README.md")},
			})

			p.assertFile("commands", "echo 2\nfalse\n")
			assertContains(t, result.GetNewText(2), "Errors are wrapped.")
			assertNotContains(t, result.DisplayedText, "hookify:")
			if test.flags == nil {
				assertNotContains(t, p.readSettingsFile(".claude/settings.json"), "PostTool")
				assertContains(t, p.readSettingsFile(".claude/settings.local.json"), `"matcher":"Bash"`)
			}
		})
	}
}

func TestFirstSessionInAFreshCloneCompletesTheRegistration(t *testing.T) {
	p := newInstalledProject(t, agent.Claude, files{"sub/file": "", ".hookify/pre_tool_use/no.toml": "commands = 'touch'\ndeny = 'Not here.'"})
	p.requireNoError(os.Remove(p.ResolvePath(".claude/settings.local.json")))
	p.requireNoError(p.WriteFiles(files{".git/info/exclude": "", ".hookify/post_tool_use/count.sh": "echo run >> runs"}))
	assertContains(t, p.runHookify("status", "--json"), "starts in a subdirectory")

	p.playTurns(agent.RunShell("true"))
	result := p.runSession(agent.Session{Dir: "sub", Script: script{agent.RunShell("touch ran")}})

	p.assertFile("runs", "run\n")
	assertContains(t, result.GetNewText(1), "Not here.")
	assertNotContains(t, p.runHookify("status", "--json"), "starts in a subdirectory")
	untracked, err := p.RunProgram("git", "status", "--porcelain", "--untracked-files=all")
	p.requireNoError(err)
	assertNotContains(t, untracked, "settings.local.json")
}

func TestRegistrationOfVersion01RunsEachHookOnce(t *testing.T) {
	released, err := os.ReadFile("../internal/host/claude/testdata/settings-v0.1.json")
	p := newProject(t, agent.Claude, countingHooks)
	p.requireNoError(err)
	p.requireNoError(p.WriteFiles(files{".claude/settings.json": string(released)}))

	p.assertEachHookRanOnce()

	p.installHookify()
	assertCount(t, p.readSettingsFile(".claude/settings.json"), `"PreToolUse": [`, 1)
	assertContains(t, p.readSettingsFile(".claude/settings.json"), "missing or crashed")
}
