package agent

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// dirVariable marks the copy of the process that RunOffline started, and contains its temporary directory.
const dirVariable = "HOOKIFY_OFFLINE_DIR"

// errOnline is why this process may have a network. While it is set, no client runs.
var errOnline = errors.New("main did not call agent.RunOffline")

// RunOffline is the body of a main or TestMain that runs clients, and returns its exit code. It calls prepare, which may
// use the network; then it starts the program again in a network namespace that has only loopback, where RunOffline
// calls run instead. Both get the same temporary directory.
//
// Where no such namespace can be created, run is still called, but CheckInstalled fails.
func RunOffline(prepare func(dir string) error, run func(dir string) int) int {
	if dir := os.Getenv(dirVariable); dir != "" {
		errOnline = enableLoopback()
		return run(dir)
	}
	dir, err := os.MkdirTemp("", "hookify-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = prepare(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), dirVariable+"="+dir)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := startWithoutNetwork(cmd); err != nil {
		errOnline = fmt.Errorf("cannot create a network namespace: %w", err)
		return run(dir)
	}
	if cmd.Wait() != nil {
		return 1
	}
	return 0
}
