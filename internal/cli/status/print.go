package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/redact"
	"hookify/internal/strutil"
	"hookify/layout"
)

func (r *report) printReport(p *output.Printer) {
	r.printHooksDirs(p)
	r.printHosts(p)
	r.printHooks(p)
	r.printWorkflows(p)
	r.printDiagnostics(p)
	p.PrintHints(r.Hints...)
}

func printField(p *output.Printer, label string, cells ...output.Cell) {
	p.PrintLine(append([]output.Cell{output.Bold.FormatCell("%-12s ", label)}, cells...)...)
}

func (r *report) printHooksDirs(p *output.Printer) {
	state := output.Yellow.NewCell("not trusted; run `hookify trust`")
	switch {
	case r.ProjectHooksDir == "":
		state = output.Dim.NewCell("has no hooks; `hookify init` creates a hooks directory")
	case r.Trusted:
		state = output.Green.NewCell("trusted")
	case slices.ContainsFunc(r.Hosts, func(status install.HostStatus) bool { return status.Project }):
		state = output.Green.NewCell("runs through the project's own settings")
	}
	printField(p, "Project", output.Plain.NewCell(output.FormatPath(cmp.Or(r.ProjectHooksDir, r.Root))+"  "), state)
	if r.UserHooksDir != "" {
		printField(p, "User", output.Plain.NewCell(output.FormatPath(r.UserHooksDir)))
	}
	for _, dir := range r.OtherHooksDirs {
		if dir.Extends == "" {
			printField(p, "Package", output.Plain.NewCell(output.FormatPath(dir.Path)))
		} else {
			printField(p, "Extends", output.Plain.NewCell(dir.Prefix+" "+redact.MaskSecrets(dir.Extends)), output.Dim.FormatCell("  %.12s", dir.Commit))
		}
	}
	var disabled []string
	for _, h := range r.Hooks {
		if h.DisabledLocally {
			disabled = append(disabled, h.Name)
		}
	}
	if disabled != nil {
		printField(p, "Disabled", output.Yellow.NewCell(strings.Join(disabled, ", ")), output.Dim.NewCell("  locally, in "+layout.LocalConfig))
	}
}

func (r *report) printHosts(p *output.Printer) {
	for _, status := range r.Hosts {
		if status.Files == nil {
			printField(p, status.Title, output.Yellow.NewCell("not registered"))
		} else {
			printField(p, status.Title, output.Green.NewCell("registered  "), output.Dim.NewCell(output.FormatPaths(status.Files)))
		}
		for _, d := range status.Diagnostics {
			style, symbol := output.Yellow, "!"
			if d.Severity == diagnostic.Info {
				style, symbol = output.Dim, "-"
			}
			p.PrintBlock(style.FormatCell("%14s ", symbol), style, d.FormatMessage(), 0)
		}
	}
	if last := r.LastEvent; last != nil {
		printField(p, "Last event", output.Plain.NewCell(output.FormatAge(last.Time)), output.Dim.FormatCell("  %s, from %s", last.Event, last.Host))
	} else {
		printField(p, "Last event", output.Dim.NewCell("none yet"))
	}
}

func (r *report) printHooks(p *output.Printer) {
	hooks := r.Hooks[:len(r.Hooks)-len(r.Workflows)]
	var rows [][]output.Cell
	for _, h := range hooks {
		rows = append(rows, h.formatRow())
	}
	table := output.NewTable(rows)
	for i, h := range hooks {
		if i == 0 || h.Event != hooks[i-1].Event {
			p.PrintHeading(string(h.Event), r.describeEvent(h.Event))
		}
		p.PrintRow(table, rows[i])
		h.printDetails(p)
	}
}

// printDetails prints the description, the filter, the audit count, and each setting that comes from another file than the hook's.
func (h hookStatus) printDetails(p *output.Printer) {
	indent := output.Cell{Text: "      "}
	const maxFilterLength = 200 // --json has the complete filter
	p.PrintBlock(indent, output.Dim, h.Description, 0)
	if h.Filter != "" && !h.Invalid && (h.Description == "" || len(h.Filter) <= maxFilterLength) {
		p.PrintBlock(indent, output.Dim, strings.Replace("when "+h.Filter, "when unless", "unless", 1), 0)
	}
	if h.Mode == hook.AuditMode {
		p.PrintBlock(indent, output.Yellow, "would have blocked "+strutil.FormatCount(h.WouldBlockCount, "time"), 0)
	}
	for _, setting := range h.Settings {
		if setting.Path != h.hook.Path {
			p.PrintBlock(indent, output.Dim, fmt.Sprintf("%s = %s (%s:%d)", setting.Key, setting.Value, setting.Name, setting.Line), 0)
		}
	}
}

