// Package journal stores one line of JSON for each event, with the result of each hook. docs/journal.md has the format.
package journal

import (
	"crypto/sha256"
	"encoding/hex"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"hookify/internal/event"
	"hookify/internal/rawjson"
	"hookify/internal/store"
)

// ApprovalEvent is the Event of the record that `hookify approve` appends.
const ApprovalEvent = "Approval"

// AuditMode is the Mode of a hook whose decision is recorded but not applied.
const AuditMode = "audit"

// A Record describes one event, or the async job that the event started.
type Record struct {
	Version    int           `json:"v"`
	ID         string        `json:"id"`
	Time       time.Time     `json:"time"`
	Duration   time.Duration `json:"took_ns,omitzero"`
	Host       string        `json:"host,omitzero"`
	Event      string        `json:"event,omitzero"` // Claude Code's name for it
	Session    string        `json:"session,omitzero"`
	Agent      string        `json:"agent,omitzero"`
	Summary    string        `json:"summary,omitzero"`
	Cwd        string        `json:"cwd,omitzero"`
	Files      []string      `json:"files,omitempty"`     // absolute paths that the call named, matched or changed
	Background bool          `json:"background,omitzero"` // it is the async job of the event with this ID
	Running    bool          `json:"running,omitzero"`    // a placeholder for a hook that has not finished
	Error      string        `json:"error,omitzero"`      // why the event was not dispatched

	Verdict     string `json:"verdict,omitzero"` // allow, ask, defer or deny
	Halt        bool   `json:"halt,omitzero"`
	Reason      string `json:"reason,omitzero"`
	Context     string `json:"context,omitzero"`
	Messages    string `json:"messages,omitzero"`
	Rewrite     string `json:"rewrite,omitzero"`      // the new tool_input
	InputDigest string `json:"input_digest,omitzero"` // ComputeInputDigest of a blocked call
	Approval    string `json:"approval,omitzero"`     // the ID of the blocked record that the user approved

	Hooks []HookRecord `json:"hooks,omitempty"`

	Outcome        event.Outcome  `json:"outcome,omitzero"`
	Synthetic      bool           `json:"made_up,omitzero"`
	ContentOmitted bool           `json:"content_omitted,omitzero"` // Payload lacks tool output or file content
	Payload        jsontext.Value `json:"payload,omitzero"`         // in Claude Code's format

	// ListEventValues, if set, returns the parts of the event that hooks may have copied into their output.
	ListEventValues func() []string `json:"-"`
}

// A HookRecord is the result of one hook.
type HookRecord struct {
	Hook       string `json:"hook"`
	SkipReason string `json:"skipped,omitzero"`
	Queued     bool   `json:"deferred,omitzero"` // it runs in the async job
	Matched    string `json:"matched,omitzero"`  // the filter conditions that matched
	LogDetail  string `json:"remark,omitzero"`
	Mode       string `json:"mode,omitzero"` // "audit" or "ask"; Verdict is the decision before the mode applied

	Start    time.Duration `json:"start_ns,omitzero"` // relative to Record.Time; nonzero if the hook ran
	Duration time.Duration `json:"took_ns,omitzero"`

	Verdict string `json:"verdict,omitzero"`
	Reason  string `json:"reason,omitzero"`
	Context int    `json:"context,omitzero"` // bytes of context for the model
	Rewrote bool   `json:"rewrote,omitzero"`
	Failure string `json:"failure,omitzero"`

	Exit     *int   `json:"exit,omitzero"` // nil if no process ran
	TimedOut bool   `json:"timed_out,omitzero"`
	Stdout   string `json:"stdout,omitzero"`
	Stderr   string `json:"stderr,omitzero"`
}

// NewID returns a random record ID of eight characters.
func NewID() string {
	const minimum = 36 * 36 * 36 * 36 * 36 * 36 * 36
	return strconv.FormatInt(minimum+rand.Int64N(35*minimum), 36)
}

