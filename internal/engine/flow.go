package engine

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	"hookify/dispatch"
	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host/registry"
	"hookify/internal/store/session"
	"hookify/internal/workflow"
	"hookify/internal/workspace"
	"hookify/layout"
)

const flowCallerKey = "flow/caller"

// recordFlowCaller stores the session of a `hookify flow` command that the agent is about to run, for FindSession.
func (p *pipeline) recordFlowCaller(report *dispatch.Report) {
	if ev := report.Event; report.Verdict.Decision != event.Deny && workflow.ListFlowCommands(ev) != nil {
		_ = p.session.Project.OpenStore().SetValue(flowCallerKey, strconv.FormatInt(time.Now().Unix(), 10)+" "+ev.Session)
	}
}

// FindSession returns the session with id. If id is empty, it returns the session of the hook or agent that runs this
// process, or else the most recently changed one. It returns nil if there is none.
func FindSession(w *workspace.Workspace, id string) *session.Session {
	if id != "" {
		return session.OpenSession(w.Store, id)
	}
	if scratchDir := os.Getenv(scriptio.SessionDirVar); scratchDir != "" {
		return session.OpenByScratchDir(scratchDir)
	}
	timestamp, caller, _ := strings.Cut(w.Store.OpenStore().ReadValues()[flowCallerKey], " ")
	if seconds, _ := strconv.ParseInt(timestamp, 10, 64); time.Since(time.Unix(seconds, 0)) < time.Minute {
		return session.OpenSession(w.Store, caller)
	}
	return session.FindLatest(w.Store)
}

// EnterState makes session s enter target, which has no enter, under the rules of the workflow flow.
func EnterState(ctx context.Context, w *workspace.Workspace, s *session.Session, flow layout.WorkflowHook, target *workflow.State) error {
	sample := event.Sample{Event: string(event.PreToolUse), Command: target.FormatManualCommand()}
	payload, err := sample.BuildPayload(w.Root.Dir)
	if err != nil {
		return err
	}
	ev, err := event.ParseEvent(payload.FormatJSON())
	if err != nil {
		return err
	}
	ev.Root = w.Root.Dir
	p := newPipeline(w, registry.GetDefaultHost(), s)
	defer p.runtime.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(flow.Hook.Timeout))
	defer cancel()
	return p.newWorkflowAction(flow).EnterState(ctx, &hook.Invocation{Hook: flow.Hook, Event: ev}, target, FindAgentVariable() != "")
}
