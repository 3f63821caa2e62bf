package inline

import (
	"slices"
	"strings"

	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
)

// applyFunction records the operation of a call of entry, and returns its result.
func (s *scanner) applyFunction(entry *function, arguments []value, isRecursive bool) value {
	switch entry.parameters {
	case opensFile:
		s.addOpen(arguments)
	case runsProcess:
		s.addProcess(arguments)
	case runsArgv:
		s.addProcess([]value{getArgument(arguments, 1)})
	case runsCode:
		s.scanNestedCode(getArgument(arguments, 0))
	case readsVariable:
		return getEnvironmentValue(getArgument(arguments, 0).listTexts()[0])
	case buildsPath, buildsObject, expandsGlob, walksGlob, listsEntries:
		return buildPath(entry.parameters, arguments)
	case returnsParent:
		if len(arguments) == 1 && arguments[0].texts != nil {
			return concatenateValues(arguments[0], "/", newText(".."))
		}
	case splitsWords:
		return splitWords(getArgument(arguments, 0))
	case loadsModule:
		return s.loadModule(getArgument(arguments, 0).listTexts()[0])
	case returnsHome:
		return value{texts: []string{fsutil.GetHomeDir()}, isPath: s.language == program.Python}
	case returnsDot:
		return value{texts: []string{"."}, isPath: s.language == program.Python}
	default:
		roles := program.ParseOperands(entry.parameters, 0)
		operation := Operation{Recursive: isRecursive}
		for i, argument := range arguments {
			operation.Arguments = appendArgument(operation.Arguments, roles.GetRole(i, len(arguments)), argument)
		}
		s.addOperation(operation)
	}
	return value{}
}

// getEnvironmentValue returns the value of the environment variable name, of which only HOME is known.
func getEnvironmentValue(name string) value {
	if name != "HOME" {
		return value{}
	}
	return newText(fsutil.GetHomeDir())
}

// scanNestedCode scans the string that is passed to eval.
func (s *scanner) scanNestedCode(code value) {
	if s.evalCount == maxEvalCount || len(code.texts) != 1 || len(code.texts[0]) > maxTextLength {
		return
	}
	s.evalCount++
	outer, depth := s.lexer, s.depth
	s.depth = 0
	s.scanCode(s.language, code.texts[0])
	s.lexer, s.depth = outer, depth
}

func getArgument(arguments []value, index int) value {
	if index < len(arguments) {
		return arguments[index]
	}
	return value{}
}

func appendArgument(arguments []Argument, role program.Role, argument value) []Argument {
	if role == program.Text {
		return arguments
	}
	texts := argument.listTexts()
	for _, text := range texts[:min(len(texts), maxTextCount)] {
		arguments = append(arguments, Argument{Role: role, Text: text, IsGlob: argument.isGlob})
	}
	return arguments
}

func (s *scanner) addOperation(operation Operation) {
	if len(operation.Arguments) > 0 && len(s.operations) < maxOperationCount {
		s.operations = append(s.operations, operation)
	}
}

func buildPath(form string, arguments []value) value {
	switch {
	case form == walksGlob && len(arguments) > 0:
		arguments = slices.Insert(arguments, 1, newText("**"))
	case form == listsEntries:
		arguments = append(arguments, newText("*"))
	}
	result := joinPaths(arguments)
	result.isPath = form == buildsObject || form != buildsPath && getArgument(arguments, 0).isPath
	result.isGlob = result.isGlob || form != buildsPath && form != buildsObject
	return result
}

// loadModule returns the module name, and records the read if name is the path of a file.
func (s *scanner) loadModule(name string) value {
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/") {
		s.addOperation(newOperation(program.Auto, name))
	}
	name = strings.TrimPrefix(name, "node:")
	return value{name: name[strings.LastIndexAny(name, "/.")+1:]}
}

// addOpen records the access of open(PATH, MODE), or of Perl's open(HANDLE, MODE, PATH) and open(HANDLE, ">PATH").
func (s *scanner) addOpen(arguments []value) {
	path, mode := getArgument(arguments, 0), getArgument(arguments, 1)
	if mode.keyword != "" {
		mode = value{}
	}
	for _, argument := range arguments {
		switch argument.keyword {
		case "file", "filename", "files":
			path = argument
		case "mode":
			mode = argument
		case "inplace":
			mode = newText("r+")
		}
	}
	letters := mode.listTexts()[0]
	if s.language == program.Perl {
		path = getArgument(arguments, 2)
		if len(arguments) == 2 {
			path = newText(strings.Trim(letters, "+<>| "))
			letters = strings.Replace(letters, path.texts[0], "", 1)
		}
		if strings.Contains(letters, "|") {
			s.addProcess([]value{path})
			return
		}
		letters = strings.NewReplacer(">", "w", "<", "r").Replace(letters)
	}
	letters, _, _ = strings.Cut(letters, ":") // an encoding or a compression follows the colon
	role := program.Read
	switch {
	case strings.Contains(letters, "+") && strings.Contains(letters, "r") || mode.name == "O_RDWR":
		role = program.Edit
	case strings.ContainsAny(letters, "wax") || mode.name == "O_WRONLY" || mode.name == "O_CREAT" || mode.name == "O_TRUNC":
		role = program.Write
	}
	s.addOperation(Operation{Arguments: appendArgument(nil, role, path)})
}

// addProcess records a command line, or a program and its arguments.
func (s *scanner) addProcess(arguments []value) {
	var operation Operation
	first := getArgument(arguments, 0)
	takesWords := s.language == program.Ruby || s.language == program.Perl
	isCommand := first.isList || getArgument(arguments, 1).isList || takesWords && getArgument(arguments, 1).texts != nil
	for i, argument := range arguments {
		switch {
		case argument.keyword == "cwd":
			operation.Arguments = append(operation.Arguments, Argument{Role: program.Directory, Text: argument.listTexts()[0]})
		case argument.keyword != "" && i > 0:
		case i == 0 && !isCommand:
			operation.Arguments = appendArgument(operation.Arguments, program.Script, argument)
		case isCommand && (i == 0 || argument.isList || takesWords):
			operation.Arguments = appendArgument(operation.Arguments, program.Command, argument)
		}
	}
	s.addOperation(operation)
}
