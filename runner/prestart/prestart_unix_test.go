//go:build unix

package prestart

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"hookify/internal/fsutil"
	"hookify/runner"
)

// testTimeout bounds a wait that is expected to be short.
const testTimeout = time.Minute

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == SupervisorCommand {
		panicOnError(os.WriteFile(filepath.Join(os.TempDir(), "supervisor.pid"), []byte(strconv.Itoa(os.Getpid())), 0o600))
		panicOnError(RunSupervisor(context.Background(), os.Args[2:], os.Stdin))
		os.Exit(0)
	}
	panicOnError(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	os.Exit(m.Run())
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

// A testSession runs one command in a temporary directory.
type testSession struct {
	t       *testing.T
	options Options
	command runner.Command
}

// newTestSession writes files, and returns a session whose command is argv.
func newTestSession(t *testing.T, files map[string]string, argv ...string) *testSession {
	if _, err := runner.LookPath(argv[0]); err != nil && !strings.Contains(argv[0], "/") {
		t.Skip(err)
	}
	dir := filepath.Join(fsutil.ResolvePath(t.TempDir()), "it's a project")
	path := os.Getenv("PATH")
	if fsutil.PathExists("/usr/bin/python3") { // a shim takes several times as long
		path = "/usr/local/bin:/usr/bin:" + path
	}
	t.Setenv("TMPDIR", t.TempDir())
	s := &testSession{t, Options{SessionDir: t.TempDir(), EventVars: []string{"EVENT", "command", "UNSET", "PROJECT_DIR"}}, runner.Command{
		Argv: argv, Dir: dir, Stdin: []string{`{"tool":`, `"é"}` + "\n"},
		Env: []string{"PATH=" + path, "HOME=" + dir, "LANG=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1", "PROJECT_DIR=" + dir, "EVENT=it's \"$(x)\"\n\\é=", "command=a"},
	}}
	for name, content := range files {
		s.writeFile(name, content)
	}
	t.Cleanup(func() {
		StopSupervisor(s.options.SessionDir)
		if pid := readSupervisorPID(); pid > 0 && runner.IsProcessRunning(pid) {
			_ = syscall.Kill(pid, syscall.SIGTERM)
			s.waitUntil("the supervisor exits", func() bool { return !runner.IsProcessRunning(pid) })
		}
	})
	return s
}

func (s *testSession) writeFile(name, content string) {
	path := filepath.Join(s.command.Dir, name)
	panicOnError(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)))
}

func (s *testSession) readFile(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.command.Dir, name))
	return strings.TrimSpace(string(content))
}

func readSupervisorPID() int {
	content, _ := os.ReadFile(filepath.Join(os.TempDir(), "supervisor.pid"))
	pid, _ := strconv.Atoi(string(content))
	return pid
}

func (s *testSession) waitUntil(description string, condition func() bool) {
	s.t.Helper()
	for start := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > testTimeout {
			s.t.Fatal("timed out waiting until " + description)
		}
	}
}

// tryPrestarted makes one request, and never starts the command normally.
func (s *testSession) tryPrestarted(ctx context.Context) (runner.Result, bool) {
	required, entries := newRequest(s.command, s.options.EventVars)
	if required == nil {
		s.t.Fatalf("%q cannot be prestarted", s.command.Argv)
	}
	connection, err := connectSupervisor(s.options)
	panicOnError(err)
	defer connection.Close()
	return runPrestarted(ctx, connection, required, entries, s.command.Stdin)
}

// requirePrestarted repeats the request until an idle interpreter has served it.
func (s *testSession) requirePrestarted(ctx context.Context) (result runner.Result) {
	s.t.Helper()
	s.waitUntil("an idle interpreter runs the script", func() (ok bool) {
		result, ok = s.tryPrestarted(ctx)
		return ok
	})
	return result
}

// waitForIdleProcess returns the PID of the supervisor's child that has the command's arguments.
func (s *testSession) waitForIdleProcess() (pid int) {
	s.t.Helper()
	s.waitUntil("an interpreter is idle", func() bool {
		output, _ := exec.Command("pgrep", "-P", strconv.Itoa(readSupervisorPID()), "-f", s.command.Argv[1]).Output()
		pid, _ = strconv.Atoi(strings.TrimSpace(string(output)))
		return pid > 0
	})
	return pid
}

// warmUp runs the command twice, which starts the supervisor, and returns the PID of the idle interpreter.
func (s *testSession) warmUp() int {
	s.runCommand()
	s.runCommand()
	return s.waitForIdleProcess()
}

func (s *testSession) runCommand() runner.Result {
	result, err := RunCommand(s.t.Context(), s.command, s.options)
	if err != nil {
		s.t.Error(err)
	}
	return result
}

