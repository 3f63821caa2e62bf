package output

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/redact"
	"hookify/internal/strutil"
)

// The layouts of a local time in output.
const (
	MinuteLayout = "Jan 02 15:04"
	SecondLayout = "Jan 02 15:04:05"
)

// FormatPath shortens a path for display: relative to the working directory if it is below it, else with ~ for the home.
func FormatPath(path string) string {
	dir, _ := os.Getwd()
	for _, base := range []string{dir, fsutil.ResolvePath(dir)} {
		if rest, ok := fsutil.GetRelativePath(base, path); ok && rest != "" {
			return filepath.FromSlash(rest)
		}
	}
	if rest, ok := fsutil.GetRelativePath(fsutil.GetHomeDir(), path); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// FormatPaths returns FormatPath of each element of paths, separated by commas.
func FormatPaths(paths []string) string {
	formatted := make([]string, len(paths))
	for i, path := range paths {
		formatted[i] = FormatPath(path)
	}
	return strings.Join(formatted, ", ")
}

// FormatProjectPaths returns paths, one on each line. Those below root are relative to it, and root itself is ".".
func FormatProjectPaths(root string, paths ...string) string {
	formatted := slices.Clone(paths)
	for i, path := range paths {
		if relative, ok := fsutil.GetRelativePath(root, path); ok {
			formatted[i] = cmp.Or(relative, ".")
		}
	}
	return strings.Join(formatted, "\n")
}

// FormatDuration returns d with two or three significant digits.
func FormatDuration(d time.Duration) string {
	switch {
	case d < 100*time.Microsecond:
		return "<0.1 ms"
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// FormatAge returns the time since timestamp in its largest unit, such as "5 min ago".
func FormatAge(timestamp time.Time) string {
	switch since := time.Since(timestamp); {
	case since < time.Minute:
		return fmt.Sprintf("%d s ago", int(since.Seconds()))
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", int(since.Minutes()))
	case since < 48*time.Hour:
		return fmt.Sprintf("%d h ago", int(since.Hours()))
	default:
		return fmt.Sprintf("%d days ago", int(since.Hours()/24))
	}
}

// FormatOneLine masks secrets in text, collapses its whitespace and truncates it to maxLength.
func FormatOneLine(text string, maxLength int) string {
	return strutil.TruncateText(strings.Join(strings.Fields(redact.MaskSecrets(text)), " "), maxLength)
}

// FormatHistoryLimit returns the hint that journal records older than from were not read.
func FormatHistoryLimit(from time.Time) string {
	return "The journal is long, so runs from before " + from.Local().Format(MinuteLayout) + " were not read."
}

// DrawBar draws the interval from start to end within total, in width characters. The interval takes at least one.
func DrawBar(start, end, total float64, width int) string {
	getColumn := func(value float64) int { return max(0, min(width, int(value/max(total, 1)*float64(width)))) }
	from := min(getColumn(start), width-1)
	to := max(getColumn(end), from+1)
	return strings.Repeat("·", from) + strings.Repeat("█", to-from) + strings.Repeat("·", width-to)
}
