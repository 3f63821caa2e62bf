package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/installcmd"
)

func newInstallCommand() *cmdline.Command {
	var options installcmd.Options
	return &cmdline.Command{
		Name: "install", Category: categorySetup, Summary: "register hookify with a host",
		Description: "The rest of a settings file is preserved byte for byte.",
		Examples:    []string{"hookify install", "hookify install --host codex", "hookify install --user --dry-run"},
		Flags:       newInstallFlags(&options),
		Run:         func(context.Context, cmdline.Args) error { return installcmd.RunInstall(options) },
	}
}

func newUninstallCommand() *cmdline.Command {
	var options installcmd.Options
	return &cmdline.Command{
		Name: "uninstall", Category: categorySetup, Summary: "remove hookify from the settings of one host, or of all",
		Description: "Imported hooks are restored to the settings. The other files of the hooks directory remain.",
		Examples:    []string{"hookify uninstall", "hookify uninstall --user", "hookify uninstall --purge"},
		Flags: append(newInstallFlags(&options),
			cmdline.NewFlag("purge", &options.Purge, "also delete this project's journal, sessions, stored values and trust")),
		Run: func(context.Context, cmdline.Args) error { return installcmd.RunUninstall(options) },
	}
}

func newInstallFlags(options *installcmd.Options) []cmdline.Flag {
	return append(newScopeFlags(&options.Scope, "the user's settings, for every project", "this project's local settings"),
		cmdline.NewFlag("host", &options.Hosts, "the `HOST`: "+formatHostNames()),
		cmdline.NewFlag("dry-run", &options.DryRun, "print the changes as a diff, and make none"))
}
