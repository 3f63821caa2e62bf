package main

import (
	"context"
	"strings"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/getcmd"
	"hookify/internal/event"
)

func newGetCommand() *cmdline.Command {
	var options getcmd.Options
	return &cmdline.Command{
		Name: "get", Category: categoryScripting, Summary: "print a field of the event that a hook is handling", Arguments: "PATH",
		Description: "PATH is a dotted path into the event, \".\" for the whole event, or one of: " + strings.Join(event.FieldNames, ", ") +
			".\nA string is printed unquoted, and any other value as JSON. Exits 1 without output if the field is missing.\n" +
			"Outside a hook it reads the event from stdin.",
		Examples: []string{"hookify get command", "hookify get tool_input.file_path"},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("mask", &options.Mask, "mask secrets in the value"),
			cmdline.NewFlag("template", &options.Template, "treat PATH as JSON text, and expand each {{field}} in it with JSON escaping"),
		},
		Run: func(_ context.Context, args cmdline.Args) error { return getcmd.PrintField(args[0], options) },
	}
}
