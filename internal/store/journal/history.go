package journal

import (
	"bytes"
	"encoding/json/v2"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"hookify/internal/rawjson"
	"hookify/internal/store"
)

// MaxRuns is the approximate number of runs in a History, which bounds the time that reading it takes.
const MaxRuns = 50_000

// A History has the runs of each hook in the newest part of the journal.
type History struct {
	From, To time.Time
	Partial  bool // older records exist and were not read
	Hooks    map[string]*HookHistory
}

// A HookHistory has the runs of one hook.
type HookHistory struct {
	Samples []Sample   // newest first
	LastRun HookRecord // the complete record of Samples[0]
}

// A Sample has the measurements of one run.
type Sample struct {
	UnixNano         int64 // the time of its event
	Duration         time.Duration
	Context          int // bytes
	Failed, TimedOut bool
}

// GetTime returns the time of the run's event.
func (s Sample) GetTime() time.Time { return time.Unix(0, s.UnixNano) }

// ComputeMedian returns the median duration of samples, which must not be empty.
func ComputeMedian(samples []Sample) time.Duration {
	durations := make([]time.Duration, len(samples))
	for i := range samples {
		durations[i] = samples[i].Duration
	}
	slices.Sort(durations)
	return durations[len(durations)/2]
}

// A Selection restricts a History, which then extends further back. The zero Selection selects every run.
type Selection struct {
	Query                                // only Hook, Since, Until and Session apply
	Only          func(hook string) bool // nil selects all hooks
	WithoutEvents []string               // Claude Code's event names
	MaxSamples    int                    // of each hook; 0 for no limit
}

// ReadHistory reads the newest runs that selection selects, up to about MaxRuns.
func ReadHistory(project store.Project, selection Selection) *History {
	history, runCount := &History{Hooks: map[string]*HookHistory{}}, 0
	query := Query{Since: selection.Since, Until: selection.Until, Session: selection.Session}
	for line := range readLines(project, query) {
		// gjson extracts single fields, which is several times faster than decoding every skipped hook and the payload.
		text := unsafe.String(unsafe.SliceData(line), len(line))
		header := Record{Time: gjson.Get(text, "time").Time()}
		if query.Session != "" {
			header.Session = gjson.Get(text, "session").Str
		}
		if gjson.Get(text, "v").Int() != store.Version || !bytes.HasSuffix(line, []byte("}\n")) || !query.MatchRecord(&header) {
			continue
		}
		if runCount >= MaxRuns {
			history.Partial = true
			break
		}
		history.From = header.Time
		if history.To.IsZero() {
			history.To = header.Time
		}
		if len(selection.WithoutEvents) > 0 && slices.Contains(selection.WithoutEvents, gjson.Get(text, "event").Str) {
			continue
		}
		for name, run := range findRuns(text) {
			if !strings.Contains(name, selection.Hook) || selection.Only != nil && !selection.Only(name) {
				continue
			}
			runCount++
			if hook := history.Hooks[name]; hook == nil || len(hook.Samples) != selection.MaxSamples {
				history.addRun(rawjson.ParseMembers(gjson.Get(run, "..0").Raw), header.Time)
			}
		}
	}
	return history
}

// addRun adds run, the members of a HookRecord, unless the hook did not run.
func (h *History) addRun(run rawjson.Members, eventTime time.Time) {
	if run.GetRaw("skipped") != "" || run.GetRaw("deferred") != "" { // findRuns yields these if the name contains a comma
		return
	}
	hook := h.Hooks[run.GetString("hook")]
	if hook == nil { // only the newest run is decoded, which takes several times as long as reading the fields of a Sample
		hook = &HookHistory{}
		if err := json.Unmarshal([]byte(run.FormatJSON()), &hook.LastRun, getJSONOptions()); err != nil {
			return
		}
		h.Hooks[hook.LastRun.Hook] = hook
	}
	getInt := func(key string) int64 { return gjson.Parse(run.GetRaw(key)).Int() }
	hook.Samples = append(hook.Samples, Sample{
		eventTime.UnixNano(), time.Duration(getInt("took_ns")), int(getInt("context")), run.GetRaw("failure") != "", run.GetRaw("timed_out") == "true",
	})
}
