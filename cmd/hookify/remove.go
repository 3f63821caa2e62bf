package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/remove"
)

func newRemoveCommand() *cmdline.Command {
	var options remove.Options
	return &cmdline.Command{
		Name: "remove", Category: categoryAuthoring, Summary: "delete a hook, with its test cases and config overrides", Arguments: "HOOK...",
		Description: "HOOK is any unambiguous part of its name.",
		Examples:    []string{"hookify remove no-force-push", "hookify remove startup/uv pre_tool_use/uv --dry-run"},
		Flags:       []cmdline.Flag{cmdline.NewFlag("dry-run", &options.DryRun, "print the changes as a diff without making them"), newYesFlag(&options.Yes)},
		Run:         func(_ context.Context, args cmdline.Args) error { return remove.RunCommand(args, options) },
	}
}
