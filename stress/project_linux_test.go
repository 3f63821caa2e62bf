package stress

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookify/e2e/scratch"
	"hookify/internal/event"
	"hookify/internal/store/journal"
	"hookify/runner/filelock"
)

// testTimeout bounds a wait that is expected to be short. Processes that must be terminated sleep longer.
const testTimeout = time.Minute

var (
	binDir        string
	isRaceEnabled bool // the tests, and so the binary, have the race detector
)

func TestMain(m *testing.M) {
	info, _ := debug.ReadBuildInfo()
	isRaceEnabled = slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	var err error
	binDir, err = os.MkdirTemp("", "hookify-stress-")
	if err == nil {
		err = scratch.InstallPackages(binDir, "-race="+strconv.FormatBool(isRaceEnabled), "hookify/cmd/hookify")
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// scaleCount returns a tenth of n with -short, and under the race detector, which makes each start many times slower.
func scaleCount(n int) int {
	if testing.Short() || isRaceEnabled {
		return n / 10
	}
	return n
}

// guardPath is the path of a rule that every project has.
const guardPath = ".hookify/pre_tool_use/guard.toml"

type project struct {
	*scratch.Project
	t *testing.T
}

func newProject(t *testing.T, files scratch.Files) *project {
	t.Helper()
	created, err := scratch.NewProject(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &project{created, t}
	p.requireNoError(os.Symlink(filepath.Join(binDir, "hookify"), filepath.Join(p.Bin, "hookify")))
	p.requireNoError(p.WriteFiles(scratch.Files{guardPath: "commands = 'git push -f'\ndeny = 'no force'\n"}))
	p.requireNoError(p.WriteFiles(files))
	t.Cleanup(func() {
		for _, pid := range p.listProcesses() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		races, _ := filepath.Glob(filepath.Join(p.Bin, "race.*"))
		for _, report := range races {
			t.Error(p.readFile(report))
		}
	})
	return p
}

func (p *project) requireNoError(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) readFile(name string) string {
	content, _ := os.ReadFile(p.ResolvePath(name))
	return string(content)
}

func (p *project) getStateDir() string { return p.ResolvePath("~/.local/state/hookify") }

// buildPayload returns sample as an event of session, in Claude Code's format.
func (p *project) buildPayload(session string, sample event.Sample) string {
	members, err := sample.BuildPayload(p.Root)
	if err != nil {
		p.t.Error(err)
	}
	return members.SetString("session_id", session).FormatJSON()
}

func (p *project) buildPreToolUse(command string) string {
	return p.buildPayload("s", event.Sample{Event: "pre_tool_use", Command: command})
}

func (p *project) buildPostToolUse(command string) string {
	return p.buildPayload("s", event.Sample{Event: "post_tool_use", Command: command})
}

// hostCommand is the command line that a host runs.
const hostCommand = "hookify run --scope project --timeout 660"

// newCommand returns a command that runs argv with payload as stdin.
func (p *project) newCommand(payload string, argv ...string) *exec.Cmd {
	cmd := p.NewCommand(argv[0], argv[1:]...)
	cmd.Stdin = strings.NewReader(payload)
	cmd.Env = append(cmd.Env, "CLAUDE_PROJECT_DIR="+p.Root, "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(p.Bin, "race"))
	return cmd
}

func (p *project) newHookifyCommand(payload string) *exec.Cmd {
	return p.newCommand(payload, strings.Fields(hostCommand)...)
}

func (p *project) sendEvent(payload string) response {
	return collectResponse(p.newHookifyCommand(payload))
}

// A response is the result of a call as a host interprets it.
type response struct {
	decision string // deny, ask, allow, none, or an exit code
	text     string
}

func collectResponse(cmd *exec.Cmd) response {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return response{"not started", err.Error()}
	}
	defer time.AfterFunc(testTimeout, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	actual := response{"none", output.String()}
	for _, decision := range []string{"allow", "ask"} {
		if strings.Contains(actual.text, `"permissionDecision":"`+decision+`"`) {
			actual.decision = decision
		}
	}
	if code := cmd.ProcessState.ExitCode(); code == 2 {
		actual.decision = "deny"
	} else if code != 0 {
		actual.decision = cmd.ProcessState.String()
	}
	return actual
}

func (p *project) assertResponse(actual response, decision, expectedText string) {
	p.t.Helper()
	if actual.decision != decision || !strings.Contains(actual.text, expectedText) {
		p.t.Errorf("got %s, expected %s with %q: %.600s", actual.decision, decision, expectedText, actual.text)
	}
}

func (p *project) assertGuardWorks() {
	p.t.Helper()
	p.assertResponse(p.sendEvent(p.buildPreToolUse("git push -f")), "deny", "no force")
	p.assertResponse(p.sendEvent(p.buildPreToolUse("ls")), "none", "")
}

func (p *project) waitUntil(description string, condition func() bool) {
	p.t.Helper()
	for start := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > testTimeout {
			p.t.Fatalf("timed out waiting for %s", description)
		}
	}
}

// listProcesses returns the running descendants of this project's calls, identified by its temporary directory.
func (p *project) listProcesses() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if dir := "/proc/" + entry.Name(); strings.Contains(p.readFile(dir+"/environ")+p.readFile(dir+"/cmdline"), p.GetTempDir()) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// findProcesses returns the project's processes whose arguments contain text.
func (p *project) findProcesses(text string) []int {
	return slices.DeleteFunc(p.listProcesses(), func(pid int) bool {
		return !strings.Contains(strings.ReplaceAll(p.readFile(fmt.Sprintf("/proc/%d/cmdline", pid)), "\x00", " "), text)
	})
}

// waitForProcessesToExit ends the sessions and waits until no process is left. It polls repeatedly, because a process
// shows no environment during exec.
func (p *project) waitForProcessesToExit() {
	p.t.Helper()
	emptyPollCount := 0
	p.waitUntil("every process to exit", func() bool {
		sockets, _ := filepath.Glob(filepath.Join(p.GetTempDir(), "*-prestart-*/socket"))
		for _, socket := range sockets {
			_ = os.Remove(socket)
		}
		emptyPollCount++
		if len(p.listProcesses()) > 0 {
			emptyPollCount = 0
		}
		return emptyPollCount == 5
	})
}

// listStateFiles returns the paths of the files in the state directory.
func (p *project) listStateFiles() (paths []string) {
	_ = filepath.WalkDir(p.getStateDir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (p *project) assertLocksFree() {
	p.t.Helper()
	for _, path := range p.listStateFiles() {
		if release, free, err := filelock.TryLock(path); free {
			release()
		} else {
			p.t.Errorf("%s is locked (%v)", path, err)
		}
	}
}

func (p *project) assertNothingLeaked() {
	p.t.Helper()
	p.waitForProcessesToExit()
	p.assertLocksFree()
	if left, _ := os.ReadDir(p.GetTempDir()); len(left) > 0 {
		p.t.Errorf("temporary files are left: %v", left)
	}
}

func (p *project) listJournalFiles() []string {
	files, _ := filepath.Glob(filepath.Join(p.getStateDir(), "projects/*/journal/*.jsonl"))
	return files
}

// readRecords parses the journal's files directly.
func (p *project) readRecords() (records []journal.Record, truncatedCount int) {
	for _, file := range p.listJournalFiles() {
		for line := range strings.Lines(p.readFile(file)) {
			var record journal.Record
			if json.Unmarshal([]byte(line), &record) == nil {
				records = append(records, record)
			} else if line != "\n" {
				truncatedCount++
			}
		}
	}
	return records, truncatedCount
}
