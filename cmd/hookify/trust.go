package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/installcmd"
)

func newTrustCommand() *cmdline.Command {
	return &cmdline.Command{
		Name: "trust", Category: categorySetup, Summary: "let this project's hooks run under a user-wide registration",
		Description: "Trust covers this repository, its linked worktrees, and hooks that are added later.",
		Examples:    []string{"hookify trust"},
		Run:         func(context.Context, cmdline.Args) error { return installcmd.RunTrust() },
	}
}

func newUntrustCommand() *cmdline.Command {
	return &cmdline.Command{
		Name: "untrust", Category: categorySetup, Summary: "revoke this project's trust",
		Examples: []string{"hookify untrust"},
		Run:      func(context.Context, cmdline.Args) error { return installcmd.RunUntrust() },
	}
}
