// Package inline finds the file and subprocess operations in code that a command line passes to an interpreter.
//
// It recognizes calls of the usual library functions whose arguments are string literals, or are built from them with
// variables, concatenation and path functions. All other text is neither a path nor a command.
package inline

import (
	"strings"

	"hookify/internal/analysis/program"
)

// UnknownText replaces the parts of Argument.Text that are only known at run time.
const UnknownText = "\x00"

// An Operation is one call of a function that accesses files or starts a process.
type Operation struct {
	Arguments []Argument
	Recursive bool
}

// An Argument is a value that an Operation uses. The arguments with the role program.Command form one command.
type Argument struct {
	Role   program.Role
	Text   string
	IsGlob bool
}

// ListOperations returns the operations in code, in source order. arguments are the command-line arguments of the code.
// Its cost is linear in the length of code.
func ListOperations(language program.Language, code string, arguments []string) []Operation {
	switch language {
	case program.Sed:
		return scanSed(code)
	case program.Awk:
		return scanAwk(code)
	}
	s := scanner{dialect: getDialect(language), variables: map[string]value{}}
	if language == program.Python || language == program.JavaScript {
		arguments = append([]string{UnknownText}, arguments...)
	}
	s.arguments = value{texts: arguments, isList: true}
	// A comprehension uses its variable before it binds it, so Python needs a second pass.
	if language == program.Python && strings.Contains(code, " for ") {
		s.scanCode(language, code)
		s.operations = nil
	}
	s.scanCode(language, code)
	return s.operations
}

func newOperation(role program.Role, text string) Operation {
	return Operation{Arguments: []Argument{{Role: role, Text: text}}}
}
