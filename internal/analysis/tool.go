package analysis

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
)

// Built-in tools that access no file content.
const (
	readOnlyTools = "Glob LS WebFetch WebSearch TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList TaskOutput BashOutput " +
		"AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch ListMcpResourcesTool ReadMcpResourceTool"
	delegatingTools = "Agent Task Skill SlashCommand"
)

// AnalyzeToolCall analyzes a call of tool with the arguments input. A tool that is not built in is analyzed by the names
// of its arguments and the verb in its name.
func AnalyzeToolCall(tool string, input rawjson.Members, environment Environment) *Call {
	if tool == "PowerShell" {
		environment.Dialect = PowerShell
	}
	if tool == "Bash" || tool == "Monitor" || tool == "PowerShell" {
		return AnalyzeCommandLine(input.GetString("command"), environment)
	}
	a := newAnalyzer("", environment)
	v := &invocation{analyzer: a, command: &Command{}, workingDirectory: a.directory}
	switch {
	case containsField("Read NotebookRead", tool):
		v.addToolPaths(input, "file_path notebook_path", program.Read)
	case containsField("Edit MultiEdit NotebookEdit Write", tool):
		v.addToolPaths(input, "file_path notebook_path", program.Write)
		a.call.readOnly = false
	case tool == "Grep":
		v.applyGrepTool(input)
	case tool == "" || containsField(readOnlyTools, tool):
	case containsField(delegatingTools, tool):
		a.call.readOnly = false
		a.call.partial = true
	default:
		v.applyUnknownTool(tool, input)
	}
	a.call.targets = v.command.targets
	return a.finishCall()
}

// listStrings returns the JSON string raw, or the strings in the JSON array raw.
func listStrings(raw string) (texts []string) {
	if !strings.HasPrefix(raw, `"`) && !strings.HasPrefix(raw, "[") {
		return nil
	}
	for _, element := range gjson.Parse(raw).Array() {
		if element.Type == gjson.String {
			texts = append(texts, element.Str)
		}
	}
	return texts
}

// addToolPaths adds the paths in the members of input that keys lists.
func (v *invocation) addToolPaths(input rawjson.Members, keys string, role program.Role) {
	for key := range strings.FieldsSeq(keys) {
		for _, path := range listStrings(input.GetRaw(key)) {
			v.addRoleTargets(argument{Word: convertToolPath(path), role: role})
		}
	}
}

// convertToolPath returns the word for a path argument, which may start with ~ or be a file: URL.
func convertToolPath(path string) Word {
	if address, isFile := strings.CutPrefix(path, "file://"); isFile {
		path = address
		// net/url has a start-up cost, so a percent escape is decoded as the equivalent \x escape.
		if decoded, err := strconv.Unquote(`"` + strings.ReplaceAll(address, "%", `\x`) + `"`); err == nil {
			path = decoded
		}
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = fsutil.GetHomeDir() + path[1:]
	}
	if path == "-" {
		path = "./-"
	}
	return Word{Text: path}
}

func (v *invocation) applyGrepTool(input rawjson.Members) {
	v.effects = program.Recurse
	for _, globs := range listStrings(input.GetRaw("glob")) {
		isSeparator := func(r rune) bool { return r == ' ' || r == ',' && !strings.Contains(globs, "{") }
		for glob := range strings.FieldsFuncSeq(globs[:min(len(globs), maxPathLength)], isSeparator) {
			v.filter.addGlob(glob)
		}
	}
	v.addToolPaths(input, "path paths", program.Read)
	if len(v.command.targets) == 0 {
		v.addRoleTargets(argument{Word: Word{Text: "."}, role: program.Read})
	}
}

// toolVerbs gives the role of the path arguments of a tool whose name contains one of the verbs.
var toolVerbs = [...]struct {
	verbs string
	role  program.Role
}{
	{"write create save append insert touch mkdir put truncate overwrite download export edit replace update modify patch apply set format", program.Write},
	{"delete remove rm unlink trash rmdir", program.Delete},
	{"move rename mv", program.Move},
	{"copy cp read view cat open load head tail upload search grep show get fetch", program.Read},
	{"list ls tree stat info metadata exists glob size", program.Path},
}

// findToolRole returns the role that the verb in name implies, or program.Auto.
func findToolRole(name string) program.Role {
	var spaced strings.Builder
	previous := ' '
	for _, character := range name[:min(len(name), 256)] {
		if !unicode.IsLetter(character) || unicode.IsUpper(character) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(character) {
			spaced.WriteRune(unicode.ToLower(character))
		}
		previous = character
	}
	role := program.Auto
	for word := range strings.FieldsSeq(spaced.String()) {
		for _, entry := range &toolVerbs {
			// A later word overrides a read: get_file_info, search_and_replace.
			if containsField(entry.verbs, word) && (role == program.Auto || role == program.Read) {
				role = entry.role
			}
		}
	}
	return role
}

