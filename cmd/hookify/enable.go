package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/toggle"
)

const toggleDescription = "HOOK is any unambiguous part of its name. The setting is written to config.local.toml, which git ignores."

func newAllProjectsFlag(target *bool) cmdline.Flag {
	return cmdline.NewFlag("user", target, "for a user-level hook: apply to every project, not only this one")
}

func newEnableCommand() *cmdline.Command {
	options := toggle.Options{Enabled: true}
	return &cmdline.Command{
		Name: "enable", Category: categoryAuthoring, Summary: "enable a hook locally", Arguments: "HOOK",
		Description: toggleDescription,
		Examples:    []string{"hookify enable force-push"},
		Flags:       []cmdline.Flag{newAllProjectsFlag(&options.InAllProjects)},
		Run:         func(_ context.Context, args cmdline.Args) error { return toggle.RunCommand(args[0], options) },
	}
}

func newDisableCommand() *cmdline.Command {
	var options toggle.Options
	return &cmdline.Command{
		Name: "disable", Category: categoryAuthoring, Summary: "disable a hook locally", Arguments: "HOOK",
		Description: toggleDescription,
		Examples:    []string{"hookify disable force-push", "hookify disable tests-before-stop --for 1h"},
		Flags: []cmdline.Flag{
			cmdline.NewFuncFlag("for", "enable it again after this `DURATION`, such as 30m, 1h or 2d", options.SetDuration),
			newAllProjectsFlag(&options.InAllProjects),
		},
		Run: func(_ context.Context, args cmdline.Args) error { return toggle.RunCommand(args[0], options) },
	}
}
