package worktree

import (
	"io/fs"
	"syscall"
	"time"
)

// getChangeTime returns the time of the last change to the file or its metadata. Programs cannot set it.
func getChangeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix())
}