// applyUnknownTool analyzes an MCP tool, or a tool of a host that Hookify does not know.
func (v *invocation) applyUnknownTool(tool string, input rawjson.Members) {
	v.call.readOnly = false
	v.call.Opaque = true
	for _, directory := range listStrings(findMember(input, "cwd workdir workingdirectory workingdir execdir")) {
		v.workingDirectory = v.workingDirectory.changeTo(convertToolPath(directory), Bash)
	}
	v.directory = v.workingDirectory
	v.scope.remote = findMember(input, "owner repo bucket host hostname container containerid pod") != ""
	_, name, hasServer := strings.CutLast(tool, "__")
	if !hasServer {
		name = tool
	}
	role := findToolRole(name)
	commands := findMember(input, "command cmd commandline")
	if action := rawjson.UnquoteString(commands); !strings.Contains(action, " ") && findMember(input, "path filepath") != "" {
		if actionRole := findToolRole(action); actionRole != program.Auto { // a text editor: {"command": "view"}
			role = actionRole
			commands = ""
		}
	}
	if role == program.Auto && findMember(input, "content contents text newstring newstr edits") != "" {
		role = program.Write
	}
	v.runToolCommand(name, commands, listStrings(findMember(input, "args arguments")))
	if !v.scope.remote {
		v.addUnknownToolPaths(input, role, containsAny(strings.ToLower(name), "copy cp"))
	}
	v.call.partial = v.call.partial || role == program.Auto || commands != "" || v.scope.remote
}

func containsAny(text, substrings string) bool {
	for substring := range strings.FieldsSeq(substrings) {
		if strings.Contains(text, substring) {
			return true
		}
	}
	return false
}

// findMember returns the first member of input whose normalized key is one of keys, or "".
func findMember(input rawjson.Members, keys string) string {
	for _, member := range input {
		if containsField(keys, strutil.NormalizeName(member.Key)) {
			return member.Raw
		}
	}
	return ""
}

// runToolCommand walks the JSON value raw, which is a command line or an array of words, followed by arguments.
func (v *invocation) runToolCommand(tool, raw string, arguments []string) {
	texts := listStrings(raw)
	if len(texts) == 0 {
		return
	}
	v.budget = newBudget(len(raw) + len(strings.Join(arguments, "")))
	v.call.Text = strings.Join(append(texts, arguments...), " ")
	s := scope{source: v.call.Text, offset: -1, remote: v.scope.remote}
	if strings.HasPrefix(raw, `"`) && len(arguments) == 0 {
		if containsAny(strings.ToLower(tool), "powershell pwsh") {
			s.dialect = PowerShell
		}
		v.walkSource(s)
		return
	}
	words := mapSlice(append(texts, arguments...), func(text string) Word { return Word{Text: text} })
	v.runCommand(&Command{Text: v.call.Text, Words: words}, s)
}

// addUnknownToolPaths adds the members of input that are paths, also in nested objects and arrays.
func (v *invocation) addUnknownToolPaths(input rawjson.Members, role program.Role, isCopy bool) {
	if role == program.Delete || role == program.Move || isCopy {
		v.effects = program.Recurse
	}
	var sources []Target
	var destinations []Word
	var visit func(object rawjson.Members, depth int)
	visit = func(object rawjson.Members, depth int) {
		for _, member := range object {
			key := strutil.NormalizeName(member.Key)
			isTransfer := role == program.Move || isCopy
			isDestination := containsAny(key, "dest dst target new output") || key == "to"
			for _, text := range listStrings(member.Raw) {
				switch {
				case containsField("patch patchtext diff input", key) && role == program.Write:
					v.addToolPatch(text)
				case !isPathKey(key) && (!isTransfer || !containsField("source src from destination dest dst target to newname", key)):
				case strings.Contains(text, "\n") || strings.Contains(text, "://") && !strings.HasPrefix(text, "file://"):
				case isTransfer && isDestination:
					destinations = append(destinations, convertToolPath(text))
				case isDestination && role != program.Path && containsAny(key, "dest output"):
					v.addRoleTargets(argument{Word: convertToolPath(text), role: program.Write})
				default:
					sources = append(sources, v.addRoleTargets(argument{Word: convertToolPath(text), role: role})...)
				}
			}
			if depth < 2 && (strings.HasPrefix(member.Raw, "[") || strings.HasPrefix(member.Raw, "{")) {
				for _, element := range gjson.Parse(member.Raw).Array() {
					if element.IsObject() {
						visit(rawjson.ParseMembers(element.Raw), depth+1)
					}
				}
			}
		}
	}
	visit(input, 0)
	for _, destination := range destinations {
		v.addDestination(argument{Word: destination, role: program.Target}, sources)
	}
}

// isPathKey reports whether the normalized key names a path argument.
func isPathKey(key string) bool {
	if containsField("xpath jsonpath jmespath urlpath keypath apipath projectpath repopath profile profiles", key) {
		return false
	}
	for suffix := range strings.FieldsSeq("path file filename dir directory folder uri") {
		if strings.HasSuffix(strings.TrimSuffix(key, "s"), suffix) {
			return !strings.HasPrefix(key, "work") && !strings.HasPrefix(key, "exclude")
		}
	}
	return key == "pathinproject"
}

func (v *invocation) addToolPatch(patch string) {
	for _, file := range listPatchWrites(patch, v.workingDirectory, 1, nameFilter{}) {
		v.addTargets(Word{Text: file.Path}, Target{Operation: Write})
	}
}
