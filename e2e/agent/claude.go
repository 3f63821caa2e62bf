package agent

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// claude is the driver for Claude Code and the Messages API.
type claude struct{}

var claudeTools = toolset{
	shell:      {"Bash", "command", nil},
	read:       {"Read", "file_path", nil},
	write:      {"Write", "file_path content", nil},
	edit:       {"Edit", "file_path new_string old_string", nil},
	delegation: {"Agent", "prompt", Input{"description": "Help", "subagent_type": "general-purpose"}},
}

// structuredOutput is the tool through which the model responds when the client has --json-schema.
const structuredOutput = "StructuredOutput"

func (c claude) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	args := []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"}
	if s.RequireApproval {
		args = append(args, "--permission-mode", "default")
	} else {
		args = append(args, "--allowedTools", "Bash", "--permission-mode", "acceptEdits")
	}
	if s.Continue {
		args = append(args, "--continue")
	}
	return launchConfig{
		args: append(args, s.Args...),
		env: []string{
			"ANTHROPIC_BASE_URL=" + url,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"CLAUDE_CODE_TMPDIR=" + p.GetTempDir(),
			"XDG_RUNTIME_DIR=" + p.GetTempDir(),
		},
		interact: func(stdin io.WriteCloser, stdout io.Reader) string { return c.sendPrompts(s.Prompts, stdin, stdout) },
	}
}

// sendPrompts sends each of prompts after the result of the previous one, and returns the displayed text.
func (claude) sendPrompts(prompts []string, stdin io.WriteCloser, stdout io.Reader) string {
	var shown strings.Builder
	lines := bufio.NewReader(stdout)
	readUntil := func(eventType string) {
		for {
			line, err := lines.ReadString('\n')
			event := gjson.Parse(line)
			shown.WriteString(extractDisplayedText(event))
			if err != nil || event.Get("type").Str == eventType {
				return
			}
		}
	}
	for _, prompt := range prompts {
		fmt.Fprintln(stdin, formatJSON(object{"type": "user", "message": object{"role": "user", "content": prompt}}))
		readUntil("result")
	}
	_ = stdin.Close() // fails only if the client has exited
	readUntil("the end of the output")
	return shown.String()
}

// extractDisplayedText returns the part of an event that the terminal interface would display.
func extractDisplayedText(event gjson.Result) string {
	switch event.Get("type").Str {
	case "assistant":
		return extractText(event.Get("message.content.#(type==text)#"))
	case "system":
		if event.Get("subtype").Str == "hook_response" {
			return extractText(gjson.Get(event.Get("stdout").Str, `{"text":systemMessage}`))
		}
		return extractText(event.Get("{content,text}"))
	}
	return ""
}

func (claude) listMessages(request apiRequest) ([]gjson.Result, bool) {
	offersTools := request.body.Get("tools.#").Int() > 0
	return request.body.Get("messages").Array(), request.path == "/v1/messages" && (offersTools || request.nested)
}

func (claude) encodeTurn(request apiRequest, turn Turn) apiResponse {
	if request.path != "/v1/messages" {
		return newJSONResponse(object{"input_tokens": 10})
	}
	if turn.kind == judgement && request.body.Get("tools.#(name=="+structuredOutput+")").Exists() {
		turn = CallTool(structuredOutput, turn.input)
	}
	block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": turn.text}
	stop := "end_turn"
	if !turn.isText() {
		tool, input := claudeTools.buildCall(turn)
		block = object{"type": "tool_use", "id": newID("toolu"), "name": tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": formatJSON(input)}, "tool_use"
	}
	return newStreamResponse(
		object{"type": "message_start", "message": object{
			"id": newID("msg"), "type": "message", "role": "assistant", "model": request.body.Get("model").Str,
			"content": []object{}, "usage": object{"input_tokens": 10, "output_tokens": 1},
		}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 5}},
		object{"type": "message_stop"},
	)
}
