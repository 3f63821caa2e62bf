package agent

import "github.com/tidwall/gjson"

// customInputKey is the only input key of a custom tool, which takes text instead of JSON.
const customInputKey = "(text)"

// chatCompletions implements the model's side of a driver with the Chat Completions API.
type chatCompletions struct{ tools toolset }

func (chatCompletions) listMessages(request apiRequest) ([]gjson.Result, bool) {
	return request.body.Get("messages").Array(), true
}

func (c chatCompletions) encodeTurn(request apiRequest, turn Turn) apiResponse {
	message, finish := object{"role": "assistant", "content": turn.text}, "stop"
	if !turn.isText() {
		name, input := c.tools.buildCall(turn)
		toolCall := object{"type": "function", "function": object{"name": name, "arguments": formatJSON(input)}}
		if text, isCustom := input[customInputKey]; isCustom {
			toolCall = object{"type": "custom", "custom": object{"name": name, "input": text}}
		}
		toolCall["index"], toolCall["id"] = 0, newID("call")
		message, finish = object{"role": "assistant", "content": nil, "tool_calls": []object{toolCall}}, "tool_calls"
	}
	buildCompletion := func(kind, messageKey string) object {
		return object{
			"id": newID("chat"), "object": kind, "created": 0, "model": request.body.Get("model").Str,
			"choices": []object{{"index": 0, messageKey: message, "finish_reason": finish}},
			"usage":   object{"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11},
		}
	}
	if !request.body.Get("stream").Bool() {
		return newJSONResponse(buildCompletion("chat.completion", "message"))
	}
	response := newStreamResponse(buildCompletion("chat.completion.chunk", "delta"))
	response.body += "data: [DONE]\n\n"
	return response
}
