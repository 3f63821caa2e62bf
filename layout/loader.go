package layout

import (
	"runtime"
	"sync"
	"sync/atomic"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
)

// A loadedEvent is the content of an event's directories.
type loadedEvent struct {
	hooks   []*hook.Hook
	ignored []*diagnostic.Diagnostic
}

// loadEvent returns the content for eventName, which the first call reads.
func (d *HooksDir) loadEvent(eventName event.Name) loadedEvent {
	d.loadMutex.Lock()
	defer d.loadMutex.Unlock()
	loaded, ok := d.loadedEvents[eventName]
	if !ok {
		if d.loadedEvents == nil {
			d.loadedEvents = map[event.Name]loadedEvent{}
		}
		loaded.hooks, loaded.ignored = d.collectHooks(eventName, d.loadFiles(eventName))
		d.loadedEvents[eventName] = loaded
	}
	return loaded
}

// loadFiles returns one result for each file of eventName. It uses further goroutines only for many files, since starting
// a thread costs more than loading a few.
func (d *HooksDir) loadFiles(eventName event.Name) []loadResult {
	const filesPerWorker, maxWorkerCount = 32, 3
	files := d.listFiles(d.newEventDirMatcher(eventName))
	results := make([]loadResult, len(files))
	var nextIndex atomic.Int64
	loadRemaining := func() {
		for index := int(nextIndex.Add(1)) - 1; index < len(files); index = int(nextIndex.Add(1)) - 1 {
			results[index] = d.loadFile(eventName, files[index])
		}
	}
	var workers sync.WaitGroup
	for range min(len(files)/filesPerWorker, runtime.GOMAXPROCS(0)-1, maxWorkerCount) {
		workers.Go(loadRemaining)
	}
	loadRemaining()
	workers.Wait()
	return results
}
