// Package action executes hooks: it returns a decision or text, rewrites a command, runs a process, or queries a server
// or a model.
package action

import (
	"context"
	"os"
	"strings"
	"sync"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/store/session"
)

// A Runtime is the state that the actions of one dispatch share. Call Close after they have run.
type Runtime struct {
	Host           host.Host
	Session        *session.Session
	Chain          scriptio.Chain
	ProjectDir     string // CLAUDE_PROJECT_DIR for a project's hooks
	MainRoot       string // HOOKIFY_MAIN_ROOT
	AllowsPrestart bool   // scripts may run in prestarted interpreters
	DryRun         bool   // no process starts

	mutex        sync.Mutex
	inheritedEnv []string
	shared       map[*event.Event]*sharedInput
	tempFiles    []string
}

// Close removes the temporary files that were passed to hooks.
func (r *Runtime) Close() {
	for _, path := range r.tempFiles {
		_ = os.Remove(path)
	}
	r.shared, r.tempFiles = nil, nil
}

// NewAction returns the action that h defines. judgeCommand is the judge_command of its hooks directory.
func (r *Runtime) NewAction(h *hook.Hook, judgeCommand hook.Command) hook.Action {
	return fileIterator{r.selectAction(h, judgeCommand)}
}

func (r *Runtime) selectAction(h *hook.Hook, judgeCommand hook.Command) textAppender {
	switch {
	case h.Type == hook.Script:
		return r.runScript
	case h.Run.IsSet():
		return r.runCommand
	case h.Check.IsSet():
		return func(ctx context.Context, call *hook.Invocation) hook.Result { return r.RunCheck(ctx, call, h.Check) }
	case h.URL != "":
		return r.postEvent
	case h.Judge != nil:
		return func(ctx context.Context, call *hook.Invocation) hook.Result {
			return r.runJudge(ctx, call, judgeCommand)
		}
	case h.Rewrite != nil:
		return rewriteCommand
	}
	return applyDecision
}

func applyDecision(_ context.Context, call *hook.Invocation) (result hook.Result) {
	h := call.Hook
	for decision, reason := range [...]hook.Template{event.Allow: h.Allow, event.Ask: h.Ask, event.Deny: h.Deny} {
		if reason != nil {
			result.Verdict = event.NewVerdict(event.Decision(decision), h.Name, expandTemplate(reason, call))
		}
	}
	if result.Decision > event.Allow && result.Reasons == nil {
		result.Reasons = event.NewMessages(h.Name, "the hook gave no reason")
	}
	return result
}

// A textAppender runs an action, and appends the hook's context and message to its result.
type textAppender hook.ActionFunc

func (action textAppender) Run(ctx context.Context, call *hook.Invocation) hook.Result {
	h, result := call.Hook, action(ctx, call)
	switch {
	case result.SkipReason != "":
	case h.Type == hook.Text && (h.Stdout != "" || call.Event.Spec.HasFlag(event.StdoutIsResponse)):
		result.Verdict = scriptio.RoutePlainOutput(call, h.Context.String())
	case call.Event.Spec.HasFlag(event.StdoutIsResponse):
		result.PlainOutput = result.PlainOutput.AppendUnique(event.NewMessages(h.Name, expandTemplate(h.Context, call)))
		result.Messages = result.Messages.AppendUnique(event.NewMessages(h.Name, expandTemplate(h.Message, call)))
	default:
		result.Context = result.Context.AppendUnique(event.NewMessages(h.Name, expandTemplate(h.Context, call)))
		result.Messages = result.Messages.AppendUnique(event.NewMessages(h.Name, expandTemplate(h.Message, call)))
	}
	return result
}

func expandTemplate(template hook.Template, call *hook.Invocation) string {
	return template.ExpandFields(func(name string) string { return getTemplateField(call, name) })
}

// getTemplateField returns the value of {{name}}. command and file are the parts of the call that matched.
func getTemplateField(call *hook.Invocation, name string) string {
	switch {
	case name == "command" && len(call.Match.Commands) > 0:
		return call.Match.Commands[0].Text
	case name == "file" && len(call.Match.Files) > 0:
		return strings.Join(call.Match.Files, ", ")
	}
	value, _ := call.Event.GetField(name)
	return value
}
