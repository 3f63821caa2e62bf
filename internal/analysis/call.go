// Package analysis determines what a tool call does: the commands that it runs, each with its arguments and working
// directory, and the files that it reads or writes. It never executes any part of the call.
//
// Commands are computed from the text of the call. Files are computed on first use, since they need the file system.
package analysis

import (
	"slices"
	"sync"
)

// A Dialect is the language of a command line.
type Dialect uint8

// The dialects. Bash includes POSIX sh and zsh.
const (
	Bash Dialect = iota
	PowerShell
)

// An Environment is the context in which a call is analyzed.
type Environment struct {
	Directory string   // absolute working directory of the call
	Dialect   Dialect  // of a command line; AnalyzeToolCall derives it from the tool name
	Wrappers  []string // additional programs, or "program subcommand", that run the command in their arguments
}

// A Call is the analysis of one tool call. It is safe for concurrent use and must not be modified.
type Call struct {
	Text     string     // the command line, or "" if the tool has none
	Commands []*Command // in source order; a wrapper precedes the command that it starts

	// Opaque is set if the call does more than Commands shows: it redirects output to a file, assigns a variable,
	// defines a function or is not fully parsed. An allow that is based on Commands alone requires that it is false.
	Opaque bool
	// Detaches is set if the call starts a local process that may outlive it.
	Detaches bool

	targets   []Target // of a tool that has no command line
	readOnly  bool     // the tool itself is known to write no file
	partial   bool     // part of the call was not understood
	filesOnce sync.Once
	files     []FileAccess
	expander  *expander
}

// ListFiles returns the local files that the call reads or writes, in order. See Command.ListFiles.
func (c *Call) ListFiles() []FileAccess {
	c.filesOnce.Do(func() {
		c.files = c.expander.expandTargets(c.targets, nil)
		for _, command := range c.Commands {
			c.files = append(c.files, command.ListFiles()...)
		}
	})
	return c.files
}

// HasCompleteFiles reports whether ListFiles is known to be everything that the call does: each command is in the
// program table, runs no code of its own and has only known arguments. An allow that is based on paths requires it.
func (c *Call) HasCompleteFiles() bool {
	c.ListFiles()
	isIncomplete := func(command *Command) bool { return !command.complete }
	return !c.partial && !c.expander.isTruncated() && !slices.ContainsFunc(c.Commands, isIncomplete)
}

// IsReadOnly reports whether the call is known to write no file. It does not access the file system.
func (c *Call) IsReadOnly() bool {
	mayWrite := func(command *Command) bool { return !command.IsReadOnly() }
	return c.readOnly && !slices.ContainsFunc(c.Commands, mayWrite)
}
