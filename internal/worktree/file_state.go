package worktree

import (
	"fmt"
	"os"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/strutil"
)

// A FileState identifies the content of one file.
type FileState struct {
	Content   string `json:"content"` // a digest, or the size and change time if the file was not read
	Size      int64  `json:"size,omitzero"`
	ChangedAt int64  `json:"changed_at,omitzero"` // Unix nanoseconds
}

// absentContent is the Content of a file that does not exist.
const absentContent = "absent"

// The limits on reading files. A file beyond them is compared by size and change time.
const (
	maxDigestedFileSize = 4 << 20
	maxDigestedFiles    = 2000 // for one snapshot
)

// isOlderThan reports whether the file exists and was certainly last changed before the Unix time nanoseconds. The
// margin covers the granularity of the file system's clock.
func (s FileState) isOlderThan(nanoseconds int64) bool {
	margin := 10 * time.Millisecond
	if s.ChangedAt%int64(time.Second) == 0 {
		margin = 2 * time.Second
	}
	return s.Content != absentContent && s.ChangedAt < nanoseconds-int64(margin)
}

// readState reuses the digest in c.previous if the file is unchanged.
func (c *comparison) readState(path string) FileState {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return FileState{Content: absentContent}
	}
	state := FileState{Size: info.Size(), ChangedAt: getChangeTime(info).UnixNano()}
	state.Content = fmt.Sprint(state.Size, " ", state.ChangedAt)
	known, isKnown := c.previous.Files[path]
	switch {
	case isKnown && known.Size == state.Size && known.ChangedAt == state.ChangedAt && (known.isOlderThan(c.previous.Time) || known.Content == state.Content):
		return known
	case state.Size > maxDigestedFileSize || c.readCount >= maxDigestedFiles:
		return state
	}
	c.readCount++
	content, err := os.Readlink(path)
	if info.Mode().IsRegular() {
		content, err = fsutil.ReadFile(path, maxDigestedFileSize)
	}
	if err == nil {
		state.Content = strutil.ComputeDigest(content)
	}
	return state
}
