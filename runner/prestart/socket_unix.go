//go:build unix

package prestart

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"hookify/internal/strutil"
	"hookify/runner"
)

// This file uses x/sys/unix because package net links libc, which slows the start of every event.

const (
	socketName = "socket"
	// protocolVersion separates supervisors of incompatible releases.
	protocolVersion = "1"
)

var processAttributes struct {
	sync.Once
	text string
}

// getSupervisorDir returns the directory of the session's socket and loaders. A prestarted process inherits the
// supervisor's credentials, umask, limits and namespaces, so callers that differ in those get different supervisors.
func getSupervisorDir(sessionDir string) string {
	processAttributes.Do(func() {
		syscall.ForkLock.RLock() // no child must inherit the temporary umask
		umask := unix.Umask(0o077)
		unix.Umask(umask)
		syscall.ForkLock.RUnlock()
		priority, _ := unix.Getpriority(unix.PRIO_PROCESS, 0)
		text := fmt.Appendln(nil, os.Geteuid(), os.Getegid(), umask, priority)
		for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_CPU, unix.RLIMIT_DATA, unix.RLIMIT_FSIZE, unix.RLIMIT_NOFILE, unix.RLIMIT_STACK} {
			var limit unix.Rlimit
			_ = unix.Getrlimit(resource, &limit)
			text = fmt.Appendln(text, limit.Cur, limit.Max)
		}
		for _, namespace := range []string{"mnt", "net", "pid"} {
			id, _ := os.Readlink("/proc/self/ns/" + namespace)
			text = append(text, id...)
		}
		processAttributes.text = string(text)
	})
	return filepath.Join(os.TempDir(), runner.TempNamePrefix+"prestart-"+strutil.ComputeDigest(protocolVersion, sessionDir, processAttributes.text))
}

// openSocket creates a socket and calls attach with the address of the socket in dir, which must be private to this user.
func openSocket(dir string, attach func(fd int, address unix.Sockaddr) error) (*os.File, error) {
	directory, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	if info, err := directory.Stat(); err != nil || !runner.IsPrivate(info) {
		return nil, os.ErrPermission
	}
	if runtime.GOOS == "linux" { // an address is limited to 108 bytes
		dir = "/proc/self/fd/" + strconv.Itoa(int(directory.Fd()))
	}
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		syscall.ForkLock.RUnlock()
		return nil, err
	}
	socket := adoptDescriptor(fd)
	syscall.ForkLock.RUnlock()
	if err := attach(fd, &unix.SockaddrUnix{Name: filepath.Join(dir, socketName)}); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return socket, nil
}

// adoptDescriptor returns fd as a close-on-exec file that supports deadlines. The caller holds syscall.ForkLock.
func adoptDescriptor(fd int) *os.File {
	unix.CloseOnExec(fd)
	_ = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "prestart")
}

// callWhenReadable calls receive, under syscall.ForkLock, until it returns an error other than EAGAIN or EINTR.
func callWhenReadable(socket *os.File, receive func(fd int) error) (err error) {
	connection, pollErr := socket.SyscallConn()
	if pollErr == nil {
		pollErr = connection.Read(func(fd uintptr) bool {
			syscall.ForkLock.RLock()
			defer syscall.ForkLock.RUnlock()
			for err = unix.EINTR; errors.Is(err, unix.EINTR); {
				err = receive(int(fd))
			}
			return !errors.Is(err, unix.EAGAIN)
		})
	}
	return errors.Join(pollErr, err)
}

func acceptConnection(listener *os.File) (connection *os.File, err error) {
	err = callWhenReadable(listener, func(fd int) error {
		accepted, _, err := unix.Accept(fd)
		if err == nil {
			connection = adoptDescriptor(accepted)
		}
		return err
	})
	return connection, err
}

// sendMessage sends a short text and duplicates of files.
func sendMessage(socket *os.File, text string, files []*os.File) error {
	fds := make([]int, len(files))
	for index, file := range files {
		fds[index] = int(file.Fd())
	}
	return unix.Sendmsg(int(socket.Fd()), []byte(text), unix.UnixRights(fds...), nil, 0)
}

// receiveMessage receives one line of text, and the files that sendMessage sent with it.
func receiveMessage(socket *os.File) (text string, files []*os.File, err error) {
	err = callWhenReadable(socket, func(fd int) error {
		data, control := make([]byte, 128), make([]byte, unix.CmsgSpace(4*handoffFileCount))
		dataSize, controlSize, _, _, err := unix.Recvmsg(fd, data, control, 0)
		if err != nil {
			return err
		}
		text = string(data[:dataSize])
		messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
		for index := range messages {
			fds, _ := unix.ParseUnixRights(&messages[index])
			for _, received := range fds {
				files = append(files, adoptDescriptor(received))
			}
		}
		return nil
	})
	return text, files, err
}
