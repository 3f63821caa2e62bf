package engine

import (
	"fmt"
	"path/filepath"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// formatNewWarnings returns a message for each element of warnings that has not been reported in this session.
func (p *pipeline) formatNewWarnings(warnings event.Messages) event.Messages {
	messages := p.session.FilterNewWarnings(warnings).AddSourcePrefixes()
	for index := range messages {
		messages[index].Text = "hookify: " + messages[index].Text
	}
	return messages
}

// deliverOutput returns verdict with the pending output that the response to ev can carry, and queues the context and
// messages that it cannot carry.
func (p *pipeline) deliverOutput(ev *event.Event, verdict event.Verdict, reports []*dispatch.Report) event.Verdict {
	capabilities, effect := p.host.GetCapabilities(ev), ev.Spec.BlockEffect
	if ev.Spec.Name == event.Startup && !p.nested {
		p.session.ImportProjectQueue()
	}
	contextDiscarded := verdict.Halt || verdict.Decision == event.Deny && (effect == event.DropsPrompt || effect == event.EndsTurn)
	if contextDiscarded {
		p.clearDeliveryKeys(reports)
	}
	var postponed session.PendingOutput
	if !capabilities.Context {
		postponed.Context = verdict.Context
		verdict.Context = nil
	}
	if !capabilities.Message {
		postponed.Messages = verdict.Messages
		verdict.Messages = nil
	}
	// Context at a stop would make the agent continue, so pending context stays queued until the next prompt.
	pending := p.session.DequeueOutput(ev.Agent, capabilities.Context && !contextDiscarded && effect != event.ResumesAgent, capabilities.Message)
	verdict.Context = p.limitContext(ev, capabilities, pending.Context.AppendUnique(verdict.Context))
	verdict.Messages = pending.Messages.AppendUnique(verdict.Messages)
	p.session.EnqueueOutput(ev.Agent, postponed)

	if capabilities.EchoesReason && effect == event.ResumesAgent && verdict.Decision == event.Deny {
		p.session.ExpectEcho(verdict.Reasons.JoinWithSources())
	}
	if ev.Spec.Name == event.SessionEnd && len(p.ListHooksDirs()) > 0 {
		p.session.MarkEnded()
	}
	return verdict
}

// clearDeliveryKeys deletes the session keys that mark the context of reports as delivered.
func (p *pipeline) clearDeliveryKeys(reports []*dispatch.Report) {
	_ = p.session.UpdateValues(func(values store.Values) {
		for _, report := range reports {
			for _, result := range report.Results {
				for _, key := range result.DeliveryKeys {
					delete(values, key)
				}
			}
		}
	})
}

// limitContext moves the messages that exceed capabilities.ContextLimit into a file, and appends that file's path.
func (p *pipeline) limitContext(ev *event.Event, capabilities host.Capabilities, messages event.Messages) event.Messages {
	if len(messages) == 0 || capabilities.MeasureContext(messages.JoinTexts()) <= capabilities.ContextLimit {
		return messages
	}
	path := filepath.Join(p.host.GetReadableDir(ev), "hookify-context-"+strutil.ComputeDigest(ev.Session, messages.JoinTexts())+".md")
	formatReference := func(content event.Messages) string {
		return fmt.Sprintf("Additional context from hooks (%d bytes) exceeds the limit. Read it now: %s", len(content.JoinWithSources()), path)
	}
	remaining := capabilities.ContextLimit - capabilities.MeasureContext(formatReference(messages))
	var inline, overflow event.Messages
	for _, message := range messages {
		if size := capabilities.MeasureContext(message.Text) + 1; size <= remaining {
			remaining -= size
			inline = append(inline, message)
		} else {
			overflow = append(overflow, message)
		}
	}
	if fsutil.WriteFile(path, overflow.JoinWithSources()+"\n", 0o600) != nil {
		return messages // the host truncates it
	}
	return inline.AppendUnique(event.NewMessages("", formatReference(overflow)))
}
