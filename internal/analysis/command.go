package analysis

import (
	"slices"
	"strings"
	"sync"

	"hookify/internal/analysis/program"
)

// A Command is one program with its arguments. A Command without Words only redirects.
type Command struct {
	Text  string // source text
	Words []Word // the program and its arguments, with known values substituted

	// Options and Operands partition Words[1:]. Operands includes subcommands and, for a wrapper, the words of the
	// wrapped command.
	Options  []Option
	Operands []Word

	Directory string   // absolute working directory, after cd and options such as git -C; "" if unknown
	Variables []string // names of the variables that are assigned for this command
	Outputs   []Word   // targets of its output redirections, except /dev/null and file descriptors
	Stdin     string   // literal standard input: a here-document, a here-string, or a pipe from echo, printf or cat
	Parent    *Command // the wrapper, shell or interpreter that starts it, or nil

	Proven      bool // the call can only succeed if this command ran and succeeded
	Guessed     bool // it is one of several alternatives, a function has its name, or the line has a syntax error
	Arbitrary   bool // it replaces a command line that exceeds the limits, and may be any command
	Remote      bool // it runs on another machine or in a container, so it accesses no local file
	Managed     bool // a package runner (uv run, npx, bundle exec) provides the program from its own environment
	Module      bool // the interpreter Parent runs it as a module, as in python -m
	Wrapper     bool // its purpose is to start other commands, which Call.Commands also lists
	Interactive bool // it starts a shell or an interpreter that waits for commands on standard input

	targets    []Target
	queries    []string
	readOnly   bool
	fixed      bool          // see scope.fixed
	ephemeral  bool          // see scope.ephemeral
	repository string        // a directory in the repository that the command uses
	complete   bool          // targets is everything that the command does
	switches   *branchSwitch // branch changes earlier in the command line
	filesOnce  sync.Once
	files      []FileAccess
	expander   *expander
}

// An Option is one parsed option. A cluster such as -rf yields one Option for each letter.
type Option struct {
	Name     string // as written, with dashes and without the value: "-f", "--force", "-auto-approve"
	Value    Word
	HasValue bool

	// OperandIndex is the number of operands that precede the option.
	OperandIndex int
}

// A Word is one argument, with quoting removed.
type Word struct {
	// Text is the value. The values of ~, $HOME, $PWD, $TMPDIR and variables that the command line assigns are
	// substituted; an expansion with an unknown value appears as written. A glob is not expanded.
	Text string
	// Written is the word before substitution ("~/a", "$HOME"), or "" if that equals Text.
	Written string

	// Unknown is set if part of the value is only known at run time. Prefix and Suffix are then the known text before
	// the first and after the last unknown part, and KnownText is the value with every unknown part empty.
	Unknown                   bool
	Prefix, Suffix, KnownText string

	// MaybeValue is set for an operand that follows an option of which the program table does not say whether it takes
	// a value.
	MaybeValue bool

	optional      bool    // it is one unquoted expansion with an unknown value, so it may be no word at all
	continuesList bool    // it follows a comma in a PowerShell array, so it has the role of the previous word
	glob          string  // the pattern, with quoted characters escaped, if the word has an active wildcard
	origin        *stream // the output that the unknown part comes from, as in $(find ...) and xargs
	source        sourceRange
}

// A sourceRange is the position of a word in Call.Text. end is 0 if the word does not appear there verbatim.
type sourceRange struct {
	start, end int32
	nested     bool // the word is in text that another shell parses, such as the argument of sh -c
}

// HasUnknownWord reports whether one of words has a part that is only known at run time.
func HasUnknownWord(words []Word) bool {
	return slices.ContainsFunc(words, func(word Word) bool { return word.Unknown })
}

func listTexts(words []Word) []string {
	return mapSlice(words, func(word Word) string { return word.Text })
}

// GetName returns the program without its directory and its Windows extension, or "" if the command has no words.
func (c *Command) GetName() string {
	if len(c.Words) == 0 {
		return ""
	}
	return GetProgramName(c.Words[0].Text)
}

// GetProgramName returns the base name of path. A name with the extension .exe, .cmd or .bat is returned in lower case
// and without the extension.
func GetProgramName(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	if dot := len(name) - len(".exe"); dot > 0 && name[dot] == '.' && containsField(".exe .cmd .bat", strings.ToLower(name[dot:])) {
		return strings.ToLower(name[:dot])
	}
	return name
}

// FindOption returns the last option that has one of the space-separated names, or nil. A long option also matches by
// an abbreviation.
func (c *Command) FindOption(names string) *Option {
	for i, option := range slices.Backward(c.Options) {
		for name := range strings.FieldsSeq(names) {
			if option.Name == name || program.IsAbbreviation(option.Name, name) {
				return &c.Options[i]
			}
		}
	}
	return nil
}

// HasOption reports whether FindOption finds one of names.
func (c *Command) HasOption(names string) bool { return c.FindOption(names) != nil }

// ListQueries returns the text that the command passes to a database client, by argument or on standard input.
func (c *Command) ListQueries() []string { return c.queries }

// ListTargets returns the paths that the command names, with globs and directories not expanded. It does not access
// the file system. The targets of a Remote command are paths on the other machine; in a new container without
// mounts it has none.
func (c *Command) ListTargets() []Target {
	if c.ephemeral {
		return nil
	}
	return c.targets
}

// ListFiles returns the local files that the command reads or writes. Globs are expanded, and the contents of a
// directory follow it if the write is recursive. Both expansions are bounded.
func (c *Command) ListFiles() []FileAccess {
	c.filesOnce.Do(func() {
		if !c.Remote {
			c.files = c.expander.expandTargets(c.targets, c)
		}
	})
	return c.files
}

// IsReadOnly reports whether the command itself is known to write no file.
func (c *Command) IsReadOnly() bool { return c.readOnly }

// containsField reports whether the space-separated list contains field.
func containsField(list, field string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == field {
			return true
		}
	}
	return false
}
