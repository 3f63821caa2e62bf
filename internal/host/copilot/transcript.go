package copilot

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
)

// readLastMessage returns the model's last message in the transcript at path. Copilot CLI writes it about 100 ms late, so
// for a recent stopTime it first waits for the record with that timestamp.
func readLastMessage(path string, stopTime time.Time) string {
	const timeout = 500 * time.Millisecond
	stopRecord := `"timestamp":` + strconv.FormatInt(stopTime.UnixMilli(), 10)
	lines := readTail(path)
	for !strings.Contains(lines, stopRecord) && time.Since(stopTime).Abs() < timeout && fsutil.PathExists(filepath.Dir(path)) {
		time.Sleep(10 * time.Millisecond)
		lines = readTail(path)
	}
	start := strings.LastIndex("\n"+lines, "\n"+`{"type":"assistant.message"`)
	if start < 0 {
		return ""
	}
	line, _, _ := strings.Cut(lines[start:], "\n")
	return gjson.Get(line, "data.content").Str
}

// readTail returns the last MiB of the regular file at path, or "".
func readTail(path string) string {
	const maxSize = 1 << 20
	file, size, err := fsutil.OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return ""
	}
	defer file.Close()
	buffer := make([]byte, min(size, maxSize))
	count, _ := file.ReadAt(buffer, size-int64(len(buffer)))
	return string(buffer[:count])
}
