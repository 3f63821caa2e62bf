//go:build unix

// Peak runs a program and writes its peak memory, in bytes, to a file: peak FILE PROGRAM [ARG...].
//
// The kernel starts a child's count at its parent's size. The benchmark is large, so it measures through this
// program, which is about as small as an empty one.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	streams := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	child, err := os.StartProcess(os.Args[2], os.Args[2:], &os.ProcAttr{Files: streams})
	exitOnError(err)
	state, err := child.Wait()
	exitOnError(err)
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	exitOnError(os.WriteFile(os.Args[1], []byte(strconv.Itoa(int(peak))), 0o600))
	os.Exit(state.ExitCode())
}

func exitOnError(err error) {
	if err != nil {
		_, _ = os.Stderr.WriteString("peak: " + err.Error() + "\n")
		os.Exit(1)
	}
}
