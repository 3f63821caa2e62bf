package log

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
	"hookify/layout"
)

// An archiveEntry is one line that the archive recipe wrote.
type archiveEntry struct {
	Timestamp int64    `json:"timestamp"` // Unix seconds
	Session   string   `json:"session"`
	Event     string   `json:"event"`
	Cwd       string   `json:"cwd"`
	Branch    string   `json:"branch"`
	Prompt    string   `json:"prompt"`
	Answer    string   `json:"answer"`
	Tool      string   `json:"tool"`
	Command   string   `json:"command"`
	File      string   `json:"file"`
	Files     []string `json:"files"`
	Failed    bool     `json:"failed"`

	line jsontext.Value
}

// getEventName infers the event if the entry does not name it.
func (e *archiveEntry) getEventName() event.Name {
	switch {
	case e.Event != "":
		return event.Name(e.Event)
	case e.Tool != "":
		return event.PostToolUse
	case e.Prompt != "":
		return event.UserPromptSubmit
	}
	return event.PostRequest
}

// convertToRecord returns the entry in the form that a journal.Query matches.
func (e *archiveEntry) convertToRecord() *journal.Record {
	toolInput := rawjson.NewObject().AddString("command", e.Command).AddString("file_path", e.File)
	payload := rawjson.NewObject().AddString("hook_event_name", "PostToolUse").AddString("cwd", e.Cwd).AddString("branch", e.Branch).
		AddString("tool_name", e.Tool).AddRaw("tool_input", toolInput.FormatJSON()).AddString("prompt", e.Prompt).AddString("message", e.Answer)
	record := &journal.Record{
		Time: time.Unix(e.Timestamp, 0), Session: e.Session, Cwd: e.Cwd, Files: e.Files, Payload: payload.GetBytes(),
		Summary: strings.TrimSpace(e.Tool + " " + cmp.Or(e.Command, e.File, e.Prompt, e.Answer)),
	}
	if e.Failed {
		record.Error = "failed"
	}
	return record
}

// listArchiveFiles returns the paths of the project's archive files, by date.
func listArchiveFiles(w *workspace.Workspace) map[string][]string {
	var dirs []string
	for _, root := range []string{w.Root.Main, w.Root.Dir} {
		dirs = append(dirs, filepath.Join(root, layout.HooksDirName, layout.LogsDir))
		if userDir := layout.GetUserDir(); userDir != "" {
			dirs = append(dirs, filepath.Join(userDir, layout.LogsDir, strings.Replace(root, ":", "", len(filepath.VolumeName(root)))))
		}
	}
	slices.Sort(dirs)
	pathsByDate := map[string][]string{}
	for _, dir := range slices.Compact(dirs) {
		for _, path := range fsutil.ListPaths(dir, ".jsonl") {
			date := strings.TrimSuffix(filepath.Base(path), ".jsonl")
			if _, err := time.Parse(time.DateOnly, date); err == nil {
				pathsByDate[date] = append(pathsByDate[date], path)
			}
		}
	}
	return pathsByDate
}

// readArchiveFile returns the newest entries of path that match query, at most limit, and the number of invalid lines.
func readArchiveFile(path string, query journal.Query, limit int) (entries []*archiveEntry, invalidCount int, err error) {
	file, size, err := fsutil.OpenRegularFile(path, os.O_RDONLY)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	for line := range fsutil.ReadLinesBackward(io.NewSectionReader(file, 0, size)) {
		if len(entries) >= limit {
			break
		}
		entry := &archiveEntry{line: jsontext.Value(strings.Trim(string(line), "\ufeff \r\n"))}
		decodeErr := json.Unmarshal(entry.line, entry, jsontext.AllowInvalidUTF8(true))
		switch {
		case len(entry.line) == 0:
		case decodeErr != nil:
			invalidCount++
		case query.MatchRecord(entry.convertToRecord()):
			entries = append(entries, entry)
		}
	}
	return entries, invalidCount, nil
}

func printArchive(p *output.Printer, w *workspace.Workspace, query journal.Query, options Options) error {
	pathsByDate, limit := listArchiveFiles(w), options.getLimit()
	if len(pathsByDate) == 0 {
		return errors.New("this project has no session archive; `hookify add archive` starts one")
	}
	var entries []*archiveEntry
	firstDate := query.Since.AddDate(0, 0, -2).Format(time.DateOnly) // a file's date is in the writer's time zone
	for _, date := range slices.Backward(slices.Sorted(maps.Keys(pathsByDate))) {
		if len(entries) >= limit || date < firstDate {
			break
		}
		for _, path := range pathsByDate[date] {
			matches, invalidCount, err := readArchiveFile(path, query, limit)
			if err != nil {
				return err
			}
			if invalidCount > 0 {
				fmt.Fprintf(os.Stderr, "hookify: %s: skipped %s\n", output.FormatPath(path), strutil.FormatCount(invalidCount, "invalid line"))
			}
			entries = append(entries, matches...)
		}
	}
	slices.SortStableFunc(entries, func(a, b *archiveEntry) int { return cmp.Compare(b.Timestamp, a.Timestamp) })
	for _, entry := range slices.Backward(entries[:min(len(entries), limit)]) {
		if !options.JSON {
			printArchiveEntry(p, w, entry)
		} else if err := p.PrintJSON(entry.line); err != nil {
			return err
		}
	}
	if entries == nil && !options.JSON {
		p.Printf("The archive has no such entry. It has prompts, responses and the tool calls that ran, and no decisions.")
	}
	return nil
}

func printArchiveEntry(p *output.Printer, w *workspace.Workspace, entry *archiveEntry) {
	record := entry.convertToRecord()
	directory := output.FormatProjectPaths(w.Root.Dir, entry.Cwd)
	if directory == "." {
		directory = ""
	}
	location := strings.Join(strings.Fields(entry.Branch+" "+directory+" "+record.Error), " ")
	p.PrintLine(output.Dim.FormatCell("%s  ", record.Time.Format(time.DateTime)), output.Cyan.FormatCell("%-8.8s  ", entry.Session),
		output.Plain.FormatCell("%-20s%s  ", entry.getEventName(), output.FormatOneLine(record.Summary, cmp.Or(max(0, p.GetWidth()-56-len(location)), 200))),
		output.Dim.NewCell(location))
	p.PrintBlock(output.Dim.NewCell("    changed  "), output.Plain, output.FormatProjectPaths(w.Root.Dir, entry.Files...), 5)
}
