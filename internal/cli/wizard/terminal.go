package wizard

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"hookify/internal/cli/output"
)

// A terminal prompts the user. At the end of the input it sets Err, and later prompts return at once.
type terminal struct {
	Err error

	in      *bufio.Reader
	out     io.Writer
	printer *output.Printer
}

func newTerminal(in io.Reader, out io.Writer) *terminal {
	return &terminal{in: bufio.NewReader(in), out: out, printer: output.NewPrinter(out)}
}

// A choice is one menu item.
type choice struct{ name, description string }

// promptChoice returns the name of the element of choices that the user selects by number or name. The first is the default.
func (t *terminal) promptChoice(question string, choices []choice) (name string) {
	var menu [][]output.Cell
	for i, item := range choices {
		menu = append(menu, []output.Cell{output.Cyan.FormatCell("%d", i+1), {Text: item.name}, output.Dim.FormatCell("%s", item.description)})
	}
	t.promptText(question, "1", func(response string) error {
		for i, item := range choices {
			if response == strconv.Itoa(i+1) || strings.EqualFold(response, item.name) {
				name = item.name
				return nil
			}
		}
		return fmt.Errorf("enter a number from 1 to %d, or a name", len(choices))
	}, menu...)
	return name
}

// promptText prints question and the rows of menu, and reads responses until accept returns nil. An empty response selects
// defaultValue, if that is set.
func (t *terminal) promptText(question, defaultValue string, accept func(response string) error, menu ...[]output.Cell) {
	if t.Err != nil {
		return
	}
	t.printer.PrintLine(output.Bold.FormatCell("%s", question))
	t.printer.PrintTable(menu)
	defer t.printer.PrintLine()
	for {
		if defaultValue != "" {
			fmt.Fprintf(t.out, "[%s] ", defaultValue)
		}
		fmt.Fprint(t.out, "> ")
		line, err := t.in.ReadString('\n')
		if err != nil {
			t.Err = errors.New("the input ended before the last response; nothing was written")
			return
		}
		if response := cmp.Or(strings.TrimSpace(line), defaultValue); response != "" {
			err := accept(response)
			if err == nil {
				return
			}
			t.printer.PrintBlock(output.Plain.FormatCell("  "), output.Red, err.Error(), 0)
		}
	}
}
