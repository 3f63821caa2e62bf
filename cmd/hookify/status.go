package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/status"
)

func newStatusCommand() *cmdline.Command {
	var asJSON bool
	return &cmdline.Command{
		Name: "status", Category: categoryInspection, Summary: "show registrations, each event's hooks in order, and diagnostics",
		Description: "It runs no hook.",
		Examples:    []string{"hookify status"},
		Flags:       []cmdline.Flag{newJSONFlag(&asJSON)},
		Run:         func(context.Context, cmdline.Args) error { return status.RunStatus(asJSON) },
	}
}

func newListCommand() *cmdline.Command {
	var asJSON bool
	return &cmdline.Command{
		Name: "list", Category: categoryInspection, Summary: "list the hooks and workflows, one on each line",
		Examples: []string{"hookify list"},
		Flags:    []cmdline.Flag{newJSONFlag(&asJSON)},
		Run:      func(context.Context, cmdline.Args) error { return status.RunList(asJSON) },
	}
}
