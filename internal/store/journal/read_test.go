package journal

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/store"
)

func writeJournal(t *testing.T, lines ...string) store.Project {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	project := store.OpenProject(t.TempDir())
	if err := os.MkdirAll(project.GetJournalDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(project.GetJournalDir(), "a"+extension), []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return project
}

func TestReadLinesYieldsEachLineOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 1, 100, fsutil.BlockSize - 2, fsutil.BlockSize - 1, fsutil.BlockSize, 3 * fsutil.BlockSize}
	for range 40 {
		lines := make([]string, 1+random.IntN(5))
		for i := range lines {
			lines[i] = strings.Repeat(strconv.Itoa(i), lengths[random.IntN(len(lengths))])
		}
		var blocks []string
		for line := range readLines(writeJournal(t, lines...), Query{}) {
			blocks = slices.Insert(blocks, 0, string(line))
		}
		if strings.Join(blocks, "") != strings.Join(lines, "\n")+"\n" {
			t.Fatalf("%d lines were read incorrectly", len(lines))
		}
	}
}

func TestSearchesAgreeWithDecoding(t *testing.T) {
	const decoy = `{"hook":"a","start_ns":1,"failure":"x","context":9,"error":"y","payload":{"z":"\\"}}`
	random, names := rand.New(rand.NewPCG(3, 4)), []string{"a", `b"\{`, "é", `c,"skipped"`}
	var lines, failedIDs []string
	expected := map[string][]Sample{}
	for i := range 3000 {
		record := Record{ID: strconv.Itoa(i), Time: time.Unix(int64(i+1), 0), Summary: decoy, Payload: []byte(`{"x":` + decoy + `}`)}
		for _, name := range names {
			run := HookRecord{Hook: name, SkipReason: decoy}
			if random.IntN(3) == 0 {
				run = HookRecord{Hook: name, Matched: decoy, Start: 1, Duration: time.Duration(random.IntN(99)), Context: random.IntN(3), Stdout: decoy}
				if random.IntN(9) == 0 {
					run.Failure, run.TimedOut = "bad", random.IntN(2) == 0
				}
				expected[name] = slices.Insert(expected[name], 0, Sample{record.Time.UnixNano(), run.Duration, run.Context, run.Failure != "", run.TimedOut})
			}
			record.Hooks = append(record.Hooks, run)
		}
		lines = append(lines, string(record.encodeLine()))
		if record.HasFailure() {
			failedIDs = slices.Insert(failedIDs, 0, record.ID)
		}
		if i%100 == 0 {
			lines = append(lines, lines[len(lines)-1][:random.IntN(200)]) // partially written
		}
	}
	project := writeJournal(t, lines...)
	listIDs := func(query Query) (ids []string) {
		for record := range ReadNewestRecords(project, query) {
			ids = append(ids, record.ID)
		}
		return ids
	}
	if got := listIDs(Query{Failed: true}); !slices.Equal(got, failedIDs) {
		t.Errorf("failed: %v, expected %v", got, failedIDs)
	}
	if got := listIDs(Query{ID: "100"}); !slices.Equal(got, []string{"100"}) {
		t.Errorf("by ID: %v", got)
	}
	history := ReadHistory(project, Selection{})
	for _, name := range names {
		hook := history.Hooks[name]
		if !slices.Equal(hook.Samples, expected[name]) || hook.LastRun.Stdout != decoy || len(listIDs(Query{Hook: name})) != len(expected[name]) {
			t.Errorf("the runs of %s differ from those written", rawjson.QuoteString(name))
		}
	}
	if newest := ReadHistory(project, Selection{MaxSamples: 2}).Hooks["a"].Samples; !slices.Equal(newest, expected["a"][:2]) {
		t.Errorf("with MaxSamples = 2, the samples are %v", newest)
	}
	if history.Partial || history.From.Unix() != 1 || history.To.Unix() != 3000 {
		t.Errorf("covers %v to %v, partial %v", history.From, history.To, history.Partial)
	}
}

func TestHistoryIsBoundedButReachesRareHooks(t *testing.T) {
	rare := Record{Time: time.Unix(1, 0), Hooks: []HookRecord{{Hook: "rare", Start: 1}}}
	busy := Record{Time: time.Unix(2, 0), Hooks: slices.Repeat([]HookRecord{{Hook: "busy", Start: 1}}, 100)}
	project := writeJournal(t, append([]string{string(rare.encodeLine())}, slices.Repeat([]string{string(busy.encodeLine())}, MaxRuns/80)...)...)
	if all := ReadHistory(project, Selection{}); !all.Partial || all.Hooks["rare"] != nil {
		t.Error("the whole journal was read")
	}
	if one := ReadHistory(project, Selection{Hook: "rare"}); one.Partial || one.Hooks["rare"] == nil {
		t.Error("the rare hook was not found")
	}
}
