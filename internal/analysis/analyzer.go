package analysis

import (
	"path/filepath"

	"hookify/internal/analysis/program"
)

// An analyzer collects the commands of one command line while it simulates the state of the shell.
type analyzer struct {
	call     *Call
	wrappers []string
	origin   string // Environment.Directory
	programs program.Cache
	budget

	shellState
	variables   variableTable
	functions   lazyMap[string, *function]
	definitions []*function // of the scripts that are being walked, in order
	switches    *branchSwitch
	contents    lazyMap[string, string] // literal text that the command line writes, by absolute path; "" if unknown

	hasBackgroundJob bool // one that no later wait has waited for

	// mayExit is set after exit, exec or trap: the exit status then proves nothing about later commands.
	mayExit bool
}

// A shellState is the part of the state that a subshell copies, except for variables.
type shellState struct {
	directory         location
	previousDirectory location
	pushed            *shellState // the state before the last pushd that popd has not undone
	pipefail          bool
}

// A scope is what a command inherits from the code around it.
type scope struct {
	source     string
	offset     int // of source in Call.Text, or -1 if it does not appear there verbatim
	depth      int
	iterations int // product of the lengths of the enclosing loops that are unrolled
	dialect    Dialect

	proven, guessed, remote, managed bool

	nested    bool // source is an argument or the input of another program
	captured  bool // a pipe or a substitution consumes the output
	fixed     bool // the parent selects the program, so a rewrite does not apply
	isolated  bool // the command is a guess that starts no other command and changes no state
	noGlob    bool
	ephemeral bool // the command runs in a new container without mounts, whose files do not matter

	variables   []string
	stdin       stream
	parent      *Command
	placeholder *placeholder
}

// AnalyzeCommandLine analyzes the command line text. It never fails, and its cost is linear in the length of text. If
// text has a syntax error or exceeds the limits, any word may be the start of a command.
func AnalyzeCommandLine(text string, environment Environment) *Call {
	a := newAnalyzer(text, environment)
	a.walkSource(scope{source: text, dialect: environment.Dialect, proven: true})
	return a.finishCall()
}

func newAnalyzer(text string, environment Environment) *analyzer {
	a := &analyzer{
		call: &Call{Text: text, readOnly: true, expander: &expander{}}, wrappers: environment.Wrappers, budget: newBudget(len(text)),
	}
	if environment.Directory != "" {
		a.origin = filepath.Clean(environment.Directory)
	}
	a.directory = location{path: a.origin, unknown: a.origin == ""}
	return a
}

// finishCall returns the call. If the budget is exhausted, it first adds the guesses for the whole command line.
func (a *analyzer) finishCall() *Call {
	a.call.Detaches = a.call.Detaches || a.hasBackgroundJob
	if a.isExhausted() {
		for _, command := range a.call.Commands {
			command.Guessed = true
			command.Proven = false
		}
		a.guessCommands(scope{source: a.call.Text})
	}
	return a.call
}

// walkSource parses and walks s.source, and returns its output.
func (a *analyzer) walkSource(s scope) stream {
	if !a.spendBytes(len(s.source) + bytesPerWord) {
		return stream{}
	}
	walk := a.walkBash
	if s.dialect == PowerShell {
		walk = a.walkPowerShell
	}
	output, err := walk(s)
	if err != nil && a.spendBytes(len(s.source)*bytesPerGuessedByte) {
		a.guessCommands(s)
	}
	return output
}

// markPartial records that the command line does something that Call.Commands does not show.
func (a *analyzer) markPartial() {
	a.call.Opaque = true
	a.call.partial = true
}

// enterSubshell returns a function that undoes all later changes to the state of the shell.
func (a *analyzer) enterSubshell() (leave func()) {
	state := a.shellState
	checkpoint := a.variables.getCheckpoint()
	return func() {
		a.shellState = state
		a.variables.restoreCheckpoint(checkpoint)
	}
}

// enterBranch returns a function that ends a region which may not run: a variable that the region assigns may then
// also have its previous value.
func (a *analyzer) enterBranch() (leave func()) {
	pipefail := a.pipefail
	checkpoint := a.variables.getCheckpoint()
	return func() {
		a.pipefail = a.pipefail && pipefail
		a.spendBytes(a.variables.mergeSince(checkpoint) * bytesPerWord)
	}
}

func (s scope) withoutProof() scope {
	s.proven = false
	return s
}

// lookupProgram returns the table entry of the program at path, and whether there is one.
func (a *analyzer) lookupProgram(path string) (program.Syntax, bool) {
	return a.programs.LookupSubcommand(program.Syntax{}, GetProgramName(path))
}

// IsShell reports whether the program name runs POSIX shell code.
func IsShell(name string) bool {
	syntax, _ := program.Lookup(name)
	return syntax.Name == "sh"
}
