package replaycmd

import (
	"cmp"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/cli/output"
	"hookify/internal/cli/replay"
	"hookify/internal/event"
	"hookify/internal/store/journal"
)

// defaultMaxLines is the number of lines of each output that is printed without --full.
const defaultMaxLines = 12

// summarizeCall returns the analysis of the tool call in ev, or nil if it has neither commands nor files.
func summarizeCall(ev *event.Event) *analysis.Summary {
	summary := ev.GetAnalysis().BuildSummary()
	if len(summary.Commands)+len(summary.Reads)+len(summary.Writes) == 0 {
		return nil
	}
	return &summary
}

// printJSON prints each record on one line, with the analysis of its event.
func printJSON(p *output.Printer, result *replay.Result) error {
	type analyzedRecord struct {
		journal.Record
		Analysis *analysis.Summary `json:"analysis,omitempty"`
	}
	records := make([]analyzedRecord, len(result.Records))
	asyncCount := len(result.Records) - len(result.Events)
	for i, record := range result.Records {
		records[i].Record = record
		if i >= asyncCount {
			records[i].Analysis = summarizeCall(result.Events[i-asyncCount])
		}
	}
	return p.PrintJSONLines(records)
}

func printResult(p *output.Printer, result *replay.Result, full bool) {
	maxLines := defaultMaxLines
	if full {
		maxLines = 0
	}
	p.PrintRecords(result.Records, maxLines)
	for _, ev := range result.Events {
		if summary := summarizeCall(ev); summary != nil {
			printAnalysis(p, summary, ev.Root, maxLines)
		}
	}
}

// printAnalysis prints each command with its directory, and the files of the call. Paths below root are relative to it.
func printAnalysis(p *output.Printer, summary *analysis.Summary, root string, maxLines int) {
	var subtitle string
	switch {
	case summary.ReadOnly:
		subtitle = "read-only"
	case !summary.Complete:
		subtitle = "the call may access other files too"
	}
	p.PrintHeading("Analysis", subtitle)
	var commands []string
	for _, command := range summary.Commands {
		location := "in " + cmp.Or(output.FormatProjectPaths(root, command.Directory), "an unknown directory")
		if command.Remote {
			location = "on another machine"
		}
		commands = append(commands, output.FormatOneLine(command.Text, 200)+"  ("+location+")")
	}
	p.PrintBlock(output.Dim.NewCell("  commands "), output.Plain, strings.Join(commands, "\n"), maxLines)
	p.PrintBlock(output.Dim.NewCell("  reads    "), output.Plain, output.FormatProjectPaths(root, summary.Reads...), maxLines)
	p.PrintBlock(output.Dim.NewCell("  writes   "), output.Plain, output.FormatProjectPaths(root, summary.Writes...), maxLines)
}
