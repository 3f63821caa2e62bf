//go:build unix

package prestart

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"hookify/internal/fsutil"
	"hookify/internal/strutil"
	"hookify/runner"
)

// The protocol has one connection for each run. The client sends a request as one line of JSON. The supervisor responds
// with an empty line, or with "PID MARKER" and handoffFileCount descriptors. The client then sends a newline, and the
// supervisor responds with the wait status when the process has exited. The client disconnects after the run.
const (
	// handoffFileCount counts stdin, stdout, stderr, and the loader's input and output.
	handoffFileCount = 5
	// responseTimeout is how long the client waits for a response that is due before it starts the command normally.
	responseTimeout = 250 * time.Millisecond
	// A loader writes readySignal before it blocks, and startSignal before it lets the script run.
	readySignal, startSignal = "r", "a"
)

// RunCommand is runner.RunCommand, but uses an idle interpreter if the session's supervisor has one for command. From the
// second run of a script in a session on, it starts the supervisor, which prepares an interpreter for the next run.
func RunCommand(ctx context.Context, command runner.Command, options Options) (runner.Result, error) {
	required, entries := newRequest(command, options.EventVars)
	if required == nil || ctx.Err() != nil {
		return runner.RunCommand(ctx, command)
	}
	firstHostPID, hasRunBefore := recordRun(command, options)
	if !hasRunBefore {
		return runner.RunCommand(ctx, command)
	}
	if firstHostPID != options.HostPID { // it may be a shell that exits after each event
		options.HostPID = 0
	}
	if connection, err := connectSupervisor(options); err == nil {
		defer connection.Close()
		if result, ok := runPrestarted(ctx, connection, required, entries, command.Stdin); ok {
			return result, nil
		}
	}
	return runner.RunCommand(ctx, command)
}

// StopSupervisor makes the supervisor of the session in sessionDir exit, if there is one.
func StopSupervisor(sessionDir string) {
	_ = os.Remove(filepath.Join(getSupervisorDir(sessionDir), socketName))
}

// recordRun reports whether command has run in the session before, and the HostPID at that time. If not, it records this run.
func recordRun(command runner.Command, options Options) (firstHostPID int, hasRunBefore bool) {
	path := filepath.Join(options.SessionDir, "prestart-"+strutil.ComputeDigest(command.Argv...))
	content, err := fsutil.ReadFile(path, 64)
	if fsutil.IsNotExist(err) {
		_ = os.WriteFile(path, []byte(strconv.Itoa(options.HostPID)), 0o600)
	}
	firstHostPID, err = strconv.Atoi(content) // content is empty if the disk is full
	return firstHostPID, err == nil
}

// startMutex keeps the parallel hooks of one event from starting a supervisor each.
var startMutex sync.Mutex

// connectSupervisor connects to the session's supervisor, and starts it if necessary. The supervisor inherits a socket
// that is already listening, so no connection is refused while it starts.
func connectSupervisor(options Options) (*os.File, error) {
	dir := getSupervisorDir(options.SessionDir)
	startMutex.Lock()
	defer startMutex.Unlock()
	connection, err := openSocket(dir, unix.Connect)
	if errors.Is(err, unix.ECONNREFUSED) { // the supervisor was killed
		_ = os.Remove(filepath.Join(dir, socketName))
	} else if !errors.Is(err, os.ErrNotExist) {
		return connection, err
	}
	_ = os.Mkdir(dir, 0o700) // openSocket validates it
	listener, err := openSocket(dir, func(fd int, address unix.Sockaddr) error {
		return errors.Join(unix.Bind(fd, address), unix.Listen(fd, unix.SOMAXCONN))
	})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	socketID := readSocketID(dir)
	args := []string{SupervisorCommand, dir, socketID, strconv.Itoa(options.HostPID)}
	if _, err := runner.StartSelf(runner.Command{Argv: args, Dir: "/"}, listener); err != nil {
		return nil, err
	}
	return openSocket(dir, unix.Connect)
}

// readSocketID returns a value that identifies the socket file in dir, or "" if there is none.
func readSocketID(dir string) string {
	var stat unix.Stat_t
	if unix.Lstat(filepath.Join(dir, socketName), &stat) != nil {
		return ""
	}
	return strconv.FormatUint(stat.Ino, 10)
}

// runPrestarted runs the idle process for required, whose loader applies entries. If ok is false, there was none, its
// loader declined, or the supervisor died before it reported the exit status.
func runPrestarted(ctx context.Context, connection *os.File, required *request, entries, stdin []string) (result runner.Result, ok bool) {
	line, err := json.Marshal(required)
	if err != nil {
		return result, false
	}
	_ = connection.SetDeadline(time.Now().Add(responseTimeout))
	if _, err := connection.Write(append(line, '\n')); err != nil {
		return result, false
	}
	response, files, _ := receiveMessage(connection)
	defer runner.CloseFiles(files...)
	var process runner.Process
	if _, err := fmt.Sscan(response, &process.PID, &process.Marker); err != nil || len(files) != handoffFileCount {
		return result, false
	}
	process.Stdin, process.Stdout, process.Stderr = files[0], files[1], files[2]
	process.Wait = func() (syscall.WaitStatus, error) { return receiveStatus(connection, process.PID) }
	loaderInput, loaderOutput := files[3], files[4]
	go func() {
		_, _ = io.WriteString(loaderInput, required.Language.encodeEntries(entries))
		_ = loaderInput.Close()
	}()
	result, err = runner.SuperviseProcess(ctx, &process, stdin)
	if result.Canceled {
		return result, true
	}
	const expectedSignals = readySignal + startSignal
	return result, err == nil && string(runner.ReadBufferedBytes(loaderOutput, len(expectedSignals))) == expectedSignals
}

// receiveStatus blocks until the supervisor reports the wait status of the process pid. It fails if the supervisor has
// died, or has not responded for several responseTimeout intervals after the process exited.
func receiveStatus(connection *os.File, pid int) (syscall.WaitStatus, error) {
	_ = connection.SetDeadline(time.Time{})
	_, err := connection.WriteString("\n")
	for overdueCount := 0; err == nil || errors.Is(err, os.ErrDeadlineExceeded) && overdueCount < 4; {
		_ = connection.SetReadDeadline(time.Now().Add(responseTimeout))
		var response string
		response, _, err = receiveMessage(connection)
		if err == nil {
			status, err := strconv.ParseUint(strings.TrimSpace(response), 10, 32)
			return syscall.WaitStatus(status), err
		}
		if !runner.IsProcessRunning(pid) {
			overdueCount++
		}
	}
	return 0, err
}
