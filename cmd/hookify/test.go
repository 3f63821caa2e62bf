package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/hooktest"
)

func newTestCommand() *cmdline.Command {
	var options hooktest.Options
	return &cmdline.Command{
		Name: "test", Category: categoryAuthoring, Summary: "run the test cases in tests/*.toml", Arguments: "[NAME...]",
		Description: "NAME is a part of a case's name or file. It needs no host and no trust, and does not run user-level hooks.\n" +
			"Exits 1 if a case fails or a file is invalid.",
		Examples: []string{"hookify test", "hookify test force-push"},
		Flags:    []cmdline.Flag{cmdline.NewFlag("user", &options.User, "test the user-level hooks instead"), newJSONFlag(&options.JSON)},
		Run:      func(ctx context.Context, args cmdline.Args) error { return hooktest.RunCommand(ctx, args, options) },
	}
}
