package prestart

import (
	"context"
	"errors"
	"os"

	"hookify/runner"
)

// RunCommand is runner.RunCommand: Windows starts every interpreter normally.
func RunCommand(ctx context.Context, command runner.Command, _ Options) (runner.Result, error) {
	return runner.RunCommand(ctx, command)
}

// StopSupervisor does nothing on Windows.
func StopSupervisor(string) {}

// RunSupervisor is not supported on Windows.
func RunSupervisor(context.Context, []string, *os.File) error { return errors.ErrUnsupported }
