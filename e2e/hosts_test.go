package e2e

import (
	"maps"
	"testing"

	"hookify/e2e/agent"
)

// commonHooks is the hooks directory for every scenario under every host. Its scripts are written for Claude Code.
var commonHooks = files{
	".hookify/startup/server.md":          "The build server is called juniper.",
	".hookify/pre_request/conventions.md": "Errors are wrapped, never logged twice.",
	".hookify/pre_tool_use/keep-data.sh": `#!/bin/sh
input=$(cat)
echo "$input" | grep -q '"tool_name": *"Bash"' && echo "$input" | grep -q '"command": *"rm -r' || exit 0
echo "The data cannot be made again" >&2
exit 2`,
	".hookify/pre_tool_use/protect.sh": `#!/bin/sh
# hookify: match = "Edit|Write"
grep -q "\"file_path\": *\"$CLAUDE_PROJECT_DIR/production.yml\"" || exit 0
echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny",
  "permissionDecisionReason": "Production is changed by the release team"}}'`,
	".hookify/pre_tool_use/confirm.toml": "commands = 'deploy.sh'\nask = 'A deploy needs a person.'",
	".hookify/post_tool_use/lint.sh": `#!/bin/sh
# hookify: commands = "generate.sh"
echo "The generated code needs formatting." >&2
exit 2`,
	".hookify/post_request/changelog.toml": `
when.message = "Ready to merge"
check = "test -f CHANGELOG.md || { echo 'The changelog is missing.'; exit 1; }"`,
	".hookify/post_request/archive.sh": `echo "$HOOKIFY_MESSAGE" >> answers.txt`,

	"data/records":   "precious\n",
	"production.yml": "replicas: 3\n",
	"deploy.sh":      "#!/bin/sh\ntouch deployed\n",
	"generate.sh":    "#!/bin/sh\necho 'Wrote 12 files.'\n",
}

var scenarios = map[string]func(*testing.T, *project){
	"denies a command with its reason": func(t *testing.T, p *project) {
		result := p.playTurns(agent.RunShell("rm -r data"), agent.RunShell("cat data/records"))
		assertContains(t, result.GetNewText(1), "The data cannot be made again")
		assertContains(t, result.GetNewText(2), "precious")
	},
	"protects a file from the edit tool": func(t *testing.T, p *project) {
		result := p.playTurns(
			agent.ReadFile("production.yml"),
			agent.EditFile("production.yml", "replicas: 3", "replicas: 0"),
			agent.WriteFile("notes.txt", "rm -r is only text here\n"),
		)
		assertContains(t, result.GetNewText(2), "Production is changed by the release team")
		p.assertFile("production.yml", "replicas: 3\n")
		p.assertFile("notes.txt", "rm -r is only text here\n")
	},
	"injects context once": func(t *testing.T, p *project) {
		result := p.playTurns(agent.RunShell("true"))
		assertContains(t, result.GetNewText(0), "The build server is called juniper.", "Errors are wrapped, never logged twice.")
		assertCount(t, result.GetLastRequestText(), "Errors are wrapped", 1)
	},
	"blocks the stop once": func(t *testing.T, p *project) {
		result := p.playTurns(agent.SayText("Ready to merge."), agent.RunShell("touch CHANGELOG.md"), agent.SayText("Ready to merge now."))
		requireRequestCount(t, result.Requests, 3)
		assertContains(t, result.GetNewText(1), "The changelog is missing.")
	},
	"ends a stop loop": func(t *testing.T, p *project) {
		stop := agent.SayText("Ready to merge.")
		requireRequestCount(t, p.playTurns(stop, stop, stop, stop, stop, stop).Requests, 4)
	},
	"enforces a workflow": func(t *testing.T, p *project) {
		result := p.playTurns(
			agent.RunShell("./test.sh"), agent.RunShell("./publish.sh after-failing"),
			agent.WriteFile("src/fix.txt", "fix\n"), agent.RunShell("./test.sh"), agent.RunShell("./publish.sh at-last"),
		)
		assertContains(t, result.GetNewText(2), "editing", "tested")
		p.assertFile("published", "at-last\n")
	},
	"archives the answer": func(_ *testing.T, p *project) {
		p.playTurns(agent.SayText("The cache was stale."))
		p.assertFile("answers.txt", "The cache was stale.\n")
	},
	"runs no command that needs the user": func(t *testing.T, p *project) {
		result := p.playTurns(agent.RunShell("./deploy.sh"))
		assertContains(t, result.GetNewText(1)+result.DisplayedText, "A deploy needs a person.") // Gemini CLI ends the run instead
		p.assertNoFile("deployed")
	},
	"gives feedback with a tool's result": func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.RunShell("./generate.sh")).GetNewText(1), "Wrote 12 files.", "The generated code needs formatting.")
	},
}

func TestOneHooksDirUnderEveryHost(t *testing.T) {
	t.Parallel()
	content := newReleaseWorkflow(`check = "./test.sh"`) // Codex reports no exit status, so there only a check can move
	maps.Copy(content, commonHooks)
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			runUnderEachHost(t, func(t *testing.T, client *agent.Client) { scenario(t, newInstalledProject(t, client, content)) })
		})
	}
}

func TestACommandIsRewrittenUnderEveryHost(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		p := withUV(t, client)
		p.requireNoError(p.WriteFiles(files{".hookify/post_tool_use/output.sh": `echo "$(cat "$HOOKIFY_OUTPUT_FILE")" > output`}))
		p.playTurns(agent.RunShell("PATH=" + p.Bin + ":$PATH; pip install requests; echo Added.")) // a login shell resets PATH
		p.assertFile("calls", "uv add requests\n")
		p.assertFile("output", "Added.\n")
	})
}

func TestPatchIsCheckedFileByFile(t *testing.T) {
	t.Parallel()
	for _, client := range []*agent.Client{agent.Codex, agent.Copilot, agent.OpenCode} {
		t.Run(client.Name, func(t *testing.T) {
			p := newInstalledProject(t, client, commonHooks)
			notes := agent.Change{Path: "notes.txt", New: "notes\n"}

			result := p.playTurns(
				agent.ApplyPatch(notes, agent.Change{Path: "production.yml", Old: "replicas: 3", New: "replicas: 0"}),
				agent.ApplyPatch(agent.Change{Path: "a.txt", New: "a\n"}, agent.Change{Path: "b.txt", New: "b\n"}),
			)

			assertContains(t, result.GetNewText(1), "Production is changed by the release team")
			p.assertFile("production.yml", "replicas: 3\n")
			p.assertNoFile("notes.txt")
			p.assertFile("b.txt", "b\n")
		})
	}
}
