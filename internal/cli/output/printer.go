// Package output prints the results of commands: styled text, tables, diffs, journal records and JSON.
package output

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"hookify/internal/fsutil"
	"hookify/internal/redact"
)

// A Style is the parameter of an SGR terminal escape sequence.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// A Cell is text in one style. Printing escapes control characters, so Text may be untrusted.
type Cell struct {
	Style Style
	Text  string
}

// NewCell returns text in style s.
func (s Style) NewCell(text string) Cell { return Cell{s, text} }

// FormatCell returns the formatted text in style s.
func (s Style) FormatCell(format string, args ...any) Cell {
	return Cell{s, fmt.Sprintf(format, args...)}
}

// A Printer writes styled, wrapped text to a terminal, and plain text to any other writer.
type Printer struct {
	out    io.Writer
	color  bool
	indent string
	width  int // in columns; below 1 if lines are not wrapped
}

// NewPrinter returns a Printer for out. It uses color if out is a terminal and NO_COLOR is not set.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.width, _, _ = term.GetSize(int(file.Fd()))
		p.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
}

// GetWidth returns the terminal width in columns, or a value below 1 if the output is not a terminal.
func (p *Printer) GetWidth() int { return p.width }

// AddIndent returns a printer that prefixes each line with indent.
func (p *Printer) AddIndent(indent string) *Printer {
	return &Printer{p.out, p.color, p.indent + indent, p.width - len(indent)}
}

// RedirectTo returns a printer that writes to out with the color and the width of p.
func (p *Printer) RedirectTo(out io.Writer) *Printer {
	return &Printer{out, p.color, p.indent, p.width}
}

// PrintLine prints cells on one line.
func (p *Printer) PrintLine(cells ...Cell) {
	var line strings.Builder
	line.WriteString(p.indent)
	for _, cell := range cells {
		if text := escapeControls(cell.Text); p.color && cell.Style != Plain && text != "" {
			line.WriteString("\x1b[" + string(cell.Style) + "m" + text + "\x1b[0m")
		} else {
			line.WriteString(text)
		}
	}
	fmt.Fprintln(p.out, strings.TrimRight(line.String(), " "))
}

// Printf prints one plain line.
func (p *Printer) Printf(format string, args ...any) { p.PrintLine(Plain.FormatCell(format, args...)) }

// PrintBlock prints text after label, wrapped and with secrets masked. A positive maxLines truncates it.
func (p *Printer) PrintBlock(label Cell, style Style, text string, maxLines int) {
	text = strings.TrimRight(text, " \r\n")
	if text == "" {
		return
	}
	lines := strings.Split(redact.MaskSecrets(fsutil.NormalizeText(text)), "\n")
	if maxLines > 0 && len(lines) > maxLines+1 {
		lines = append(lines[:maxLines], fmt.Sprintf("… %d more lines", len(lines)-maxLines))
	}
	indent := utf8.RuneCountInString(label.Text)
	for _, line := range lines {
		for _, piece := range wrapLine(line, p.width-indent) {
			p.PrintLine(label, Cell{style, piece})
			label = Cell{Text: strings.Repeat(" ", indent)}
		}
	}
}

// wrapLine splits line at spaces into pieces of at most width runes.
func wrapLine(line string, width int) (pieces []string) {
	const minWidth = 20
	for runes := []rune(line); width >= minWidth && len(runes) > width; runes = []rune(line) {
		index := strings.LastIndexByte(string(runes[:width]), ' ')
		if index <= 0 {
			break
		}
		pieces = append(pieces, line[:index])
		line = line[index+1:]
	}
	return append(pieces, line)
}

// A Table aligns cells in columns.
type Table struct{ widths []int }

// NewTable measures the rows. The last cell of each may be of any width.
func NewTable(rows [][]Cell) Table {
	var t Table
	for _, row := range rows {
		for i, cell := range row[:max(0, len(row)-1)] {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			t.widths[i] = max(t.widths[i], utf8.RuneCountInString(escapeControls(cell.Text)))
		}
	}
	return t
}

// PrintRow prints one of a table's rows, indented. In a terminal its last cell wraps within its column.
func (p *Printer) PrintRow(t Table, row []Cell) {
	line, used := []Cell{{Text: "  "}}, 2
	for i, cell := range row[:len(row)-1] {
		if t.widths[i] > 0 {
			padding := t.widths[i] - utf8.RuneCountInString(escapeControls(cell.Text)) + min(2, t.widths[i])
			line = append(line, cell, Cell{Text: strings.Repeat(" ", padding)})
			used += t.widths[i] + min(2, t.widths[i])
		}
	}
	last := row[len(row)-1]
	for _, piece := range wrapLine(last.Text, p.width-used) {
		p.PrintLine(append(line, Cell{last.Style, piece})...)
		line = []Cell{{Text: strings.Repeat(" ", used)}}
	}
}

// PrintTable prints rows in columns.
func (p *Printer) PrintTable(rows [][]Cell) {
	table := NewTable(rows)
	for _, row := range rows {
		p.PrintRow(table, row)
	}
}

// PrintHeading starts a section.
func (p *Printer) PrintHeading(title, subtitle string) {
	p.PrintLine()
	p.PrintLine(Cell{Bold, title}, Cell{Dim, "  " + subtitle})
}

// PrintJSON prints a value on one line, with its secrets masked.
func (p *Printer) PrintJSON[T any](value T) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(p.out, redact.MaskSecrets(encoded.String()))
	return err
}

// PrintJSONLines prints each element of values as PrintJSON does.
func (p *Printer) PrintJSONLines[T any](values []T) error {
	for i := range values {
		if err := p.PrintJSON(&values[i]); err != nil {
			return err
		}
	}
	return nil
}

func escapeControls(text string) string {
	isControl := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var escaped strings.Builder
	for _, r := range strings.ReplaceAll(text, "\t", "    ") {
		if isControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
