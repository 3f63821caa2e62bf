package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
	"hookify/runner/prestart"
)

// A Registration is the entry in a host's settings through which the host has called hookify.
type Registration struct {
	Host    host.Host
	Scope   host.Scope
	Event   string        // for payloads that do not name their event
	Timeout time.Duration // how long the host waits; zero for its default
}

// HandleCall reads one call of a host from stdin and returns the response. If anything fails at a permission event, the
// response asks. Only a block has exit code 2.
func HandleCall(ctx context.Context, registration Registration, stdin io.Reader) (response host.Response) {
	started, caller, payload := time.Now(), registration.Host, ""
	defer func() {
		if cause := recover(); cause != nil {
			response = BuildErrorResponse(caller, host.ParsePartialEvent(caller, payload, registration.Event), fmt.Errorf("crashed: %v", cause))
		}
	}()
	payload, err := event.ReadPayload(stdin)
	caller, isDuplicate := registry.DetectCaller(registration.Host, payload)
	if isDuplicate {
		return caller.GetEmptyResponse()
	}
	var events []*event.Event
	if err == nil {
		events, err = caller.DecodeEvents(payload, registration.Event)
	}
	if err != nil {
		partial := host.ParsePartialEvent(caller, payload, registration.Event)
		if partial == nil {
			return BuildErrorResponse(caller, nil, err)
		}
		events = []*event.Event{partial}
	}
	if len(events) == 0 {
		return caller.GetEmptyResponse()
	}
	p := openPipeline(registration.Scope, caller, events[len(events)-1])
	if p == nil {
		return caller.GetEmptyResponse()
	}
	events = p.addWorkspaceContext(events)
	last := events[len(events)-1]
	defer p.runtime.Close()
	defer p.updateRegistration(ctx, registration, last)()
	hostTimeout := cmp.Or(registration.Timeout, caller.GetCapabilities(last).DefaultTimeout)
	p.deadline = started.Add(hostTimeout - min(hostTimeout/4, 3*time.Second))
	p.decodeErr = err
	p.approval = p.newCallApproval(events)

	result := p.dispatchEvents(ctx, events, started)
	p.recordLeaks(last, result.verdict)
	p.finishCall(last, &result)
	response = caller.EncodeResponse(last, result.verdict)
	if err != nil && response.ExitCode == 0 {
		response.Stderr = "hookify: " + err.Error() + "\n"
	}
	return response
}

// finishCall performs the side effects of result, whose last event is ev: it writes the host's environment file, queues
// the async hooks and appends to the journal.
func (p *pipeline) finishCall(ev *event.Event, result *callResult) {
	if envFile := os.Getenv(scriptio.EnvFileVar); envFile != "" && result.verdict.Env != "" {
		_, _ = fsutil.AppendLine(envFile, []byte(strings.TrimSuffix(result.verdict.Env, "\n")))
	}
	for index := range result.records {
		record := &result.records[index]
		if p.decodeErr != nil {
			record.Error = p.decodeErr.Error()
			record.Payload = nil
		}
		if err := p.enqueueAsyncHooks(record.ID, result.reports[index]); err != nil {
			record.Error = "cannot start the async job: " + err.Error()
			result.verdict.Messages = result.verdict.Messages.AppendUnique(p.formatNewWarnings(event.NewMessages("", record.Error)))
		}
		_ = p.appendRecord(record) // an unwritable journal does not change the decision
	}
	if ev.Spec.Name == event.SessionEnd && !p.nested {
		prestart.StopSupervisor(p.session.Dir)
	}
}

// BuildErrorResponse returns the response of h to a call that cannot be dispatched because of err. ev may be nil.
func BuildErrorResponse(h host.Host, ev *event.Event, err error) host.Response {
	if ev == nil {
		return host.Response{Stderr: "hookify: " + err.Error() + "\n", ExitCode: 1}
	}
	verdict := event.Verdict{Messages: event.NewMessages("", "hookify: "+err.Error())}
	if ev.Spec.BlockEffect == event.DeniesCall && ev.Spec.Name != event.PermissionRequest {
		verdict.MergeVerdict(event.NewVerdict(event.Ask, "hookify", "the hooks could not check this call: "+err.Error()))
	}
	return h.EncodeResponse(ev, host.AdaptVerdict(h, ev, verdict))
}

// openPipeline returns a pipeline with the hooks directories that the registration in scope serves for ev, or nil if
// another registration serves all of them.
func openPipeline(scope host.Scope, h host.Host, ev *event.Event) *pipeline {
	startDir := h.GetProjectDir()
	if startDir == "" {
		startDir, _ = os.Getwd()
	}
	w := workspace.LocateWorkspace(cmp.Or(startDir, ev.Cwd))
	p := newPipeline(w, h, session.OpenSession(w.Store, ev.Session))
	p.nested = len(p.runtime.Chain) > 0
	if !p.openSources(scope, ev) {
		return nil
	}
	if ev.Spec.Name == event.Startup && !p.nested {
		p.resumeAsyncJobs()
		if len(p.ListHooksDirs()) > 0 {
			p.runtime.RecordModel(ev)
		}
	}
	p.runtime.AllowsPrestart = !p.nested && ev.Spec.Name != event.Startup && ev.Spec.Name != event.SessionEnd
	return p
}
