package log

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
)

// buildQuery validates the filter flags in options, and returns the query that they describe.
func buildQuery(w *workspace.Workspace, options Options) (query journal.Query, err error) {
	query = journal.Query{Hook: options.Hook, Failed: options.Failed, Session: options.Session}
	if options.Hook != "" {
		// If it is no unique hook, it is a part of several names, or of the name of a removed hook.
		if h, err := w.LoadInventory().FindHook(options.Hook); err == nil {
			query.Hook = h.Name
		}
	}
	if err := setTimeRange(&query, options); err != nil {
		return query, err
	}
	decisions := []string{"allow", "ask", "defer", "deny", "halt", "none", journal.AuditMode}
	for decision := range strings.FieldsFuncSeq(strings.ToLower(options.Decision), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(decisions, decision) {
			return query, fmt.Errorf("--decision: unknown decision %q%s", decision, diagnostic.FormatSuggestion(decision, decisions))
		}
		query.Decisions = append(query.Decisions, decision)
	}
	pattern, err := regexp.Compile("(?i)" + options.Grep)
	if err != nil {
		return query, fmt.Errorf("--grep: %q is not a valid regular expression; to search for this text, write '%s'", options.Grep, regexp.QuoteMeta(options.Grep))
	}
	matchPath := newPathMatcher(w, options.Path)
	keyword := filepath.Base(options.Path)
	if strings.ContainsAny(keyword, "*?[{~") {
		keyword = ""
	}
	query.Match = func(record *journal.Record) bool {
		return (options.Grep == "" || slices.ContainsFunc(listTexts(record), pattern.MatchString)) &&
			(options.Path == "" || slices.ContainsFunc(listPaths(record, keyword), matchPath))
	}
	return query, nil
}

func setTimeRange(query *journal.Query, options Options) (err error) {
	now := time.Now()
	if options.Since != "" {
		query.Since, err = ParseTime(options.Since, now)
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if options.Until != "" {
		_, query.Until, err = parsePeriod(options.Until, now)
		if err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		if query.Until.Before(query.Since) {
			return fmt.Errorf("--until %s is earlier than --since %s", options.Until, options.Since)
		}
	}
	return nil
}

// newPathMatcher returns a function that reports whether an absolute path is, or is below, a match of pattern. A pattern
// that is absolute or starts with ".", ".." or "~" is anchored; any other matches at any depth of the project.
func newPathMatcher(w *workspace.Workspace, pattern string) func(path string) bool {
	firstSegment, _, _ := strings.Cut(filepath.ToSlash(pattern), "/")
	if filepath.IsAbs(pattern) || slices.Contains([]string{".", "..", "~"}, firstSegment) {
		cwd, _ := os.Getwd()
		lexical := filepath.Clean(fsutil.MakeAbsolute(cwd, pattern))
		resolved := fsutil.ResolvePath(lexical)
		return func(path string) bool { return matchGlob("", lexical, path) || matchGlob("", resolved, path) }
	}
	return func(path string) bool {
		for _, root := range []string{w.Root.Dir, w.Root.Main} {
			if relative, isInside := fsutil.GetRelativePath(root, path); isInside {
				return matchGlob("**/", pattern, relative)
			}
		}
		return matchGlob("**/", pattern, path)
	}
}

// matchGlob reports whether path is at or below prefix+pattern, with pattern taken as a glob or literally.
func matchGlob(prefix, pattern, path string) bool {
	pattern = strings.TrimSuffix(filepath.ToSlash(pattern), "/")
	literal := strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(pattern)
	return slices.ContainsFunc([]string{pattern, literal}, func(glob string) bool {
		return doublestar.MatchUnvalidated(prefix+glob, filepath.ToSlash(path)) || doublestar.MatchUnvalidated(prefix+glob+"/**", filepath.ToSlash(path))
	})
}

// listPaths returns the working directories and the files of record, including those that its command line names.
// The analysis accesses the file system, so it is skipped for a tool input that does not contain keyword.
func listPaths(record *journal.Record, keyword string) []string {
	paths := append([]string{record.Cwd}, record.Files...)
	ev, err := event.ParseEvent(string(record.Payload))
	if err != nil {
		return paths
	}
	paths = append(paths, ev.Cwd, ev.GetFile())
	if !strings.Contains(ev.Payload.GetRaw("tool_input"), strings.Trim(keyword, ".")) {
		return paths
	}
	call := ev.GetAnalysis()
	for _, access := range call.ListFiles() {
		paths = append(paths, filepath.Clean(access.Path))
	}
	for _, command := range call.Commands {
		paths = append(paths, command.Directory)
		for _, operand := range command.Operands {
			if strings.Contains(operand.Text, "/") {
				paths = append(paths, filepath.Clean(fsutil.MakeAbsolute(command.Directory, operand.Text)))
			}
		}
	}
	return paths
}

// listTexts returns the texts of record that --grep searches.
func listTexts(record *journal.Record) []string {
	texts := append([]string{record.Summary, record.Error, record.Reason, record.Context, record.Messages}, record.Files...)
	for _, hook := range record.Hooks {
		if hook.HasRun() {
			texts = append(texts, hook.Hook, hook.Reason, hook.Failure, hook.Stdout, hook.Stderr)
		}
	}
	var addStrings func(value gjson.Result)
	addStrings = func(value gjson.Result) {
		if value.Type != gjson.JSON {
			texts = append(texts, value.Str)
			return
		}
		for _, element := range value.ForEach {
			addStrings(element)
		}
	}
	for key, value := range gjson.ParseBytes(record.Payload).ForEach {
		switch key.Str {
		case "tool_input", "tool_response", "error", "prompt", "message", "last_assistant_message", "branch":
			addStrings(value)
		}
	}
	return texts
}
