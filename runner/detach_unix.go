//go:build unix

package runner

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// startDetachedCmd starts template without process tree markers, so that it survives the termination of its caller.
func startDetachedCmd(template exec.Cmd) (*exec.Cmd, error) {
	markInheritedCloseOnExec()
	template.Env = slices.DeleteFunc(template.Environ(), func(entry string) bool { return strings.HasPrefix(entry, markerPrefix) })
	template.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return startWithRetry(template)
}

// IsPrivate reports whether the current user owns the file that info describes, and no other user has access to it.
func IsPrivate(info os.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}
