package cmdline

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// ListVisibleFlags returns the elements of ListFlags that are not Hidden.
func (p Path) ListVisibleFlags() []Flag {
	return slices.DeleteFunc(p.ListFlags(), func(flag Flag) bool { return flag.Hidden })
}

// formatSynopsis returns the usage line, such as "hookify state get [flags] KEY [DEFAULT]".
func (p Path) formatSynopsis() string {
	command, synopsis := p.GetCommand(), p.String()
	switch {
	case len(command.Subcommands) > 0 && (command.Run == nil || len(p) == 1):
		synopsis += " COMMAND"
	case len(command.Subcommands) > 0:
		synopsis += " [COMMAND]"
	}
	if len(p.ListVisibleFlags()) > 0 {
		synopsis += " [flags]"
	}
	return strings.TrimSpace(synopsis + " " + command.Arguments)
}

// FormatHelp returns the output of --help.
func (p Path) FormatHelp() string {
	var help strings.Builder
	command, table := p.GetCommand(), tabwriter.NewWriter(&help, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s - %s\n\nUsage: %s\n", p, command.Summary, p.formatSynopsis())
	if command.Description != "" {
		fmt.Fprintf(table, "\n%s\n", command.Description)
	}
	for i, sub := range command.Subcommands {
		switch {
		case sub.Category == "" && i == 0:
			fmt.Fprint(table, "\nCommands:\n")
		case i == 0 || sub.Category != command.Subcommands[i-1].Category:
			fmt.Fprintf(table, "\n%s:\n", sub.Category)
		}
		fmt.Fprintf(table, "  %-10s\t%s\n", sub.Name, sub.Summary)
	}
	fmt.Fprint(table, "\nFlags:\n")
	for _, flag := range p.ListVisibleFlags() {
		fmt.Fprintf(table, "  %s\t%s\n", flag.FormatSyntax(), flag.FormatUsage())
	}
	fmt.Fprint(table, "  -h, --help\tshow this help\n")
	if len(command.Examples) > 0 {
		fmt.Fprintf(table, "\nExamples:\n  %s\n", strings.Join(command.Examples, "\n  "))
	}
	_ = table.Flush() // a strings.Builder returns no error
	return help.String()
}

// listDescendants returns the paths of all subcommands of p, depth first.
func (p Path) listDescendants() (paths []Path) {
	for _, sub := range p.GetCommand().Subcommands {
		path := append(slices.Clone(p), sub)
		paths = append(append(paths, path), path.listDescendants()...)
	}
	return paths
}

// FormatMarkdown returns one section for each subcommand of c, with its synopsis, flags and examples.
func (c *Command) FormatMarkdown() string {
	var page strings.Builder
	escaper := strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)
	escapeText := func(text string) string {
		parts := strings.Split(text, "`")
		for i := 0; i < len(parts); i += 2 { // odd indexes are code spans
			parts[i] = escaper.Replace(parts[i])
		}
		return strings.Join(parts, "`")
	}
	for _, path := range (Path{c}).listDescendants() {
		command := path.GetCommand()
		summary := strings.ToUpper(command.Summary[:1]) + command.Summary[1:]
		fmt.Fprintf(&page, "\n%s %s\n\n`%s`\n\n%s\n", strings.Repeat("#", len(path)), path, path.formatSynopsis(),
			escapeText(strings.TrimSpace(summary+".\n"+command.Description)))
		flags := Path{command}.ListVisibleFlags()
		if len(flags) > 0 {
			page.WriteString("\n| Flag | Description |\n|---|---|\n")
		}
		for _, flag := range flags {
			fmt.Fprintf(&page, "| `%s` | %s |\n", flag.FormatSyntax(), escapeText(flag.FormatUsage()))
		}
		if len(command.Examples) > 0 {
			fmt.Fprintf(&page, "\n```sh\n%s\n```\n", strings.Join(command.Examples, "\n"))
		}
	}
	return page.String()
}
