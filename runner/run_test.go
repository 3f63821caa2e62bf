package runner

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"hookify/internal/fsutil"
)

func TestRunReportsExitAndOutput(t *testing.T) {
	for _, code := range []int{0, 1, 2, 255} {
		expected := Result{ExitCode: code, Stdout: "out", Stderr: "err"}
		if actual := runToCompletion(t, newHelperCommand("exit", strconv.Itoa(code))); actual != expected {
			t.Errorf("got %+v, expected %+v", actual, expected)
		}
	}
}

func TestRunSetsDirectoryAndEnvironment(t *testing.T) {
	p := newHelperCommand("print-context")
	p.Dir, p.Env = fsutil.ResolvePath(t.TempDir()), append(p.Env, "COLOR=red", "COLOR=blue")
	if actual, expected := runToCompletion(t, p).Stdout, p.Dir+" blue"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestParallelRunsEachGetTheirOwnInput(t *testing.T) {
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			p := newHelperCommand("cat")
			p.Stdin = []string{"", "{", strings.Repeat(strconv.Itoa(i), i*50_000), "", "}\n"}
			result, err := RunCommand(t.Context(), p)
			if expected := strings.Join(p.Stdin, ""); err != nil || result.Stdout != expected {
				t.Errorf("run %d: got %d bytes and %v, expected %d", i, len(result.Stdout), err, len(expected))
			}
		})
	}
	group.Wait()
}

func TestUnreadInputIsNoError(t *testing.T) {
	p := newHelperCommand("exit", "0")
	p.Stdin = []string{strings.Repeat("x", 5<<20)}
	if actual := runToCompletion(t, p); actual != (Result{Stdout: "out", Stderr: "err"}) {
		t.Errorf("got %+v", actual)
	}
}

func TestUnboundedOutputTerminatesProcess(t *testing.T) {
	if actual := runToCompletion(t, newHelperCommand("flood")); !actual.OutputLimitExceeded || len(actual.Stdout) != MaxStdout {
		t.Errorf("limit exceeded %v with %d bytes", actual.OutputLimitExceeded, len(actual.Stdout))
	}
}

func TestStderrTailIsKept(t *testing.T) {
	actual := runToCompletion(t, newHelperCommand("flood-stderr"))
	if size := len(actual.Stderr); actual.OutputLimitExceeded || size > MaxStderr || size < MaxStderr-utf8.UTFMax ||
		!strings.HasSuffix(actual.Stderr, "the end") || !utf8.ValidString(actual.Stderr) {
		t.Errorf("limit exceeded %v with %d bytes", actual.OutputLimitExceeded, size)
	}
}

func TestCanceledContextStartsNoProcess(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if actual, err := RunCommand(ctx, newHelperCommand("exit", "0")); err != nil || actual != (Result{ExitCode: -1, Canceled: true}) {
		t.Errorf("got %+v, %v", actual, err)
	}
}

func TestCancellationKillsProcessThatIgnoresSIGTERM(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	if actual := runUntilFilesExist(t, newHelperCommand("ignore-term", pidFile), pidFile); actual.ExitCode != -1 {
		t.Errorf("got %+v", actual)
	}
}

// runUntilFilesExist cancels p once it has written files.
func runUntilFilesExist(t *testing.T, p Command, files ...string) Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, file := range files {
			waitForFile(file)
		}
	}()
	result, err := RunCommand(ctx, p)
	if err != nil || !result.Canceled {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result
}

func TestStartErrorsNameTheCause(t *testing.T) {
	dir := t.TempDir()
	for expected, p := range map[string]Command{
		"the command is empty":          {},
		"no-such-program was not found": {Argv: []string{"no-such-program"}, Env: os.Environ()},
		"./gone was not found":          {Argv: []string{"./gone"}, Dir: dir},
		"is not executable":             {Argv: []string{writeFile(t, filepath.Join(dir, "plain"), "", 0o600)}},
		"there is no directory":         {Argv: newHelperCommand("cat").Argv, Dir: filepath.Join(dir, "gone")},
		"NUL":                           {Argv: newHelperCommand("cat").Argv, Env: []string{"A=\x00"}},
	} {
		if _, err := RunCommand(t.Context(), p); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestDetachedJobOutlivesParentAndInheritsNoStream(t *testing.T) {
	dir := t.TempDir()
	if output, err := newHelperCmd("detach", dir).CombinedOutput(); err != nil { // returns when the streams are closed
		t.Fatal(err, string(output))
	}
	assertJobCompletes(t, dir)
}

// assertJobCompletes checks that the job in dir is still blocked, unblocks it and checks its input.
func assertJobCompletes(t *testing.T, dir string) {
	t.Helper()
	if fsutil.PathExists(filepath.Join(dir, "done")) {
		t.Fatal("the job was waited for")
	}
	writeFileAtomically(filepath.Join(dir, "go"), "now")
	if actual, expected := waitForFile(filepath.Join(dir, "done")), strconv.Itoa(5<<20+4)+" tail"; actual != expected {
		t.Errorf("the job read %q, expected %q", actual, expected)
	}
}
