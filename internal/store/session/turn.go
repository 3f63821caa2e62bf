package session

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/redact"
	"hookify/internal/store"
)

// A StepFilter describes how the filters of post_request hooks treat a step. It returns equal strings for steps that they
// cannot distinguish, and "" for a step whose command or path none of them depends on.
type StepFilter func(event.Step) string

// omitted replaces a word or a path that a StepFilter does not depend on.
const omitted = "_"

func (s *Session) getTurnLogPath() string { return filepath.Join(s.Dir, "turn.jsonl") }

// recordToolCall appends an edit or a command line to the turn log. Without s.StepFilter, the command line is analyzed
// only if a hook later reads the turn.
func (s *Session) recordToolCall(ev *event.Event) {
	entry := turnEntry{cwd: ev.Cwd, root: ev.Root, wrappers: ev.Wrappers, isPowerShell: ev.Tool == "PowerShell", succeeded: ev.Outcome == event.Succeeded}
	switch {
	case ev.IsShell():
		entry.commandLine = ev.GetCommand()
	case ev.IsEdit() && ev.Outcome != event.Failed:
		entry = turnEntry{file: ev.GetFile()}
	default:
		return
	}
	entries := []turnEntry{entry}
	if s.StepFilter != nil {
		entries = s.StepFilter.reduceSteps(entry.listSteps())
	}
	now := time.Now()
	lines := make([]string, len(entries))
	for index, entry := range entries {
		lines[index] = entry.formatJSON(ev.Payload.GetString("model"), now)
	}
	_, _ = fsutil.AppendLine(s.getTurnLogPath(), []byte(strings.Join(lines, "\n")))
}

// reduceSteps returns entries that f cannot distinguish from steps, without any word or path that f does not depend on.
// The first entry is empty, so that the model is recorded in any case.
func (f StepFilter) reduceSteps(steps []event.Step) []turnEntry {
	const maxWords = 64
	entries := []turnEntry{{}}
	for _, step := range steps {
		signature := f(step)
		switch {
		case step.Command == nil && signature == "":
			entries = append(entries, turnEntry{file: omitted})
		case step.Command == nil:
			entries = append(entries, turnEntry{file: step.File})
		case signature != "":
			var words []string
			for _, word := range step.Command.Words[:min(len(step.Command.Words), maxWords)] {
				words = append(words, "'"+strings.ReplaceAll(word.Text, "'", `'\''`)+"'")
			}
			newEntry := func() turnEntry { return turnEntry{commandLine: strings.Join(words, " "), succeeded: true} }
			for index, word := range slices.Backward(words) {
				words[index] = omitted
				if !slices.ContainsFunc(newEntry().listSteps(), func(reduced event.Step) bool { return f(reduced) == signature }) {
					words[index] = word
				}
			}
			entries = append(entries, newEntry())
		}
	}
	return entries
}

// ReadTurnLog returns the log of the tool calls since the user's last prompt.
func (s *Session) ReadTurnLog() string {
	log, _ := fsutil.ReadFile(s.getTurnLogPath(), 4*event.MaxSize)
	return log
}

// GetModel returns the model that made the last tool call of the turn, or "".
func (s *Session) GetModel() string {
	log := strings.TrimSpace(s.ReadTurnLog())
	return gjson.Get(log[strings.LastIndexByte(log, '\n')+1:], "model").Str
}

// ParseSteps returns a function that parses the turn log from readLog on its first call.
func ParseSteps(readLog func() string) func() []event.Step {
	return sync.OnceValue(func() (steps []event.Step) {
		for line := range strings.Lines(readLog()) {
			for _, step := range parseTurnEntry(line).listSteps() {
				step.Time = gjson.Get(line, "time").Int()
				steps = append(steps, step)
			}
		}
		return steps
	})
}

// A turnEntry is one line of the turn log: an edit of file, or commandLine with its context.
type turnEntry struct {
	file, commandLine, cwd, root string
	wrappers                     []string
	isPowerShell, succeeded      bool
}

func (e turnEntry) formatJSON(model string, now time.Time) string {
	return rawjson.NewObject().AddInt("v", store.Version).AddInt("time", now.UnixNano()).AddString("model", model).AddString("file", e.file).
		AddString("line", redact.MaskSecrets(e.commandLine)).AddString("cwd", e.cwd).AddString("root", e.root).
		AddBool("powershell", e.isPowerShell).AddBool("ok", e.succeeded).AddStrings("wrappers", e.wrappers).FormatJSON()
}

// parseTurnEntry returns an empty entry if line was partially written or has another format version.
func parseTurnEntry(line string) turnEntry {
	members := rawjson.ParseMembers(line)
	if members.GetRaw("v") != strconv.Itoa(store.Version) || !gjson.Valid(line) {
		return turnEntry{}
	}
	entry := turnEntry{
		file: members.GetString("file"), commandLine: members.GetString("line"), cwd: members.GetString("cwd"), root: members.GetString("root"),
		isPowerShell: members.GetRaw("powershell") == "true", succeeded: members.GetRaw("ok") == "true",
	}
	for _, wrapper := range gjson.Parse(members.GetRaw("wrappers")).Array() {
		entry.wrappers = append(entry.wrappers, wrapper.Str)
	}
	return entry
}

// listSteps returns the edits within e.root and the commands known to have succeeded. The writes of a command precede
// it, so that the file which `go test > out.txt` writes does not invalidate that test run.
func (e turnEntry) listSteps() (steps []event.Step) {
	if e.file != "" {
		return []event.Step{{File: e.file}}
	}
	environment := analysis.Environment{Directory: e.cwd, Wrappers: e.wrappers}
	if e.isPowerShell {
		environment.Dialect = analysis.PowerShell
	}
	for _, command := range analysis.AnalyzeCommandLine(e.commandLine, environment).Commands {
		for _, access := range command.ListFiles() {
			if fsutil.ContainsPath(e.root, fsutil.ResolvePath(access.Path)) && access.Certain && access.Operation.IsWrite() {
				steps = append(steps, event.Step{File: filepath.Clean(access.Path)})
			}
		}
		if command.Proven && e.succeeded {
			steps = append(steps, event.Step{Command: command})
		}
	}
	return steps
}
