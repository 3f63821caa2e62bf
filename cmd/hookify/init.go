package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/installcmd"
)

func newInitCommand() *cmdline.Command {
	var acceptGuards bool
	return &cmdline.Command{
		Name: "init", Category: categorySetup, Summary: "create a hooks directory, register with the project's hosts and trust it",
		Description: "A new hooks directory gets the recipes snapshot and no-force-push, and destructive and protect-secrets if you " +
			"accept them. An existing one gets no hooks.",
		Examples: []string{"hookify init", "hookify init --yes"},
		Flags:    []cmdline.Flag{cmdline.NewFlag("yes", &acceptGuards, "add the offered guards without prompting").WithAlias("y")},
		Run:      func(context.Context, cmdline.Args) error { return installcmd.RunInit(acceptGuards) },
	}
}
