// Package filter decides, without starting a process, whether a hook applies to an event.
package filter

import (
	"fmt"
	"slices"

	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter/pattern"
)

// A Filter matches an event if one of its match targets meets every condition and none of Unless. The match targets are
// the commands of the tool call and the files that they access, or else the event itself. The zero Filter matches
// every event.
type Filter struct {
	Conditions
	Access    Accesses       `key:"access" doc:"What the call does to the file: read or write, or one kind of write: delete, move or chmod."`
	Location  Locations      `key:"location" doc:"Where the resolved path is: root, project, git, ancestor, temporary or outside."`
	Recursive bool           `key:"recursive" doc:"Match only an operation on a whole directory."`
	Unless    Conditions     `key:"unless" doc:"Any one of these conditions excludes a command or file."`
	If        PermissionRule `key:"if" doc:"A Claude Code permission rule for a tool or a file, such as Edit(*.ts). The import command writes it."`
}

// Conditions are the keys that a Filter and its Unless table share.
type Conditions struct {
	Match    Matcher  `key:"match" doc:"The tool name, session source or other matcher field, by Claude Code's matcher rules."`
	Commands Commands `key:"commands" doc:"Command patterns: a program, then operands and options. Each word may be a glob or have a|b alternatives."`
	Paths    Globs    `key:"paths" doc:"Gitignore-style globs for any file that the call reads or writes."`
	When     Fields   `key:"when" doc:"Fields of the event, each with a regex or a list of regexes that must all match."`
}

// A Match is the result of evaluating a Filter.
type Match struct {
	Matched bool
	// MismatchReason names the condition that the event did not meet.
	MismatchReason string
	// Exact is set if everything that the call does matches with certainty. An allow requires it.
	Exact bool

	Commands []*analysis.Command // the commands that matched, if the filter has a condition on commands or files
	Files    []string            // the absolute paths that matched
}

// IsEmpty reports whether the filter has no conditions.
func (f *Filter) IsEmpty() bool {
	return f.isEmpty() && f.Unless.isEmpty() && f.If.Text == "" && !f.requiresFile()
}

func (c *Conditions) isEmpty() bool {
	return c.Match.Text == "" && len(c.Commands)+len(c.Paths)+len(c.When) == 0
}

// requiresFile reports whether only an event with a file can match.
func (f *Filter) requiresFile() bool {
	return len(f.Paths)+len(f.Access)+len(f.Location) > 0 || f.Recursive || f.When.hasField(fileField)
}

// inspectsFiles reports whether the result depends on the event's files.
func (f *Filter) inspectsFiles() bool {
	return f.requiresFile() || len(f.Unless.Paths) > 0 || f.Unless.When.hasField(fileField)
}

func (f *Filter) hasCommandPatterns() bool { return len(f.Commands)+len(f.Unless.Commands) > 0 }

// inspectsCommands reports whether the result depends on the individual commands of a command line.
func (f *Filter) inspectsCommands() bool {
	return f.hasCommandPatterns() || f.inspectsFiles() ||
		slices.ContainsFunc(f.When, Field.dependsOnTarget) || slices.ContainsFunc(f.Unless.When, Field.dependsOnTarget)
}

// NeedsChanges reports whether a hook with this filter needs Event.Changes at the event with that name.
func (f *Filter) NeedsChanges(name event.Name) bool {
	return (name == event.PostToolUse || name == event.PostRequest) && f.requiresFile() && f.Access.includesWrite()
}

// MatchEvent evaluates the cheapest conditions first. It returns an error only if a regex exceeds regex.Timeout.
func (f *Filter) MatchEvent(ev *event.Event) (Match, error) {
	e := evaluation{Filter: f, event: ev, fieldResults: map[*Field]bool{}, matchedFiles: map[string]bool{}}
	level := e.matchEvent()
	if e.err != nil || level == pattern.NoMatch {
		return Match{MismatchReason: e.mismatchReason}, e.err
	}
	if ev.Changes != nil && ev.Turn == nil && !f.requiresFile() {
		e.files = nil
		clear(e.matchedFiles)
		e.matchFiles(e.listChangedFiles(), nil)
	}
	return Match{Matched: true, Exact: level == pattern.ExactMatch, Commands: e.commands, Files: e.files}, nil
}

// Commands is a list of command patterns.
type Commands pattern.List

// UnmarshalNode implements decode.Unmarshaler.
func (c *Commands) UnmarshalNode(node *decode.Node) (err error) {
	*c, err = compileItems(node, pattern.Compile)
	if err == nil && (*c)[0].Negated {
		return newLeadingNegationError(node, (*c)[0].Text)
	}
	return err
}

// MatchCommand returns the best level of the patterns for command.
func (c Commands) MatchCommand(command *analysis.Command) pattern.Level {
	return pattern.List(c).MatchCommand(command)
}

func newLeadingNegationError(node *decode.Node, text string) error {
	return locateError(node, &diagnostic.Diagnostic{
		Code: CodeInvalidValue, Message: fmt.Sprintf("%q has no earlier item to exclude from", text),
		Hint: fmt.Sprintf("move it to unless.%s, without the !", node.Key), Actual: text,
	})
}

// compileItems compiles a string or a list of strings. An empty list is an error, since it would match everything.
func compileItems[T any](node *decode.Node, compile func(string) (T, error)) ([]T, error) {
	items := node.ListItems()
	if len(items) == 0 {
		return nil, locateError(node, &diagnostic.Diagnostic{
			Code: CodeInvalidValue, Message: node.Key + " is an empty list", Hint: "add an item, or remove the key",
		})
	}
	compiled := make([]T, len(items))
	for index, item := range items {
		err := item.RequireKind(decode.String)
		if err != nil {
			return nil, err
		}
		compiled[index], err = compile(item.Text)
		if err != nil {
			return nil, locateError(item, err)
		}
	}
	return compiled, nil
}

// locateError returns err as a diagnostic with the position and key of node, or nil if err is nil.
func locateError(node *decode.Node, err error) error {
	if err == nil {
		return nil
	}
	located := diagnostic.ConvertErrors(err)[0]
	located.Path, located.Line, located.Key = node.GetPath(), node.GetLine(), node.Key
	return located
}