func TestPrestartedRunEqualsNormalStart(t *testing.T) {
	for _, test := range listDifferentialCases() {
		t.Run(test.name, func(t *testing.T) {
			s := newTestSession(t, test.files, test.argv...)
			s.command.Env = append(s.command.Env, test.env...)
			s.command.Stdin = append(s.command.Stdin, strings.Repeat(" ", test.stdinPadding))
			expected, err := runner.RunCommand(t.Context(), s.command)
			if err != nil || !strings.Contains(fmt.Sprintf("%+v", expected), test.contains) {
				t.Fatalf("a normal start lacks %q: %+v, %v", test.contains, expected, err)
			}
			if actual := s.requirePrestarted(t.Context()); actual != expected {
				t.Errorf("got\n%+v\nexpected\n%+v", actual, expected)
			}
		})
	}
}

// listCountingScripts returns, by interpreter, a script that logs its run and prints its PID.
func listCountingScripts() map[string]string {
	return map[string]string{
		"bash":    "echo run >>log; echo $$",
		"python3": "import os\nopen('log', 'a').write('run\\n')\nprint(os.getpid())",
		"node":    "require('fs').appendFileSync('log', 'run\\n'); console.log(`${process.pid}`)",
	}
}

func TestScriptRunsOncePerEventAndNeverEarly(t *testing.T) {
	for program, script := range listCountingScripts() {
		t.Run(program, func(t *testing.T) {
			s := newTestSession(t, map[string]string{"hook": script}, program, "hook")
			pid := s.warmUp()
			if actual := s.runCommand().Stdout; actual != fmt.Sprintln(pid) {
				t.Errorf("process %s ran the script, expected %d", actual, pid)
			}
			nextPID := s.waitForIdleProcess()
			panicOnError(syscall.Kill(readSupervisorPID(), syscall.SIGKILL))
			s.waitUntil("the idle interpreter exits", func() bool { return !runner.IsProcessRunning(nextPID) })
			if runCount := strings.Count(s.readFile("log"), "run"); runCount != 3 || nextPID == pid {
				t.Errorf("%d runs for 3 events; PIDs %d and %d", runCount, pid, nextPID)
			}
			s.requirePrestarted(t.Context()) // by a new supervisor
		})
	}
}

func TestChangeCausesNormalStart(t *testing.T) {
	for name, change := range map[string]func(*testSession){
		"script":      func(s *testSession) { s.writeFile("hook", "echo $$ # edited") },
		"environment": func(s *testSession) { s.command.Env = append(s.command.Env, "OTHER=1") },
		"directory": func(s *testSession) {
			panicOnError(os.Rename(s.command.Dir, s.command.Dir+".old"))
			s.writeFile("hook", "echo $$")
		},
		"interpreter": func(s *testSession) { panicOnError(os.Chtimes(s.command.Argv[0], time.Time{}, time.Unix(1, 0))) },
	} {
		t.Run(name, func(t *testing.T) {
			original, _ := runner.LookPath("bash")
			interpreter := filepath.Join(t.TempDir(), "bash")
			panicOnError(exec.Command("cp", original, interpreter).Run())
			s := newTestSession(t, map[string]string{"hook": "echo $$"}, interpreter, "hook")
			pid := s.warmUp()
			change(s)
			if actual := s.runCommand().Stdout; actual == fmt.Sprintln(pid) || actual == "" {
				t.Errorf("process %q ran the script; the stale one is %d", actual, pid)
			}
			s.waitUntil("the stale interpreter exits", func() bool { return !runner.IsProcessRunning(pid) })
		})
	}
}

func TestUncertainCommandsStartNormally(t *testing.T) {
	s := newTestSession(t, map[string]string{"hook": "", "bin/python3": "#!/bin/sh\n", "isolated": "#!/usr/bin/env -S python3 -I\n"}, "python3")
	for _, argv := range [][]string{
		{"python3", "-I", "hook"}, {"python3", "-m", "hook"}, {"python3", "missing"}, {"python3"}, {"bash", "-x", "hook"}, {"/bin/sh", "hook"},
		{"./isolated"}, {"node", "--import", "hook"}, {"bin/python3", "hook"},
		{"sh", "-c", "true; python3 hook"}, {"sh", "-c", "python3 hook >out"}, {"sh", "-c", "python3 hook $(true)"}, {"sh", "-c", "A=1 python3 hook"},
		{"sh", "-c", `python3 hook "$EVENT"`}, {"sh", "-c", "python3 hook *"}, {"sh", "-c", "python3 $PROJECT_DIR/hook"}, {"sh", "-c", "python3 hook &"}, {"sh", "-c", ""},
	} {
		s.command.Argv = argv
		if required, _ := newRequest(s.command, s.options.EventVars); required != nil {
			t.Errorf("%q is prestarted", argv)
		}
	}
	for entry, program := range map[string]string{"BASH_ENV=x": "bash", "SHELLOPTS=posix": "bash", "NODE_OPTIONS=-r x": "node", "EVENT=\xff": "python3"} {
		command := runner.Command{Argv: []string{program, "hook"}, Dir: s.command.Dir, Env: append(slices.Clip(s.command.Env), entry)}
		if required, _ := newRequest(command, s.options.EventVars); required != nil {
			t.Errorf("%s is prestarted with %q", program, entry)
		}
	}
}

