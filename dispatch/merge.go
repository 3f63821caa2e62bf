package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

func getToolInput(ev *event.Event) string { return ev.Payload.GetRaw("tool_input") }

// applyRewrites merges the rewrites of one stage into d.Event, field by field. In a conflict the first hook wins.
func (d *dispatcher) applyRewrites(results []*HookResult) {
	before, merged := d.Event.Input, d.Event.Input
	writers := map[string]string{} // the name of the hook that changed each field
	for _, result := range results {
		if result.Input == "" {
			continue
		}
		requested := rawjson.ParseMembers(result.Input)
		for _, field := range slices.Concat(requested, before) {
			key, value := field.Key, requested.GetRaw(field.Key)
			switch {
			case rawjson.IsEqual(value, before.GetRaw(key)), rawjson.IsEqual(value, merged.GetRaw(key)):
			case writers[key] != "":
				conflict := fmt.Sprintf("rewrite of %q ignored: %s rewrote it first", key, writers[key])
				d.Warnings = d.Warnings.AppendUnique(event.NewMessages(result.Hook.Name, conflict))
			default:
				merged = merged.SetRaw(key, value)
				writers[key] = result.Hook.Name
			}
		}
	}
	if len(writers) > 0 {
		d.Event = d.Event.CopyWithField("tool_input", merged.FormatJSON())
	}
}

// mergeResults merges d.Results into d.Verdict. An allow counts only for an exact match on the final tool input.
func (d *dispatcher) mergeResults() {
	for _, result := range d.Results {
		switch {
		case result.Decision != event.Allow:
		case !result.Match.Exact:
			result.DropAllow()
			result.LogDetail = "allow ignored: not every command or path in the tool call matches the hook's filter exactly"
		case result.Hook.BaseDir != "" && !result.Event.IsConfinedTo(result.Hook.BaseDir):
			result.DropAllow()
			result.LogDetail = "allow ignored: a command of the tool call is outside the hook's package"
		case !rawjson.IsEqual(getToolInput(d.Event), cmp.Or(result.Input, getToolInput(result.Event))):
			result.DropAllow()
			result.LogDetail = "allow ignored: another hook rewrote the input"
		}
		if result.Halt && d.Event.Spec.Name.IsPermissionEvent() {
			d.Verdict.MergeVerdict(event.Verdict{Decision: event.Deny, Reasons: result.HaltReasons})
		}
		d.Verdict.MergeVerdict(result.Verdict)
		d.Warnings = d.Warnings.AppendUnique(result.Warnings)
	}
}

// MergeReports returns the verdict for one host call. reports has one element, or one for each file of a patch. The
// call is allowed only if every report allows it.
func MergeReports(reports []*Report) (verdict event.Verdict) {
	allAllowed := true
	for _, report := range reports {
		verdict.MergeVerdict(report.Verdict)
		verdict.MergeVerdict(getPreRequestHalt(report))
		verdict.Input = cmp.Or(verdict.Input, report.Verdict.Input)
		allAllowed = allAllowed && report.Verdict.Decision == event.Allow
	}
	if !allAllowed {
		verdict.DropAllow()
	}
	switch ev := reports[len(reports)-1].Event; {
	case ev.Spec.Name == event.PermissionRequest && verdict.Decision != event.Allow && verdict.Decision != event.Deny:
		verdict.ClearDecision() // the host is about to ask the user anyway
	case ev.Synthetic && ev.Spec.BlockEffect == event.DropsPrompt && (verdict.Halt || verdict.Decision == event.Deny):
		// Dropping a synthetic prompt would lose a task's result, so the reasons become context.
		verdict.Context = verdict.Context.AppendUnique(slices.Concat(verdict.Reasons, verdict.HaltReasons).AddSourcePrefixes())
		verdict.ClearDecision()
		verdict.Halt, verdict.HaltReasons = false, nil
	}
	return verdict
}

// getPreRequestHalt converts the denies of pre_request hooks into a halt, where those hooks run at a tool's event.
func getPreRequestHalt(report *Report) (halt event.Verdict) {
	for _, result := range report.Results {
		if report.Event.PrecedesRequest && result.Hook.Event == event.PreRequest && result.Decision == event.Deny {
			halt.MergeVerdict(event.Verdict{Halt: true, HaltReasons: result.Reasons})
		}
	}
	return halt
}
