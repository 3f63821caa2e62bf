package stress

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"hookify/e2e/scratch"
)

func TestInputOfKilledSchedulerIsDeletedFromAnotherTempDir(t *testing.T) {
	p := newProject(t, scratch.Files{".hookify/post_tool_use/locked.sh": blockingHook})
	p.sendEvent(p.buildPostToolUse("running"))
	p.sendEvent(p.buildPostToolUse("waiting"))
	p.waitForFile("started")
	p.requireNoError(syscall.Kill(p.findProcesses("hookify schedule-jobs")[0], syscall.SIGKILL))
	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.waitForProcessesToExit()
	p.waitForFile("~/tmp/*-handoff-*")

	inputs, _ := filepath.Glob(p.ResolvePath("~/tmp/*-handoff-*"))
	twoDaysAgo := time.Now().Add(-48 * time.Hour)
	for _, path := range append(p.listStateFiles(), inputs...) {
		p.requireNoError(os.Chtimes(path, twoDaysAgo, twoDaysAgo))
	}
	for _, path := range append(p.listJournalFiles(), filepath.Join(p.getStateDir(), "values.jsonl")) {
		p.requireNoError(os.Remove(path)) // the next event is then the first of the day
	}
	cmd := p.newHookifyCommand(p.buildPreToolUse("ls"))
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	p.assertResponse(collectResponse(cmd), "none", "")
	p.assertNothingLeaked()
}
