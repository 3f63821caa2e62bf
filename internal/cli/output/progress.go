package output

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// A ProgressBar draws progress on one line of stderr. It draws nothing unless stderr is a terminal.
type ProgressBar struct {
	label      string
	isTerminal bool
	lastDrawn  time.Time
}

// NewProgressBar returns a ProgressBar that starts with label.
func NewProgressBar(label string) *ProgressBar {
	return &ProgressBar{label: label, isTerminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

// UpdateProgress redraws the bar at completed out of total, at most 20 times a second.
func (b *ProgressBar) UpdateProgress(completed, total int64) {
	if b.isTerminal && time.Since(b.lastDrawn) > 50*time.Millisecond {
		b.lastDrawn = time.Now()
		fmt.Fprintf(os.Stderr, "\r%s %s %3d%%", b.label, DrawBar(0, float64(completed), float64(total), 30), 100*completed/max(total, 1))
	}
}

// ClearLine erases the bar, if it has been drawn.
func (b *ProgressBar) ClearLine() {
	if !b.lastDrawn.IsZero() {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
