// Package fsutil reads and writes files without blocking on a FIFO or leaving a partially written file.
package fsutil

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxConfigSize is the size limit of a config file, a declarative hook or any other user-written file.
const MaxConfigSize = 1 << 20

// ErrNotRegular reports a FIFO, a device or a directory where a regular file was expected.
var ErrNotRegular = errors.New("not a regular file")

// OpenRegularFile opens path with flags and returns its size. It fails with ErrNotRegular instead of blocking on a FIFO.
// A file that it creates is accessible to its owner only.
func OpenRegularFile(path string, flags int) (*os.File, int64, error) {
	file, err := os.OpenFile(path, flags|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0o600)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, 0, cmp.Or[error](err, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular})
	}
	return file, info.Size(), nil
}

// ReadPrefix returns the first limit bytes of the regular file at path, and its total size.
func ReadPrefix(path string, limit int) (string, int64, error) {
	file, size, err := OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	content := make([]byte, min(size, int64(limit)))
	count, err := file.ReadAt(content, 0)
	if errors.Is(err, io.EOF) { // the file was truncated after Stat
		err = nil
	}
	return unsafe.String(unsafe.SliceData(content), count), size, err
}

// ReadFile returns the content of the regular file at path, and fails if it exceeds limit bytes.
func ReadFile(path string, limit int) (string, error) {
	content, size, err := ReadPrefix(path, limit)
	if err == nil && size > int64(limit) {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return content, err
}

// ReadText reads a user-written file of at most MaxConfigSize bytes and applies NormalizeText.
func ReadText(path string) (string, error) {
	content, err := ReadFile(path, MaxConfigSize)
	return NormalizeText(content), err
}

// NormalizeText returns content as UTF-8 with Unix line endings and no byte order mark.
func NormalizeText(content string) string {
	if content != "" && content[0] >= 0xEF { // every byte order mark starts with such a byte
		content, _, _ = transform.String(unicode.BOMOverride(transform.Nop), content)
	}
	if !strings.Contains(content, "\n") {
		return strings.ReplaceAll(content, "\r", "\n")
	}
	return strings.ReplaceAll(content, "\r\n", "\n")
}

// IsNotExist reports whether err is ENOENT or ENOTDIR.
func IsNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// PathExists reports whether path exists, without following a final symlink.
func PathExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// WriteFile replaces the file at path atomically. It follows symlinks and preserves the mode; perm applies to a new file.
func WriteFile(path, content string, perm fs.FileMode) error {
	path = ResolvePath(path)
	if info, err := os.Lstat(path); err == nil {
		if !info.Mode().IsRegular() {
			return &fs.PathError{Op: "write", Path: path, Err: ErrNotRegular}
		}
		perm = info.Mode().Perm()
	}
	directoryMode := perm&0o044>>2 | perm | 0o700
	if err := os.MkdirAll(filepath.Dir(path), directoryMode); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".hookify-*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(content)
	err = errors.Join(err, temp.Chmod(perm), temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// AppendLine appends line and a newline to path in one write, and returns the previous size of the file. It creates the
// file and its directories with owner-only permissions, and first terminates a partially written last line.
func AppendLine(path string, line []byte) (int64, error) {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	file, size, err := OpenRegularFile(path, flags)
	if IsNotExist(err) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return 0, err
		}
		file, size, err = OpenRegularFile(path, flags)
	}
	if err != nil {
		return 0, err
	}
	var lastByte [1]byte
	if count, _ := file.ReadAt(lastByte[:], size-1); count == 1 && lastByte[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(append(line, '\n'))
	return size, errors.Join(err, file.Close())
}