// ComputeInputDigest identifies the tool and the unmasked input of ev. For a shell tool the input is the command line
// alone, because the model rewords the description when it retries.
func ComputeInputDigest(ev *event.Event) string {
	input := strings.TrimSpace(ev.GetCommand())
	if !ev.IsShell() {
		input = rawjson.CanonicalizeValue(ev.Payload.GetRaw("tool_input")) + ev.GetPrompt()
	}
	digest := sha256.Sum256([]byte(ev.Tool + "\x00" + input))
	return hex.EncodeToString(digest[:])
}

// HasRun reports whether the hook ran, successfully or not.
func (r *HookRecord) HasRun() bool { return r.SkipReason == "" && !r.Queued }

// IsAuditedBlock reports whether the hook would have denied or asked if it were not in audit mode.
func (r *HookRecord) IsAuditedBlock() bool {
	return r.Mode == AuditMode && (r.Verdict == event.Deny.String() || r.Verdict == event.Ask.String())
}

// HasFailure reports whether the event or any of its hooks failed.
func (r *Record) HasFailure() bool {
	return r.Error != "" || slices.ContainsFunc(r.Hooks, func(hook HookRecord) bool { return hook.Failure != "" })
}

// HasActiveHook reports whether any hook ran or was queued.
func (r *Record) HasActiveHook() bool {
	return slices.ContainsFunc(r.Hooks, func(hook HookRecord) bool { return hook.SkipReason == "" })
}

func getJSONOptions() json.Options {
	return json.JoinOptions(jsonv1.FormatDurationAsNano(true),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
}

// encodeLine returns the record as one line of JSON, without a newline. It does not call json.Marshal, whose setup on
// first use adds 5.5% to 7% to the CPU time of an event with ten rules. TestRecordsRoundTrip checks it against the tags.
func (r *Record) encodeLine() []byte {
	line := rawjson.NewObject().AddInt("v", store.Version).AddString("id", r.ID).AddString("time", r.Time.UTC().Format(time.RFC3339Nano)).
		AddInt("took_ns", int64(r.Duration)).AddString("host", r.Host).AddString("event", r.Event).AddString("session", r.Session).
		AddString("agent", r.Agent).AddString("summary", r.Summary).AddString("cwd", r.Cwd).AddStrings("files", r.Files).
		AddBool("background", r.Background).AddBool("running", r.Running).AddString("error", r.Error).AddString("verdict", r.Verdict).
		AddBool("halt", r.Halt).AddString("reason", r.Reason).AddString("context", r.Context).AddString("messages", r.Messages).
		AddString("rewrite", r.Rewrite).AddString("input_digest", r.InputDigest).AddString("approval", r.Approval)
	hooks := make([]string, len(r.Hooks))
	for i := range r.Hooks {
		hooks[i] = r.Hooks[i].formatJSON()
	}
	if len(hooks) > 0 {
		line.AddRaw("hooks", rawjson.JoinArray(hooks...))
	}
	return line.AddInt("outcome", int64(r.Outcome)).AddBool("made_up", r.Synthetic).AddBool("content_omitted", r.ContentOmitted).
		AddRaw("payload", string(r.Payload)).GetBytes()
}

func (r *HookRecord) formatJSON() string {
	object := rawjson.NewObject().AddString("hook", r.Hook).AddString("skipped", r.SkipReason).AddBool("deferred", r.Queued).
		AddString("matched", r.Matched).AddString("remark", r.LogDetail).AddString("mode", r.Mode).AddInt("start_ns", int64(r.Start)).
		AddInt("took_ns", int64(r.Duration)).AddString("verdict", r.Verdict).AddString("reason", r.Reason).
		AddInt("context", int64(r.Context)).AddBool("rewrote", r.Rewrote).AddString("failure", r.Failure)
	if r.Exit != nil {
		object.AddRaw("exit", strconv.Itoa(*r.Exit))
	}
	return object.AddBool("timed_out", r.TimedOut).AddString("stdout", r.Stdout).AddString("stderr", r.Stderr).FormatJSON()
}

// decodeRecord returns nil if line was partially written or has another format version.
func decodeRecord(line []byte) *Record {
	var record Record
	err := json.Unmarshal(line, &record, getJSONOptions())
	if err != nil || record.Version != store.Version {
		return nil
	}
	return &record
}
