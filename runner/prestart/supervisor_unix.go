//go:build unix

package prestart

import (
	"bufio"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"hookify/runner"
)

const (
	// idleTimeout is how long the supervisor, and each idle interpreter, outlives its last request.
	idleTimeout = 10 * time.Minute
	// checkInterval is how often the supervisor checks whether it must exit.
	checkInterval = 500 * time.Millisecond
)

// RunSupervisor serves requests on listener until the session ends or is idle for idleTimeout. args are the supervisor's
// directory, the result of readSocketID and the host's PID.
func RunSupervisor(ctx context.Context, args []string, listener *os.File) error {
	if len(args) != 3 {
		return errors.New(SupervisorCommand + " is an internal command and requires 3 arguments")
	}
	dir, socketID := args[0], args[1]
	hostPID, _ := strconv.Atoi(args[2])
	isSessionActive := func() bool {
		return readSocketID(dir) == socketID && (hostPID <= 0 || runner.IsProcessRunning(hostPID))
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fd, err := unix.Dup(int(listener.Fd())) // os.Stdin is in blocking mode
	if err != nil {
		return err
	}
	listener = adoptDescriptor(fd)
	loaderDir, err := os.MkdirTemp(dir, "loader")
	if err != nil {
		return err
	}
	interpreters := newPool(loaderDir)
	var connections sync.WaitGroup
	connections.Go(func() {
		defer stop()
		for {
			connection, err := acceptConnection(listener)
			if err != nil {
				return
			}
			connections.Go(func() { serveConnection(connection, interpreters) })
		}
	})
	interpreters.waitUntilIdle(ctx, isSessionActive)
	if readSocketID(dir) == socketID {
		_ = os.Remove(filepath.Join(dir, socketName))
	}
	_ = listener.Close()
	interpreters.closePool()
	connections.Wait()
	_ = os.RemoveAll(loaderDir)
	_ = os.Remove(dir) // fails if a successor is using it
	return nil
}

// serveConnection handles one run, and then schedules the start of an interpreter for the next.
func serveConnection(connection *os.File, interpreters *pool) {
	defer connection.Close()
	reader := bufio.NewReader(connection)
	line, _ := reader.ReadBytes('\n')
	required := new(request)
	if json.Unmarshal(line, required) != nil {
		return
	}
	defer interpreters.scheduleStart(required)
	process := interpreters.takeProcess(required)
	if process == nil {
		_, _ = connection.WriteString("\n")
		_, _ = io.Copy(io.Discard, reader)
		return
	}
	defer process.terminateProcess() // the client has died if it disconnects before the process exits
	err := sendMessage(connection, fmt.Sprintln(process.PID, process.Marker), process.listFiles())
	runner.CloseFiles(process.listFiles()...)
	if _, readErr := reader.ReadByte(); err != nil || readErr != nil {
		return
	}
	go func() {
		<-process.exited
		_, _ = fmt.Fprintln(connection, uint32(process.status))
	}()
	_, _ = io.Copy(io.Discard, reader)
}
