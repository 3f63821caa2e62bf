package log

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"hookify/internal/cli/output"
	"hookify/internal/store"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
)

// Stats is the time and context that each hook has used.
type Stats struct {
	From    time.Time   `json:"from,omitzero"`
	To      time.Time   `json:"to,omitzero"`
	Partial bool        `json:"partial,omitempty"` // older records were not read
	Runs    int         `json:"runs"`
	Hooks   []HookStats `json:"hooks"` // by total time, descending
}

// HookStats summarizes the runs of one hook.
type HookStats struct {
	Name     string        `json:"name"`
	Runs     int           `json:"runs"`
	Failures int           `json:"failures"`
	Median   time.Duration `json:"median_ns"`
	Slowest  time.Duration `json:"slowest_ns"`
	Total    time.Duration `json:"total_ns"`
	Context  int           `json:"context_bytes"`
}

// computeStats summarizes the hooks whose names contain query.Hook. If query.Failed is set, it omits hooks without failures.
func computeStats(project store.Project, query journal.Query) *Stats {
	history := journal.ReadHistory(project, journal.Selection{Query: query})
	s := &Stats{From: history.From, To: history.To, Partial: history.Partial, Hooks: []HookStats{}}
	for name, hookHistory := range history.Hooks {
		h := HookStats{Name: name, Runs: len(hookHistory.Samples), Median: journal.ComputeMedian(hookHistory.Samples)}
		for _, run := range hookHistory.Samples {
			h.Slowest = max(h.Slowest, run.Duration)
			h.Total += run.Duration
			h.Context += run.Context
			if run.Failed {
				h.Failures++
			}
		}
		if h.Failures > 0 || !query.Failed {
			s.Hooks = append(s.Hooks, h)
			s.Runs += h.Runs
		}
	}
	slices.SortFunc(s.Hooks, func(a, b HookStats) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
	return s
}

// printStats prints s as a chart of time and a chart of context.
func printStats(p *output.Printer, s *Stats) {
	if len(s.Hooks) == 0 {
		p.Printf("The journal has no such run. `hookify status` shows whether a host is registered.")
		return
	}
	p.PrintLine(output.Bold.FormatCell("%s of %s", strutil.FormatCount(s.Runs, "run"), strutil.FormatCount(len(s.Hooks), "hook")),
		output.Dim.FormatCell("  from %s to %s", s.From.Local().Format(output.MinuteLayout), s.To.Local().Format(output.MinuteLayout)))
	if s.Partial {
		p.PrintBlock(output.Cell{}, output.Dim, "Only the newest part of the journal was read; --hook reads further back for one hook.", 0)
	}
	var times, contexts []bar
	for _, h := range s.Hooks {
		failures := output.Dim.NewCell("0")
		if h.Failures > 0 {
			failures = output.Yellow.FormatCell("%d", h.Failures)
		}
		times = append(times, bar{h.Name, float64(h.Total), []output.Cell{
			output.Plain.FormatCell("%d", h.Runs), failures, output.Plain.NewCell(output.FormatDuration(h.Median)), output.Plain.NewCell(output.FormatDuration(h.Slowest)), output.Plain.NewCell(output.FormatDuration(h.Total)),
		}})
		if h.Context > 0 {
			contexts = append(contexts, bar{h.Name, float64(h.Context), []output.Cell{output.Plain.NewCell(formatSize(h.Context / h.Runs)), output.Plain.NewCell(formatSize(h.Context))}})
		}
	}
	printChart(p, "Time", []string{"runs", "failed", "median", "slowest", "total"}, times)
	if contexts != nil {
		slices.SortStableFunc(contexts, func(a, b bar) int { return cmp.Compare(b.length, a.length) })
		printChart(p, "Context sent", []string{"a run", "total"}, contexts)
	}
}

// A bar is one row of a chart.
type bar struct {
	name   string
	length float64
	cells  []output.Cell
}

// printChart prints bars, which are sorted by length, each after its columns. It truncates names to fit the terminal.
func printChart(p *output.Printer, title string, columns []string, bars []bar) {
	const minBarWidth, maxBarWidth, minNameWidth = 8, 30, 16
	nameWidth, widths, remainingWidth := len(title), make([]int, len(columns)), cmp.Or(p.GetWidth(), 1000)-len("    ")
	for i, column := range columns {
		widths[i] = len(column)
		for _, b := range bars {
			widths[i] = max(widths[i], len(b.cells[i].Text))
			nameWidth = max(nameWidth, utf8.RuneCountInString(b.name))
		}
		remainingWidth -= len("  ") + widths[i]
	}
	nameWidth = min(nameWidth, max(minNameWidth, remainingWidth-minBarWidth))
	header := []output.Cell{output.Bold.FormatCell("%-*s", nameWidth+2, title)}
	for i, column := range columns {
		header = append(header, output.Dim.FormatCell("  %*s", widths[i], column))
	}
	p.PrintLine()
	p.PrintLine(header...)
	for _, b := range bars {
		if name := []rune(b.name); len(name) > nameWidth {
			b.name = "…" + string(name[len(name)-nameWidth+1:])
		}
		row := []output.Cell{output.Plain.FormatCell("  %-*s", nameWidth, b.name)}
		for i, cell := range b.cells {
			row = append(row, cell.Style.FormatCell("  %*s", widths[i], cell.Text))
		}
		p.PrintLine(append(row, output.Cyan.FormatCell("  %s", output.DrawBar(0, b.length, bars[0].length, max(minBarWidth, min(maxBarWidth, remainingWidth-nameWidth)))))...)
	}
}

func formatSize(bytes int) string {
	switch {
	case bytes < 1000:
		return strconv.Itoa(bytes) + " B"
	case bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
