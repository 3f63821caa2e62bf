//go:build unix

package runner

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	termTimeout  = 300 * time.Millisecond // from SIGTERM to SIGKILL
	killTimeout  = time.Second            // from SIGKILL until a surviving process is abandoned
	markerPrefix = "HOOKIFY_TREE_"
)

// A processTree is a session leader and all of its descendants.
type processTree struct {
	leader     int
	marker     string        // an inherited environment entry, which identifies a daemon with a new session and parent
	startTimes map[int]int64 // of each member found so far, by PID
}

// A processInfo is one row of the system's process table.
type processInfo struct {
	pid, parent, session int
	startTime            int64
	isZombie             bool
}

func newTreeMarker() string { return markerPrefix + strconv.FormatUint(rand.Uint64(), 36) + "=1" }

// IsProcessRunning reports whether the process pid exists and is not a zombie.
func IsProcessRunning(pid int) bool {
	process, exists := readProcessInfo(pid)
	return exists && !process.isZombie
}

// terminateMembers sends SIGTERM, then SIGKILL, and returns when no member is left.
func (t *processTree) terminateMembers() {
	t.startTimes = map[int]int64{}
	t.sendSignal(t.listMembers(), syscall.SIGTERM)
	for start := time.Now(); time.Since(start) < termTimeout+killTimeout; {
		time.Sleep(5 * time.Millisecond)
		members := t.listMembers()
		if len(members) == 0 {
			return
		}
		if time.Since(start) >= termTimeout {
			t.sendSignal(members, syscall.SIGKILL)
		}
	}
}

// sendSignal signals the leader's process group, which is atomic with respect to forks, and each of the other members.
func (t *processTree) sendSignal(members []int, signal syscall.Signal) {
	_ = syscall.Kill(-t.leader, signal)
	for _, pid := range members {
		if group, _ := syscall.Getpgid(pid); group != t.leader {
			_ = syscall.Kill(pid, signal)
		}
	}
}

// listMembers returns the PIDs of the tree's running processes.
func (t *processTree) listMembers() []int {
	table := readProcessTable()
	self, isReadable := readProcessInfo(os.Getpid())
	if !isReadable { // only the leader's process group can be checked
		if syscall.Kill(-t.leader, 0) != nil {
			return nil
		}
		return []int{t.leader}
	}
	var queue []processInfo
	children := map[int][]processInfo{}
	for _, process := range slices.DeleteFunc(table, func(process processInfo) bool { return process.isZombie }) {
		startTime, isKnown := t.startTimes[process.pid]
		switch {
		case process.session == t.leader: // a prestarted leader is older than this process
			queue = append(queue, process)
		case process.startTime < self.startTime:
		case isKnown && startTime == process.startTime, bytes.Contains(readEnvironment(process.pid), []byte(t.marker)):
			queue = append(queue, process)
		default:
			children[process.parent] = append(children[process.parent], process)
		}
	}
	var members []int
	for i := 0; i < len(queue); i++ {
		process := queue[i]
		t.startTimes[process.pid] = process.startTime
		members = append(members, process.pid)
		queue = append(queue, children[process.pid]...)
	}
	return members
}
