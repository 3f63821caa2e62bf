package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/statecmd"
)

func newStateCommand() *cmdline.Command {
	var options statecmd.Options
	bindOperation := func(operation statecmd.Operation) func(context.Context, cmdline.Args) error {
		return func(_ context.Context, args cmdline.Args) error { return statecmd.RunCommand(operation, args, options) }
	}
	return &cmdline.Command{
		Name: "state", Category: categoryScripting, Summary: "store values for a session, or across sessions, under a lock",
		Description: "Secrets in values are masked. Exits 3 if the state cannot be read or written.",
		Examples: []string{
			"hookify state add edits",
			`hookify state set --changed tests "$result" && echo "The tests now $result"`,
			"hookify state get --project last-release",
		},
		Flags: []cmdline.Flag{cmdline.NewFlag("project", &options.Project, "share the value among this project's sessions")},
		Subcommands: []*cmdline.Command{
			{Name: "get", Summary: "print a value, or DEFAULT; exits 1 if there is neither", Arguments: "KEY [DEFAULT]", Run: bindOperation(statecmd.PrintValue)},
			{
				Name: "set", Summary: "store a value; an empty one deletes the key", Arguments: "KEY VALUE", Run: bindOperation(statecmd.SetValue),
				Flags: []cmdline.Flag{cmdline.NewFlag("changed", &options.Changed, "exit 0 only if the stored value was different")},
			},
			{Name: "add", Summary: "add NUMBER, 1 by default, to a value and print the sum", Arguments: "KEY [NUMBER]", Run: bindOperation(statecmd.AddValue)},
		},
	}
}
