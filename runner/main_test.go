package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// testTimeout bounds a wait that is expected to be short. Children that panicOnError be terminated sleep longer.
const testTimeout = 20 * time.Second

// TestMain lets the test binary act as a child process: `runner.test helper ROLE ARGS...`.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "helper" {
		runHelper(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
	if len(os.Args) == 3 && os.Args[1] == LibraryCommand {
		path, err := NormalizeLibrary(os.Args[2])
		panicOnError(err)
		fmt.Print(path)
		os.Exit(0)
	}
	panicOnError(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	os.Exit(m.Run())
}

func runHelper(role string, args []string) {
	switch role {
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "exit":
		fmt.Print("out")
		fmt.Fprint(os.Stderr, "err")
		code, _ := strconv.Atoi(args[0])
		os.Exit(code)
	case "print-context":
		dir, _ := os.Getwd()
		fmt.Print(dir, " ", os.Getenv("COLOR"))
	case "flood":
		for chunk := strings.Repeat("y", 1<<16); ; {
			fmt.Print(chunk)
		}
	case "flood-stderr":
		fmt.Fprint(os.Stderr, strings.Repeat("é", 3*MaxStderr), "the end")
	case "ignore-term": // writes its pid to a file and ignores TERM
		signal.Ignore(syscall.SIGTERM)
		writeFileAtomically(args[0], strconv.Itoa(os.Getpid()))
		time.Sleep(3 * testTimeout)
	case "start-background": // starts a background child that inherits its streams
		child := newHelperCmd("ignore-term", args[0])
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		panicOnError(child.Start())
		fmt.Print("response")
	case "run": // acts as hookify with one hook
		result, err := RunCommand(context.Background(), Command{Argv: args, Env: os.Environ()})
		fmt.Print("answered ", result, err)
	case "detach":
		panicOnError(StartDetached([]string{"helper", "job", args[0]}, strings.Repeat("x", 5<<20), "tail"))
	case "job": // reads stdin after the file "go" appears
		writeFileAtomically(filepath.Join(args[0], "pid"), strconv.Itoa(os.Getpid()))
		waitForFile(filepath.Join(args[0], "go"))
		input, _ := io.ReadAll(os.Stdin)
		writeFileAtomically(filepath.Join(args[0], "done"), fmt.Sprint(len(input), " ", strings.TrimLeft(string(input), "x")))
	}
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func newHelperCommand(role string, args ...string) Command {
	self, err := os.Executable()
	panicOnError(err)
	return Command{Argv: append([]string{self, "helper", role}, args...), Env: os.Environ()}
}

func newHelperCmd(role string, args ...string) *exec.Cmd {
	argv := newHelperCommand(role, args...).Argv
	return exec.Command(argv[0], argv[1:]...)
}

func runToCompletion(t *testing.T, p Command) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	result, err := RunCommand(ctx, p)
	if err != nil || result.Canceled {
		t.Fatalf("%q: canceled %v, error %v", p.Argv, result.Canceled, err)
	}
	return result
}

func waitUntil(condition func() bool) bool {
	for start := time.Now(); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > testTimeout {
			return false
		}
	}
	return true
}

func writeFileAtomically(path, content string) {
	panicOnError(os.WriteFile(path+".new", []byte(content), 0o600))
	panicOnError(os.Rename(path+".new", path))
}

// waitForFile returns the content of path once it is non-empty, or "".
func waitForFile(path string) string {
	var content []byte
	waitUntil(func() bool {
		content, _ = os.ReadFile(path)
		return len(content) > 0
	})
	return strings.TrimSpace(string(content))
}

func waitForPID(t *testing.T, path string) int {
	t.Helper()
	pid, err := strconv.Atoi(waitForFile(path))
	if err != nil {
		t.Fatalf("no process has written %s", path)
	}
	return pid
}

func writeFile(t *testing.T, path, content string, mode os.FileMode) string {
	t.Helper()
	panicOnError(os.MkdirAll(filepath.Dir(path), 0o700))
	panicOnError(os.WriteFile(path, []byte(content), mode))
	return path
}
