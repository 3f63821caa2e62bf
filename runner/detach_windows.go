package runner

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// createAnonymousFile returns a file that is deleted when its last handle is closed.
func createAnonymousFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "hookify-job-"+strconv.FormatUint(rand.Uint64(), 36))
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// startDetachedCmd starts template outside the host's job object if the host permits that, else inside it.
func startDetachedCmd(template exec.Cmd) (cmd *exec.Cmd, err error) {
	const detached = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	for _, flags := range []uint32{detached | windows.CREATE_BREAKAWAY_FROM_JOB, detached} {
		cmd = new(template)
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
		err = cmd.Start()
		if err == nil {
			break
		}
	}
	return cmd, err
}

// IsPrivate is always true: on Windows each user has a separate temporary directory.
func IsPrivate(os.FileInfo) bool { return true }
