//go:build unix

package runner

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// watchdogScript reads lists of PIDs from a pipe whose write end only this process holds. When this process dies, it kills
// the process groups in the last list and removes the temporary files.
const watchdogScript = `while read -r line; do pids=$line; done; for pid in $pids; do kill -s KILL -- "-$pid"; done; command -p rm -f -- "$1"*`

// watchdog is one shell for all children, which runs while pids is not empty.
var watchdog struct {
	sync.Mutex
	pids  []string
	cmd   *exec.Cmd
	input io.Writer
}

// startWatchdog adds c to the watchdog, which it starts if necessary. If that fails, c runs without one.
func (c *child) startWatchdog() {
	watchdog.Lock()
	defer watchdog.Unlock()
	if len(watchdog.pids) == 0 {
		cmd := exec.Command(systemShell, "-c", watchdogScript, "hookify-watchdog", filepath.Join(os.TempDir(), getTempNamePrefix()))
		cmd.Env = []string{}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		input, err := cmd.StdinPipe() // cmd keeps it open until Wait
		if err != nil || cmd.Start() != nil {
			return
		}
		watchdog.cmd, watchdog.input = cmd, input
	}
	watchdog.pids = append(watchdog.pids, strconv.Itoa(c.PID))
	_, _ = io.WriteString(watchdog.input, strings.Join(watchdog.pids, " ")+"\n")
}

// stopWatchdog removes c from the watchdog, so that its background processes survive. After the last child it kills the
// watchdog, before the pipe is closed.
func (c *child) stopWatchdog() {
	watchdog.Lock()
	defer watchdog.Unlock()
	index := slices.Index(watchdog.pids, strconv.Itoa(c.PID))
	if index < 0 {
		return
	}
	watchdog.pids = slices.Delete(watchdog.pids, index, index+1)
	if len(watchdog.pids) > 0 {
		_, _ = io.WriteString(watchdog.input, strings.Join(watchdog.pids, " ")+"\n")
		return
	}
	_ = watchdog.cmd.Process.Kill()
	_ = watchdog.cmd.Wait()
}
