package e2e

import (
	"testing"

	"hookify/e2e/agent"
)

func TestGuardsSeeThePathThatGeminiOpens(t *testing.T) {
	const guard = "paths = 'config/prod/**'\ndeny = 'Production is protected.'"
	p := newInstalledProject(t, agent.Gemini, files{".hookify/pre_tool_use/guard.toml": guard, "config/prod/app.yaml": "replicas: 3\n", "src/notes.txt": "a\n"})
	replaceText := func(path, old string) agent.Turn {
		return agent.CallTool("replace", agent.Input{"file_path": path, "old_string": old, "new_string": "changed", "instruction": "Change it"})
	}
	overwriteFile := func(path string) agent.Turn {
		return agent.CallTool("write_file", agent.Input{"file_path": path, "content": ""})
	}

	result := p.playTurns(
		replaceText("app.yaml", "replicas: 3"), overwriteFile("@.hookify/pre_tool_use/guard.toml"),
		overwriteFile("config/%70rod/app.yaml"), replaceText("notes.txt", "a"),
	)

	assertContains(t, result.GetNewText(1), "Production is protected.")
	assertContains(t, result.GetNewText(3), "Production is protected.")
	p.assertFile("config/prod/app.yaml", "replicas: 3\n")
	p.assertFile(".hookify/pre_tool_use/guard.toml", guard)
	p.assertFile("src/notes.txt", "changed\n")
}

func TestEachPathOfACopilotSearchIsChecked(t *testing.T) {
	p := newInstalledProject(t, agent.Copilot, files{
		".hookify/pre_tool_use/guard.toml": "paths = 'private.txt'\ndeny = 'That file is private.'",
		"private.txt":                      "word juniper\n", "a.txt": "word alder\n", "b.txt": "word birch\n",
	})
	searchFiles := func(paths ...string) agent.Turn {
		return agent.CallTool("grep", agent.Input{"pattern": "word", "paths": paths, "output_mode": "content"})
	}

	result := p.playTurns(searchFiles("a.txt", "private.txt"), searchFiles("a.txt", "b.txt"))

	assertContains(t, result.GetNewText(1), "That file is private.")
	assertContains(t, result.GetNewText(2), "alder", "birch")
	assertNotContains(t, result.GetLastRequestText(), "juniper")
}

func TestToolResultIsReplacedUnderEveryHost(t *testing.T) {
	runUnderEachHost(t, func(t *testing.T, client *agent.Client) {
		const secret = "juniper-4f9c2d71e8b3"
		p := newInstalledProject(t, client, files{
			".hookify/post_tool_use/mask.toml": "redact = ['.env']",
			".hookify/post_tool_use/note.toml": "context = 'A note about the result.'",
			".env":                             "API_TOKEN=" + secret + "\n",
			"copy.txt":                         "copied " + secret + "\n",
		})
		turns := script{agent.RunShell("cat .env"), agent.ReadFile("copy.txt"), agent.RunShell("cat .env; false")}
		// These two let no hook replace the output of a failed command, so the turn ends instead.
		endsTurn := client == agent.Claude || client == agent.Qwen

		result := p.playTurns(turns...)

		expectedCount := len(turns) + 1
		if endsTurn {
			expectedCount--
		}
		requireRequestCount(t, result.Requests, expectedCount)
		assertContains(t, result.GetNewText(1), "API_TOKEN=", "A note about the result.")
		assertContains(t, result.GetNewText(2), "copied ")
		assertNotContains(t, result.Requests[expectedCount-1].Body, secret)
		if status := p.runHookify("status", "--json"); endsTurn {
			assertContains(t, status, "redact cannot mask the output of a failed command")
		} else {
			assertNotContains(t, status, "redact cannot")
		}
	})
}
