package runner

import (
	"bytes"
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// newSessionAttributes starts a session whose leader is killed when this process dies. Pdeathsig tracks the forking
// thread, and Go terminates a thread only when a goroutine exits while locked to it, which none in this program does.
func newSessionAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func readProcessTable() (table []processInfo) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if process, exists := readProcessInfo(pid); exists {
			table = append(table, process)
		}
	}
	return table
}

func readProcessInfo(pid int) (process processInfo, exists bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	_, afterName, _ := bytes.CutLast(stat, []byte(")"))
	fields := strings.Fields(string(afterName))
	if len(fields) < 20 {
		return process, false
	}
	process = processInfo{pid: pid, isZombie: fields[0] == "Z" && fields[17] == "1"} // other threads may outlive the first
	process.parent, _ = strconv.Atoi(fields[1])
	process.session, _ = strconv.Atoi(fields[3])
	process.startTime, _ = strconv.ParseInt(fields[19], 10, 64)
	return process, true
}

func readEnvironment(pid int) []byte {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return env
}

func createAnonymousFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("hookify-job", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "job input"), nil
}

// markInheritedCloseOnExec prevents children from inheriting descriptors above 2 that the parent process left open.
func markInheritedCloseOnExec() { _ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) }
