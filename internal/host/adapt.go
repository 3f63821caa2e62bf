package host

import (
	"cmp"
	"slices"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

// AdaptVerdict replaces each part of verdict that h does not support at ev by the closest one that it does, never by a
// more permissive one. Unsupported context and messages stay in the result, and EncodeResponse omits them. It is
// idempotent.
func AdaptVerdict(h Host, ev *event.Event, verdict event.Verdict) event.Verdict {
	a := adapter{Verdict: verdict, hostTitle: h.GetTitle(), event: ev, capabilities: h.GetCapabilities(ev)}
	a.adaptContext()
	a.adaptHalt()
	a.adaptAsk()
	a.adaptRewrite()
	a.adaptBlock()
	a.adaptFields()
	if !a.capabilities.Allow {
		a.DropAllow()
	}
	return a.Verdict
}

// GetUpdatedOutput returns the JSON value that replaces the tool's result according to verdict, or "".
func GetUpdatedOutput(verdict event.Verdict) string {
	return cmp.Or(verdict.Fields.GetRaw("updatedToolOutput"), verdict.Fields.GetRaw("updatedMCPToolOutput"))
}

type adapter struct {
	event.Verdict
	hostTitle    string
	event        *event.Event
	capabilities Capabilities
}

// setDeny sets the decision to Deny. It appends reasons to those of an ask, and discards those of an allow.
func (a *adapter) setDeny(reasons event.Messages) {
	a.DropAllow()
	a.Decision = event.Deny
	a.PermissionUpdates = ""
	a.Reasons = concatMessages(a.Reasons, reasons)
}

// clearDecision removes the decision and returns its reasons.
func (a *adapter) clearDecision() event.Messages {
	reasons := a.Reasons.AddSourcePrefixes()
	a.Decision = event.NoDecision
	a.Reasons = nil
	return reasons
}

func (a *adapter) addUserMessages(messages event.Messages) {
	a.Messages = concatMessages(a.Messages, messages)
}

// adaptContext converts context at a stop into a block, because in Claude Code that context makes the agent continue.
func (a *adapter) adaptContext() {
	spec := a.event.Spec
	if spec.BlockEffect == event.ResumesAgent && spec.HasFlag(event.AcceptsContext) &&
		!a.capabilities.Context && a.capabilities.Block && len(a.Context) > 0 {
		a.setDeny(a.Context)
		a.Context = nil
	}
}

func (a *adapter) adaptHalt() {
	if !a.Halt {
		return
	}
	switch {
	case a.event.Spec.BlockEffect == event.ResumesAgent: // the turn is ending, and a block would continue it
		a.clearDecision()
		if !a.capabilities.Halt {
			a.addUserMessages(a.HaltReasons.AddSourcePrefixes())
		}
	case a.event.Spec.Name.IsPermissionEvent() || !a.capabilities.Halt:
		a.setDeny(a.HaltReasons)
	}
	if !a.capabilities.Halt {
		a.Halt = false
		a.HaltReasons = nil
	}
}

func (a *adapter) adaptRewrite() {
	name := a.event.Spec.Name
	switch {
	case a.Input == "":
		return
	case a.Decision == event.Deny || !name.IsPermissionEvent():
	case name == event.PermissionRequest && a.Decision != event.Allow: // the permission prompt shows the original input
	case a.capabilities.Rewrite:
		return
	default:
		instruction := "Repeat the call with this input: " + a.Input
		if command := rawjson.ParseMembers(a.Input).GetString("command"); a.event.IsShell() && command != "" {
			instruction = "Run this instead: " + command
		}
		a.setDeny(event.NewMessages("", "A hook rewrote this call, and "+a.hostTitle+" does not support a rewrite here. "+instruction))
	}
	a.Input = ""
}

func (a *adapter) adaptAsk() {
	if a.Decision == event.Defer && !a.capabilities.Defer {
		a.Decision = event.Ask
	}
	switch {
	case a.Decision != event.Ask || a.capabilities.Ask:
	case a.event.Spec.HasFlag(event.AcceptsDecision):
		a.setDeny(event.NewMessages("", "This call needs the user's approval, and "+a.hostTitle+" cannot ask for it. Tell the user, "+
			"who can let it through once by running `hookify approve` in another terminal; then repeat the same call."))
	default:
		a.addUserMessages(a.clearDecision())
	}
}

func (a *adapter) adaptBlock() {
	switch {
	case a.Decision != event.Deny || a.capabilities.Block:
	case a.event.Spec.BlockEffect == event.AddsFeedback:
		a.Context = concatMessages(a.clearDecision(), a.Context)
	default:
		a.addUserMessages(a.clearDecision())
	}
}

// adaptFields warns the user if the model receives output that a hook replaced, because it may contain a secret.
// After a failed call it also ends the turn, if the host can.
func (a *adapter) adaptFields() {
	output := GetUpdatedOutput(a.Verdict)
	if output != "" && !a.capabilities.ReplaceOutput {
		a.addUserMessages(event.NewMessages("", "A hook replaced a tool's output, but "+a.hostTitle+" gives the model the original."))
		output = ""
		if a.event.Spec.Name == event.PostToolFailure && a.capabilities.Halt {
			a.Halt = true
			a.HaltReasons = concatMessages(a.HaltReasons, event.NewMessages("", "The turn was stopped before the model received output "+
				"that a hook could not replace. Clear the conversation before the next prompt, which would send it."))
		}
	}
	if !a.capabilities.Fields {
		a.Fields = nil
		if output != "" {
			a.Fields = a.Fields.SetRaw("updatedToolOutput", output)
		}
	}
}

// concatMessages is first.AppendUnique(second) without writing to the array of first.
func concatMessages(first, second event.Messages) event.Messages {
	return slices.Clip(first).AppendUnique(second)
}
