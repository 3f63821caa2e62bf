//go:build unix

package runner

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func init() {
	if len(os.Args) > 1 && os.Args[1] == "setsid" { // macOS has no such program
		_, _ = syscall.Setsid()
		os.Args = slices.Delete(os.Args, 1, 2)
	}
}

// newBashTestCommand runs line in a new directory, with the test binary as $SELF.
func newBashTestCommand(t *testing.T, line string) Command {
	p := NewBashCommand(line)
	p.Dir, p.Env = t.TempDir(), append(os.Environ(), "SELF="+newHelperCommand("").Argv[0])
	return p
}

// trackProcess returns the PID in file, and kills that process when the test ends.
func trackProcess(t *testing.T, file string) int {
	t.Helper()
	pid := waitForPID(t, file)
	t.Cleanup(func() {
		if IsProcessRunning(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return pid
}

func TestRunShellCommandLines(t *testing.T) {
	for line, expected := range map[string]Result{
		"kill -KILL $$": {ExitCode: -1, Signal: "SIGKILL"},
		"echo a >/dev/stderr; echo b >/dev/stderr": {Stderr: "a\nb\n"},
		"exec >&- 2>&- <&-; sleep 0.05; exit 3":    {ExitCode: 3},
		"{ read -r </dev/tty; } 2>/dev/null":       {ExitCode: 1},
		"cat; echo eof":                            {Stdout: "eof\n"},
		"yes | head -1":                            {Stdout: "y\n"},
	} {
		if actual := runToCompletion(t, newBashTestCommand(t, line)); actual != expected {
			t.Errorf("%s: got %+v, expected %+v", line, actual, expected)
		}
	}
	if actual := runToCompletion(t, NewSystemShellCommand("echo $0")).Stdout; actual != "/bin/sh\n" {
		t.Errorf("the plain shell is %q", actual)
	}
}

func TestLookupUsesCommandPathAndDirectory(t *testing.T) {
	for _, name := range []string{"one", "two"} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "first", "tool"), "not executable", 0o600)
		writeFile(t, filepath.Join(dir, "bin", "tool"), "#!/bin/sh\necho "+name, 0o700)
		for _, program := range []string{"tool", "bin/tool", "./bin/tool"} {
			p := Command{Argv: []string{program}, Dir: dir, Env: []string{"PATH=first:bin"}}
			if actual := runToCompletion(t, p).Stdout; actual != name+"\n" {
				t.Errorf("%s in %s printed %q", program, name, actual)
			}
		}
	}
}

func TestStartRetriesOnETXTBSY(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "tool"), "#!/bin/sh\necho ran", 0o700)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	panicOnError(err)
	time.AfterFunc(20*time.Millisecond, func() { _ = file.Close() })
	if actual := runToCompletion(t, Command{Argv: []string{path}}).Stdout; actual != "ran\n" {
		t.Errorf("got %q", actual)
	}
}

func TestBackgroundChildSurvivesWithoutDelayingResult(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	p := newHelperCommand("start-background", pidFile)
	p.Stdin = []string{strings.Repeat("x", 1<<20)}
	actual := runToCompletion(t, p)
	if pid := trackProcess(t, pidFile); actual != (Result{Stdout: "response"}) || !IsProcessRunning(pid) {
		t.Errorf("got %+v; the child is alive: %v", actual, IsProcessRunning(pid))
	}
}

func TestCancellationTerminatesOnlyItsProcessTree(t *testing.T) {
	unrelatedPIDFile := filepath.Join(t.TempDir(), "pid")
	runToCompletion(t, newHelperCommand("start-background", unrelatedPIDFile))
	p := newBashTestCommand(t, `
		trap '' TERM
		echo $$ >leader
		"$SELF" helper ignore-term child &
		(env -i "$SELF" helper ignore-term orphan &)
		env -i "$SELF" setsid helper ignore-term session &
		("$SELF" setsid helper ignore-term daemon <&- >/dev/null 2>&1 &)
		set -m
		env -i "$SELF" helper ignore-term group &
		wait`)
	var files []string
	for name := range strings.FieldsSeq("leader child orphan session daemon group") {
		files = append(files, filepath.Join(p.Dir, name))
	}
	if actual := runUntilFilesExist(t, p, files...); actual.Signal != "SIGKILL" {
		t.Errorf("got %+v", actual)
	}
	for _, file := range files {
		if IsProcessRunning(trackProcess(t, file)) {
			t.Errorf("the %s is alive", filepath.Base(file))
		}
	}
	if !IsProcessRunning(trackProcess(t, unrelatedPIDFile)) {
		t.Error("the child of another run was terminated")
	}
}

