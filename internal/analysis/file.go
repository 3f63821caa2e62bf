package analysis

// An Operation is what a call does to a file.
type Operation uint8

// The operations. All except Read are writes.
const (
	Read       Operation = iota
	Write                // create, modify or truncate
	Delete               // rm, find -delete, the destination of rsync --delete
	Move                 // the source of a rename
	ChangeMode           // chmod, chown, chattr
)

// IsWrite reports whether the operation changes the file.
func (o Operation) IsWrite() bool { return o != Read }

// String returns the name of the operation: read, write, delete, move or chmod.
func (o Operation) String() string {
	return [...]string{"read", "write", "delete", "move", "chmod"}[o]
}

// A Target is a path as a command names it.
type Target struct {
	// Path is absolute and clean, and may contain wildcards. It is relative only if the working directory is unknown.
	// Unknown parts of the word are evaluated as empty, so "$DIR"/* is the contents of /.
	Path      string
	Operation Operation
	Recursive bool // the operation descends into directories

	// Contents is set if the operation applies to all entries of the directory Path: DIR/*, an unfiltered find.
	Contents bool
	// Filtered is set if it applies only to some files below Path: find -name, git clean, rsync --include.
	Filtered bool
	// Uncertain is set if the word has an unknown part or the access depends on a condition.
	Uncertain bool

	lexicalPath string // absolute and not cleaned, since "link/.." is not the parent of the link
	glob        string // lexicalPath as a pattern, if it has wildcards
	mustExist   bool   // the access happens only if the path is an existing file
	remote      bool   // a source of a copy that is on another machine
	filter      nameFilter

	// resolve, if not nil, computes the files in place of the expansion of lexicalPath.
	resolve func(*expander) []FileAccess
}

// A FileAccess is one read or write of a local file. The file need not exist.
type FileAccess struct {
	Path      string // absolute; it may contain "..", as the result depends on symbolic links
	Operation Operation

	// Recursive is set if Path is a directory and the operation applies to everything below it.
	Recursive bool
	// Implied is set if the call does not name the file, but a directory that contains it.
	Implied bool
	// Certain is false if the access is a guess: an operand of an unknown program, or a word with an unknown part.
	Certain bool

	Command *Command // nil for a tool that has no command line
}
