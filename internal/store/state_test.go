package store

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"hookify/internal/fsutil"
	"hookify/runner/filelock"
)

func assertNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Error(err)
	}
}

func generateText(random *rand.Rand, maxPieces int) string {
	pieces := []string{"a", "A", "_", ".", "..", "/", `\`, `"`, "\n", "\x00", "\xff", "\ufffd", "é", "null", `\u0041`}
	var text strings.Builder
	for range random.IntN(maxPieces + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestStoreMatchesMapAfterPartialWritesAndCompaction(t *testing.T) {
	random, store, expected := rand.New(rand.NewPCG(1, 1)), OpenStore(t.TempDir()), Values{}
	for step := range 600 {
		key, value := generateText(random, 1), generateText(random, 60)
		switch random.IntN(5) {
		case 0:
			assertNoError(t, store.UpdateValues(func(values Values) { delete(values, key) }))
			delete(expected, key)
		case 1:
			line := encodeChanges(nil, Values{key: value})
			_, log, _ := store.readLog()
			assertNoError(t, os.WriteFile(store.path, append([]byte(log+"\n"), line[:random.IntN(len(line))]...), 0o600))
		default:
			assertNoError(t, store.SetValue(key, value))
			expected[key] = value
		}
		if got, log, _ := store.readLog(); !maps.Equal(got, expected) || len(log) > 3*compactionThreshold {
			t.Fatalf("step %d: got %q from %d bytes, expected %q", step, got, len(log), expected)
		}
	}
}

func TestConcurrentUpdatesAreAllKept(t *testing.T) {
	store := OpenStore(t.TempDir())
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 60 {
				assertNoError(t, store.UpdateValues(func(values Values) { values["n"] = strconv.Itoa(values.GetInt("n") + 1) }))
			}
		})
	}
	group.Wait()
	if store.ReadValues().GetInt("n") != 480 {
		t.Errorf("got %v", store.ReadValues())
	}
}

func TestCompactionKeepsRecordsOfAnotherVersion(t *testing.T) {
	const head = `{"v":1,"set":{"old":"1"}}` + "\n" + `{"v":2,"set":{"new":"1"}}`
	store := OpenStore(t.TempDir())
	assertNoError(t, os.WriteFile(store.path, []byte(head), 0o600), store.UpdateValues(func(values Values) { delete(values, "old") }))
	for i := range 100 {
		assertNoError(t, store.SetValue("k", strings.Repeat("x", 1000+i)))
	}
	if values, log, _ := store.readLog(); !strings.HasPrefix(log, head+"\n") || len(log) > 2*compactionThreshold || len(values) != 1 {
		t.Errorf("the keys %q are in %d bytes: %.80s", values.ListKeys(""), len(log), log)
	}
}

func TestEncodedFileNamesAreUnique(t *testing.T) {
	random, names := rand.New(rand.NewPCG(2, 2)), map[string]string{}
	for range 20_000 {
		name := strings.Repeat("x", random.IntN(2)*300) + generateText(random, 4)
		file := EncodeFileName(name)
		other, taken := names[strings.ToLower(file)]
		if taken && other != name || strings.ContainsAny(file, "/\\\x00") || strings.Trim(file, ".") == "" || len(file) > 100 {
			t.Fatalf("%q becomes %q; that was %q", name, file, other)
		}
		names[strings.ToLower(file)] = name
	}
}

func TestOnlyIdleSessionsExpire(t *testing.T) {
	project, old := Project{t.TempDir()}, time.Now().Add(-2*SessionRetention)
	dir := func(name string) string { return filepath.Join(project.GetSessionsDir(), name) }
	for _, name := range []string{"idle", "busy", "recent"} {
		file := filepath.Join(dir(name), "hook.lock")
		release, err := filelock.AcquireLock(t.Context(), file)
		assertNoError(t, err, os.Chtimes(dir(name), old, old))
		if name == "busy" {
			defer release()
		} else {
			release()
		}
		if name != "recent" {
			assertNoError(t, os.Chtimes(file, old, old))
		}
	}
	project.ExpireSessions()
	if remaining, _ := os.ReadDir(project.GetSessionsDir()); len(remaining) != 2 || fsutil.PathExists(dir("idle")) {
		t.Errorf("remaining: %v", remaining)
	}
}

func TestLoadValuesFailsWithoutUsableState(t *testing.T) {
	dir := t.TempDir()
	assertNoError(t, OpenStore(dir).SetValue("key", "value"), os.MkdirAll(filepath.Join(dir, "unreadable", "values.jsonl"), 0o700))
	if values, err := OpenStore(dir).LoadValues(); err != nil || values["key"] != "value" {
		t.Errorf("got %v, %v", values, err)
	}
	t.Setenv("XDG_STATE_HOME", "")
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	for _, unusable := range []string{GetStateDir(), filepath.Join(dir, "unreadable"), filepath.Join(dir, "values.jsonl", "below")} {
		if _, err := OpenStore(unusable).LoadValues(); !errors.Is(err, ErrUnavailable) {
			t.Errorf("%s: got %v", unusable, err)
		}
	}
}

func TestReaderSeesEveryChangeOfAnotherStore(t *testing.T) {
	dir := t.TempDir()
	reader, writer := OpenStore(dir), OpenStore(dir)
	for index := range 20 {
		expected := strconv.Itoa(index % 10)
		err := writer.SetValue("key", expected)
		if index >= 10 { // the file is replaced by one of the same size
			err = errors.Join(err, writer.PurgeDeletedValues())
		}
		values := reader.ReadValues()
		if err != nil || values["key"] != expected {
			t.Fatalf("change %d: got %v, %v", index, values, err)
		}
		clear(values)
		if actual := reader.ReadValues()["key"]; actual != expected {
			t.Fatalf("after the caller cleared its copy: got %q, expected %q", actual, expected)
		}
	}
}
