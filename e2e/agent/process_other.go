//go:build !linux

package agent

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("only Linux has network namespaces")

func startWithoutNetwork(*exec.Cmd) error { return errNotLinux }

func enableLoopback() error { return errNotLinux }

// killGroupOnCancel does nothing, because no client runs on this system.
func killGroupOnCancel(*exec.Cmd) {}
