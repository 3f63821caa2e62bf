package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/doctor"
)

func newDoctorCommand() *cmdline.Command {
	var options doctor.Options
	return &cmdline.Command{
		Name: "doctor", Category: categoryInspection, Summary: "check the registrations, hooks and skills for errors",
		Description: "It runs no hook, and exits 1 if it reports an error or a warning.",
		Examples:    []string{"hookify doctor", "hookify doctor --fix"},
		Flags:       []cmdline.Flag{cmdline.NewFlag("fix", &options.Fix, "apply the unambiguous fixes"), newJSONFlag(&options.JSON)},
		Run:         func(ctx context.Context, _ cmdline.Args) error { return doctor.RunCommand(ctx, options) },
	}
}
