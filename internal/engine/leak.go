package engine

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/redact"
	"hookify/internal/store/session"
)

// A leak is a tool result that contains the value of a secret file and that the host cannot replace. The turn ends before
// the model receives it, but it stays in the conversation, so prompts and compaction are blocked until the user removes it.
const (
	// leakKeyPrefix and the ID of the tool call form a project key, whose value is the path of the transcript. It is not a
	// session key, because a fork has another session ID and a transcript outlives the session's state.
	leakKeyPrefix = "leak/"
	forkKey       = session.PerSession + "fork"

	// minUniqueIDLength excludes the IDs that some providers repeat in each conversation, such as "call_0".
	minUniqueIDLength = 16

	leakReason = "This conversation contains a tool result with a secret, which the model would receive. Use /clear, or /rewind " +
		"to before that call. If you have just rewound or forked the conversation, send the prompt again."
)

// recordLeaks stores the leaks in ev, which is not masked, according to the adapted verdict.
func (p *pipeline) recordLeaks(ev *event.Event, verdict event.Verdict) {
	if ev.Agent != "" { // a subagent ends with its turn
		return
	}
	record := func(callID, output string) {
		if callID != "" && redact.ContainsLiteral(output) {
			// If the store is not writable, the user still has the reason of the halt.
			_ = p.Store.OpenStore().SetValue(leakKeyPrefix+callID, getTranscriptPath(ev))
		}
	}
	switch name := ev.Spec.Name; {
	case name == event.Startup && ev.Payload.GetString("source") == "fork" && len(p.readLeaks()) > 0:
		_ = p.session.SetValue(forkKey, "1")
	case name == event.PostToolBatch && verdict.Halt:
		for _, call := range gjson.Parse(ev.Payload.GetRaw("tool_calls")).Array() {
			record(call.Get("tool_use_id").Str, call.Get("tool_response").String())
		}
	case name != event.PostToolFailure || p.host.GetCapabilities(ev).ReplaceOutput:
	case verdict.Halt: // Qwen Code
		record(ev.Payload.GetString("tool_call_id"), ev.Payload.GetString("error"))
	case host.GetUpdatedOutput(verdict) != "": // Claude Code raises no PostToolBatch if the user interrupts a later call
		record(ev.Payload.GetString("tool_use_id"), ev.Payload.GetString("error"))
	}
}

// readLeaks returns the project's leaks, as a map from the ID of the tool call to the path of its transcript.
func (p *pipeline) readLeaks() map[string]string {
	leaks := map[string]string{}
	values := p.Store.OpenStore().ReadValues()
	for _, key := range values.ListKeys(leakKeyPrefix) {
		leaks[key[len(leakKeyPrefix):]] = values[key]
	}
	return leaks
}

func getTranscriptPath(ev *event.Event) string { return ev.Payload.GetString("transcript_path") }

// listLeakTasks returns a task that blocks ev if the request that follows it would contain a leak. The task has the name
// of a redact hook, and there is none once those are disabled.
func (p *pipeline) listLeakTasks(ev *event.Event) []dispatch.Task {
	name := ev.Spec.Name
	if name != event.UserPromptSubmit && name != event.PreCompact || ev.Agent != "" || !p.containsLeak(getTranscriptPath(ev)) {
		return nil
	}
	for _, dir := range p.selectRedactingDirs(ev) {
		for _, h := range dir.LoadHooks(event.PostToolUse) {
			if isActiveRedaction(h) && h.Mode != hook.AuditMode {
				return []dispatch.Task{newDenyTask(ev, h.Name, leakReason)}
			}
		}
	}
	return nil
}

// containsLeak reports whether the conversation with transcriptPath contains a leak, or may as far as the host has recorded.
func (p *pipeline) containsLeak(transcriptPath string) bool {
	leaks := p.readLeaks()
	if len(leaks) == 0 {
		return false
	}
	// Claude Code names no parent of a fork, and writes the fork's transcript only after its first prompt.
	if p.session.ReadValues()[forkKey] != "" && !fsutil.PathExists(transcriptPath) {
		return slices.ContainsFunc(slices.Collect(maps.Keys(leaks)), func(callID string) bool {
			return findToolCalls(leaks[callID], []string{callID}).isInConversation
		})
	}
	maps.DeleteFunc(leaks, func(callID, path string) bool { return path != transcriptPath && len(callID) < minUniqueIDLength })
	found := findToolCalls(transcriptPath, slices.Collect(maps.Keys(leaks)))
	for callID, path := range leaks {
		if path == transcriptPath && !found.recordedIDs[callID] { // the host writes it with a delay, or not at all
			return true
		}
	}
	return found.isInConversation
}
