package engine

import (
	"context"
	"fmt"
	"os"

	"hookify/internal/store"
	"hookify/internal/store/queue"
	"hookify/runner"
	"hookify/runner/prestart"
)

// The arguments with which hookify starts itself.
const (
	jobCommand       = "job"
	supersededFlag   = "--superseded"
	schedulerCommand = "schedule-jobs"
)

// IsInternalCommand reports whether name is a subcommand that only hookify itself runs.
func IsInternalCommand(name string) bool {
	return name == jobCommand || name == schedulerCommand || name == runner.LibraryCommand || name == prestart.SupervisorCommand
}

// RunInternalCommand runs the subcommand args[0], for which IsInternalCommand is true.
func RunInternalCommand(ctx context.Context, args []string, stdin *os.File) error {
	switch {
	case args[0] == jobCommand:
		return runJob(ctx, stdin, len(args) > 1 && args[1] == supersededFlag)
	case args[0] == prestart.SupervisorCommand:
		return prestart.RunSupervisor(ctx, args[1:], stdin)
	case len(args) < 2:
		return fmt.Errorf("%s is an internal command and requires an argument", args[0])
	case args[0] == runner.LibraryCommand:
		path, err := runner.NormalizeLibrary(args[1])
		fmt.Println(path)
		return err
	}
	project := store.Project{Dir: args[1]}
	queue.OpenQueue(project).RunScheduler(jobExecutor{project})
	return nil
}
