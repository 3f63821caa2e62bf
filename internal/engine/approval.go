package engine

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"hookify/dispatch"
	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/store"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
)

// ApprovalLifetime is the time for which an approval can be used.
const ApprovalLifetime = 10 * time.Minute

// SelfApprovalHookName is the built-in hook that denies a tool call which runs `hookify approve`. No approval overrides it.
const SelfApprovalHookName = "hookify/approve"

// approvalPrefix starts the project's keys "approval/DIGEST", whose value is "EXPIRY RECORD_ID CONSUMER...".
const approvalPrefix = "approval/"

// GrantApproval lets the call of the record blocked pass once within ApprovalLifetime, and appends that to the journal.
func GrantApproval(w *workspace.Workspace, blocked *journal.Record) error {
	now := time.Now()
	record := journal.Record{
		ID: journal.NewID(), Time: now, Host: blocked.Host, Event: journal.ApprovalEvent, Session: blocked.Session,
		Summary: blocked.Summary, Cwd: blocked.Cwd, Reason: blocked.Reason, Approval: blocked.ID,
	}
	if err := journal.AppendRecord(w.Store, w.GetJournalLimits(), &record); err != nil {
		return fmt.Errorf("cannot record the approval: %w", err)
	}
	return w.Store.OpenStore().UpdateValues(func(values store.Values) {
		for _, key := range values.ListKeys(approvalPrefix) {
			if parseApproval(values[key]) == nil {
				delete(values, key)
			}
		}
		values[approvalPrefix+blocked.InputDigest] = fmt.Sprint(now.Add(ApprovalLifetime).Unix(), " ", blocked.ID)
	})
}

// FindAgentVariable returns the name of a set environment variable that hosts define in the agent's shell, or "".
func FindAgentVariable() string {
	for _, name := range []string{
		"CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "COPILOT_CLI", "CURSOR_AGENT", "OPENCODE", "QWEN_CODE", "AI_AGENT",
	} {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// parseApproval returns the record ID and the consumers in value, or nil if the approval is missing or has expired.
func parseApproval(value string) []string {
	expiry, rest, _ := strings.Cut(value, " ")
	if seconds, _ := strconv.ParseInt(expiry, 10, 64); time.Now().Unix() >= seconds || rest == "" {
		return nil
	}
	return strings.Split(rest, " ")
}

// A callApproval applies the user's approval, if there is one, to the hooks of one host call. A nil *callApproval does nothing.
type callApproval struct {
	events   []*event.Event
	host     host.Host
	store    store.Store
	consumer string

	once     sync.Once
	recordID string // the approved record; "" unless an approval was consumed
}

// newCallApproval returns nil unless events are those of a permission event. It reads no state.
func (p *pipeline) newCallApproval(events []*event.Event) *callApproval {
	spec := events[0].Spec
	if !spec.Name.IsPermissionEvent() || p.decodeErr != nil {
		return nil
	}
	// One tool call can pass two permission events, each in two registrations. Each of them may use the approval once.
	consumer := string(spec.Name) + "/" + strings.ReplaceAll(p.formatScope(), " ", "/")
	return &callApproval{events: events, host: p.host, store: p.Store.OpenStore(), consumer: consumer}
}

// computeDigest identifies the input of the whole call, including every file of a patch.
func (a *callApproval) computeDigest() string {
	var digests []string
	for _, ev := range a.events {
		digests = append(digests, journal.ComputeInputDigest(ev))
	}
	return strings.Join(digests, "+")
}

// consumeApproval sets a.recordID if the call has an approval that a.consumer has not used, and marks it as used.
func (a *callApproval) consumeApproval() {
	key, recordID := approvalPrefix+a.computeDigest(), ""
	err := a.store.UpdateValues(func(values store.Values) {
		recordID = ""
		if fields := parseApproval(values[key]); fields != nil && !slices.Contains(fields[1:], a.consumer) {
			recordID = fields[0]
			values[key] += " " + a.consumer
		}
	})
	if err == nil {
		a.recordID = recordID
	}
}

func isBlock(v event.Verdict) bool {
	return v.Halt || v.Decision == event.Deny || v.Decision == event.Ask
}

// wrapProcessResult returns a dispatch.Options.ProcessResult that calls next, and then clears a block that the user has
// approved. The hook then makes no decision, so later stages run and the host's own permission rules apply.
func (a *callApproval) wrapProcessResult(next func(*hook.Invocation, hook.Result) hook.Result) func(*hook.Invocation, hook.Result) hook.Result {
	if a == nil {
		return next
	}
	return func(call *hook.Invocation, result hook.Result) hook.Result {
		result = next(call, result)
		if !isBlock(result.Verdict) || call.Hook.Name == SelfApprovalHookName {
			return result
		}
		a.once.Do(a.consumeApproval)
		if a.recordID != "" {
			result.LogDetail = "approved by the user: " + result.Reasons.AppendUnique(result.HaltReasons).JoinTexts()
			result.ClearDecision()
			result.Halt, result.HaltReasons = false, nil
		}
		return result
	}
}

// annotateCall writes the approval fields of records, and returns verdict, the adapted merged result. If a hook blocked
// the call and the host does not prompt, it adds the message that names `hookify approve`.
func (a *callApproval) annotateCall(verdict event.Verdict, reports []*dispatch.Report, records []journal.Record) event.Verdict {
	if a == nil {
		return verdict
	}
	var isBlocked, isDenied, isSelfApproval bool
	for _, report := range reports {
		for _, result := range report.Results {
			isBlocked = isBlocked || isBlock(result.Verdict)
			isDenied = isDenied || result.Decision == event.Deny
			isSelfApproval = isSelfApproval || result.Hook.Name == SelfApprovalHookName
		}
	}
	digest := ""
	if isBlocked && !isSelfApproval {
		digest = a.computeDigest()
	}
	for index := range records {
		records[index].InputDigest = digest
		records[index].Approval = a.recordID
	}
	if digest != "" && verdict.Decision == event.Deny {
		instruction := "run `hookify approve " + records[len(records)-1].ID + "` in another terminal."
		verdict.Messages = verdict.Messages.AppendUnique(event.NewMessages("", "hookify: to let this call through once, "+instruction))
		// `codex exec` shows the reason but no message. The reason of an adapted ask already names the command.
		if isDenied && !a.host.GetCapabilities(a.events[0]).Ask {
			verdict.Reasons = slices.Concat(verdict.Reasons, event.NewMessages("", "To let this call through once, the user can "+instruction))
		}
	}
	return verdict
}

// listSelfApprovalTasks returns the task of SelfApprovalHookName if ev is a tool call that runs `hookify approve`.
func listSelfApprovalTasks(ev *event.Event) []dispatch.Task {
	isApprove := func(command *analysis.Command) bool {
		return command.GetName() == "hookify" && len(command.Operands) > 0 && command.Operands[0].Text == "approve" && !command.HasOption("-h --help")
	}
	if !ev.Spec.Name.IsPermissionEvent() || ev.GetCommand() == "" || !slices.ContainsFunc(ev.GetAnalysis().Commands, isApprove) {
		return nil
	}
	const reason = "Only the user can approve a blocked call. Ask the user to run `hookify approve` in another terminal."
	return []dispatch.Task{newDenyTask(ev, SelfApprovalHookName, reason)}
}
