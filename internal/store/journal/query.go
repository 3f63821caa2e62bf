package journal

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"hookify/internal/rawjson"
)

// A Query selects records. The zero Query selects all of them.
type Query struct {
	ID           string
	WithHooks    bool   // the event had hooks, whether or not they ran
	Hook         string // a hook ran whose name contains Hook
	Failed       bool   // that hook failed; without Hook, the event or any hook failed
	Since, Until time.Time
	Session      string             // a prefix of the session ID
	Events       []string           // Claude Code's event names
	Decisions    []string           // allow, ask, defer, deny, halt, none or audit
	Match        func(*Record) bool // an additional condition, or nil

	OnProgress func(readBytes, totalBytes int64) // called periodically by ReadNewestRecords, or nil
}

// MatchRecord reports whether record meets every condition of q.
func (q *Query) MatchRecord(record *Record) bool {
	switch {
	case q.ID != "" && record.ID != q.ID,
		q.WithHooks && len(record.Hooks) == 0,
		q.Failed && !record.HasFailure(),
		record.Time.Before(q.Since),
		!q.Until.IsZero() && !record.Time.Before(q.Until),
		!strings.HasPrefix(record.Session, q.Session),
		len(q.Events) > 0 && !slices.Contains(q.Events, record.Event),
		len(q.Decisions) > 0 && !slices.ContainsFunc(q.Decisions, record.hasDecision),
		q.Hook != "" && !slices.ContainsFunc(record.Hooks, q.matchHook):
		return false
	}
	return q.Match == nil || q.Match(record)
}

func (q *Query) matchHook(hook HookRecord) bool {
	return hook.HasRun() && strings.Contains(hook.Hook, q.Hook) && (!q.Failed || hook.Failure != "")
}

func (r *Record) hasDecision(decision string) bool {
	switch decision {
	case AuditMode:
		return slices.ContainsFunc(r.Hooks, func(hook HookRecord) bool { return hook.IsAuditedBlock() })
	case "halt":
		return r.Halt
	}
	return cmp.Or(r.Verdict, "none") == decision
}

// decodeMatch returns the record in line if it matches q, or nil. Most lines are rejected without being decoded.
func (q *Query) decodeMatch(line []byte) *Record {
	text := unsafe.String(unsafe.SliceData(line), len(line))
	mayHaveDecision := func(decision string) bool { return decision == "none" || strings.Contains(text, decision+`"`) }
	if !containsString(text, q.ID) || !containsString(text, q.Session) ||
		q.Hook != "" && !containsRun(text, q.Hook) ||
		len(q.Decisions) > 0 && !slices.ContainsFunc(q.Decisions, mayHaveDecision) ||
		q.Failed && !strings.Contains(text, "failure") && !strings.Contains(text, "error") {
		return nil
	}
	if record := decodeRecord(line); record != nil && q.MatchRecord(record) {
		return record
	}
	return nil
}

// findRuns yields the name of each hook in line that ran, and the rest of line from the start of its HookRecord.
func findRuns(line string) iter.Seq2[string, string] {
	// Most hooks are skipped, so it searches for keys instead of parsing the array. Within a string, quotes are escaped.
	const payloadKeySuffix = `yload":{` // a search stops at each occurrence of its first byte, and "y" is rare
	return func(yield func(name, run string) bool) {
		rest, _, _ := strings.Cut(line, payloadKeySuffix)
		for start := strings.Index(rest, `{"hook":`); start >= 0; start = strings.Index(rest, `{"hook":`) {
			run := rest[start:]
			_, rest, _ = strings.Cut(run, ",")
			isSkipped := strings.HasPrefix(rest, `"skipped"`) || strings.HasPrefix(rest, `"deferred"`)
			if !isSkipped && !yield(gjson.Get(run, "hook").Str, run) {
				return
			}
		}
	}
}

// containsRun reports whether line has a run of a hook whose name contains hook.
func containsRun(line, hook string) bool {
	for name := range findRuns(line) {
		if strings.Contains(name, hook) {
			return true
		}
	}
	return false
}

// containsString reports whether line contains text as it would appear within a JSON string.
func containsString(line, text string) bool {
	if text == "" {
		return true
	}
	quoted := rawjson.QuoteString(text)
	return strings.Contains(line, quoted[1:len(quoted)-1])
}
