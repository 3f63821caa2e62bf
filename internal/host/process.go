package host

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"hookify/internal/fsutil"
)

// The variables of a launcher that stays between the host and hookify.
const (
	ProcessIDVariable = "HOOKIFY_HOST_PID" // the host's process ID
	StdoutVariable    = "HOOKIFY_HOST_FD"  // a descriptor for the launcher's stdout, which bypasses its capture
)

var hostProcess struct {
	once sync.Once
	id   int
}

// GetProcessID returns the ID of the host process that called hookify. It removes ProcessIDVariable from the
// environment, so that an agent started by a hook does not inherit it.
func GetProcessID() int {
	hostProcess.once.Do(func() {
		id, err := strconv.Atoi(os.Getenv(ProcessIDVariable))
		if err != nil {
			id = os.Getppid()
		}
		hostProcess.id = id
		_ = os.Unsetenv(ProcessIDVariable)
	})
	return hostProcess.id
}

// GetBinDir returns the directory in which a launcher finds hookify if it is not on PATH.
func GetBinDir() string {
	return filepath.Join(fsutil.GetUserDir("XDG_STATE_HOME", ".local/state"), "hookify", "bin")
}

// ListBinaryDirs returns the directories in which a launcher searches for hookify, in order.
func ListBinaryDirs() []string {
	return append(filepath.SplitList(os.Getenv("PATH")), GetBinDir(), filepath.Join(fsutil.GetHomeDir(), "go", "bin"))
}
