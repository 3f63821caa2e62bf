package event

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"hookify/internal/decode"
	"hookify/internal/rawjson"
)

// The size and nesting limits of an event.
const (
	MaxSize  = 64 << 20
	MaxDepth = 200
)

const byteOrderMark = "\ufeff"

// ReadPayload returns the first JSON object in r as one line, without waiting for r to end. With an error it returns the
// text read so far, which may still identify the event.
func ReadPayload(r io.Reader) (string, error) {
	input := &recordingReader{source: io.LimitReader(r, MaxSize+1)}
	err := input.receiveChunk()
	if err == nil && len(input.received) == cap(input.received) {
		input.receiveRemainder()
	}
	// Decoding in place avoids the copies of a streaming decoder, which is needed only if more input follows.
	decoder := rawjson.NewDecoder(input.getText())
	err = skipValue(decoder)
	if err != nil && len(input.received) <= MaxSize {
		decoder = jsontext.NewDecoder(input, decoder.Options())
		err = skipValue(decoder)
	}
	text := input.getText()
	_, isSyntaxError := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case decoder.StackDepth() > MaxDepth:
		return text, fmt.Errorf("the event is nested deeper than the limit of %d levels", MaxDepth)
	case err != nil && len(input.received) > MaxSize:
		return text, fmt.Errorf("the event is larger than the limit of %d MiB", MaxSize>>20)
	case errors.Is(err, io.EOF):
		return "", errors.New("there is no event on standard input")
	case isSyntaxError:
		input.receiveRemainder() // the event's name may follow the error
		text = strings.TrimSpace(input.getText())
		return text, errors.Join(errors.New("the event cannot be read"), decode.CheckJSON("event", text))
	case err != nil:
		return text, fmt.Errorf("cannot read the event: %w", err)
	}
	text = strings.TrimSpace(text[:decoder.InputOffset()])
	if text[0] != '{' {
		return text, errors.New("the event is not a JSON object")
	}
	return rawjson.CompactLines(text), nil
}

// skipValue validates the next value of decoder. It stops early at a depth over MaxDepth.
func skipValue(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.StackDepth() > 0 && decoder.StackDepth() <= MaxDepth {
		_, err = decoder.ReadToken()
	}
	return err
}

// A recordingReader passes on the input without its byte order mark, and retains all of it.
type recordingReader struct {
	source   io.Reader
	received []byte
	offset   int // of the next byte to pass on, within getText()
}

// getText returns the input received so far. Received bytes are never modified, so it needs no copy.
func (r *recordingReader) getText() string {
	return strings.TrimPrefix(unsafe.String(unsafe.SliceData(r.received), len(r.received)), byteOrderMark)
}

func (r *recordingReader) Read(buffer []byte) (int, error) {
	for r.offset == len(r.getText()) || len(r.received) < len(byteOrderMark) && r.received[0] == byteOrderMark[0] {
		if err := r.receiveChunk(); err != nil {
			return 0, err
		}
	}
	count := copy(buffer, r.getText()[r.offset:])
	r.offset += count
	return count, nil
}

// receiveChunk reads from r.source once. It grows the buffer by a large factor, because untouched pages cost nothing.
func (r *recordingReader) receiveChunk() error {
	if len(r.received) == cap(r.received) {
		r.received = append(make([]byte, 0, min(max(2048, 32*len(r.received)), MaxSize+2)), r.received...)
	}
	count, err := r.source.Read(r.received[len(r.received):cap(r.received)])
	r.received = r.received[:len(r.received)+count]
	if count > 0 {
		return nil
	}
	return err
}

// receiveRemainder receives input until it ends with "}", because the host may keep the stream open after the event.
func (r *recordingReader) receiveRemainder() {
	var err error
	for err == nil && !bytes.HasSuffix(bytes.TrimSpace(r.received[max(0, len(r.received)-256):]), []byte("}")) {
		err = r.receiveChunk()
	}
}
