package filter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/filter/pattern"
)

// An evaluation is the state of one call of MatchEvent. Its match methods return the level at which their part of the
// event meets the filter.
type evaluation struct {
	*Filter
	event *event.Event

	commands       []*analysis.Command // for Match.Commands
	files          []string            // for Match.Files
	mismatchReason string
	err            error           // the first regex timeout
	fieldResults   map[*Field]bool // of the fields that are the same for every match target
	matchedFiles   map[string]bool // the elements of files

	home                 string   // resolved, as are temporaryDirectories
	temporaryDirectories []string // nil until a path outside the root is located
}

// recordMismatch returns NoMatch. A reason that names an unless key takes precedence over later ones.
func (e *evaluation) recordMismatch(reason string) pattern.Level {
	if strings.HasPrefix(e.mismatchReason, "unless") {
		return pattern.NoMatch
	}
	return e.replaceMismatch(reason)
}

func (e *evaluation) replaceMismatch(reason string) pattern.Level {
	e.mismatchReason = reason
	return pattern.NoMatch
}

func (e *evaluation) matchEvent() pattern.Level {
	ev := e.event
	switch {
	case !e.matchesMatcher(&e.Match):
		return e.recordMismatch("match: " + e.Match.Text)
	case !e.If.matchesEvent(ev):
		return e.recordMismatch("if: " + e.If.Text)
	case e.Unless.Match.Text != "" && e.matchesMatcher(&e.Unless.Match):
		return e.recordMismatch("unless.match: " + e.Unless.Match.Text)
	case ev.Turn != nil:
		return e.matchTurn()
	case e.isAfterTool() && e.requiresFile():
		return e.matchResult()
	case e.inspectsCommands() && len(ev.GetAnalysis().Commands) > 0:
		return e.matchCommandLine()
	case len(e.Commands) > 0:
		return e.recordMismatch("commands: the event has no command")
	}
	return e.matchToolFiles()
}

func (e *evaluation) isAfterTool() bool {
	name := e.event.Spec.Name
	return name == event.PostToolUse || name == event.PostToolFailure && e.event.IsShell()
}

// matchesMatcher returns true for an event without a matcher field, since the host ignores the matcher there.
func (e *evaluation) matchesMatcher(matcher *Matcher) bool {
	field := e.event.Spec.MatcherField
	if matcher.Text == "" || field == "" {
		return true
	}
	value := e.event.Payload.GetString(field)
	if field == "file_path" {
		value = filepath.Base(value)
	}
	matched, err := matcher.searchValue(value, e.event.GetRegexDuration())
	e.err = cmp.Or(e.err, err)
	return matched
}

// matchCommandLine matches each command together with the files that it accesses.
func (e *evaluation) matchCommandLine() pattern.Level {
	call := e.event.GetAnalysis()
	lowest, hasOutputs := pattern.ExactMatch, false
	for _, command := range call.Commands {
		level := e.matchCommand(command)
		if level != pattern.NoMatch {
			level = min(level, e.matchCommandFiles(command))
		}
		if level != pattern.NoMatch {
			e.commands = append(e.commands, command)
		}
		lowest = min(lowest, level)
		hasOutputs = hasOutputs || len(command.Outputs) > 0
	}
	switch {
	case len(e.commands) == 0:
		return pattern.NoMatch
	case lowest != pattern.ExactMatch,
		e.inspectsFiles() && (!call.HasCompleteFiles() || call.Opaque && (!hasOutputs || !e.requiresFile())),
		!e.inspectsFiles() && e.hasCommandPatterns() && call.Opaque:
		return pattern.PossibleMatch
	}
	return pattern.ExactMatch
}

// matchCommand evaluates commands and unless.commands.
func (e *evaluation) matchCommand(command *analysis.Command) pattern.Level {
	level := pattern.ExactMatch
	switch {
	case len(e.Commands) > 0 && e.isAfterTool():
		level = e.Commands.MatchCommand(command)
	case len(e.Commands) > 0:
		level = pattern.List(e.Commands).MatchUnmanagedCommand(command)
	case e.requiresFile() && !isPlainCommand(command):
		level = pattern.PossibleMatch
	}
	if level == pattern.NoMatch {
		return e.recordMismatch(cmp.Or(e.mismatchReason, "commands"))
	}
	return e.applyExclusion(level, e.Unless.Commands.MatchCommand(command), "unless.commands")
}

