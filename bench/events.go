package main

import (
	"fmt"

	"hookify/e2e/scratch"
)

// A host describes how one agent invokes hookify.
type host struct {
	name          string
	rootVariables []string
	preToolEvent  string // the host's name for pre_tool_use
	shellTool     string
	extraFields   string // the payload members that are specific to the host
}

var (
	claude = host{
		"claude", []string{"CLAUDE_PROJECT_DIR"}, "PreToolUse", "Bash",
		`"prompt_id":"796b2c6e-c516-408a-bec2-b24bab0f7f4b","permission_mode":"default","effort":{"level":"medium"},` +
			`"model":"claude-opus-5-6","context_window":{"context_window_size":1000000},"tool_use_id":"toolu_1"`,
	}
	codex = host{
		"codex", nil, "PreToolUse", "Bash",
		`"turn_id":"01a2e1e2-659c-75d0-bc1d-653c1457412f","model":"gpt-5.5","permission_mode":"default",` +
			`"tool_use_id":"call_1"`,
	}
	gemini = host{
		"gemini", []string{"GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"}, "BeforeTool", "run_shell_command",
		`"timestamp":"2027-01-04T18:07:24.124Z"`,
	}
	copilot = host{
		"copilot", []string{"COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"}, "PreToolUse", "Bash",
		`"timestamp":"2027-01-04T18:07:23.070Z"`,
	}
)

const sessionID = "805e7c24-de76-4283-9ac6-4c36e6091aa2"

// ordinaryCommand is the command of the timed events. No guard denies it, so all are evaluated.
const ordinaryCommand = "git status --short && go test ./... 2>&1 | tail -20"

// newEventCall returns the invocation for an event that must get no decision. fields are its additional members.
func (h host) newEventCall(p *scratch.Project, event, fields string) call {
	c := call{argv: []string{"hookify", "run", "--scope", "project", "--timeout", "660"}, check: isNoDecision}
	if h.name != claude.name {
		c.argv = append(c.argv, "--host", h.name)
	}
	for _, variable := range h.rootVariables {
		c.env = append(c.env, variable+"="+p.Root)
	}
	c.stdin = fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,%s,"hook_event_name":%q,%s}`+"\n",
		sessionID, p.ResolvePath("~/transcripts/"+sessionID+".jsonl"), p.Root, h.extraFields, event, fields)
	return c
}

func (h host) formatShellFields(line string) string {
	return fmt.Sprintf(`"tool_name":%q,"tool_input":{"command":%q,"description":"Run a command"}`, h.shellTool, line)
}

func (h host) newPreShellCall(p *scratch.Project, line string) call {
	return h.newEventCall(p, h.preToolEvent, h.formatShellFields(line))
}

// newPostShellCall returns Claude Code's event for a command that succeeded.
func newPostShellCall(p *scratch.Project, line string) call {
	const response = `,"tool_response":{"stdout":"ok","stderr":"","interrupted":false,"isImage":false},"duration_ms":22`
	return claude.newEventCall(p, "PostToolUse", claude.formatShellFields(line)+response)
}

// withCheck returns c with a different expected result.
func (c call) withCheck(check func(string, int) bool) call {
	c.check = check
	return c
}
