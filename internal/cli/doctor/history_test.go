package doctor

import (
	"path/filepath"
	"testing"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
)

func TestOnlySynchronousHooksOnFrequentEventsAreSlow(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(variable, t.TempDir())
	}
	dir, record := t.TempDir(), journal.Record{Time: time.Now().Add(time.Minute)}
	for name, settings := range map[string]string{
		"post_tool_use/slow.toml": "", "post_tool_use/async.toml": "async = true",
		"pre_tool_use/filtered.toml": `commands = "git commit"`, "startup/once.toml": "",
	} {
		if err := fsutil.WriteFile(filepath.Join(dir, ".hookify", name), "run = 'true'\n"+settings, 0o600); err != nil {
			t.Fatal(err)
		}
		record.Hooks = append(record.Hooks, journal.HookRecord{Hook: name, Start: 1, Duration: 2 * time.Second})
	}
	for range 5 {
		if err := journal.AppendRecord(workspace.OpenWorkspace(dir).Store, journal.GetDefaultLimits(), &record); err != nil {
			t.Fatal(err)
		}
	}
	var slow []string
	for _, d := range RunChecks(t.Context(), dir).Diagnostics {
		if d.Code == codeSlowHook {
			slow = append(slow, filepath.Base(d.Path))
		}
	}
	if len(slow) != 1 || slow[0] != "slow.toml" {
		t.Errorf("slow hooks = %v, expected only slow.toml", slow)
	}
}
