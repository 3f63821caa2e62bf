package replay

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/rawjson"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
)

const (
	// rootPlaceholder replaces the project root in a saved payload, so that the payload is valid in any checkout.
	rootPlaceholder = "${HOOKIFY_ROOT}"
	// translatedKey marks a saved payload of another host that is already in Claude Code's format.
	translatedKey = "hookify_translated"
)

// An Input is one event to replay: either a Sample or a complete Payload.
type Input struct {
	event.Sample
	Payload string      `key:"payload" doc:"A complete event as JSON, instead of the keys that describe one."`
	Cwd     string      `key:"cwd" doc:"The agent's working directory, relative to the directory that contains .hookify."`
	Changed []string    `key:"changed" doc:"Files that the call changed, or at post_request the turn, in addition to those that it names."`
	Set     Assignments `key:"set" doc:"Values for dotted paths of the payload."`
	Host    string      `key:"host" doc:"The host whose capabilities apply. The default is claude."`
	Hook    string      `key:"hook" doc:"Run only this hook."`

	record *journal.Record // the origin of Payload, or nil
}

// Assignments are "path=value" pairs. A value that is not JSON is a string.
type Assignments []string

// UnmarshalNode implements decode.Unmarshaler. It accepts a table or a list of pairs.
func (a *Assignments) UnmarshalNode(node *decode.Node) error {
	if node.Kind != decode.Table {
		return node.DecodeInto((*[]string)(a))
	}
	a.addTable("", node)
	return nil
}

func (a *Assignments) addTable(prefix string, table *decode.Node) {
	for _, item := range table.Items {
		if item.Kind == decode.Table {
			a.addTable(prefix+item.Key+".", item)
		} else {
			*a = append(*a, prefix+item.Key+"="+item.FormatJSON())
		}
	}
}

// NewRecordedInput returns the Input that replays record.
func NewRecordedInput(record *journal.Record) (Input, error) {
	if record.Payload == nil {
		return Input{}, fmt.Errorf("record %s has no payload: it was unreadable or larger than %d KiB, or log.payloads is false",
			record.ID, journal.MaxPayload>>10)
	}
	return Input{Payload: string(record.Payload), Host: record.Host, record: record}, nil
}

// LookupHost returns the host that in.Host names, or the default host.
func (in Input) LookupHost() (host.Host, error) {
	return registry.LookupHost(cmp.Or(in.Host, registry.GetDefaultHost().GetName()))
}

// DecodeEvents returns the events that a host would send for in. It returns at least one, or an error.
func (in Input) DecodeEvents(w *workspace.Workspace) ([]*event.Event, error) {
	h, err := in.LookupHost()
	if err != nil {
		return nil, err
	}
	payload, err := in.buildPayload(w)
	if err != nil {
		return nil, err
	}
	for _, pair := range in.Set {
		path, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%q has no value; write path=value", pair)
		}
		payload = event.SetPayloadPath(payload, path, value)
	}
	// Sample and recorded events are in Claude Code's format, whichever host they are for.
	decoder := h
	if in.Payload == "" || in.record != nil || payload.GetRaw(translatedKey) != "" {
		decoder = registry.GetDefaultHost()
		payload = payload.SetRaw(translatedKey, "")
	}
	events, err := decoder.DecodeEvents(payload.FormatJSON(), in.Event)
	if err == nil && len(events) == 0 {
		err = errors.New("this event is not dispatched to hooks")
	}
	for _, ev := range events {
		ev.Host = h.GetName()
		if changes := in.listChanges(w, ev); changes != nil {
			ev.Changes = func() []event.FileChange { return changes }
		}
		if in.record != nil && in.Set == nil {
			ev.Outcome = in.record.Outcome
			ev.Synthetic = in.record.Synthetic
		}
	}
	return events, err
}

// listChanges returns the files that in declares as changed at ev. They need not exist, and none is marked as deleted.
func (in Input) listChanges(w *workspace.Workspace, ev *event.Event) (changes []event.FileChange) {
	paths := in.Changed
	if ev.Spec.Name == event.PostRequest && in.File != "" {
		paths = append(slices.Clip(paths), in.File)
	}
	for _, path := range paths {
		changes = append(changes, event.FileChange{Path: filepath.Clean(fsutil.MakeAbsolute(in.getWorkingDir(w), filepath.FromSlash(path)))})
	}
	return changes
}

func (in Input) getWorkingDir(w *workspace.Workspace) string {
	return filepath.Clean(fsutil.MakeAbsolute(w.Root.Dir, filepath.FromSlash(in.Cwd)))
}

func (in Input) buildPayload(w *workspace.Workspace) (rawjson.Members, error) {
	if in.Payload == "" {
		if name, ok := cmp.Or(w.Project, w.User).ParseEventName(in.Event); ok {
			in.Event = string(name)
		}
		return in.BuildPayload(in.getWorkingDir(w))
	}
	if in.record == nil {
		in.Payload = strings.ReplaceAll(in.Payload, rootPlaceholder, escapeJSON(w.Root.Dir))
	}
	line, err := event.ReadPayload(strings.NewReader(in.Payload))
	return rawjson.ParseMembers(line), err
}

// MakePortable returns a copy of in without the session ID, the transcript and the project's absolute path root.
func (in Input) MakePortable(root string) Input {
	if in.Payload != "" {
		payload := rawjson.ParseMembers(rawjson.CompactLines(in.Payload)).SetRaw("transcript_path", `""`).SetString("session_id", "replay")
		if in.record != nil && in.Host != registry.GetDefaultHost().GetName() {
			payload = payload.SetRaw(translatedKey, "true")
		}
		in.Payload = strings.ReplaceAll(payload.FormatJSON(), escapeJSON(root), rootPlaceholder)
	}
	return in
}

func escapeJSON(text string) string { return strings.Trim(rawjson.QuoteString(text), `"`) }
