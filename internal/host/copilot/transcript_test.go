package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestLastMessageIsReadFromTheTranscript(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "events.jsonl")
	formatMessage := func(text string) string {
		return `{"type":"assistant.message","data":{"content":"` + text + `"}}` + "\n"
	}
	if err := os.WriteFile(transcript, []byte(formatMessage("earlier")), 0o600); err != nil {
		t.Fatal(err)
	}
	if actual := readLastMessage(transcript, time.Time{}); actual != "earlier" {
		t.Errorf("an old stop gave %q", actual)
	}
	stopTime := time.Now().Add(400 * time.Millisecond)
	late := formatMessage("earlier") + formatMessage("final") + fmt.Sprintf(`{"data":{"input":{"timestamp":%d}}}`, stopTime.UnixMilli())
	time.AfterFunc(20*time.Millisecond, func() { _ = os.WriteFile(transcript, []byte(late), 0o600) })
	if actual := readLastMessage(transcript, stopTime); actual != "final" {
		t.Errorf("a transcript that is written late gave %q", actual)
	}
}