func TestCanceledScriptRunsItsTrap(t *testing.T) {
	p := newBashTestCommand(t, `trap 'echo cleaned; exit 0' TERM; echo denied; env -i "$SELF" setsid helper ignore-term child & wait`)
	child := filepath.Join(p.Dir, "child")
	if actual := runUntilFilesExist(t, p, child); actual != (Result{Stdout: "denied\ncleaned\n", Canceled: true}) {
		t.Errorf("got %+v", actual)
	}
	if IsProcessRunning(trackProcess(t, child)) {
		t.Error("a child that lost its parent to TERM is alive")
	}
}

func TestFatalSignalTerminatesProcessTrees(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(getSignalName(signal), func(t *testing.T) {
			t.Parallel()
			if ignored := exec.Command("sh", "-c", "kill -s "+getSignalName(signal)[3:]+" $$").Run() == nil; ignored {
				t.Skip("the tests were started with this signal ignored")
			}
			p := newBashTestCommand(t, `sleep 0.1; "$SELF" helper ignore-term pid & wait`)
			var output strings.Builder
			hookify := newHelperCmd("run", p.Argv...)
			hookify.Dir, hookify.Env, hookify.Stdout = p.Dir, p.Env, &output
			panicOnError(hookify.Start())
			pid := trackProcess(t, filepath.Join(p.Dir, "pid"))
			panicOnError(hookify.Process.Signal(signal))
			_ = hookify.Wait()
			if code := hookify.ProcessState.ExitCode(); code != 128+int(signal) || IsProcessRunning(pid) || output.Len() > 0 {
				t.Errorf("exit %d, grandchild alive %v, output %q", code, IsProcessRunning(pid), output.String())
			}
		})
	}
}

func TestChildDiesWhenParentIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux signals the death of a parent")
	}
	pidFile := filepath.Join(t.TempDir(), "pid")
	hookify := newHelperCmd("run", newHelperCommand("ignore-term", pidFile).Argv...)
	panicOnError(hookify.Start())
	pid := trackProcess(t, pidFile)
	panicOnError(hookify.Process.Kill())
	_ = hookify.Wait()
	if !waitUntil(func() bool { return !IsProcessRunning(pid) }) {
		t.Error("the child is alive")
	}
}

func TestDetachedJobSurvivesTerminationOfParentTree(t *testing.T) {
	p := newBashTestCommand(t, `"$SELF" helper detach . && echo yes >started; sleep 60`)
	runUntilFilesExist(t, p, filepath.Join(p.Dir, "started"))
	assertJobCompletes(t, p.Dir)
}

func TestDetachedJobInheritsNoDescriptor(t *testing.T) {
	dir := t.TempDir()
	read, leaked, err := os.Pipe()
	panicOnError(err)
	defer read.Close()
	starter := newHelperCmd("detach", dir)
	starter.ExtraFiles = []*os.File{leaked}
	panicOnError(starter.Run())
	panicOnError(leaked.Close())
	_, _ = io.ReadAll(read)
	assertJobCompletes(t, dir)
}

func TestRunsLeakNoDescriptors(t *testing.T) {
	count := func() int {
		open, err := os.ReadDir("/dev/fd")
		panicOnError(err)
		return len(open)
	}
	runToCompletion(t, newBashTestCommand(t, "true"))
	before := count()
	for range 5 {
		runToCompletion(t, newBashTestCommand(t, "echo"))
		_, _ = RunCommand(t.Context(), Command{Argv: []string{"/bin/sh"}, Dir: "/no/such/directory"})
	}
	if after := count(); after > before {
		t.Errorf("%d descriptors were open, now %d", before, after)
	}
}
