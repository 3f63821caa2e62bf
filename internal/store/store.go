package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/runner/filelock"
)

const (
	maxLogSize          = 256 << 20
	compactionThreshold = 8 << 10 // a smaller log is never compacted
	lockTimeout         = 5 * time.Second
)

// ErrUnavailable is wrapped by every error of a Store.
var ErrUnavailable = errors.New("state is unavailable")

// A Store is a map of strings that processes share. Its file is a log with one atomic change on each line,
// {"v":1,"set":{"key":"value","deleted":null}}, so a reader needs no lock and a partial write affects no other change.
type Store struct {
	path   string
	latest *atomic.Pointer[snapshot] // one event reads the values up to five times
}

// A snapshot is the content of the log file that info describes.
type snapshot struct {
	info   fs.FileInfo
	values Values
}

// OpenStore returns the store in the directory dir.
func OpenStore(dir string) Store {
	return Store{filepath.Join(dir, "values.jsonl"), new(atomic.Pointer[snapshot])}
}

// Values is the content of a Store.
type Values map[string]string

// ListKeys returns the keys that start with prefix, sorted.
func (v Values) ListKeys(prefix string) []string {
	var keys []string
	for key := range v {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// DeleteByPrefix deletes the keys that start with one of prefixes.
func (v Values) DeleteByPrefix(prefixes ...string) {
	for _, prefix := range prefixes {
		maps.DeleteFunc(v, func(key, _ string) bool { return strings.HasPrefix(key, prefix) })
	}
}

// GetInt returns the value of key as an integer, or 0.
func (v Values) GetInt(key string) int {
	number, _ := strconv.Atoi(v[key])
	return number
}

// ReadValues returns the values, or none if the store cannot be read.
func (s Store) ReadValues() Values {
	values, _ := s.readSnapshot()
	return maps.Clone(values)
}

// readSnapshot returns the values, which the caller must not modify. It reads the log only if that has changed: every change
// extends the file or replaces it.
func (s Store) readSnapshot() (Values, error) {
	info, statErr := os.Stat(s.path)
	if latest := s.latest.Load(); statErr == nil && latest != nil && os.SameFile(info, latest.info) &&
		info.Size() == latest.info.Size() && info.ModTime().Equal(latest.info.ModTime()) {
		return latest.values, nil
	}
	values, _, err := s.readLog()
	if statErr == nil && err == nil {
		s.latest.Store(&snapshot{info, values})
	}
	return values, err
}

// LoadValues returns the values for a decision that depends on them. It fails if the store cannot be read or could not
// be written now, because an earlier update may then have been lost.
func (s Store) LoadValues() (Values, error) {
	values := Values{}
	err := s.runLocked(func(current Values, _ string) error {
		values = current
		return s.checkWritable()
	})
	return values, err
}

// SetValue stores value under key.
func (s Store) SetValue(key, value string) error {
	return s.UpdateValues(func(values Values) { values[key] = value })
}

// UpdateValues applies update atomically. It first calls update without the lock, which suffices if nothing changes, so
// update may be called twice and only its last call takes effect.
func (s Store) UpdateValues(update func(Values)) error {
	before, err := s.readSnapshot()
	after := maps.Clone(before)
	update(after)
	if err != nil || maps.Equal(before, after) {
		return err
	}
	return s.UpdateValuesLocked(update)
}

// UpdateValuesLocked is UpdateValues for an update with side effects: it calls update once, with the lock held.
func (s Store) UpdateValuesLocked(update func(Values)) error {
	return s.runLocked(func(before Values, log string) error {
		after := maps.Clone(before)
		update(after)
		if maps.Equal(before, after) {
			return nil
		}
		if len(log) > compactionThreshold {
			// If there is no disk space for a second file, an append may still succeed.
			compacted := compactLog(log, after)
			if len(log) > compactionThreshold+2*len(compacted) && fsutil.WriteFile(s.path, compacted, 0o600) == nil {
				return nil
			}
		}
		_, err := fsutil.AppendLine(s.path, encodeChanges(before, after))
		return err
	})
}

// PurgeDeletedValues compacts the log, so that deleted values no longer appear in the file.
func (s Store) PurgeDeletedValues() error {
	return s.runLocked(func(values Values, log string) error { return fsutil.WriteFile(s.path, compactLog(log, values), 0o600) })
}

func wrapUnavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// checkWritable opens the log for writing and allocates one block next to it, which fails on a full file system.
func (s Store) checkWritable() error {
	file, _, err := fsutil.OpenRegularFile(s.path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	probePath := s.path + ".probe"
	defer os.Remove(probePath)
	return errors.Join(file.Close(), os.WriteFile(probePath, make([]byte, 4096), 0o600))
}

// runLocked calls operation with the lock held, and with the values and the log at that time.
func (s Store) runLocked(operation func(values Values, log string) error) error {
	if strings.HasPrefix(s.path, os.DevNull) {
		return wrapUnavailable(errors.New("neither HOME nor XDG_STATE_HOME is set"))
	}
	release, err := filelock.AcquireLockBefore(context.Background(), time.Now().Add(lockTimeout), s.path+".lock")
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another process has held %s.lock for %v", s.path, lockTimeout)
	}
	if err != nil {
		return wrapUnavailable(err)
	}
	defer release()
	values, log, err := s.readLog()
	if err != nil {
		return err
	}
	return wrapUnavailable(operation(values, log))
}

func (s Store) readLog() (values Values, log string, err error) {
	log, err = fsutil.ReadFile(s.path, maxLogSize)
	if fsutil.IsNotExist(err) {
		err = nil
	}
	return replayLog(log), log, wrapUnavailable(err)
}

// parseChange returns the version and the "set" object of a log line, or empty strings if it was partially written.
func parseChange(line string) (version, set string) {
	if !gjson.Valid(line) {
		return "", ""
	}
	return gjson.Get(line, "v").Raw, gjson.Get(line, "set").Raw
}

// replayLog applies the changes in log in order.
func replayLog(log string) Values {
	values := Values{}
	for line := range strings.Lines(log) {
		version, set := parseChange(line)
		if version != strconv.Itoa(Version) {
			continue
		}
		for key, value := range gjson.Parse(set).ForEach {
			values[key.Str] = value.Str
			if value.Type == gjson.Null {
				delete(values, key.Str)
			}
		}
	}
	return values
}

// compactLog returns a minimal log that yields values. It preserves log up to its last record of another version,
// whose meaning may depend on the records before it.
func compactLog(log string, values Values) string {
	preservedLength, end := 0, 0
	for line := range strings.Lines(log) {
		end += len(line)
		if version, _ := parseChange(line); version != "" && version != strconv.Itoa(Version) {
			preservedLength = end
		}
	}
	head := log[:preservedLength]
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += "\n"
	}
	return head + string(encodeChanges(replayLog(head), values)) + "\n"
}

func encodeChanges(before, after Values) []byte {
	line := []byte(`{"v":` + strconv.Itoa(Version) + `,"set":{`)
	for key := range before {
		if _, exists := after[key]; !exists {
			line = append(rawjson.AppendQuotedBytes(line, key), ":null,"...)
		}
	}
	for key, value := range after {
		if old, exists := before[key]; !exists || old != value {
			line = append(rawjson.AppendQuotedBytes(line, key), ':')
			line = append(rawjson.AppendQuotedBytes(line, value), ',')
		}
	}
	return append(bytes.TrimSuffix(line, []byte(",")), "}}"...)
}
