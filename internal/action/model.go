package action

import (
	"cmp"
	"io"
	"os"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/store/session"
)

// modelKey is the session key of the model that the host named when the session started.
const modelKey = session.PerSession + "model"

// RecordModel stores the model that ev, a startup event, names.
func (r *Runtime) RecordModel(ev *event.Event) {
	if model := ev.Payload.GetString("model"); model != "" {
		_ = r.Session.SetValue(modelKey, model)
	}
}

// findModel returns the session's model for ev, whose payload names none: that of the last tool call, of the last
// response in the transcript, or of the session's start. It returns "" if the host has not made it known.
func (r *Runtime) findModel(ev *event.Event) string {
	if model := r.Session.GetModel(); model != "" {
		return model
	}
	return cmp.Or(readTranscriptModel(ev.Payload.GetString("transcript_path")), r.Session.ReadValues()[modelKey])
}

// readTranscriptModel returns the model of the last response near the end of the transcript at path, or "".
func readTranscriptModel(path string) string {
	const tailSize = 64 << 10
	file, size, err := fsutil.OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return ""
	}
	defer file.Close()
	for line := range fsutil.ReadLinesBackward(io.NewSectionReader(file, max(0, size-tailSize), min(size, tailSize))) {
		if model := gjson.GetBytes(line, "message.model").Str; model != "" && model != "<synthetic>" {
			return model
		}
	}
	return ""
}
