package session

import (
	"fmt"
	"strings"
	"time"

	"hookify/internal/event"
	"hookify/internal/rawjson"
	"hookify/internal/redact"
	"hookify/internal/store"
	"hookify/internal/strutil"
)

// PendingOutput is the output of async hooks, or of hooks at an event whose response could not contain it.
type PendingOutput struct{ Context, Messages event.Messages }

// The key prefixes of the output queues.
const (
	allQueues   = "mail/"
	userQueue   = allQueues + "user/"
	agentQueues = allQueues + "agent/"
)

// maxQueuedMessages bounds a user queue that is never dequeued. The journal has the messages that are dropped.
const maxQueuedMessages = 200

func getAgentQueue(agent string) string { return agentQueues + store.EncodeFileName(agent) + "/" }

// EnqueueOutput stores output, masked, for the next event of agent whose response can contain it. After the end of the
// session, that is the start of the project's next session.
func (s *Session) EnqueueOutput(agent string, output PendingOutput) {
	if len(output.Context)+len(output.Messages) == 0 {
		return
	}
	hasEnded, timestamp := false, time.Now().UnixNano()
	_ = s.UpdateValues(func(values store.Values) {
		hasEnded = values[endedKey] != ""
		if !hasEnded {
			addOutput(values, agent, output, timestamp)
		}
	})
	if hasEnded {
		_ = s.Project.OpenStore().UpdateValues(func(values store.Values) { addOutput(values, "", output, timestamp) })
	}
}

func addOutput(values store.Values, agent string, output PendingOutput, timestamp int64) {
	for queue, messages := range map[string]event.Messages{getAgentQueue(agent): output.Context, userQueue: output.Messages} {
		for index, message := range messages {
			text := redact.MaskSecrets(message.Text)
			key := fmt.Sprintf("%s%d-%04d-%s", queue, timestamp, index, strutil.ComputeDigest(message.Source, text))
			values[key] = rawjson.NewObject().AddString("hook", message.Source).AddString("text", text).FormatJSON()
		}
	}
	keys := values.ListKeys(userQueue)
	for _, key := range keys[:max(0, len(keys)-maxQueuedMessages)] {
		delete(values, key)
	}
}

// DequeueOutput removes and returns the context queued for agent if withContext is set, and the messages queued for the
// user if withMessages is set. Each is returned to one caller only.
func (s *Session) DequeueOutput(agent string, withContext, withMessages bool) PendingOutput {
	var queues []string
	if withContext {
		queues = append(queues, getAgentQueue(agent))
	}
	if withMessages {
		queues = append(queues, userQueue)
	}
	return s.drainQueues(s.Store, queues...)
}

// ImportProjectQueue moves the undelivered output of the project's earlier sessions into this one.
func (s *Session) ImportProjectQueue() {
	s.EnqueueOutput("", s.drainQueues(s.Project.OpenStore(), allQueues))
}

// MarkEnded moves the session's undelivered output to the project's queue, where later output goes too.
func (s *Session) MarkEnded() {
	_ = s.SetValue(endedKey, "1")
	s.EnqueueOutput("", s.drainQueues(s.Store, allQueues))
}

// drainQueues removes and returns the content of queues in source.
func (s *Session) drainQueues(source store.Store, queues ...string) (output PendingOutput) {
	err := source.UpdateValues(func(values store.Values) {
		output = PendingOutput{}
		for _, queue := range queues {
			for _, key := range values.ListKeys(queue) {
				stored := rawjson.ParseMembers(values[key])
				message := event.Messages{{Source: stored.GetString("hook"), Text: stored.GetString("text")}}
				delete(values, key)
				if strings.HasPrefix(key, userQueue) {
					output.Messages = output.Messages.AppendUnique(message)
				} else {
					output.Context = output.Context.AppendUnique(message)
				}
			}
		}
	})
	if err != nil {
		return PendingOutput{} // it is still queued, and would be delivered at every event
	}
	if s.StepFilter != nil && len(output.Context)+len(output.Messages) > 0 {
		_ = source.PurgeDeletedValues() // the output may quote an event
	}
	return output
}