// isPlainCommand reports whether the program of command is certainly the one that its name stands for.
func isPlainCommand(command *analysis.Command) bool {
	return !command.Guessed && len(command.Variables) == 0 && (len(command.Words) == 0 || command.Words[0].Text == command.GetName())
}

// applyExclusion lowers level by the level at which the unless key matched. Only an exact match excludes.
func (e *evaluation) applyExclusion(level, exclusion pattern.Level, key string) pattern.Level {
	switch exclusion {
	case pattern.NoMatch:
		return level
	case pattern.ExactMatch:
		return e.recordMismatch(key)
	default:
		return min(level, pattern.PossibleMatch)
	}
}

// matchCommandFiles evaluates the conditions on files and fields for command, and adds the matching files to e.files.
func (e *evaluation) matchCommandFiles(command *analysis.Command) pattern.Level {
	if command.Arbitrary {
		return min(e.matchFields(nil, ""), pattern.PossibleMatch)
	}
	if !e.inspectsFiles() {
		return e.matchFields(command, "")
	}
	files := e.listCommandFiles(command)
	level := e.matchFiles(files, command)
	if level == pattern.NoMatch && !e.requiresFile() && (len(files) == 0 || !e.event.GetAnalysis().HasCompleteFiles()) {
		return e.matchFields(command, "") // it does something besides accessing excluded files
	}
	return level
}

// matchToolFiles matches an event that has no command line.
func (e *evaluation) matchToolFiles() pattern.Level {
	var files []file
	if e.inspectsFiles() {
		files = e.listToolFiles()
	}
	if len(files) == 0 && !e.requiresFile() {
		if path := e.event.GetFile(); path != "" {
			e.files = []string{path}
		}
		return e.matchFields(nil, "")
	}
	level := e.matchFiles(files, nil)
	if level == pattern.ExactMatch && e.event.GetPath() == "" && !e.event.GetAnalysis().HasCompleteFiles() {
		return pattern.PossibleMatch
	}
	return level
}

// matchResult matches the files of a finished call. Observed changes belong to the call and not to one of its commands.
func (e *evaluation) matchResult() pattern.Level {
	if e.hasCommandPatterns() {
		for _, command := range e.event.GetAnalysis().Commands {
			if e.matchCommand(command) != pattern.NoMatch {
				e.commands = append(e.commands, command)
			}
		}
		if len(e.commands) == 0 && (len(e.Commands) > 0 || e.event.IsShell()) {
			return e.recordMismatch("commands")
		}
	}
	return e.matchFiles(e.listResultFiles(), nil)
}

// matchTurn matches post_request: the files that changed, and the commands that succeeded after the last such change.
func (e *evaluation) matchTurn() pattern.Level {
	var succeeded []*analysis.Command
	var edited []file
	for _, step := range e.event.Turn() {
		if step.Command != nil {
			succeeded = append(succeeded, step.Command)
			continue
		}
		edit := newWrittenFile(step.File)
		if e.matchPath(edit) != pattern.NoMatch {
			succeeded = nil
			edited = append(edited, edit)
		}
	}
	e.mismatchReason = ""
	level := e.matchFiles(edited, nil)
	if level == pattern.NoMatch && e.requiresFile() {
		return e.replaceMismatch("paths: no such file was edited this turn")
	}
	for _, command := range succeeded {
		if e.Unless.Commands.MatchCommand(command) >= pattern.EquivalentMatch {
			return e.replaceMismatch("unless.commands: " + command.Text + " has succeeded")
		}
		if e.Commands.MatchCommand(command) != pattern.NoMatch {
			e.commands = append(e.commands, command)
		}
	}
	switch {
	case len(e.Commands) > 0 && len(e.commands) == 0:
		return e.replaceMismatch("commands: none has succeeded since the last edit")
	case len(e.files) > 0:
		return pattern.ExactMatch
	}
	level = e.matchFields(nil, "")
	if len(edited) > 0 && e.Unless.When.hasField(fileField) {
		return pattern.NoMatch
	}
	return level
}

