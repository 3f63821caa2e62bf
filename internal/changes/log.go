package changes

import (
	"bytes"
	"path/filepath"
	"slices"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/internal/worktree"
)

// An Entry is one change in a session's log.
type Entry struct {
	worktree.Change
	Time int64 `json:"time"` // Unix nanoseconds
}

// A batch is one line of the log.
type batch struct {
	Version int     `json:"v"`
	Entries []Entry `json:"changes"`
}

func (t *Tracker) getLogPath() string { return filepath.Join(t.Session.Dir, "changes.jsonl") }

func newEntries(found []worktree.Change, at time.Time) []Entry {
	entries := make([]Entry, len(found))
	for index, change := range found {
		entries[index] = Entry{change, at.UnixNano()}
	}
	return entries
}

// appendEntries adds found to the log with the time at, and returns the new entries.
func (t *Tracker) appendEntries(found []worktree.Change, at time.Time) []Entry {
	entries := newEntries(found, at)
	if len(entries) > 0 {
		line, _ := marshalJSON(batch{store.Version, entries})
		_, _ = fsutil.AppendLine(t.getLogPath(), line)
	}
	return entries
}

// readEntries returns the entries below Root from offset on, and the offset after the last complete line.
func (t *Tracker) readEntries(offset int64) (entries []Entry, end int64) {
	content := fsutil.ReadAppendedLines(t.getLogPath(), offset)
	for line := range bytes.Lines(content) {
		var stored batch
		if unmarshalJSON(line, &stored) == nil && stored.Version == store.Version {
			entries = append(entries, stored.Entries...)
		}
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		return !fsutil.ContainsPath(t.Root, entry.Path)
	}), offset + int64(len(content))
}

// mergeEntries returns one entry for each file whose content differs between its first and its last element of
// entries, in the order of the first elements.
func mergeEntries(entries []Entry) (merged []Entry) {
	indexes := make(map[string]int, len(entries))
	for _, entry := range entries {
		index, isKnown := indexes[entry.Path]
		if !isKnown {
			indexes[entry.Path] = len(merged)
			merged = append(merged, entry)
			continue
		}
		entry.Before = merged[index].Before
		merged[index] = entry
	}
	return slices.DeleteFunc(merged, func(entry Entry) bool { return entry.Before == entry.After })
}
