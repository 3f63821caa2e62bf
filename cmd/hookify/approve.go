package main

import (
	"context"

	"hookify/internal/cli/approve"
	"hookify/internal/cli/cmdline"
)

func newApproveCommand() *cmdline.Command {
	var skipPrompt bool
	return &cmdline.Command{
		Name: "approve", Category: categoryAuthoring, Summary: "let a blocked tool call through once", Arguments: "[ID]",
		Description: "It shows the last blocked call, or the record ID, and the hook that blocked it. The same input then passes once in\n" +
			"this project, within ten minutes. Run it in your own terminal: it refuses to run inside an agent.",
		Examples: []string{"hookify approve", "hookify approve k3v9x2ab"},
		Flags:    []cmdline.Flag{newYesFlag(&skipPrompt)},
		Run:      func(_ context.Context, args cmdline.Args) error { return approve.RunCommand(args.GetAt(0), skipPrompt) },
	}
}
