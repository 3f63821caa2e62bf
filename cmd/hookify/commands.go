package main

import (
	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/runcmd"
)

// listCommands returns the subcommands in the order of the help, grouped by category.
func listCommands() []*cmdline.Command {
	return []*cmdline.Command{
		newInitCommand(),
		newImportCommand(),
		newInstallCommand(),
		newUninstallCommand(),
		newUpdateCommand(),
		newTrustCommand(),
		newUntrustCommand(),
		newCompletionCommand(),

		newNewCommand(),
		newSchemaCommand(),
		newAddCommand(),
		newRemoveCommand(),
		newEnableCommand(),
		newDisableCommand(),
		newApproveCommand(),
		newTestCommand(),

		newListCommand(),
		newStatusCommand(),
		newDoctorCommand(),
		newReplayCommand(),
		newLogCommand(),
		newFlowCommand(),
		newVersionCommand(),

		newGetCommand(),
		newStateCommand(),
		newMaskCommand(),
		newRunCommand(new(runcmd.Options)),
	}
}
