// Package runner starts processes: it selects interpreters, terminates process trees and detaches jobs.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"hookify/internal/diagnostic"
)

const (
	// drainTimeout is how long output is read after the exit if a descendant keeps the pipe open: `exec > >(tee log)`.
	drainTimeout = 25 * time.Millisecond
	// watchdogDelay is how long a process runs without a watchdog. Most hooks exit sooner and avoid its cost.
	watchdogDelay = 40 * time.Millisecond
)

// The codes of the diagnostics that this package returns.
const (
	CodeEmptyCommand    diagnostic.Code = "empty_command"
	CodeProgramNotFound diagnostic.Code = "program_not_found"
	CodeNotExecutable   diagnostic.Code = "not_executable"
	CodeStartFailed     diagnostic.Code = "start_failed"
)

// A Command is a program to run.
type Command struct {
	Argv  []string
	Dir   string   // "" is the current directory
	Env   []string // the complete environment; the last entry for a name takes precedence
	Stdin []string // chunks that are written in order, without being concatenated
}

// A Result is the exit status and the output of a process.
type Result struct {
	ExitCode            int    // -1 if the process did not exit normally
	Signal              string // the signal that terminated it, such as "SIGKILL"
	Stdout, Stderr      string
	Canceled            bool // it was terminated because the context was done, regardless of ExitCode
	OutputLimitExceeded bool // it was terminated because its stdout exceeded MaxStdout
}

// RunCommand runs command in a new session, without a terminal, and returns when it exits. Its background processes keep
// running. If ctx is done first, the whole process tree is terminated. An error means that command could not start.
//
// From the first call on, SIGINT, SIGTERM and SIGHUP terminate all running process trees and then this process. If this
// process is killed after watchdogDelay, the process group of command is killed too.
func RunCommand(ctx context.Context, command Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{ExitCode: -1, Canceled: true}, nil
	}
	program, err := command.FindProgram()
	if err != nil {
		return Result{}, err
	}
	defer postponeExit()()
	child, err := startChild(program, command)
	if err != nil {
		return Result{}, newStartError(command, err)
	}
	return superviseChild(ctx, child)
}

// superviseChild waits until child exits, or terminates its process tree when ctx is done, a signal arrives or its
// output exceeds the limit.
func superviseChild(ctx context.Context, child *child) (result Result, err error) {
	interruption, watchdogTimer := catchSignals(), time.After(watchdogDelay)
	for isRunning := true; isRunning; {
		select {
		case <-watchdogTimer:
			child.startWatchdog()
			continue
		case <-ctx.Done():
			result.Canceled = true
		case <-interruption:
			result.Canceled = true
		case <-child.output.stdout.limitExceeded:
		case <-child.exited:
		}
		isRunning = false
	}
	if result.Canceled || child.output.stdout.isLimitExceeded() {
		child.terminateTree()
	}
	result.ExitCode, result.Signal, err = child.collectStatus()
	result.Stdout = child.output.stdout.String()
	result.Stderr = child.output.stderr.String()
	result.OutputLimitExceeded = child.output.stdout.isLimitExceeded()
	return result, err
}

// newStartError adds a hint to err, because the system reports ENOENT for a missing directory, program or interpreter.
func newStartError(command Command, err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	failure := &diagnostic.Diagnostic{Code: CodeStartFailed, Message: fmt.Sprintf("cannot start %s: %v", command.Argv[0], err)}
	info, dirErr := os.Stat(command.Dir)
	switch {
	case command.Dir != "" && (dirErr != nil || !info.IsDir()):
		failure.Hint = "there is no directory " + command.Dir
	case errors.Is(err, syscall.ENOENT), errors.Is(err, syscall.ENOEXEC):
		failure.Hint = "check its #! line, or put its interpreter before it"
	case errors.Is(err, syscall.EINVAL):
		failure.Hint = "an argument contains a NUL byte"
	}
	return failure
}
