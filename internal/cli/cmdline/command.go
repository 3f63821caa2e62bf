// Package cmdline parses a command line against a table of commands, and renders that table as help text, Markdown and a
// man page. It builds on the standard flag package, because every hook event starts this binary: urfave/cli adds 38 page
// faults (22%) to an empty program before main, and flag adds 3.
package cmdline

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"hookify/internal/diagnostic"
)

// CodeUsage reports an invalid command line.
const CodeUsage diagnostic.Code = "usage"

// A Command is a program or one of its subcommands.
type Command struct {
	Name     string
	Category string // the heading under which the parent's help lists the command
	Summary  string // one line, in lower case
	// Arguments describes the positional arguments and determines their number: "KEY [DEFAULT]", "[NAME...]", "ID | last".
	// A word in upper case is a placeholder, and one in lower case is a literal.
	Arguments   string
	Description string
	Examples    []string
	Flags       []Flag // subcommands inherit them, except from the root
	Subcommands []*Command
	// Run is nil for a command that only groups subcommands.
	Run func(ctx context.Context, args Args) error
}

// Args are the positional arguments of a command.
type Args []string

// GetAt returns the argument at index, or "" if there is none.
func (a Args) GetAt(index int) string {
	if index >= len(a) {
		return ""
	}
	return a[index]
}

// FindSubcommand returns the subcommand with that name, or nil.
func (c *Command) FindSubcommand(name string) *Command {
	if index := slices.IndexFunc(c.Subcommands, func(sub *Command) bool { return sub.Name == name }); index >= 0 {
		return c.Subcommands[index]
	}
	return nil
}

// GetArgumentChoices returns the placeholders and literals that Arguments allows at index.
func (c *Command) GetArgumentChoices(index int) []string {
	arguments := c.splitArguments()
	if strings.Contains(c.Arguments, "...") {
		index = min(index, len(arguments)-1)
	}
	if index >= len(arguments) {
		return nil
	}
	return strings.Split(strings.Trim(arguments[index], "[.]"), "|")
}

func (c *Command) splitArguments() []string {
	return strings.Fields(strings.ReplaceAll(c.Arguments, " | ", "|"))
}

// A Path is a command preceded by its ancestors, starting at the root.
type Path []*Command

// GetCommand returns the last element of p.
func (p Path) GetCommand() *Command { return p[len(p)-1] }

// String returns the full name of the command, such as "hookify state get".
func (p Path) String() string {
	var names []string
	for _, command := range p {
		names = append(names, command.Name)
	}
	return strings.Join(names, " ")
}

// ListFlags returns the command's flags, including inherited ones.
func (p Path) ListFlags() (flags []Flag) {
	for _, command := range p[min(1, len(p)-1):] {
		flags = append(flags, command.Flags...)
	}
	return flags
}

// FindFlag returns the flag that word names, with one or two leading dashes, or nil.
func (p Path) FindFlag(word string) *Flag {
	name := strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-")
	for _, flag := range p.ListFlags() {
		if name == flag.Name || name == flag.Alias && name != "" {
			return &flag
		}
	}
	return nil
}

// A ParsedLine is the result of ParseLine.
type ParsedLine struct {
	Path        Path
	Args        Args
	Help        bool  // the line has --help, -h or the command help
	PendingFlag *Flag // the last word is this flag, and its value is missing
	Err         error // the first invalid flag
}

// ParseLine resolves the subcommand in words and stores the values of its flags. Flags may appear anywhere before "--".
// It continues after an error, so that help and completion work on an invalid line.
func (c *Command) ParseLine(words []string) *ParsedLine {
	line := &ParsedLine{Path: Path{c}}
	for i, word := range words {
		command := line.Path.GetCommand()
		expectsSubcommand := len(line.Args) == 0 && len(command.Subcommands) > 0
		switch {
		case line.PendingFlag != nil:
			line.setFlag(line.PendingFlag, word)
			line.PendingFlag = nil
		case word == "--":
			line.Args = append(line.Args, words[i+1:]...)
			return line
		case word == "--help" || word == "-help" || word == "-h" || expectsSubcommand && word == "help":
			line.Help = true
		case isFlag(word):
			line.parseFlag(word)
		case expectsSubcommand && command.FindSubcommand(word) != nil:
			line.Path = append(line.Path, command.FindSubcommand(word))
		default:
			line.Args = append(line.Args, word)
		}
	}
	return line
}

// isFlag is false for "-" and for a negative number.
func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && (word[1] == '-' || unicode.IsLetter(rune(word[1])))
}

func (l *ParsedLine) parseFlag(word string) {
	name, value, hasValue := strings.Cut(word, "=")
	flag := l.Path.FindFlag(name)
	switch {
	case flag == nil:
		var names []string
		for _, known := range l.Path.ListFlags() {
			names = append(names, "--"+known.Name)
		}
		l.recordError(diagnostic.FindNearest(name, names), "unknown flag %s", name)
	case hasValue:
		l.setFlag(flag, value)
	case flag.IsBoolean():
		l.setFlag(flag, "true")
	default:
		l.PendingFlag = flag
	}
}

func (l *ParsedLine) setFlag(flag *Flag, value string) {
	err := flag.value.Set(value)
	switch {
	case err != nil && flag.IsBoolean() && value == "true":
		l.recordError("", "%v", err)
	case err != nil:
		l.recordError("", "invalid value %q for --%s: %v", value, flag.Name, err)
	}
}

// recordError sets Err unless it is already set. suggestion may be empty.
func (l *ParsedLine) recordError(suggestion, format string, args ...any) {
	hint := fmt.Sprintf("see `%s --help`", l.Path)
	if suggestion != "" {
		hint = fmt.Sprintf("did you mean %q?", suggestion)
	}
	if l.Err == nil {
		l.Err = &diagnostic.Diagnostic{Code: CodeUsage, Message: fmt.Sprintf(format, args...), Hint: hint, Suggestion: suggestion}
	}
}

// CheckUsage returns the first error in the line: an invalid flag, an unknown subcommand or a wrong argument count.
func (l *ParsedLine) CheckUsage() error {
	command := l.Path.GetCommand()
	arguments := command.splitArguments()
	minCount, maxCount := len(arguments)-strings.Count(command.Arguments, "["), len(arguments)
	if strings.Contains(command.Arguments, "...") {
		maxCount = math.MaxInt
	}
	switch {
	case l.PendingFlag != nil:
		l.recordError("", "--%s requires a value", l.PendingFlag.Name)
	case len(l.Args) < minCount:
		l.recordError("", "missing argument in `%s %s`", l.Path, command.Arguments)
	case len(l.Args) > maxCount && len(command.Subcommands) > 0:
		var names []string
		for _, sub := range command.Subcommands {
			names = append(names, sub.Name)
		}
		l.recordError(diagnostic.FindNearest(l.Args[0], names), "unknown command %q", l.Args[0])
	case len(l.Args) > maxCount:
		l.recordError("", "unexpected argument %q", l.Args[maxCount])
	}
	return l.Err
}

// RunLine parses words, which exclude the program name, and runs the command or writes its help to stdout.
func (c *Command) RunLine(ctx context.Context, words []string, stdout io.Writer) error {
	line := c.ParseLine(words)
	command := line.Path.GetCommand()
	if !line.Help || len(line.Args) > 0 && len(command.Subcommands) > 0 {
		if err := line.CheckUsage(); err != nil {
			return err
		}
	}
	if line.Help || command.Run == nil {
		_, err := io.WriteString(stdout, line.Path.FormatHelp())
		return err
	}
	return command.Run(ctx, line.Args)
}
