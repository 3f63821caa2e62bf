package stress

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookify/e2e/scratch"
	"hookify/internal/event"
)

// hangingScript starts a grandchild that outlasts testTimeout, unless the file "go" exists.
const hangingScript = "#!/bin/sh\n# hookify: lock = 'one'\n# hookify: timeout = '9m'\n" +
	"[ -e go ] || sh -c 'sleep 600; true'\necho \"$HOOKIFY_FILES\" >>done\n"

func (p *project) waitForHang() {
	p.t.Helper()
	p.waitUntil("the hook to hang", func() bool {
		return len(p.findProcesses("sleep 600")) == 2 && len(p.findProcesses("hookify-watchdog")) == 1
	})
}

func TestSignalDuringHookLeaksNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t, scratch.Files{".hookify/post_tool_use/hang.sh": hangingScript})
			var output strings.Builder
			cmd := p.newHookifyCommand(p.buildPostToolUse("ls"))
			cmd.Stdout = &output
			p.requireNoError(cmd.Start())
			p.waitForHang()
			p.requireNoError(cmd.Process.Signal(signal))
			if err := cmd.Wait(); err == nil || cmd.ProcessState.ExitCode() == 2 || output.Len() > 0 {
				t.Errorf("it exited with %v and printed %q", err, output.String())
			}
			p.assertNothingLeaked()
			p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
			p.assertResponse(p.sendEvent(p.buildPostToolUse("ls")), "none", "")
			p.assertGuardWorks()
		})
	}
}

func TestKilledJobIsReportedAndPassesOnItsFiles(t *testing.T) {
	p := newProject(t, scratch.Files{
		".hookify/config.toml":           "[event.post_tool_use]\ndebounce = '10ms'\n",
		".hookify/post_tool_use/hang.sh": hangingScript,
	})
	p.sendEvent(p.buildPayload("s", event.Sample{Event: "post_tool_use", File: "a.go"}))
	p.waitForHang()
	p.requireNoError(syscall.Kill(p.findProcesses("hookify job")[0], syscall.SIGKILL))
	p.assertNothingLeaked()

	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.sendEvent(p.buildPayload("s", event.Sample{Event: "post_tool_use", File: "b.go"}))
	p.assertNothingLeaked()
	if actual := p.readFile("done"); actual != p.ResolvePath("a.go")+"\n"+p.ResolvePath("b.go")+"\n" {
		t.Errorf("the next run was given %q", actual)
	}
	p.assertResponse(collectResponse(p.newCommand("", "hookify", "log", "--failed", "--json")), "none", "job was killed")
	p.assertResponse(p.sendEvent(p.buildPreToolUse("ls")), "none", "job was killed")
}

// interruptCommand starts a command and calls kill after a random delay of less than within.
func (p *project) interruptCommand(cmd *exec.Cmd, random *rand.Rand, within time.Duration, kill func()) {
	p.requireNoError(cmd.Start())
	time.Sleep(time.Duration(random.Int64N(int64(within))))
	kill()
	_ = cmd.Wait()
}

func TestSIGKILLAfterRandomDelay(t *testing.T) {
	for _, target := range []string{"hookify", "job", "host", "host's group"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, scratch.Files{
				".hookify/config.toml":            "[log]\nmax_size = 40000\n",
				".hookify/post_tool_use/now.sh":   "#!/bin/sh\n# hookify: lock = 'one'\nhookify state set k \"$command\"\n",
				".hookify/post_tool_use/later.sh": "#!/bin/sh\n# hookify: lock = 'one'\n# hookify: async = true\nsleep 0.01; hookify state add n\n",
			})
			start := time.Now()
			p.sendEvent(p.buildPostToolUse("ls"))
			typicalDuration, random := time.Since(start), rand.New(rand.NewPCG(1, 2))
			for i := range scaleCount(50) {
				payload := p.buildPostToolUse(strings.Repeat("x", 2000) + strconv.Itoa(i))
				cmd := p.newCommand(payload, "sh", "-c", hostCommand+"; true")
				if target == "hookify" {
					cmd = p.newHookifyCommand(payload)
				}
				cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
				p.interruptCommand(cmd, random, typicalDuration*3/2, func() {
					pids := []int{cmd.Process.Pid}
					switch target {
					case "job":
						pids = p.findProcesses("hookify job")
					case "host's group":
						pids[0] = -pids[0]
					}
					for _, pid := range pids {
						_ = syscall.Kill(pid, syscall.SIGKILL)
					}
				})
				p.assertResponse(p.sendEvent(p.buildPreToolUse("git push -f")), "deny", "no force")
			}
			p.waitForProcessesToExit()
			p.assertLocksFree()
			p.assertResponse(p.sendEvent(p.buildPostToolUse("the last")), "none", "")
			p.waitForProcessesToExit()
			p.assertResponse(collectResponse(p.newCommand("", "hookify", "state", "get", "k")), "none", "the last")
			p.assertResponse(collectResponse(p.newCommand("", "hookify", "log")), "none", "the last")
		})
	}
}

const settingsFile = ".claude/settings.json"

func TestKilledInstallLeavesValidSettings(t *testing.T) {
	mine := strings.Repeat("mine ", 5000)
	p := newProject(t, scratch.Files{settingsFile: `{"note": "` + mine + `"}`})
	start := time.Now()
	p.assertResponse(collectResponse(p.newCommand("", "hookify", "install")), "none", "")
	typicalDuration, random := time.Since(start), rand.New(rand.NewPCG(3, 4))
	for i := range scaleCount(60) {
		cmd := p.newCommand("", "hookify", []string{"uninstall", "install"}[i%2])
		p.interruptCommand(cmd, random, typicalDuration*3/2, func() { _ = cmd.Process.Kill() })
		if settings := p.readFile(settingsFile); !json.Valid([]byte(settings)) || !strings.Contains(settings, mine) {
			t.Fatalf("round %d left %d bytes of settings", i, len(settings))
		}
	}
	p.assertResponse(collectResponse(p.newCommand("", "hookify", "install")), "none", "")
}

func TestOneWatchdogKillsEveryRunningHook(t *testing.T) {
	const script = "#!/bin/sh\nsh -c 'sleep 600; true'\n"
	p := newProject(t, scratch.Files{
		".hookify/post_tool_use/first.sh": script, ".hookify/post_tool_use/second.sh": script,
		".hookify/post_tool_use/finished.sh": "#!/bin/sh\nsleep 0.3\nsleep 3 >/dev/null 2>&1 && touch survived &\n",
	})
	cmd := p.newHookifyCommand(p.buildPostToolUse("ls"))
	p.requireNoError(cmd.Start())
	p.waitUntil("two hooks to hang and one to exit", func() bool {
		return len(p.findProcesses("sleep 600")) == 4 && len(p.findProcesses("sleep 3")) == 1
	})
	time.Sleep(500 * time.Millisecond) // until hookify has collected the hook that exited
	if count := len(p.findProcesses("hookify-watchdog")); count != 1 {
		t.Errorf("%d watchdogs are running", count)
	}
	p.requireNoError(cmd.Process.Kill())
	_ = cmd.Wait()
	p.assertNothingLeaked()
	if _, err := os.Stat(p.ResolvePath("survived")); err != nil {
		t.Errorf("the background process of the finished hook was killed: %v", err)
	}
}
