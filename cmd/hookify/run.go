package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/runcmd"
	"hookify/internal/host"
	"hookify/internal/host/registry"
)

// newRunCommand returns a command without Run: runCommandLine passes an event to handleHostEvent.
func newRunCommand(options *runcmd.Options) *cmdline.Command {
	*options = runcmd.Options{Host: registry.GetDefaultHost().GetName(), Scope: string(host.User)}
	return &cmdline.Command{
		Name: "run", Category: categoryScripting, Summary: "handle a host's event: the payload on stdin, the response on stdout",
		Description: "Exits 2 only for a block. To try an event manually, use replay.",
		Examples:    []string{`echo '{"event": "pre_tool_use", "command": "ls"}' | hookify run`},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("host", &options.Host, "the `HOST` whose settings contain this registration"),
			cmdline.NewFlag("scope", &options.Scope, "the `SCOPE` of those settings: user, project or plugin"),
			cmdline.NewFlag("event", &options.Event, "the event's `NAME`, for payloads that lack it"),
			cmdline.NewFlag("timeout", &options.TimeoutSeconds, "the host's timeout in `SECONDS`"),
		},
	}
}

// handleHostEvent returns the exit code. A usage error must also produce a response, so that a permission event asks.
func handleHostEvent(ctx context.Context, args []string) int {
	var options runcmd.Options
	root := cmdline.Command{Name: "hookify", Subcommands: []*cmdline.Command{newRunCommand(&options)}}
	usageErr := root.ParseLine(args).CheckUsage()
	return runcmd.HandleEvent(ctx, options, usageErr)
}
