package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/e2e/agent"
)

const secretValue = "plum-orchard-lantern"

func newSecretProject(t *testing.T, client *agent.Client) *project {
	t.Helper()
	p := newProject(t, client, files{".env": "NODE_ENV=development\nAPI_TOKEN=" + secretValue + "\n", "app.js": "use(process.env.API_TOKEN)\n"})
	p.runHookify("add", "protect-secrets")
	p.runHookify("add", "test-output", "--set", "tests=grep") // stores tool output in the session state
	p.installHookify()
	return p
}

// assertSecretIsWithheld checks the model requests of result and every file in hookify's state directory.
func assertSecretIsWithheld(t *testing.T, p *project, result *agent.Result) {
	t.Helper()
	for _, request := range result.Requests {
		assertNotContains(t, request.Body, secretValue)
	}
	p.requireNoError(filepath.WalkDir(p.ResolvePath("~/.local/state/hookify"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			assertNotContains(t, path+": "+string(content), secretValue)
		}
		return err
	}))
}

func TestSecretValueReachesNoModelRequest(t *testing.T) {
	p := newSecretProject(t, agent.Claude)

	result := p.runSession(agent.Session{
		Prompts: []string{"Find the token", "Explain @.env", "Continue"},
		Script: script{
			agent.RunShell("cat .env"), agent.ReadFile(".env"), agent.RunShell("grep -rn TOKEN ."),
			agent.SayText("Searched."), agent.SayText("Continued."),
		},
	})

	requireRequestCount(t, result.Requests, 5)
	assertContains(t, result.GetNewText(1), "contains secrets")
	assertContains(t, result.GetNewText(2), "contains secrets")
	assertContains(t, result.GetNewText(3), "API_TOKEN=[masked]", "use(process.env.API_TOKEN)")
	assertNotContains(t, result.GetLastRequestText(), "Explain")
	assertSecretIsWithheld(t, p, result)
}

const (
	leakingCommand = "grep -rn TOKEN . missing/"
	leakReason     = "contains a tool result with a secret"
)

// Claude Code cannot replace the output of a failed command, so no request may follow while it is in the conversation.
func TestSecretInFailedCommandBlocksConversation(t *testing.T) {
	p := newSecretProject(t, agent.Claude)

	result := p.runSession(agent.Session{Prompts: []string{"Search", "Continue", "/compact", "Continue"}, Script: script{agent.RunShell(leakingCommand)}})

	requireRequestCount(t, result.Requests, 1)
	assertContains(t, result.DisplayedText, leakReason, "/rewind", "/clear")
	assertSecretIsWithheld(t, p, result)

	for _, args := range [][]string{nil, {"--fork-session"}} {
		result = p.runSession(agent.Session{Continue: true, Args: args, Prompts: []string{"Continue", "Continue", "/compact"}})
		requireRequestCount(t, result.Requests, 0)
	}
	requireRequestCount(t, p.playTurns().Requests, 1) // another conversation

	p.runHookify("disable", "post_tool_use/protect-secrets")
	result = p.runSession(agent.Session{Args: []string{"--resume", findLeakingSession(p)}})
	assertContains(t, result.GetLastRequestText(), secretValue)
}

func TestClearUnblocksConversation(t *testing.T) {
	p := newSecretProject(t, agent.Claude)

	result := p.runSession(agent.Session{
		Prompts: []string{"Search", "Continue", "/clear", "Start over"}, Script: script{agent.RunShell(leakingCommand)},
		Args: []string{"--no-session-persistence"},
	})

	requireRequestCount(t, result.Requests, 2)
	assertContains(t, result.GetLastRequestText(), "Start over")
	assertSecretIsWithheld(t, p, result)
}

// --resume-session-at is the headless /rewind.
func TestRewindUnblocksConversation(t *testing.T) {
	p := newSecretProject(t, agent.Claude)
	p.runSession(agent.Session{Prompts: []string{"Greet", "Search"}, Script: script{agent.SayText("Hello."), agent.RunShell(leakingCommand)}})
	sessionID := findLeakingSession(p)
	greeting := gjson.Get(readTranscripts(p)[sessionID], `..#(type=="assistant").uuid`).Str

	// The client writes the first record of the new branch only after this prompt, which is therefore blocked.
	first := p.runSession(agent.Session{Args: []string{"--resume", sessionID, "--resume-session-at", greeting}})
	result := p.runSession(agent.Session{Continue: true, Prompts: []string{"Proceed", "/compact"}})

	assertSecretIsWithheld(t, p, first)
	assertContains(t, result.GetNewText(0), "Proceed")
	assertContains(t, result.GetLastRequestText(), "Greet")
	assertNotContains(t, result.DisplayedText, leakReason)
	assertSecretIsWithheld(t, p, result)
}

func TestSecretInSubagentDoesNotBlockConversation(t *testing.T) {
	p := newSecretProject(t, agent.Claude)

	result := p.runSession(agent.Session{
		Prompts: []string{"Delegate", "Proceed"}, Script: script{agent.StartSubagent(agent.Input{"run_in_background": false})},
		Subagent: script{agent.RunShell(leakingCommand)},
	})

	requireRequestCount(t, result.Subagent, 1)
	assertContains(t, result.GetLastRequestText(), "Proceed")
	assertSecretIsWithheld(t, p, result)
}

func TestSecretInFailedCommandBlocksQwenConversation(t *testing.T) {
	p := newSecretProject(t, agent.Qwen)
	first := p.playTurns(agent.RunShell(leakingCommand))
	requireRequestCount(t, first.Requests, 1)
	assertSecretIsWithheld(t, p, first)

	for _, prompt := range []string{"Continue", "/compress"} {
		result, err := agent.Qwen.RunSession(p.Project, agent.Session{Continue: true, Prompts: []string{prompt}}) // it may exit 1
		p.requireNoError(err)
		requireRequestCount(t, result.Requests, 0)
		assertContains(t, result.DisplayedText, leakReason)
	}
	requireRequestCount(t, p.playTurns().Requests, 1) // another conversation
}

// readTranscripts returns Claude Code's transcripts by session ID.
func readTranscripts(p *project) map[string]string {
	paths, err := filepath.Glob(p.ResolvePath("~/.claude/projects/*/*.jsonl"))
	p.requireNoError(err)
	transcripts := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		p.requireNoError(err)
		transcripts[strings.TrimSuffix(filepath.Base(path), ".jsonl")] = string(content)
	}
	return transcripts
}

// findLeakingSession returns the ID of a session whose transcript contains secretValue.
func findLeakingSession(p *project) string {
	for sessionID, transcript := range readTranscripts(p) {
		if strings.Contains(transcript, secretValue) {
			return sessionID
		}
	}
	p.t.Fatal("no transcript contains the secret")
	return ""
}

func TestSecretIsMaskedUnderOtherHosts(t *testing.T) {
	for _, client := range []*agent.Client{agent.Codex, agent.Gemini, agent.Copilot} {
		t.Run(client.Name, func(t *testing.T) {
			p := newSecretProject(t, client)

			result := p.playTurns(agent.RunShell("grep -rn TOKEN ."))

			assertContains(t, result.GetNewText(1), "API_TOKEN=[masked]")
			assertSecretIsWithheld(t, p, result)
		})
	}
}
