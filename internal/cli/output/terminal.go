package output

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// NewStdoutPrinter returns a Printer for os.Stdout.
func NewStdoutPrinter() *Printer { return NewPrinter(os.Stdout) }

// IsInteractive reports whether stdin is a terminal, so that a command may prompt.
func IsInteractive() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// An ExitError ends a command with that exit code and no further message.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// PromptConfirmation prints question and reports whether the next line on stdin is "y" or "yes".
func PromptConfirmation(question string) bool {
	fmt.Print(question, " [y/N] ")
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
}
