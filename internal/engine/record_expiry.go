package engine

import (
	"strconv"
	"time"

	"hookify/internal/decode"
	"hookify/internal/store"
	"hookify/internal/store/journal"
	"hookify/internal/store/queue"
	"hookify/runner"
)

// expireState deletes, at most once a day, stale temporary files and the expired sessions and journal files of every
// project, including projects that are no longer used. It stores limits.Keep as the retention period of current.
func expireState(current store.Project, limits journal.Limits) {
	const retentionKey, lastRunKey = "journal/keep_seconds", "expired"
	_ = current.OpenStore().SetValue(retentionKey, strconv.Itoa(int(time.Duration(limits.Keep).Seconds())))
	today, isDue := time.Now().UTC().Format(time.DateOnly), false
	err := store.OpenStore(store.GetStateDir()).UpdateValues(func(values store.Values) {
		isDue = values[lastRunKey] != today
		values[lastRunKey] = today
	})
	if err != nil || !isDue {
		return
	}
	runner.RemoveStaleTempFiles()
	for _, project := range store.ListProjects() {
		project.ExpireSessions()
		queue.OpenQueue(project).DeleteInputs(runner.TempRetention)
		journal.DeleteStaleRunningFiles(project)
		if seconds := project.OpenStore().ReadValues().GetInt(retentionKey); seconds > 0 {
			journal.PruneFiles(project, journal.Limits{Keep: decode.Duration(time.Duration(seconds) * time.Second), MaxSize: 1 << 60})
		}
	}
}