// matchFiles adds the matching files to e.files. It returns ExactMatch if all files match exactly, PossibleMatch if any
// matches, and otherwise NoMatch.
func (e *evaluation) matchFiles(files []file, command *analysis.Command) pattern.Level {
	if len(files) == 0 {
		return e.recordMismatch(cmp.Or(e.mismatchReason, "paths: the event has no file"))
	}
	lowest, highest := pattern.ExactMatch, pattern.NoMatch
	for _, accessed := range files {
		level := e.matchFile(accessed)
		path := filepath.Clean(accessed.Path)
		if level != pattern.NoMatch {
			level = min(level, e.matchFields(command, path))
		}
		lowest, highest = min(lowest, level), max(highest, level)
		if level != pattern.NoMatch && !e.matchedFiles[path] {
			e.matchedFiles[path] = true
			e.files = append(e.files, path)
		}
	}
	return max(lowest, min(highest, pattern.PossibleMatch))
}

// matchFile evaluates the conditions on a file other than when.file.
func (e *evaluation) matchFile(accessed file) pattern.Level {
	switch {
	case !e.Access.includesOperation(accessed.Operation):
		return e.recordMismatch("access")
	case e.Recursive && !accessed.isWholeDirectory():
		return e.recordMismatch("recursive")
	case len(e.Location) > 0 && !slices.Contains(e.Location, e.locateFile(accessed)):
		return e.recordMismatch("location")
	case accessed.Uncertain:
		return min(e.matchPath(accessed), pattern.PossibleMatch)
	}
	return e.matchPath(accessed)
}

// matchPath evaluates paths and unless.paths.
func (e *evaluation) matchPath(accessed file) pattern.Level {
	if len(e.Paths)+len(e.Unless.Paths) == 0 {
		return pattern.ExactMatch
	}
	variants := e.event.GetPathVariants(accessed.Path)
	level := pattern.ExactMatch
	if len(e.Paths) > 0 {
		level = e.Paths.matchVariants(variants, accessed.Recursive)
	}
	if level == pattern.PossibleMatch && e.requiresAbsoluteGlob(accessed, variants) && !e.Paths.hasAbsoluteMatch(variants) {
		level = pattern.NoMatch
	}
	if level == pattern.NoMatch && accessed.Recursive && !accessed.Filtered && accessed.Operation.IsWrite() &&
		e.Paths.hasMatchBelow(e.event.Root, variants.Resolved) {
		level = pattern.PossibleMatch
	}
	if level == pattern.NoMatch {
		return e.recordMismatch("paths")
	}
	return e.applyExclusion(level, e.Unless.Paths.matchVariants(variants, accessed.Recursive), "unless.paths")
}

// requiresAbsoluteGlob reports whether accessed is a write outside the project that a relative glob must not match: a
// guard does not protect temporary copies, and a formatter must not change the files of other projects.
func (e *evaluation) requiresAbsoluteGlob(accessed file, variants event.PathVariants) bool {
	if !accessed.Operation.IsWrite() || variants.Lexical.InRoot || variants.Resolved.InRoot || len(e.Location) > 0 {
		return false
	}
	return e.isAfterTool() || e.locateFile(accessed) == Temporary
}

// matchFields evaluates when and unless.when for command and path, which may be nil and "".
func (e *evaluation) matchFields(command *analysis.Command, path string) pattern.Level {
	for index := range e.When {
		if !e.matchesField(&e.When[index], command, path) {
			return e.recordMismatch("when." + e.When[index].Name)
		}
	}
	for index := range e.Unless.When {
		if !e.matchesField(&e.Unless.When[index], command, path) {
			return pattern.ExactMatch
		}
	}
	if len(e.Unless.When) > 0 {
		return e.recordMismatch("unless.when")
	}
	return pattern.ExactMatch
}

func (e *evaluation) matchesField(field *Field, command *analysis.Command, path string) bool {
	matched, cached := e.fieldResults[field]
	if cached || e.err != nil {
		return matched
	}
	matched, e.err = field.matchesAnyValue(e.event, field.listValues(e.event, command, path))
	if !field.dependsOnTarget() && (command != nil || path != "") {
		e.fieldResults[field] = matched
	}
	return matched
}