// formatActions returns the actions, followed by the mode unless it is the default.
func (h hookStatus) formatActions() output.Cell {
	if h.Mode != hook.EnforceMode {
		return output.Yellow.FormatCell("%s, mode %s", h.Actions, h.Mode)
	}
	return output.Cyan.NewCell(h.Actions)
}

func (r *report) describeEvent(name event.Name) string {
	var parts []string
	if slices.ContainsFunc(r.Hooks, func(h hookStatus) bool { return h.Event == name && h.hook.EventAlias != "" }) {
		parts = append(parts, "stop/ means "+string(name)+" here")
	}
	if effect := name.GetSpec().BlockEffect; effect != event.CannotBlock {
		parts = append(parts, "a block "+effect.String())
	}
	return strings.Join(parts, "; ")
}

func (h hookStatus) formatRow() []output.Cell {
	dim, name := output.Dim.NewCell, output.Plain.NewCell(h.formatShortName())
	actions := h.formatActions()
	switch {
	case h.SkipReason != "":
		return []output.Cell{dim("-"), dim(name.Text), dim(h.Actions), dim(h.SkipReason)}
	case h.Invalid:
		return []output.Cell{output.Red.NewCell("!"), name, dim(h.Actions), output.Red.NewCell("invalid, see below")}
	case h.LastRun == nil && h.Filter != "":
		return []output.Cell{dim("·"), name, actions, dim("no recent match")}
	case h.LastRun == nil:
		return []output.Cell{dim("·"), name, actions, dim("no recent run")}
	}
	symbol, outcome := output.DescribeOutcome(h.LastRun, h.Event.GetSpec())
	detail := output.Dim.FormatCell("%s, median %s", output.FormatAge(h.LastRunTime), output.FormatDuration(h.MedianDuration))
	if h.LastRun.Failure != "" {
		detail.Text += ": " + output.FormatOneLine(h.LastRun.Failure, 100)
	}
	return []output.Cell{symbol, name, actions, outcome, detail}
}

// formatShortName returns Name without the event directory. The name of a nested hook stays complete, since it is a path.
func (h hookStatus) formatShortName() string {
	_, file, found := strings.Cut(strings.TrimPrefix(h.Name, h.hook.Origin), "/")
	if !found || h.hook.BaseDir != "" {
		return h.Name
	}
	return h.hook.Origin + file
}

func (r *report) printWorkflows(p *output.Printer) {
	if len(r.Workflows) == 0 {
		return
	}
	p.PrintHeading("workflows", "`hookify flow` shows their states")
	hooks := r.Hooks[len(r.Hooks)-len(r.Workflows):]
	var rows [][]output.Cell
	for i, view := range r.Workflows {
		var names []string
		for _, state := range view.States {
			names = append(names, state.Name)
		}
		progress := view.FormatProgress()
		if hooks[i].Mode != hook.EnforceMode {
			progress.Text += ", mode " + string(hooks[i].Mode)
		}
		rows = append(rows, []output.Cell{{Text: hooks[i].formatShortName()}, progress, output.Dim.NewCell(strings.Join(names, " → "))})
	}
	table := output.NewTable(rows)
	for i, h := range hooks {
		p.PrintRow(table, rows[i])
		h.printDetails(p)
	}
}

func (r *report) printDiagnostics(p *output.Printer) {
	if len(r.Diagnostics) > 0 {
		p.PrintHeading("Problems", "`hookify doctor` runs more checks")
	}
	for _, d := range r.Diagnostics {
		style := output.Yellow
		if d.Severity == diagnostic.Error {
			style = output.Red
		}
		p.PrintLine(style.NewCell("  ! "), output.Plain.NewCell(d.FormatLocation()))
		p.PrintBlock(output.Cell{Text: "      "}, style, d.FormatMessage(), 0)
	}
	if len(r.Ignored) > 0 {
		p.PrintHeading("Not run", "")
		var rows [][]output.Cell
		for _, file := range r.Ignored {
			rows = append(rows, []output.Cell{output.Dim.NewCell("-"), {Text: file.Name}, output.Dim.NewCell(file.FormatMessage())})
		}
		p.PrintTable(rows)
	}
}
