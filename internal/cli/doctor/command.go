package doctor

import (
	"context"
	"errors"
	"os"
	"strings"

	"hookify/internal/cli/output"
	"hookify/internal/diagnostic"
	"hookify/internal/strutil"
)

// Options are the flags of `hookify doctor`.
type Options struct{ Fix, JSON bool }

// RunCommand checks the project that contains the working directory and prints the report. It returns
// output.ExitError(1) if an error or a warning remains.
func RunCommand(ctx context.Context, options Options) error {
	directory, err := os.Getwd()
	if err != nil {
		return err
	}
	var report *Report
	if options.Fix {
		report, err = ApplyFixes(ctx, directory)
	} else {
		report = RunChecks(ctx, directory)
	}
	printer := output.NewStdoutPrinter()
	if options.JSON {
		err = errors.Join(err, printReportJSON(printer, report))
	} else {
		printReport(printer, report)
	}
	if err == nil && report.CountProblems() > 0 {
		return output.ExitError(1)
	}
	return err
}

// printReportJSON prints report, and adds the field "fixable" to each of its Diagnostics.
func printReportJSON(printer *output.Printer, report *Report) error {
	type entry struct {
		*diagnostic.Diagnostic
		Fixable bool `json:"fixable"`
	}
	entries := make([]entry, len(report.Diagnostics))
	for i, d := range report.Diagnostics {
		entries[i] = entry{d, d.Fix != nil}
	}
	return printer.PrintJSON(struct {
		*Report
		Diagnostics []entry `json:"diagnostics"`
	}{report, entries})
}

func printReport(printer *output.Printer, report *Report) {
	indent := output.Plain.FormatCell("    ")
	for _, d := range report.Fixed {
		printer.PrintLine(output.Green.FormatCell("✓ fixed  "), formatPosition(d))
		printer.PrintBlock(indent, output.Dim, d.Message, 0)
	}
	if len(report.Fixed) > 0 {
		printer.PrintLine()
	}
	fixableCount := 0
	for _, d := range report.Diagnostics {
		title := []output.Cell{output.Red.FormatCell("✗ "), formatPosition(d)}
		if d.Severity == diagnostic.Info {
			title[0] = output.Yellow.FormatCell("note: ")
		}
		if d.Fix != nil {
			fixableCount++
			title = append(title, output.Green.FormatCell("  fixable"))
		}
		printer.PrintLine(title...)
		printer.PrintBlock(indent, output.Plain, d.Message, 0)
		printer.PrintBlock(output.Cyan.FormatCell("    → "), output.Cyan, d.Hint, 0)
		printer.PrintLine()
	}
	printer.PrintBlock(output.Cell{}, output.Dim, formatScope(report), 0)
	printSummary(printer, report, fixableCount)
}

func formatPosition(d *diagnostic.Diagnostic) output.Cell {
	return output.Bold.FormatCell("%s", diagnostic.Position{Path: output.FormatPath(d.Path), Line: d.Line})
}

// formatScope describes what report covers: the counts, the hosts and the period of the journal.
func formatScope(report *Report) string {
	counts := []string{strutil.FormatCount(report.HookCount, "hook")}
	if report.NativeHookCount > 0 {
		counts = append(counts, strutil.FormatCount(report.NativeHookCount, "native hook"))
	}
	if report.SkillCount > 0 {
		counts = append(counts, strutil.FormatCount(report.SkillCount, "skill"))
	}
	var hosts []string
	for _, status := range report.Hosts {
		if status.Files == nil {
			hosts = append(hosts, status.Title+": not registered")
		} else {
			hosts = append(hosts, status.Title+": registered")
		}
	}
	text := "Checked " + strings.Join(counts, ", ") + ". " + strings.Join(hosts, "; ") + "."
	if !report.HistoryStart.IsZero() {
		text += "\n" + output.FormatHistoryLimit(report.HistoryStart)
	}
	return text
}

func printSummary(printer *output.Printer, report *Report, fixableCount int) {
	problemCount := report.CountProblems()
	var summary []output.Cell
	switch {
	case problemCount > 0:
		summary = append(summary, output.Red.FormatCell("%s.", strutil.FormatCount(problemCount, "problem")))
	case len(report.Diagnostics) > 0:
		summary = append(summary, output.Green.FormatCell("✓ No problems; %s.", strutil.FormatCount(len(report.Diagnostics), "note")))
	default:
		if report.HookCount == 0 {
			printer.PrintLine(output.Dim.FormatCell("`hookify init` creates a hooks directory, and `hookify add` lists recipes."))
		}
		summary = append(summary, output.Green.FormatCell("✓ No problems."))
	}
	if fixableCount > 0 {
		summary = append(summary, output.Plain.FormatCell(" `hookify doctor --fix` fixes %d.", fixableCount))
	}
	printer.PrintLine(summary...)
}