func TestPyenvVersionFileInvalidatesRequest(t *testing.T) {
	s := newTestSession(t, map[string]string{"hook": "", "pyenv/shims/python3": "#!/usr/bin/env bash\nexport PYENV_ROOT=x\n"}, "pyenv/shims/python3", "hook")
	for _, file := range []string{"../.python-version", "pyenv/version"} {
		required, _ := newRequest(s.command, nil)
		if required == nil || required.Language != python || !required.isUpToDate() {
			t.Fatalf("got %+v", required)
		}
		s.writeFile(file, "3.14")
		if required.isUpToDate() {
			t.Errorf("%s is ignored", file)
		}
	}
}

func TestCancellationTerminatesPrestartedTree(t *testing.T) {
	s := newTestSession(t, map[string]string{
		"hook": "trap 'echo cleaned; exit 0' TERM\n(set -m; env -i sh -c 'trap \"\" TERM; echo $$ >child; exec sleep 600' &)\nsleep 600 & wait",
	}, "bash", "hook")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && s.readFile("child") == "" {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	result := s.requirePrestarted(ctx)
	child, _ := strconv.Atoi(s.readFile("child"))
	if result != (runner.Result{Stdout: "cleaned\n", Canceled: true}) || runner.IsProcessRunning(child) {
		t.Errorf("got %+v; the child is running: %v", result, runner.IsProcessRunning(child))
	}
}

func TestSupervisorFailureChangesNoResult(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		for _, isDuringRun := range []bool{false, true} {
			t.Run(fmt.Sprint(signal, " during run ", isDuringRun), func(t *testing.T) {
				s := newTestSession(t, map[string]string{
					"hook": "if [ -e signal ]; then command=$(cat signal); rm signal; $command; fi; cat >&2; exit 2",
				}, "bash", "hook")
				s.warmUp()
				pid := readSupervisorPID()
				defer func() { _ = syscall.Kill(pid, syscall.SIGCONT) }()
				if isDuringRun {
					s.writeFile("signal", fmt.Sprintf("kill -%d %d", signal, pid))
				} else {
					panicOnError(syscall.Kill(pid, signal))
				}
				if actual := s.runCommand(); actual != (runner.Result{ExitCode: 2, Stderr: strings.Join(s.command.Stdin, "")}) {
					t.Errorf("got %+v", actual)
				}
			})
		}
	}
}

func TestSupervisorExitsWithSession(t *testing.T) {
	for _, cause := range []string{"session end", "host exit"} {
		t.Run(cause, func(t *testing.T) {
			host := exec.CommandContext(t.Context(), "sleep", "600")
			panicOnError(host.Start())
			s := newTestSession(t, map[string]string{"hook": "true"}, "bash", "hook")
			s.options.HostPID = host.Process.Pid
			pid := s.warmUp()
			if cause == "session end" {
				StopSupervisor(s.options.SessionDir)
			} else {
				panicOnError(host.Process.Kill())
			}
			s.waitUntil("nothing is left", func() bool {
				return !runner.IsProcessRunning(pid) && !runner.IsProcessRunning(readSupervisorPID()) && !fsutil.PathExists(getSupervisorDir(s.options.SessionDir))
			})
		})
	}
}

func TestSharedDirectoryIsNotUsed(t *testing.T) {
	s := newTestSession(t, map[string]string{"hook": "echo ok"}, "bash", "hook")
	dir := getSupervisorDir(s.options.SessionDir)
	panicOnError(errors.Join(os.Mkdir(dir, 0o700), os.Chmod(dir, 0o777)))
	for range 3 {
		if actual := s.runCommand().Stdout; actual != "ok\n" || readSocketID(dir) != "" {
			t.Errorf("got %q; socket %q", actual, readSocketID(dir))
		}
	}
}

func TestPoolIsBoundedAndExpires(t *testing.T) {
	for family, expected := range map[language]int{bash: maxIdleProcesses, node: 5} {
		synctest.Test(t, func(t *testing.T) {
			interpreters, start := newPool(""), time.Now()
			for index := range 100 {
				interpreters.takeProcess(&request{Language: family, Command: runner.Command{Argv: []string{strconv.Itoa(index)}}})
			}
			slotCount := len(interpreters.slots)
			interpreters.waitUntilIdle(t.Context(), func() bool { return true })
			if slotCount != expected || len(interpreters.slots) > 0 || time.Since(start) != idleTimeout {
				t.Errorf("%s: %d slots, and %d after %v", family, slotCount, len(interpreters.slots), time.Since(start))
			}
		})
	}
}
