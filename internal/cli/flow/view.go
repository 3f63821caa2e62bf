package flow

import (
	"slices"
	"strings"

	"hookify/internal/cli/output"
	"hookify/internal/event"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/layout"
)

// A View describes a workflow and its current state in a session.
type View struct {
	Name         string      `json:"name"`
	Description  string      `json:"description,omitempty"`
	Start        string      `json:"start,omitempty"`         // the start condition; "" if the workflow is always active
	CurrentState string      `json:"current_state,omitempty"` // "" if it has not started
	FinalState   string      `json:"final_state,omitempty"`   // the final state that it reached in this turn
	SkipReason   string      `json:"skip_reason,omitempty"`
	States       []StateView `json:"states"`
}

// A StateView describes one state.
type StateView struct {
	Name         string   `json:"name"`
	Description  string   `json:"description,omitempty"`
	Enter        string   `json:"enter"`
	Check        string   `json:"check,omitempty"`
	SkipIf       string   `json:"skip_if,omitempty"`
	Restrictions string   `json:"restrictions,omitempty"`
	Next         []string `json:"next,omitempty"`
}

// ListViews describes workflows in session s, which may be nil.
func ListViews(workflows []layout.WorkflowHook, s *session.Session) (views []View) {
	var values store.Values
	if s != nil {
		values = s.ReadValues()
	}
	for _, flow := range workflows {
		views = append(views, newView(flow, values))
	}
	return views
}

func newView(flow layout.WorkflowHook, values store.Values) View {
	if flow.Workflow == nil {
		return View{Name: flow.Hook.Name, SkipReason: "invalid"}
	}
	view := View{Name: flow.Hook.Name, Description: flow.About, SkipReason: flow.Hook.SkipReason}
	if flow.Start != nil {
		view.Start = flow.Start.DescribeConditions(event.PreToolUse)
	}
	if current := flow.GetCurrentState(values); current != nil {
		view.CurrentState = current.Name
	}
	if final := flow.GetEndState(values); final != nil {
		view.FinalState = final.Name
	}
	for i, s := range flow.States {
		enter := s.DescribeTrigger()
		if i == 0 && s.Enter == nil {
			enter = "the start"
		}
		view.States = append(view.States, StateView{s.Name, s.About, enter, s.Check.String(), s.SkipIf.String(), s.DescribeLimits(), s.Next})
	}
	return view
}

// FormatProgress returns the workflow's current state as a few words.
func (v View) FormatProgress() output.Cell {
	switch {
	case v.SkipReason != "":
		return output.Yellow.NewCell(v.SkipReason)
	case v.FinalState != "":
		return output.Green.NewCell("reached " + v.FinalState)
	case v.CurrentState != "":
		return output.Cyan.NewCell("in " + v.CurrentState)
	}
	return output.Dim.NewCell("not started")
}

// printStates lists the states and marks the current one.
func (v View) printStates(p *output.Printer) {
	p.PrintLine(output.Bold.NewCell(v.Name+"  "), v.FormatProgress(), output.Dim.NewCell("  "+v.Description))
	p.PrintBlock(output.Dim.NewCell("  starts when "), output.Dim, v.Start, 0)
	var reachable []string
	for _, s := range v.States {
		if s.Name == v.CurrentState {
			reachable = s.Next
		}
	}
	for i, s := range v.States {
		name := output.Dim.NewCell("  ○ " + s.Name)
		if s.Name == v.CurrentState {
			name = output.Cyan.NewCell("  ● " + s.Name + "  ← here")
		} else if slices.Contains(reachable, s.Name) {
			name.Style = output.Plain
		}
		connector := "│"
		if i == len(v.States)-1 {
			connector = " "
		}
		p.PrintLine(name, output.Dim.NewCell("  "+s.Description))
		for _, detail := range []struct{ label, text string }{
			{"enter", s.Enter}, {"check", s.Check}, {"skip", s.SkipIf}, {"here", s.Restrictions}, {"next", strings.Join(s.Next, ", ")},
		} {
			if detail.text != "" {
				p.PrintLine(output.Dim.FormatCell("  %s   %-7s", connector, detail.label), output.Plain.NewCell(detail.text))
			}
		}
	}
}
