package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/importer"
)

func newImportCommand() *cmdline.Command {
	var options importer.Options
	return &cmdline.Command{
		Name: "import", Category: categorySetup, Summary: "import Claude Code's native hooks and the hookify plugin's rule files",
		Description: "Scripts and rule files are not moved, and no hook is run. A hook that would behave differently is skipped.\n" +
			"`hookify uninstall` restores the imported hooks.",
		Examples: []string{"hookify import --dry-run", "hookify import", "hookify import --user"},
		Flags: append(newScopeFlags(&options.Scope, "import the user's settings instead of the project's", "import only the local settings and the rule files"),
			cmdline.NewFlag("dry-run", &options.DryRun, "print the changes as a diff, and make none"), newJSONFlag(&options.JSON)),
		Run: func(context.Context, cmdline.Args) error { return importer.RunCommand(options) },
	}
}
