package runner

import (
	"strings"
	"unicode/utf8"
)

const (
	// MaxStdout is the number of bytes that a process may write to stdout before it is terminated.
	MaxStdout = 16 << 20
	// MaxStderr is the number of trailing bytes of stderr that are kept.
	MaxStderr = 1 << 20
)

// output collects the stdout and stderr of a process in bounded memory.
type output struct {
	stdout headWriter
	stderr tailWriter
}

func newOutput() *output { return &output{stdout: headWriter{limitExceeded: make(chan struct{})}} }

// A headWriter keeps the first MaxStdout bytes, and closes limitExceeded if more are written.
type headWriter struct {
	buffer        strings.Builder
	limitExceeded chan struct{}
}

func (w *headWriter) Write(data []byte) (int, error) {
	count := min(len(data), MaxStdout-w.buffer.Len())
	w.buffer.Grow(count)
	w.buffer.Write(data[:count])
	if count < len(data) && !w.isLimitExceeded() {
		close(w.limitExceeded)
	}
	return len(data), nil
}

func (w *headWriter) isLimitExceeded() bool {
	select {
	case <-w.limitExceeded:
		return true
	default:
		return false
	}
}

func (w *headWriter) String() string { return w.buffer.String() }

// A tailWriter keeps the last MaxStderr bytes.
type tailWriter struct{ buffer []byte }

func (w *tailWriter) Write(data []byte) (int, error) {
	if len(w.buffer) > 2*MaxStderr {
		w.buffer = append(w.buffer[:0], w.buffer[len(w.buffer)-MaxStderr:]...)
	}
	w.buffer = append(w.buffer, data...)
	return len(data), nil
}

func (w *tailWriter) String() string {
	offset := max(0, len(w.buffer)-MaxStderr)
	for offset > 0 && offset < len(w.buffer) && !utf8.RuneStart(w.buffer[offset]) {
		offset++
	}
	return string(w.buffer[offset:])
}
