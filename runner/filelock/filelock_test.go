package filelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// testTimeout bounds a wait that is expected to be short.
const testTimeout = 20 * time.Second

// TestMain lets the test binary act as a child process: `filelock.test increment|hold LOCK FILE`.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "increment" && os.Args[1] != "hold" {
		panicOnError(os.Setenv("GORACE", "atexit_sleep_ms=0"))
		os.Exit(m.Run())
	}
	release, err := AcquireLock(context.Background(), os.Args[2])
	panicOnError(err)
	defer release()
	if os.Args[1] == "hold" {
		fmt.Println("locked")
		time.Sleep(testTimeout)
		return
	}
	content, _ := os.ReadFile(os.Args[3])
	count, _ := strconv.Atoi(string(content))
	time.Sleep(time.Millisecond)
	panicOnError(os.WriteFile(os.Args[3], []byte(strconv.Itoa(count+1)), 0o600))
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func newChildCommand(role, file string) *exec.Cmd {
	return exec.Command(os.Args[0], role, file+".lock", file)
}

func TestLockSerializesProcesses(t *testing.T) {
	counter := filepath.Join(t.TempDir(), "new", "counter")
	var group sync.WaitGroup
	for range 60 {
		group.Go(func() {
			if output, err := newChildCommand("increment", counter).CombinedOutput(); err != nil {
				t.Error(err, string(output))
			}
		})
	}
	group.Wait()
	if actual, _ := os.ReadFile(counter); string(actual) != "60" {
		t.Errorf("the file contains %s", actual)
	}
}

func TestCanceledWaiterReleasesLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, ok, err := TryLock(path)
	if !ok || err != nil {
		t.Fatal(ok, err)
	}
	if _, ok, err := TryLock(path); ok || err != nil {
		t.Fatal("a second holder:", ok, err)
	}
	shortCtx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := AcquireLock(shortCtx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	release()
	for range 3 {
		time.Sleep(time.Millisecond)
		lockAndRelease(t, path)
	}
}

func lockAndRelease(t *testing.T, path string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	release, err := AcquireLock(ctx, path)
	if err != nil {
		t.Fatal(err)
	}
	release()
}

func TestTheLockOfAKilledProcessIsFree(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	holder := newChildCommand("hold", file)
	stdout, err := holder.StdoutPipe()
	panicOnError(errors.Join(err, holder.Start()))
	_, err = stdout.Read(make([]byte, 1))
	panicOnError(err)
	panicOnError(holder.Process.Kill())
	_ = holder.Wait()
	lockAndRelease(t, file+".lock")
}

func TestLockFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	path := filepath.Join(t.TempDir(), "locks", "a")
	lockAndRelease(t, path)
	for _, created := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(created); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s: %v, %v", created, info, err)
		}
	}
}

func TestUncreatableLockReturnsError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	panicOnError(os.WriteFile(file, nil, 0o600))
	if _, err := AcquireLock(t.Context(), filepath.Join(file, "lock")); err == nil {
		t.Error("no error")
	}
}

func TestSlotsLimitConcurrency(t *testing.T) {
	dir := t.TempDir()
	var holders atomic.Int32
	var group sync.WaitGroup
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	for range 30 {
		group.Go(func() {
			release, err := AcquireSlot(ctx, dir, 3)
			if err != nil {
				t.Error(err)
				return
			}
			defer release()
			if n := holders.Add(1); n > 3 {
				t.Errorf("%d holders", n)
			}
			time.Sleep(2 * time.Millisecond)
			holders.Add(-1)
		})
	}
	group.Wait()
}

func TestWaiterAcquiresAnyReleasedSlot(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	first, err := AcquireSlot(ctx, dir, 2)
	panicOnError(err)
	defer first()
	second, err := AcquireSlot(ctx, dir, 2)
	panicOnError(err)
	time.AfterFunc(10*time.Millisecond, second)
	third, err := AcquireSlot(ctx, dir, 2)
	if err != nil {
		t.Fatal(err)
	}
	third()
}
