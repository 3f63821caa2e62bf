package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindToolCalls(t *testing.T) {
	const history = `{"uuid":"prompt","parentUuid":null,"message":{}}
{"uuid":"call1","parentUuid":"prompt","message":{"content":[{"id":"toolu_1"}]}}
{"uuid":"call2","parentUuid":"call1","message":{"content":[{"id":"toolu_12"}]}}
{"uuid":"result1","parentUuid":"call1","message":{"content":[{"tool_use_id":"toolu_1"}]}}
{"uuid":"result2","parentUuid":"call2","message":{"content":[{"tool_use_id":"toolu_12"}]}}
`
	const rewind = `{"uuid":"notice","parentUuid":"prompt"}` + "\n"
	for name, test := range map[string]struct {
		records  string
		expected bool
	}{
		"parallel call":      {"", true},
		"metadata":           {`{"type":"last-prompt"}`, true},
		"long record":        {`{"uuid":"a","message":"` + strings.Repeat("x", 1<<17) + `","parentUuid":"result2"}`, true},
		"subagent":           {`{"uuid":"a","parentUuid":null,"isSidechain":true}`, true},
		"rewind":             {rewind, false},
		"longer ID":          {rewind + `{"uuid":"a","parentUuid":"notice","message":{"id":"toolu_123"}}`, false},
		"return to a branch": {rewind + `{"uuid":"a","parentUuid":"result2"}`, true},
		"compaction":         {`{"uuid":"a","parentUuid":null,"logicalParentUuid":"result2"}`, false},
	} {
		path := filepath.Join(t.TempDir(), "transcript.jsonl")
		if err := os.WriteFile(path, []byte(history+test.records), 0o600); err != nil {
			t.Fatal(err)
		}
		search := findToolCalls(path, []string{"toolu_1", "toolu_2"})
		if search.isInConversation != test.expected || !search.recordedIDs["toolu_1"] || search.recordedIDs["toolu_2"] {
			t.Errorf("%s: got %+v, expected isInConversation = %t", name, search, test.expected)
		}
	}
}
