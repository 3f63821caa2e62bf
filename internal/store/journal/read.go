package journal

import (
	"bytes"
	"context"
	"io"
	"iter"
	"os"
	"slices"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
)

// ReadNewestRecords yields the records that match query, newest first, in constant memory. It skips partial lines.
func ReadNewestRecords(project store.Project, query Query) iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for line := range readLines(project, query) {
			if record := query.decodeMatch(line); record != nil && !yield(record) {
				return
			}
		}
	}
}

// FindRecords returns the record of the event id, followed by those of its async jobs. The id "last" selects the newest
// event that had hooks.
func FindRecords(project store.Project, id string) (records []Record) {
	if id == "" {
		return nil
	}
	if id == "last" {
		for record := range ReadNewestRecords(project, Query{WithHooks: true}) {
			id = record.ID
			if !record.Background {
				break
			}
		}
	}
	// A fast job may be recorded just before its event, but a slow one is always recorded after it.
	for record := range ReadNewestRecords(project, Query{ID: id}) {
		if record.Background {
			records = append(records, *record)
			continue
		}
		records = slices.Insert(records, 0, *record)
		if len(records) > 1 || !slices.ContainsFunc(record.Hooks, func(hook HookRecord) bool { return hook.Queued }) {
			break
		}
	}
	return records
}

// readLines yields the lines of the files modified after query.Since, newest first. A line is valid until the next one.
func readLines(project store.Project, query Query) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var sections []*io.SectionReader
		var readBytes, totalBytes int64
		for _, path := range listFiles(project) { // opened first, so that a concurrent rotation hides nothing
			file, size, err := fsutil.OpenRegularFile(path, os.O_RDONLY)
			if err != nil {
				continue
			}
			defer file.Close()
			if info, err := file.Stat(); err == nil && !info.ModTime().Add(time.Minute).Before(query.Since) {
				sections = append(sections, io.NewSectionReader(file, 0, size))
				totalBytes += size
			}
		}
		lineCount := 0
		for _, section := range sections {
			for line := range fsutil.ReadLinesBackward(section) {
				readBytes += int64(len(line))
				lineCount++
				if query.OnProgress != nil && lineCount%256 == 0 {
					query.OnProgress(readBytes, totalBytes)
				}
				if !yield(line) {
					return
				}
			}
		}
	}
}

// FollowRecords yields the matching records that are appended after the call, oldest first, until ctx is canceled. It
// also yields once each placeholder record that TrackRunningHook publishes.
func FollowRecords(ctx context.Context, project store.Project, query Query) iter.Seq[*Record] {
	var cursors []*cursor
	for _, path := range listFiles(project) {
		if info, err := os.Stat(path); err == nil {
			cursors = append(cursors, &cursor{info, info.Size()})
		}
	}
	readNewLines := func() (lines [][]byte) {
		for _, path := range slices.Backward(listFiles(project)) {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			index := slices.IndexFunc(cursors, func(c *cursor) bool { return os.SameFile(c.info, info) }) // also after a rename
			if index < 0 {
				index = len(cursors)
				cursors = append(cursors, &cursor{info: info})
			}
			lines = slices.AppendSeq(lines, bytes.Lines(cursors[index].readAppended(path, info.Size())))
		}
		return lines
	}
	return func(yield func(*Record) bool) {
		running := runningWatcher{project: project}
		for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
			for _, line := range slices.Concat(readNewLines(), running.readNewLines()) {
				if record := query.decodeMatch(line); record != nil && !yield(record) {
					return
				}
			}
		}
	}
}

// A cursor is the read offset in one journal file.
type cursor struct {
	info   os.FileInfo
	offset int64
}

// readAppended returns the complete lines after c.offset in the file at path, which has size bytes, and advances c.offset.
func (c *cursor) readAppended(path string, size int64) []byte {
	if size < c.offset { // a new file has reused the inode of a pruned one
		c.offset = 0
	}
	appended := fsutil.ReadAppendedLines(path, c.offset)
	c.offset += int64(len(appended))
	return appended
}
