//go:build unix

package runcmd

import (
	"os"
	"strconv"
	"syscall"

	"hookify/internal/host"
)

// openHostStdout returns the descriptor in host.StdoutVariable, or else os.Stdout. Hooks inherit neither the variable nor
// the descriptor, because the host waits for a background process that has it open.
func openHostStdout() *os.File {
	descriptor, err := strconv.Atoi(os.Getenv(host.StdoutVariable))
	if err != nil {
		return os.Stdout
	}
	_ = os.Unsetenv(host.StdoutVariable)
	// If a wrapper such as npm's has closed the descriptor, the runtime may have reused its number for a regular file.
	var stat syscall.Stat_t
	if syscall.Fstat(descriptor, &stat) != nil || stat.Mode&syscall.S_IFMT != syscall.S_IFSOCK && stat.Mode&syscall.S_IFMT != syscall.S_IFIFO {
		return os.Stdout
	}
	syscall.CloseOnExec(descriptor)
	return os.NewFile(uintptr(descriptor), "the host's stdout")
}
