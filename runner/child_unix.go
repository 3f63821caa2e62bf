//go:build unix

package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Process is a started session leader whose standard streams are pipes.
type Process struct {
	PID    int
	Marker string // the environment entry that identifies its descendants

	Stdin, Stdout, Stderr *os.File // the parent's ends, in non-blocking mode

	// Wait blocks until the process has exited. An error means that its status is unavailable.
	Wait func() (syscall.WaitStatus, error)
}

// StartProcess starts program with the arguments, directory and environment of command. The process inherits extraFiles
// as descriptors 3 and up. On Linux it is killed when this process dies.
func StartProcess(program string, command Command, extraFiles ...*os.File) (*Process, error) {
	markInheritedCloseOnExec()
	// exec.Cmd's own pipes are unsuitable: WaitDelay discards output that is written but not yet read.
	childStdin, stdin, stdinErr := os.Pipe()
	stdout, childStdout, stdoutErr := os.Pipe()
	stderr, childStderr, stderrErr := os.Pipe()
	defer CloseFiles(childStdin, childStdout, childStderr)
	process := &Process{Marker: newTreeMarker(), Stdin: stdin, Stdout: stdout, Stderr: stderr}

	var cmd *exec.Cmd
	err := errors.Join(stdinErr, stdoutErr, stderrErr)
	if err == nil {
		cmd, err = startWithRetry(exec.Cmd{
			Path: program, Args: command.Argv, Dir: command.Dir, Env: append(slices.Clip(command.Env), process.Marker),
			Stdin: childStdin, Stdout: childStdout, Stderr: childStderr, ExtraFiles: extraFiles, SysProcAttr: newSessionAttributes(),
		})
	}
	if err != nil {
		CloseFiles(stdin, stdout, stderr)
		return nil, err
	}
	process.PID = cmd.Process.Pid
	process.Wait = func() (syscall.WaitStatus, error) {
		err := cmd.Wait()
		if cmd.ProcessState == nil {
			return 0, err
		}
		return cmd.ProcessState.Sys().(syscall.WaitStatus), nil
	}
	return process, nil
}

// startWithRetry starts a copy of template, and retries for a second while its program is open for writing.
func startWithRetry(template exec.Cmd) (*exec.Cmd, error) {
	for delay := time.Millisecond; ; delay *= 2 {
		cmd := new(template)
		err := cmd.Start()
		if !errors.Is(err, syscall.ETXTBSY) || delay > 500*time.Millisecond {
			return cmd, err
		}
		time.Sleep(delay)
	}
}

// CloseFiles closes each of files. Nil and closed files are ignored.
func CloseFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// SuperviseProcess is RunCommand for a process that has already started. It closes the streams of process. If
// process.Wait fails, it terminates the process tree and returns that error.
func SuperviseProcess(ctx context.Context, process *Process, stdin []string) (Result, error) {
	defer postponeExit()()
	return superviseChild(ctx, newChild(process, stdin))
}

// A child is a Process whose streams are being copied.
type child struct {
	*Process
	output  *output
	readers sync.WaitGroup

	exited  chan struct{} // closed after status and waitErr are set
	status  syscall.WaitStatus
	waitErr error
}

func startChild(program string, command Command) (*child, error) {
	process, err := StartProcess(program, command)
	if err != nil {
		return nil, err
	}
	return newChild(process, command.Stdin), nil
}

func newChild(process *Process, stdin []string) *child {
	c := &child{Process: process, output: newOutput(), exited: make(chan struct{})}
	go func() {
		_ = WriteChunks(c.Stdin, stdin) // the process need not read its input
		_ = c.Stdin.Close()
	}()
	c.readers.Go(func() { copyPipe(&c.output.stdout, c.Stdout) })
	c.readers.Go(func() { copyPipe(&c.output.stderr, c.Stderr) })
	go func() {
		c.status, c.waitErr = c.Wait()
		close(c.exited)
	}()
	return c
}

// copyPipe copies pipe to destination until EOF. If the read deadline expires first, it also copies the buffered bytes.
func copyPipe(destination io.Writer, pipe *os.File) {
	const maxPipeCapacity = 1 << 20
	if _, err := io.Copy(destination, pipe); errors.Is(err, os.ErrDeadlineExceeded) {
		_, _ = destination.Write(ReadBufferedBytes(pipe, maxPipeCapacity))
	}
}

// ReadBufferedBytes returns up to limit bytes from the non-blocking pipe without waiting, regardless of its deadline.
func ReadBufferedBytes(pipe *os.File, limit int) []byte {
	buffer, count := make([]byte, limit), 0
	if connection, err := pipe.SyscallConn(); err == nil {
		_ = connection.Control(func(fd uintptr) { count, _ = syscall.Read(int(fd), buffer) })
	}
	return buffer[:max(0, count)]
}

// terminateTree terminates the process and its descendants. Their output is still collected.
func (c *child) terminateTree() {
	tree := processTree{leader: c.PID, marker: c.Marker}
	tree.terminateMembers()
}

// collectStatus reads the remaining output, closes the streams and returns the exit status.
func (c *child) collectStatus() (exitCode int, signal string, err error) {
	defer CloseFiles(c.Stdin, c.Stdout, c.Stderr)
	exitCode = -1
	select {
	case <-c.exited:
		switch {
		case c.waitErr != nil:
			c.terminateTree()
			err = c.waitErr
		case c.status.Signaled():
			signal = getSignalName(c.status.Signal())
		default:
			exitCode = c.status.ExitStatus()
		}
	case <-time.After(killTimeout): // SIGKILL had no effect
	}
	c.stopWatchdog()
	deadline := time.Now().Add(drainTimeout)
	_ = c.Stdout.SetReadDeadline(deadline)
	_ = c.Stderr.SetReadDeadline(deadline)
	c.readers.Wait()
	return exitCode, signal, err
}

func getSignalName(signal syscall.Signal) string {
	return cmp.Or(unix.SignalName(signal), signal.String())
}
