package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const mebibyte = 1 << 20

func printHeading(w io.Writer, s section) {
	fmt.Fprintf(w, "\n## %s\n\n| Work | %s (ms) | CPU (ms) | %s (MiB) | Ratio |\n|---|--:|--:|--:|--:|\n", s.title, s.timeColumn, s.memoryColumn)
}

// printRow prints one line for each variant. The ratio is the first variant's time divided by that line's time.
func printRow(w io.Writer, r row, measurements []measurement) {
	for index, m := range measurements {
		v := r.variants[index]
		name := v.name
		if index > 0 {
			name = "↳ " + name
		}
		if m.err != nil {
			fmt.Fprintf(w, "| %s | %s | | | |\n", name, formatError(m))
			continue
		}
		ratio := ""
		if index > 0 && !v.isBaseline && measurements[0].err == nil {
			ratio = fmt.Sprintf("%.2f", float64(measurements[0].getMedianTime())/float64(m.getMedianTime()))
		}
		fmt.Fprintf(w, "| %s | %s | %s | %.0f | %s |\n",
			name, formatMilliseconds(m.getMedianTime()), formatMilliseconds(m.getMeanCPUTime()), float64(m.memory)/mebibyte, ratio)
	}
}

func formatError(m measurement) string {
	text := fmt.Sprintf("%.300s", strings.Join(strings.Fields(m.err.Error()), " "))
	if m.hasFailed() {
		return "FAILED: " + text
	}
	return text
}

func formatMilliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
