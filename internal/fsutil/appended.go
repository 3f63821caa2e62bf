package fsutil

import (
	"bytes"
	"os"
)

// GetFileSize returns the size of the file at path, or 0 if it is unavailable.
func GetFileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// ReadAppendedLines returns the complete lines of the regular file at path from offset on, or nil if it cannot be read.
func ReadAppendedLines(path string, offset int64) []byte {
	file, size, err := OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, max(0, size-offset))
	count, _ := file.ReadAt(content, offset)
	return content[:bytes.LastIndexByte(content[:count], '\n')+1]
}
