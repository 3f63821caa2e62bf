package doctor

import (
	"fmt"
	"os"
	"slices"
	"time"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
)

const (
	recentRunCount         = 10 // the runs of each hook that are examined
	minConsecutiveFailures = 3
	minRunCountForMedian   = 5
)

// checkHistory reports hooks whose recent runs, since their file last changed, timed out, failed or were slow.
func (c *checker) checkHistory() {
	if len(c.inventory.Hooks) == 0 {
		return
	}
	history := journal.ReadHistory(c.workspace.Store, journal.Selection{MaxSamples: recentRunCount})
	if history.Partial {
		c.HistoryStart = history.From
	}
	for _, h := range c.inventory.Hooks {
		hookHistory := history.Hooks[h.Name]
		info, err := os.Stat(h.Path)
		if hookHistory == nil || err != nil || h.SkipReason != "" || h.Err != nil {
			continue
		}
		runs := slices.DeleteFunc(hookHistory.Samples, func(run journal.Sample) bool { return run.GetTime().Before(info.ModTime()) })
		if len(runs) > 0 {
			c.checkRuns(h, runs, &hookHistory.LastRun)
		}
	}
}

// checkRuns examines runs of h, which are ordered newest first. lastRun is the full record of runs[0].
func (c *checker) checkRuns(h *hook.Hook, runs []journal.Sample, lastRun *journal.HookRecord) {
	timeoutCount, consecutiveFailures := 0, 0
	for i, run := range runs {
		// A timeout does not count if the configured limit has been raised since.
		if run.TimedOut && run.Duration > time.Duration(h.Timeout)*9/10 {
			timeoutCount++
		}
		if run.Failed && !run.TimedOut && i == consecutiveFailures {
			consecutiveFailures++
		}
	}
	neverSucceeded, failsRepeatedly := consecutiveFailures == len(runs), consecutiveFailures >= minConsecutiveFailures
	isFailing := neverSucceeded || failsRepeatedly
	if h.OnError == hook.DenyOnError && lastRun.Exit != nil && *lastRun.Exit < 126 && lastRun.Stderr == "" {
		isFailing = neverSucceeded && failsRepeatedly // a silent non-zero exit code is how such a hook blocks
	}
	d := diagnostic.Diagnostic{Severity: diagnostic.Warning, Path: h.Path}
	switch threshold := getSlowThreshold(h); {
	case timeoutCount > 0:
		d.Code = codeRecentTimeouts
		d.Message = fmt.Sprintf("the hook timed out after %v in %d of its last %s", h.Timeout, timeoutCount, strutil.FormatCount(len(runs), "run"))
		d.Hint = "make it faster, raise its timeout, or set async = true"
	case isFailing:
		d.Code = codeRecentFailures
		d.Message = fmt.Sprintf("the hook's last %s failed: %s", strutil.FormatCount(consecutiveFailures, "run"), strutil.TruncateText(lastRun.Failure, 200))
		d.Hint = "`hookify log --failed --hook " + h.Name + "` lists the failures, and `hookify replay ID` repeats one"
	case len(runs) >= minRunCountForMedian && threshold > 0 && journal.ComputeMedian(runs) > threshold:
		d.Code = codeSlowHook
		d.Message = fmt.Sprintf("the hook delays each %s by about %v", h.Event, decode.Duration(journal.ComputeMedian(runs).Round(100*time.Millisecond)))
		d.Hint = "restrict it with commands or paths, or make it faster"
		if !h.Event.IsPermissionEvent() {
			d.Hint = `set async = true or debounce = "2s", or ` + d.Hint
		}
	default:
		return
	}
	c.addDiagnostic(d)
}

// getSlowThreshold returns the median duration above which h is reported as slow, or 0 if h rarely delays the agent.
func getSlowThreshold(h *hook.Hook) time.Duration {
	frequentEvents := []event.Name{event.PreRequest, event.PreToolUse, event.PostToolUse, event.PostToolBatch, "message_display"}
	switch {
	case h.IsAsync() || !slices.Contains(frequentEvents, h.Event) || h.Commands != nil || h.When != nil || h.Every != hook.Every{}:
		return 0
	case h.Paths != nil || h.Watch != nil:
		return 5 * time.Second
	}
	return time.Second
}
