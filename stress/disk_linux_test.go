package stress

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"hookify/e2e/scratch"
	"hookify/internal/event"
)

// newMountedCommand returns a command that runs setUp and line in a new mount namespace.
func (p *project) newMountedCommand(payload, setUp, line string) *exec.Cmd {
	p.t.Helper()
	newIsolatedCommand := func(payload, line string) *exec.Cmd {
		return p.newCommand(payload, "unshare", "--map-root-user", "--mount", "sh", "-c", line)
	}
	if output, err := newIsolatedCommand("", setUp).CombinedOutput(); err != nil {
		p.t.Skipf("cannot mount a tmpfs: %v: %s", err, output)
	}
	return newIsolatedCommand(payload, setUp+" && "+line)
}

// formatFullDiskSetup returns a command line that mounts a small tmpfs at dir, runs line and fills the remaining space.
func formatFullDiskSetup(dir, line string) string {
	return fmt.Sprintf(`mount -t tmpfs -o size=256k none %[1]s && %[2]s && ! cat /dev/zero >%[1]s/fill 2>/dev/null`, dir, line)
}

func TestHooksWorkWithoutState(t *testing.T) {
	newPlainCommand := func(p *project, payload, setUp, line string) *exec.Cmd {
		return p.newCommand(payload, "sh", "-c", setUp+" && "+line)
	}
	for name, failure := range map[string]struct {
		run   func(p *project, payload, setUp, line string) *exec.Cmd
		setUp string
	}{
		"full disk":       {(*project).newMountedCommand, formatFullDiskSetup(`"$HOME"`, `mkdir "$TMPDIR"`)},
		"read-only home":  {(*project).newMountedCommand, `mount -t tmpfs -o ro none "$HOME"`},
		"no home":         {newPlainCommand, "unset HOME"},
		"home is gone":    {newPlainCommand, "HOME=/dev/null/gone"},
		"file size limit": {newPlainCommand, "ulimit -f 0"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, scratch.Files{
				".hookify/pre_tool_use/script.sh": "# hookify: commands = 'drop'\necho \"not $(hookify get command)\" >&2; exit 2\n",
				".hookify/pre_tool_use/alone.sh": "# hookify: commands = 'alone'\n# hookify: lock = true\n" +
					"mkdir inside || exit 2; sleep 0.03; rmdir inside\n",
				".hookify/post_tool_use/later.toml": "debounce = '10ms'\nrun = 'mkdir ran'\n",
				".hookify/post_request/back.toml":   "deny = 'go on'\n",
			})
			sendSample := func(payload string) response {
				return collectResponse(failure.run(p, payload, failure.setUp, hostCommand))
			}
			p.assertResponse(sendSample(p.buildPreToolUse("git push -f")), "deny", "no force")
			p.assertResponse(sendSample(p.buildPreToolUse("drop it")), "deny", "not drop it")
			p.assertResponse(sendSample(p.buildPreToolUse("ls")), "none", "")

			concurrentCalls := fmt.Sprintf(`event=$(cat); for i in 1 2 3 4; do printf %%s "$event" | %s || echo conflict & done; wait`, hostCommand)
			if actual := collectResponse(failure.run(p, p.buildPreToolUse("alone"), failure.setUp, "{ "+concurrentCalls+"; }")); actual.text != "" {
				t.Errorf("under a lock: %s", actual.text)
			}

			stop := p.buildPayload("s", event.Sample{Event: "post_request"})
			p.assertResponse(sendSample(stop), "deny", "go on")
			p.assertResponse(sendSample(strings.Replace(stop, `"stop_hook_active":false`, `"stop_hook_active":true`, 1)), "none", "reached max_blocks")

			p.assertResponse(sendSample(p.buildPostToolUse("ls")), "none", "")
			p.waitForProcessesToExit()
			_, err := os.Stat(p.ResolvePath("ran"))
			p.requireNoError(err)
			p.assertGuardWorks()
		})
	}
}

func TestInstallOnFullDiskLeavesSettingsUnchanged(t *testing.T) {
	p := newProject(t, scratch.Files{settingsFile: ""})
	setUp := formatFullDiskSetup(".claude", `echo '{"mine": 1}' >`+settingsFile)
	actual := collectResponse(p.newMountedCommand("", setUp, "! hookify install && ls -A .claude && cat "+settingsFile))
	p.assertResponse(actual, "none", "no space left")
	p.assertResponse(actual, "none", "\nfill\nsettings.json\n{\"mine\": 1}\n")
}

