package main

import (
	"context"

	"hookify/internal/cli/add"
	"hookify/internal/cli/cmdline"
)

func newAddCommand() *cmdline.Command {
	var options add.Options
	return &cmdline.Command{
		Name: "add", Category: categoryAuthoring, Summary: "copy a recipe with its test cases, or list the recipes", Arguments: "[RECIPE]",
		Description: "A list parameter takes commas, or --set once for each item; NAME+=VALUE keeps the default items.\n" +
			"`add skill` installs the hook-creator skill for Claude Code.",
		Examples: []string{
			"hookify add", "hookify add format", "hookify add protect-files --set 'paths+=secrets/'",
			"hookify add notify --user", "hookify add release --dry-run",
		},
		Flags: append(newScopeFlags(&options.Scope, "add it to the user's hooks directory, for every project", "add it under *.local.* names, which git ignores"),
			cmdline.NewFlag("set", &options.Set, "set a parameter, as `NAME=VALUE`"),
			cmdline.NewFlag("existing", &options.Existing, "the `ACTION` for a copy that differs: keep, replace, beside or update"),
			cmdline.NewFlag("dry-run", &options.DryRun, "show the parameters and the files, and write nothing"),
			newJSONFlag(&options.JSON)),
		Run: func(_ context.Context, args cmdline.Args) error { return add.RunCommand(args.GetAt(0), options) },
	}
}
