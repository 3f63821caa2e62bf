package runner

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var signals struct {
	setup         sync.Once
	interruption  chan struct{} // closed when a fatal signal arrives
	isInterrupted atomic.Bool
	activeRuns    sync.RWMutex // read-locked while a child process is supervised
}

// postponeExit delays the exit on a fatal signal until release is called. After such a signal release blocks forever, so
// the result of a terminated process is never used as its response.
func postponeExit() (release func()) {
	signals.activeRuns.RLock()
	return func() {
		signals.activeRuns.RUnlock()
		if signals.isInterrupted.Load() {
			select {}
		}
	}
}

// catchSignals returns a channel that is closed on SIGINT, SIGTERM or SIGHUP, which children in other sessions do not
// receive. The handler starts threads, so it is installed only after a child has started.
func catchSignals() <-chan struct{} {
	signals.setup.Do(func() {
		signals.interruption = make(chan struct{})
		received := make(chan os.Signal, 1)
		for _, fatal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			if !signal.Ignored(fatal) {
				signal.Notify(received, fatal)
			}
		}
		go exitOnSignal(received)
	})
	return signals.interruption
}

func exitOnSignal(received <-chan os.Signal) {
	number, _ := (<-received).(syscall.Signal)
	signals.isInterrupted.Store(true)
	close(signals.interruption)
	signals.activeRuns.Lock()
	removeTempFiles(getTempNamePrefix(), time.Now().Add(TempRetention))
	os.Exit(128 + int(number))
}
