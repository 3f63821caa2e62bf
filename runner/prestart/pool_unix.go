//go:build unix

package prestart

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"hookify/internal/fsutil"
	"hookify/runner"
)

const (
	// The limits of one session's idle interpreters. A script that exceeds them is started normally.
	maxIdleProcesses = 24
	maxIdleMemoryMiB = 256
	// startDelay keeps the start of an interpreter from competing with the event's other hooks and its tool call.
	startDelay = 100 * time.Millisecond
	// probeTimeout is how long an interpreter may take to reach the loader.
	probeTimeout = 10 * time.Second
)

// A pool holds at most one idle interpreter for each script.
type pool struct {
	loaderDir string

	mutex       sync.Mutex
	slots       map[string]*slot // by the command's Argv; nil after closePool
	lastRequest time.Time
}

// A slot is the state of one script's latest request. A different request replaces the slot.
type slot struct {
	request     *request
	lastRequest time.Time
	process     *interpreter // nil if none is idle
	isSupported func() bool  // probes the interpreter once
}

func newPool(loaderDir string) *pool {
	return &pool{loaderDir: loaderDir, slots: map[string]*slot{}, lastRequest: time.Now()}
}

func (r *request) getSlotKey() string { return strings.Join(r.Command.Argv, "\x00") }

// takeProcess removes and returns the idle interpreter for required, or returns nil.
func (p *pool) takeProcess(required *request) (process *interpreter) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.lastRequest = time.Now()
	key := required.getSlotKey()
	if current := p.slots[key]; current != nil && reflect.DeepEqual(current.request, required) {
		current.lastRequest = p.lastRequest
		process, current.process = current.process, nil
		return process
	}
	p.deleteSlot(key)
	memoryMiB := required.Language.getLoader().memoryMiB
	for _, other := range p.slots {
		memoryMiB += other.request.Language.getLoader().memoryMiB
	}
	if p.slots != nil && len(p.slots) < maxIdleProcesses && memoryMiB <= maxIdleMemoryMiB {
		p.slots[key] = &slot{request: required, lastRequest: p.lastRequest, isSupported: sync.OnceValue(func() bool { return p.probeInterpreter(*required) })}
	}
	return nil
}

// scheduleStart starts an interpreter in the slot of required after startDelay, unless the slot has one.
func (p *pool) scheduleStart(required *request) {
	time.AfterFunc(startDelay, func() {
		p.mutex.Lock()
		current := p.slots[required.getSlotKey()]
		p.mutex.Unlock()
		if current == nil || !current.isSupported() {
			return
		}
		p.mutex.Lock()
		defer p.mutex.Unlock()
		// A command with a shebang could have come to name another interpreter, which would run the script at once.
		isCurrent := p.slots[required.getSlotKey()] == current && current.request.isUpToDate()
		if isCurrent && current.process == nil {
			current.process, _ = p.startInterpreter(*current.request)
		}
	})
}

// probeInterpreter reports whether the interpreter of required runs the loader. It is given an empty script, because one
// that ignores the loader would run the real script early.
func (p *pool) probeInterpreter(required request) bool {
	required.Program = required.Interpreter[0]
	required.Command.Argv = append(slices.Clip(required.Interpreter), os.DevNull)
	process, err := p.startInterpreter(required)
	if err != nil {
		return false
	}
	defer process.terminateProcess()
	_ = process.loaderOutput.SetReadDeadline(time.Now().Add(probeTimeout))
	signal := make([]byte, len(readySignal))
	_, _ = process.loaderOutput.Read(signal)
	return string(signal) == readySignal
}

// waitUntilIdle expires unused slots until ctx is done, isSessionActive returns false or idleTimeout has passed since the
// last request.
func (p *pool) waitUntilIdle(ctx context.Context, isSessionActive func() bool) {
	for isIdle := false; !isIdle && isSessionActive(); {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkInterval):
		}
		p.mutex.Lock()
		for key, current := range p.slots {
			if time.Since(current.lastRequest) >= idleTimeout {
				p.deleteSlot(key)
			}
		}
		isIdle = time.Since(p.lastRequest) >= idleTimeout
		p.mutex.Unlock()
	}
}

// closePool terminates the idle interpreters, and prevents new ones.
func (p *pool) closePool() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for key := range p.slots {
		p.deleteSlot(key)
	}
	p.slots = nil
}

func (p *pool) deleteSlot(key string) {
	if current := p.slots[key]; current != nil && current.process != nil {
		current.process.terminateProcess()
	}
	delete(p.slots, key)
}

// An interpreter is a process that blocks in its loader.
type interpreter struct {
	*runner.Process
	loaderInput, loaderOutput *os.File

	exited chan struct{} // closed after status is set
	status syscall.WaitStatus
}

func (p *pool) startInterpreter(required request) (*interpreter, error) {
	spec, command := required.Language.getLoader(), required.Command
	if path := filepath.Join(p.loaderDir, spec.fileName); !fsutil.PathExists(path) {
		if !fsutil.PathExists(p.loaderDir) {
			return nil, os.ErrNotExist
		}
		if err := fsutil.WriteFile(path, spec.source, 0o600); err != nil {
			return nil, err
		}
	}
	command.Env = append(slices.Clip(command.Env), required.Language.formatLoaderEntry(p.loaderDir, command))
	childInput, loaderInput, inputErr := os.Pipe()
	loaderOutput, childOutput, outputErr := os.Pipe()
	defer runner.CloseFiles(childInput, childOutput)
	process := &interpreter{loaderInput: loaderInput, loaderOutput: loaderOutput, exited: make(chan struct{})}
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		process.Process, err = runner.StartProcess(required.Program, command, childInput, childOutput)
	}
	if err != nil {
		runner.CloseFiles(loaderInput, loaderOutput)
		return nil, err
	}
	go func() {
		status, err := process.Wait()
		if err != nil {
			panic(err) // clients start normally when the supervisor dies; a zero status would pass for success
		}
		process.status = status
		close(process.exited)
	}()
	return process, nil
}

// listFiles returns the parent's ends of the pipes, in the order of the protocol.
func (i *interpreter) listFiles() []*os.File {
	return []*os.File{i.Stdin, i.Stdout, i.Stderr, i.loaderInput, i.loaderOutput}
}

// terminateProcess closes the pipes, and kills the process group unless its leader has exited.
func (i *interpreter) terminateProcess() {
	select {
	case <-i.exited:
	default:
		_ = syscall.Kill(-i.PID, syscall.SIGKILL)
	}
	runner.CloseFiles(i.listFiles()...)
}
