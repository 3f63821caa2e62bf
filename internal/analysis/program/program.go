// Package program describes the command-line syntax and the file effects of programs, in one declarative table.
//
// The table consists of constants, so it has no start-up cost. An entry is parsed when a command uses it.
package program

import "strings"

// A Program is one entry of the table.
//
// Names is the program followed by any subcommands, each with |-separated aliases: "docker|podman exec". A name that
// ends in # also matches with a version suffix: "python#" matches python3.13. A subcommand inherits the Options and
// the syntax traits of its parent entry, which must exist.
//
// Options lists the options that take a value or have an effect, separated by spaces. Other options are flags.
//
//	-n|--lines=          takes a value
//	-o|--output=write    takes a value that has a Role
//	--arg==read          takes two values; the Role applies to the second
//	--backup?=           takes a value only if it is attached
//	-r|-R:recursive      is a flag that has an Effect; several are joined with +
//	-d:(write...)        replaces Operands, with commas for spaces
//	-f=read:skip         has a value and an Effect
//	of=write             is an operand of the form of=VALUE
//
// Operands lists the Role of each operand. One Role may end in "..." and repeats: "text read...", "read... target".
// If it is empty, an operand that names an existing file is a read.
type Program struct {
	Names    string
	Options  string
	Operands string
	Traits   Trait

	// Language is the language of arguments with the Role Code or Source.
	Language Language
	// Files lists globs for the files that the program processes in a directory operand. A glob that starts with ! excludes.
	Files string
}

// A Trait is a property of a Program. Traits combine with |.
type Trait uint32

// The traits. WordOptions, PartialOptions and Packaged are inherited by subcommands.
const (
	WordOptions     Trait = 1 << iota // an option with one dash is a word, not a cluster of letters
	PartialOptions                    // Options is incomplete: an option that it does not list may take a value
	Packaged                          // a package runner can provide the program
	LocalOptions                      // Options are valid only before the subcommand
	OptionsFirst                      // the first operand ends the options
	Cmdlet                            // names are case-insensitive, options may be abbreviated, and it expands wildcards itself
	Pure                              // it runs no other code and writes only the files that the entry describes
	Recursive                         // it descends into directory operands without an option
	Remote                            // the command that it starts runs on another machine or in a container
	Runner                            // it starts a program from a package environment
	InShell                           // the command that it starts can change the state of the calling shell
	IgnoresStatus                     // its exit status does not depend on the command that it starts
	Assigns                           // NAME=VALUE operands set variables for the command that it starts
	ReadsQueries                      // standard input is text for a database
	DefaultsToDot                     // without a file operand it operates on the working directory
	DefaultsToShell                   // without a command it starts a shell
	HostPaths                         // an operand of the form HOST:PATH is on another machine
	ExpandsGlobs                      // it expands wildcards in quoted operands itself

	inheritedTraits = WordOptions | PartialOptions | Packaged
)

// A Role is the meaning of an operand or of an option's value.
type Role string

// The roles.
const (
	Text Role = "text" // not a file
	Auto Role = "auto" // a read, if it names an existing file
	Path Role = "path" // a file whose content is not accessed, as in ls

	Read   Role = "read"
	Write  Role = "write"
	Edit   Role = "edit" // read and write
	Delete Role = "delete"
	Move   Role = "move" // the source of a rename
	Mode   Role = "mode" // a file whose permissions, owner or attributes change

	Target  Role = "target"  // the destination of the source operands: a file, or an existing directory
	Into    Role = "into"    // the directory that receives the source operands
	Extract Role = "extract" // a directory that receives files with unknown names
	Tracked Role = "tracked" // a git pathspec whose tracked files are overwritten
	Object  Role = "object"  // REVISION:PATH, or Auto
	Patch   Role = "patch"   // a file that contains a patch to apply
	Upload  Role = "upload"  // text in which @FILE or <FILE names a file to read
	URL     Role = "url"
	Include Role = "include" // a glob that selects files in a directory operand
	Exclude Role = "exclude" // a glob that excludes them

	Directory Role = "directory" // the working directory of the program
	Query     Role = "query"     // text for a database
	Script    Role = "script"    // shell code
	Code      Role = "code"      // code in Program.Language
	Source    Role = "source"    // a file of such code; without this operand the code is read from standard input

	// The following roles consume all remaining arguments. After a repeated Role they start at "--".
	Command    Role = "command"    // a program and its arguments
	Package    Role = "package"    // a Command whose first word may have an @version suffix
	Module     Role = "module"     // a Command whose first word is a module of the interpreter
	Subcommand Role = "subcommand" // arguments for another invocation of the same program
	Joined     Role = "joined"     // words that are joined with spaces and run as shell code
)

// ConsumesRest reports whether the role applies to all remaining arguments.
func (r Role) ConsumesRest() bool {
	return r == Command || r == Package || r == Module || r == Subcommand || r == Joined
}

// An Effect is a change that an option makes to the behaviour of a Program. Effects combine with |.
type Effect uint16

// The effects. The table uses the names in effectNames.
const (
	Recurse     Effect = 1 << iota // descend into directories
	Skip                           // omit the first Role of Operands
	InPlace                        // operands that are read are also written
	DryRun                         // write nothing
	Inert                          // start no command
	Detach                         // return without waiting for the command
	Impure                         // run other code, or write other files
	Mirror                         // delete the files in the Target that the sources lack
	NoDirectory                    // the Target is never a directory that receives the sources
	SaveURL                        // write the last segment of each URL
	StartShell                     // start a shell if there is no command
)

// effectNames has the name of each Effect, in the order of the constants.
var effectNames = [...]string{"recursive", "skip", "inplace", "dryrun", "inert", "detach", "impure", "mirror", "nodirectory", "saveurl", "shell"}

// A Language is a language of inline code.
type Language string

// The languages.
const (
	Shell      Language = "shell"
	PowerShell Language = "powershell"
	Python     Language = "python"
	JavaScript Language = "javascript"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
	Lua        Language = "lua"
	Awk        Language = "awk"
	Sed        Language = "sed"
)

// IsAbbreviation reports whether name is the long option fullName truncated within a word, which getopt_long accepts.
func IsAbbreviation(name, fullName string) bool {
	rest, ok := strings.CutPrefix(fullName, name)
	return ok && len(name) > 3 && name[1] == '-' && rest != "" && rest[0] != '-'
}
