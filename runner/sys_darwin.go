package runner

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// newSessionAttributes starts a session. macOS has no equivalent of Pdeathsig.
func newSessionAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func readProcessTable() []processInfo {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]processInfo, len(rows))
	for i := range rows {
		table[i] = convertProcessInfo(&rows[i])
	}
	return table
}

func readProcessInfo(pid int) (process processInfo, exists bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process, false
	}
	return convertProcessInfo(row), true
}

func convertProcessInfo(row *unix.KinfoProc) processInfo {
	const zombieState = 5 // SZOMB
	session, _ := unix.Getsid(int(row.Proc.P_pid))
	return processInfo{
		pid: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid), session: session,
		startTime: row.Proc.P_starttime.Nano(), isZombie: row.Proc.P_stat == zombieState,
	}
}

func readEnvironment(pid int) []byte {
	argsAndEnv, _ := unix.SysctlRaw("kern.procargs2", pid)
	return argsAndEnv
}

func createAnonymousFile() (*os.File, error) {
	file, err := os.CreateTemp("", "hookify-job-")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, err
}

// markInheritedCloseOnExec prevents children from inheriting descriptors above 2 that the parent process left open.
func markInheritedCloseOnExec() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
