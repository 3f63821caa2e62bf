package worktree

import (
	"io/fs"
	"time"
)

// getChangeTime returns the modification time, since Windows reports no change time.
func getChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }
