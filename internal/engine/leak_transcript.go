package engine

import (
	"bufio"
	"bytes"
	"math"
	"os"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
)

// A transcriptSearch is the result of findToolCalls.
type transcriptSearch struct {
	recordedIDs      map[string]bool // of the calls that are anywhere in the transcript
	isInConversation bool            // the next request would contain one of the calls
}

// findToolCalls searches the transcript of Claude Code or Qwen Code at path for callIDs. The file is append-only, and
// its records form a tree by uuid and parentUuid. The conversation is the last record and its ancestors: a rewind starts
// a branch, and a compaction a new root. No record before the first match is parsed.
func findToolCalls(path string, callIDs []string) transcriptSearch {
	search := transcriptSearch{recordedIDs: map[string]bool{}}
	file, _, err := fsutil.OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return search
	}
	defer file.Close()
	descendants := map[string]bool{} // the uuids of the records with one of the calls, and of their descendants
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		hasCall := false
		for _, callID := range callIDs {
			if bytes.Contains(lines.Bytes(), []byte(callID+`"`)) {
				search.recordedIDs[callID] = true
				hasCall = true
			}
		}
		if len(search.recordedIDs) == 0 {
			continue
		}
		record := gjson.Parse(lines.Text())
		if uuid := record.Get("uuid").Str; uuid != "" && !record.Get("isSidechain").Bool() {
			search.isInConversation = hasCall && record.Get("message").Exists() || descendants[record.Get("parentUuid").Str]
			descendants[uuid] = search.isInConversation
		}
	}
	return search
}
