package analysis

import (
	"errors"
	"io"
	"runtime"
	"strings"
)

// Limits on the cost of one command line. Long text is cheap; words and syntax nodes are not.
const (
	maxWordCount     = 200_000 // words and statements, including those of expansions and wrapped commands
	maxGuessedWords  = 100_000 // words in the commands that guessCommands adds
	maxDepth         = 1000    // nesting of statements, substitutions and wrappers
	maxParserFrames  = 4000
	maxTreeBytes     = 32 << 20 // of the syntax tree, in addition to the text that it contains
	maxRecordedBytes = 64 << 10 // of a file that the command line writes and may then run
	maxPathLength    = 4096
	maxAlternatives  = 256 // values of one variable, and unrolled loop iterations

	bytesPerWord        = 16 // charged for a word that is not in the source text
	bytesPerSegment     = 24
	bytesPerGuessedByte = 4
)

// A budget bounds the work of an analyzer.
type budget struct {
	remainingBytes   int // that may still be parsed or expanded; negative when the budget is exhausted
	wordCount        int
	guessedWordCount int
}

func newBudget(textLength int) budget {
	return budget{remainingBytes: min(8*textLength, 2*textLength+64<<20) + 1<<20}
}

func (b *budget) isExhausted() bool { return b.remainingBytes < 0 }

// spendBytes charges count bytes and reports whether the analysis may continue.
func (b *budget) spendBytes(count int) bool {
	b.remainingBytes -= count
	return !b.isExhausted()
}

// spendWords charges count words and reports whether the analysis may continue.
func (b *budget) spendWords(count int) bool {
	b.wordCount += count
	if b.wordCount > maxWordCount {
		b.remainingBytes = -1
	}
	return !b.isExhausted()
}

// checkDepth reports whether the analysis may continue at the nesting level depth.
func (b *budget) checkDepth(depth int) bool {
	if depth > maxDepth {
		b.remainingBytes = -1
	}
	return !b.isExhausted()
}

// A limitedReader fails when the shell parser exceeds maxParserFrames or maxTreeBytes. The parser has no limits of its
// own, and reading is the only point at which it can be stopped.
type limitedReader struct {
	*strings.Reader
	checkedOffset    int    // at the last check of the stack depth
	initialAllocated uint64 // total allocation of the process at the first check of the heap
}

func (r *limitedReader) Read(buffer []byte) (int, error) {
	const stackInterval, heapInterval = 4 << 10, 128 << 10
	if r.Len() == 0 {
		return 0, io.EOF
	}
	offset := int(r.Size()) - r.Len()
	if offset-r.checkedOffset >= stackInterval {
		var frame [1]uintptr
		if runtime.Callers(maxParserFrames, frame[:]) > 0 {
			return 0, errors.New("the script is nested too deeply")
		}
		if offset/heapInterval > r.checkedOffset/heapInterval && r.exceedsHeapLimit(offset) {
			return 0, errors.New("the script has too many words")
		}
		r.checkedOffset = offset
	}
	return r.Reader.Read(buffer)
}

// exceedsHeapLimit reports whether the process has allocated more than offset bytes of plain text require. Allocations
// of other goroutines count too, which can only make the analysis less certain.
func (r *limitedReader) exceedsHeapLimit(offset int) bool {
	const bytesPerLiteralByte = 8 // a literal is copied whenever its buffer grows, and once more at its end
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if r.initialAllocated == 0 {
		r.initialAllocated = stats.TotalAlloc
	}
	return stats.TotalAlloc-r.initialAllocated > maxTreeBytes+bytesPerLiteralByte*uint64(offset)
}