func TestCorruptStateAffectsNoLaterEvent(t *testing.T) {
	replaceWith := func(create func(path string) error) func(path, content string) error {
		return func(path, _ string) error { _ = os.Remove(path); return create(path) }
	}
	write := func(path, content string) error { return os.WriteFile(path, []byte(content), 0o600) }
	for name, failure := range map[string]struct {
		damage        func(path, content string) error
		isRecoverable bool
	}{
		"truncated": {func(path, content string) error { return write(path, content[:max(0, len(content)-9)]) }, true},
		"zeroed":    {func(path, content string) error { return write(path, strings.Repeat("\x00", len(content))) }, true},
		"junk":      {func(path, content string) error { return write(path, content+"{\"v\":1,\"set\":[1}\n\"\\u\xff{") }, true},
		"fifo":      {replaceWith(func(path string) error { return syscall.Mkfifo(path, 0o600) }), false},
		"directory": {replaceWith(func(path string) error { return os.Mkdir(path, 0o700) }), false},
		"loop":      {replaceWith(func(path string) error { return os.Symlink(path, path) }), false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, scratch.Files{
				".hookify/post_tool_use/keep.sh":   "# hookify: lock = true\nhookify state set k \"$command\" || true\n",
				".hookify/post_request/tests.toml": "commands = 'second'\ndeny = 'saw it'\n",
			})
			p.sendEvent(p.buildPostToolUse("first"))
			for _, path := range p.listStateFiles() {
				p.requireNoError(failure.damage(path, p.readFile(path)))
			}
			p.assertResponse(p.sendEvent(p.buildPostToolUse("second")), "none", "")
			p.assertGuardWorks()
			p.assertResponse(collectResponse(p.newCommand("", "hookify", "log")), "none", "")
			if failure.isRecoverable {
				p.assertResponse(collectResponse(p.newCommand("", "hookify", "log")), "none", "second")
				p.assertResponse(collectResponse(p.newCommand("", "hookify", "state", "get", "k")), "none", "second")
				p.assertResponse(p.sendEvent(p.buildPayload("s", event.Sample{Event: "post_request"})), "deny", "saw it")
			}
		})
	}
}

func TestBlockSurvivesClosedStreams(t *testing.T) {
	p := newProject(t, nil)
	for _, redirect := range []string{">&-", "2>&-", ">&- 2>&-", ">/dev/full"} {
		p.assertResponse(collectResponse(p.newCommand(p.buildPreToolUse("git push -f"), "sh", "-c", hostCommand+" "+redirect)), "deny", "")
	}
	read, write, err := os.Pipe()
	p.requireNoError(err)
	defer write.Close()
	p.requireNoError(read.Close())
	cmd := p.newHookifyCommand(p.buildPreToolUse("git push -f"))
	cmd.Stdout = write
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("with no reader it exited with %v", err)
	}
	if records, truncatedCount := p.readRecords(); len(records) != 5 || truncatedCount > 0 {
		t.Errorf("%d records, %d truncated", len(records), truncatedCount)
	}
}

func TestSpecialFilesNeitherBlockNorDisableGuard(t *testing.T) {
	for kind, create := range map[string]func(path string) error{
		"fifo":   func(path string) error { return syscall.Mkfifo(path, 0o755) },
		"device": func(path string) error { return os.Symlink("/dev/zero", path) },
		"loop":   func(path string) error { return os.Symlink(path, path) },
	} {
		for _, name := range []string{
			"pre_tool_use/z.sh", "pre_tool_use/z.toml", "pre_tool_use/z.md", "config.toml", "workflows", "workflows/w.toml", "startup",
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				p := newProject(t, nil)
				path := p.ResolvePath(".hookify/" + name)
				p.requireNoError(os.MkdirAll(filepath.Dir(path), 0o755))
				p.requireNoError(create(path))
				p.assertResponse(p.sendEvent(p.buildPayload("s", event.Sample{Event: "startup"})), "none", "")
				p.assertResponse(p.sendEvent(p.buildPreToolUse("git push -f")), "deny", "no force")
				if actual := p.sendEvent(p.buildPreToolUse("ls")); actual.decision != "none" {
					p.assertResponse(actual, "ask", filepath.Base(name))
				}
			})
		}
	}
}

func TestGuardWorksWhileHooksDirectoryChanges(t *testing.T) {
	p := newProject(t, nil)
	var done atomic.Bool
	var editor sync.WaitGroup
	rule := p.readFile(guardPath)
	editor.Go(func() {
		for !done.Load() {
			_ = p.WriteFiles(scratch.Files{
				".hookify/pre_tool_use/z.sh": "#!/bin/sh\nexit 0\n", ".hookify/pre_tool_use/z.toml": "allow = 'fine'\n",
				".hookify/config.toml": "timeout = 60\n", ".hookify/workflows/w.toml": "[[state", "saved": rule,
			})
			_ = os.Rename(p.ResolvePath("saved"), p.ResolvePath(guardPath))
			for _, name := range []string{"pre_tool_use/z.sh", "pre_tool_use/z.toml", "config.toml", "workflows"} {
				_ = os.RemoveAll(p.ResolvePath(".hookify/" + name))
			}
		}
	})
	runConcurrently(scaleCount(400), func(int) { p.assertResponse(p.sendEvent(p.buildPreToolUse("git push -f")), "deny", "no force") })
	done.Store(true)
	editor.Wait()
	p.assertGuardWorks()
	p.assertNothingLeaked()
}
