package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/update"
)

func newUpdateCommand() *cmdline.Command {
	var options update.Options
	return &cmdline.Command{
		Name: "update", Category: categorySetup, Summary: "fetch the git sources of extends into .hookify/vendor/, and pin them",
		Examples: []string{"hookify update", "hookify update --check    # in CI"},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("check", &options.Check, "fetch nothing, and exit 1 if a copy differs from extends.lock"),
			cmdline.NewFlag("user", &options.User, "use the user's hooks directory"),
		},
		Run: func(ctx context.Context, _ cmdline.Args) error { return update.RunCommand(ctx, options) },
	}
}
