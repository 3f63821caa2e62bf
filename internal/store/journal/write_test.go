package journal

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/store"
)

// fillRandomly assigns random values to most fields within value, so that a new field needs no change here.
func fillRandomly(random *rand.Rand, value reflect.Value) {
	switch {
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Unix(0, random.Int64()).UTC()))
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			fillRandomly(random, field)
		}
	case random.IntN(4) == 0 || value.Kind() == reflect.Func:
	case value.Type() == reflect.TypeFor[json.RawMessage]():
		value.SetBytes([]byte(`{"a":["&",1]}`))
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fillRandomly(random, value.Index(0))
		fillRandomly(random, value.Index(1))
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fillRandomly(random, value.Elem())
	case value.Kind() == reflect.String:
		value.SetString([]string{"\"\\\n", "\x00\x1b<", "é\u2028😀"}[random.IntN(3)] + strconv.Itoa(random.Int()))
	case value.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(random.Int64N(1000) - 1)
	default:
		value.SetUint(random.Uint64N(3))
	}
}

func TestRecordsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var expected Record
		fillRandomly(random, reflect.ValueOf(&expected).Elem())
		expected.Version = store.Version
		if got := decodeRecord(expected.encodeLine()); !reflect.DeepEqual(got, &expected) {
			t.Fatalf("%s\n got %+v\nexpected %+v", expected.encodeLine(), got, expected)
		}
	}
}

func TestVersion1RecordRoundTrips(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.jsonl")
	if record := decodeRecord(sample); err != nil || record == nil || string(record.encodeLine())+"\n" != string(sample) {
		t.Errorf("got %+v (%v)", record, err)
	}
}

func openTemporaryProject(t *testing.T) store.Project {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("TMP", os.Getenv("TMPDIR"))
	return store.OpenProject("/repo")
}

func TestRotationUnderManyWritersLosesNothing(t *testing.T) {
	const writerCount, recordCount, maxSize = 8, 100, 160_000
	project := openTemporaryProject(t)
	var group sync.WaitGroup
	for writer := range writerCount {
		group.Go(func() {
			for i := range recordCount {
				record := &Record{ID: strconv.Itoa(writer*recordCount + i), Summary: strings.Repeat("x", 80)}
				if err := AppendRecord(project, Limits{GetDefaultLimits().Keep, maxSize, true}, record); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	records, ids := slices.Collect(ReadNewestRecords(project, Query{})), map[string]bool{}
	for _, record := range records {
		ids[record.ID] = true
	}
	if files := listFiles(project); len(ids) != writerCount*recordCount || len(records) != len(ids) || len(files) < 2 || len(files) > 8 {
		t.Errorf("%d records with %d ids in %d files", len(records), len(ids), len(files))
	}
}

func TestAnySizeLimitKeepsTheNewestRecordAndLittleElse(t *testing.T) {
	const recordSize = 60
	for _, maxSize := range []decode.Size{0, 1, 100, 1000, 5000} {
		project := openTemporaryProject(t)
		for i := range 120 {
			err := AppendRecord(project, Limits{GetDefaultLimits().Keep, maxSize, true}, &Record{ID: strconv.Itoa(i)})
			records, size := slices.Collect(ReadNewestRecords(project, Query{})), 0
			for _, record := range records {
				size += len(record.encodeLine()) + 1
			}
			if err != nil || len(records) == 0 || records[0].ID != strconv.Itoa(i) || size > int(maxSize)+recordSize {
				t.Fatalf("limit %d, record %d: %d are kept in %d bytes (%v)", maxSize, i, len(records), size, err)
			}
		}
	}
}

func TestOnlyAJobWithoutItsLockIsAbandoned(t *testing.T) {
	project := openTemporaryProject(t)
	defer BeginJob(project, &Record{ID: "living"})()
	BeginJob(project, &Record{ID: "done"})()
	_, _ = fsutil.AppendLine(filepath.Join(project.GetJobsDir(), "dead.jsonl"), (&Record{ID: "dead"}).encodeLine())
	if first, second := TakeAbandonedJobs(project), TakeAbandonedJobs(project); len(first) != 1 || first[0].ID != "dead" || second != nil {
		t.Errorf("got %v, then %v", first, second)
	}
}
