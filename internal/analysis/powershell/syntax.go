// Package powershell parses the part of PowerShell that command lines use: pipelines, quoting, variables, assignments,
// groups and script blocks. It accepts expressions and control flow without interpreting them.
package powershell

// A Script is a sequence of pipelines.
type Script []Pipeline

// A Pipeline is one statement.
type Pipeline struct {
	Commands []Command
	Variable string // receives the output, if the statement is an assignment; in lower case unless it has the prefix env:

	AfterAnd   bool // && precedes it
	AfterOr    bool // || precedes it
	Background bool // & follows it
}

// A Command is one element of a pipeline.
type Command struct {
	Kind       CommandKind
	Words      []Word
	Redirects  []Redirect
	Start, End int // byte range in the source
}

// A CommandKind determines how the words of a Command are interpreted.
type CommandKind uint8

// The kinds.
const (
	Invocation CommandKind = iota // the first word names a command
	Expression                    // the words are values and operators
	Keyword                       // the first word is a keyword such as if or foreach
	Method                        // the first word is [Type]::Method, and the second a group with the arguments
)

// A Redirect sends a stream to a file.
type Redirect struct {
	Target   Word
	IsStdout bool
	Appends  bool
}

// A Word is one argument.
type Word struct {
	Parts         []Part
	ContinuesList bool // a comma precedes it
	Start, End    int  // byte range in the source
}

// A Part is one piece of a Word.
type Part struct {
	Kind   PartKind
	Text   string // the text with escapes decoded; for a Variable its name; otherwise the source
	Script Script // of a Group or a Block
}

// A PartKind is the type of a Part.
type PartKind uint8

// The kinds.
const (
	Bare     PartKind = iota
	Quoted            // inside '...', "..." or a here-string
	Variable          // $name
	Group             // (...), $(...) or @(...)
	Block             // {...} or @{...}
	Unknown           // a value that is not computed, such as a property
)

// GetBareText returns the text of a word that has only unquoted text, or "".
func (w *Word) GetBareText() string {
	if len(w.Parts) != 1 || w.Parts[0].Kind != Bare {
		return ""
	}
	return w.Parts[0].Text
}
