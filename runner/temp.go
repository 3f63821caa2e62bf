package runner

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// TempNamePrefix starts the name of each temporary file and directory that RemoveStaleTempFiles may remove.
	TempNamePrefix = "hookify-event-"
	// TempRetention is the age at which a temporary file is stale. It is far longer than a hook's timeout.
	TempRetention = 24 * time.Hour
)

var tempOwnerID atomic.Uint64 // identifies this process's files; unlike a PID, it is unique across containers

// getTempNamePrefix returns the prefix of the names of this process's temporary files.
func getTempNamePrefix() string {
	tempOwnerID.CompareAndSwap(0, rand.Uint64())
	return TempNamePrefix + strconv.FormatUint(tempOwnerID.Load(), 36) + "-"
}

// WriteTempFile writes chunks to a private temporary file, which the caller removes. The file is also removed if this
// process is terminated during RunCommand, and otherwise by RemoveStaleTempFiles.
func WriteTempFile(chunks ...string) (path string, err error) {
	file, err := createTempFile(getTempNamePrefix())
	if err != nil {
		return "", err
	}
	if err := errors.Join(WriteChunks(file, chunks), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// CreateHandoffFile creates a private temporary file that another process reads and removes after this one has exited.
func CreateHandoffFile() (*os.File, error) { return createTempFile(TempNamePrefix + "handoff-") }

// createTempFile is os.CreateTemp with an absolute name.
func createTempFile(namePrefix string) (*os.File, error) {
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, namePrefix)
}

// OpenHandoffFile opens the result of CreateHandoffFile. It rejects a file that another user has created at path since.
func OpenHandoffFile(path string) (*os.File, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || !IsPrivate(info) {
		return nil, &os.PathError{Op: "open", Path: path, Err: os.ErrPermission}
	}
	return os.Open(path)
}

// WriteChunks writes chunks to file in order, without concatenating them.
func WriteChunks(file *os.File, chunks []string) error {
	for _, chunk := range chunks {
		if _, err := file.WriteString(chunk); err != nil {
			return err
		}
	}
	return nil
}

// RemoveStaleTempFiles removes the temporary files that are older than TempRetention.
func RemoveStaleTempFiles() { removeTempFiles(TempNamePrefix, time.Now().Add(-TempRetention)) }

// removeTempFiles removes the temporary files and directories whose name has namePrefix and whose modification time is
// before cutoff.
func removeTempFiles(namePrefix string, cutoff time.Time) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), namePrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && IsPrivate(info) && info.ModTime().Before(cutoff) {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}
