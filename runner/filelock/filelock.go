// Package filelock provides locks and semaphores that exclude both goroutines and processes.
package filelock

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"hookify/internal/fsutil"
)

// AcquireLock blocks until it holds the exclusive lock on path, or returns the error of ctx. The file and its parent
// directories are created private, and are never removed. The system releases the lock of a process that dies.
func AcquireLock(ctx context.Context, path string) (release func(), err error) {
	return acquireAnyLock(ctx, time.Time{}, path)
}

// AcquireLockBefore is AcquireLock that returns context.DeadlineExceeded at deadline, unless that is zero. Unlike a
// context with a deadline, it starts a timer only if it has to wait.
func AcquireLockBefore(ctx context.Context, deadline time.Time, path string) (release func(), err error) {
	if !deadline.IsZero() && time.Until(deadline) <= 0 {
		return nil, context.DeadlineExceeded
	}
	return acquireAnyLock(ctx, deadline, path)
}

// TryLock is AcquireLock without blocking. If ok is false, release is nil.
func TryLock(path string) (release func(), ok bool, err error) {
	file := newFileLock(path)
	ok, err = file.TryLock()
	if fsutil.IsNotExist(err) {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			ok, err = file.TryLock()
		}
	}
	if err != nil {
		return nil, false, fmt.Errorf("cannot acquire a lock: %w", err)
	}
	if !ok {
		return nil, false, nil
	}
	return newReleaseFunc(file), true, nil
}

// AcquireSlot acquires one of slotCount locks in dir. Waiters are serialized by a further lock, which prevents starvation.
func AcquireSlot(ctx context.Context, dir string, slotCount int) (release func(), err error) {
	releaseQueue, err := AcquireLock(ctx, filepath.Join(dir, "turnstile"))
	if err != nil {
		return nil, err
	}
	defer releaseQueue()
	slots := make([]string, max(slotCount, 1))
	for i := range slots {
		slots[i] = filepath.Join(dir, "slot-"+strconv.Itoa(i))
	}
	return acquireAnyLock(ctx, time.Time{}, slots...)
}

// A lockResult is the outcome of waiting for one lock.
type lockResult struct {
	release func()
	err     error
}

// acquireAnyLock acquires the first of paths that becomes free. The blocking system call cannot be interrupted, so an
// abandoned waiter releases its lock as soon as it acquires it.
func acquireAnyLock(ctx context.Context, deadline time.Time, paths ...string) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if release, ok, err := TryLock(path); ok || err != nil {
			return release, err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !deadline.IsZero() {
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	results := make(chan lockResult)
	for _, path := range paths {
		go func() {
			result := waitForLock(path)
			select {
			case results <- result:
			case <-ctx.Done():
				if result.err == nil {
					result.release()
				}
			}
		}()
	}
	select {
	case result := <-results:
		return result.release, result.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func waitForLock(path string) (result lockResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = lockResult{err: fmt.Errorf("cannot acquire a lock: %v", cause)}
		}
	}()
	file := newFileLock(path)
	if err := file.Lock(); err != nil {
		return lockResult{err: fmt.Errorf("cannot acquire a lock: %w", err)}
	}
	return lockResult{release: newReleaseFunc(file)}
}

// newFileLock returns the lock for path. It opens the file non-blocking, in case it is a FIFO, and read-only, so that an
// unwritable file can be locked.
func newFileLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK), flock.SetPermissions(0o600))
}

func newReleaseFunc(file *flock.Flock) func() { return func() { _ = file.Unlock() } }
