package main

import (
	"context"
	"strings"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/schema"
)

func newSchemaCommand() *cmdline.Command {
	var options schema.Options
	return &cmdline.Command{
		Name: "schema", Category: categoryAuthoring, Summary: "print a JSON Schema, or configure editors to complete and validate hook files",
		Arguments: "[" + strings.Join(schema.ListNames(), " | ") + "]",
		Examples:  []string{"hookify schema hook", "hookify schema --write"},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("write", &options.Write, "write the schemas into the hooks directory, and configure Taplo and Tombi"),
			cmdline.NewFlag("user", &options.User, "with --write, use the user's hooks directory"),
		},
		Run: func(_ context.Context, args cmdline.Args) error {
			return schema.RunCommand(schema.Kind(args.GetAt(0)), options)
		},
	}
}
