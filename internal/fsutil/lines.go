package fsutil

import (
	"bytes"
	"io"
	"iter"
	"slices"
)

// BlockSize is how many bytes ReadLinesBackward reads at once.
const BlockSize = 128 << 10

// ReadLinesBackward yields the lines of file from last to first, each with its newline. A line is valid until the next
// one is yielded. Memory use is proportional to the longest line. It stops at a read error.
func ReadLinesBackward(file *io.SectionReader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var buffer []byte // the bytes from offset on that have not been yielded
		for offset := file.Size(); offset > 0; {
			count := int(min(offset, int64(max(BlockSize, len(buffer)))))
			offset -= int64(count)
			buffer = slices.Grow(buffer, count)[:len(buffer)+count]
			copy(buffer[count:], buffer)
			if _, err := file.ReadAt(buffer[:count], offset); err != nil {
				return
			}
			// Searching forward is vectorized, and searching backward is not.
			lines := slices.Collect(bytes.Lines(buffer))
			for index, line := range slices.Backward(lines) {
				if (index > 0 || offset == 0) && !yield(line) {
					return
				}
			}
			buffer = buffer[:len(lines[0])]
		}
	}
}
