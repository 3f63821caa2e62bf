package engine

import (
	"strconv"
	"time"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// An allow at permission_request closes the host's dialog, and that event does not show whether a hook opened the
// dialog. Asks are therefore stored in the session.

func formatAskKey(ev *event.Event) string {
	return session.PerSession + "asked/" + ev.ComputeCallDigest() + "/"
}

// recordAsk stores whether report, a pre_tool_use event, asks the user about its call.
func (p *pipeline) recordAsk(report *dispatch.Report) {
	// Two registrations may each serve one hooks directory, and neither may delete the other's key.
	key := formatAskKey(report.Event) + p.formatScope()
	_ = p.session.UpdateValues(func(values store.Values) {
		delete(values, key)
		if report.Verdict.Decision == event.Ask {
			values[key] = "1"
		}
	})
}

// readAskHistory returns what recordAsk stored for the call of ev. It also writes to the session, because recordAsk
// may have failed if the session is not writable.
func (p *pipeline) readAskHistory(ev *event.Event) dispatch.AskHistory {
	var asked bool
	err := p.session.UpdateValues(func(values store.Values) {
		asked = values.ListKeys(formatAskKey(ev)) != nil
		values[session.PerSession+"writable"] = strconv.FormatInt(time.Now().UnixNano(), 10)
	})
	switch {
	case asked:
		return dispatch.Asked
	case err != nil:
		return dispatch.AskUnknown
	}
	return dispatch.NotAsked
}
