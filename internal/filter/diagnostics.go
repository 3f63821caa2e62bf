package filter

import (
	"fmt"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
)

// The codes of errors in a filter. Packages pattern and regex have further codes.
const (
	CodeInvalidValue              diagnostic.Code = "invalid_filter_value"
	CodeInvalidGlob               diagnostic.Code = "invalid_glob"
	CodeUnknownField              diagnostic.Code = "unknown_field"
	CodeUnsupportedPermissionRule diagnostic.Code = "unsupported_permission_rule"
)

// The codes of warnings about a filter.
const (
	CodeNeverMatches            diagnostic.Code = "filter_never_matches"
	CodeMatcherTypo             diagnostic.Code = "matcher_typo"
	CodeMatcherIsPermissionRule diagnostic.Code = "matcher_is_permission_rule"
	CodeMatcherIgnored          diagnostic.Code = "matcher_ignored"
)

// ListDiagnostics returns a warning for each condition that cannot match as intended at the event with that name.
// The warnings have no position.
func (f *Filter) ListDiagnostics(name event.Name) []*diagnostic.Diagnostic {
	warnings := f.Match.ListDiagnostics(name.GetSpec())
	if unreachable := f.findUnreachableKey(name); unreachable != nil && warnings == nil {
		warnings = append(warnings, unreachable)
	}
	return slices.Concat(warnings, f.listValueWarnings(""), f.Unless.listValueWarnings("unless."))
}

func newWarning(code diagnostic.Code, key, message, hint string) *diagnostic.Diagnostic {
	return &diagnostic.Diagnostic{Code: code, Severity: diagnostic.Warning, Key: key, Message: message, Hint: hint}
}

func newCorrection(code diagnostic.Code, key, actual, suggestion string) *diagnostic.Diagnostic {
	warning := newWarning(code, key, fmt.Sprintf("%s = %q never matches", key, actual), fmt.Sprintf("did you mean %q?", suggestion))
	warning.Actual, warning.Suggestion = actual, suggestion
	return warning
}

// findUnreachableKey returns a warning if the event, or the tools that match selects, have no command or file.
func (f *Filter) findUnreachableKey(name event.Name) *diagnostic.Diagnostic {
	matcherField := name.GetSpec().MatcherField
	hasTool := matcherField == "tool_name"
	hasFile := hasTool || matcherField == "file_path" ||
		slices.Contains([]event.Name{event.UserPromptSubmit, "config_change", "instructions_loaded"}, name)
	mayRunCommands := func(tool string) bool {
		return slices.Contains(event.ShellTools, tool) || !slices.Contains(listKnownValues(name.GetSpec()), tool)
	}
	switch {
	case name == event.PostRequest:
	case len(f.Commands) > 0 && !hasTool:
		return newWarning(CodeNeverMatches, "commands", fmt.Sprintf("commands never matches, as %s has no command", name), "")
	case f.requiresFile() && !hasFile:
		return newWarning(CodeNeverMatches, "paths", fmt.Sprintf("paths never matches, as %s has no file", name), "")
	case len(f.Commands) > 0 && f.Match.Names != nil && !slices.ContainsFunc(f.Match.Names, mayRunCommands):
		return newWarning(CodeNeverMatches, "commands", "commands never matches, as match excludes Bash", "remove match")
	}
	return nil
}

func (c *Conditions) listValueWarnings(keyPrefix string) (warnings []*diagnostic.Diagnostic) {
	for _, pattern := range c.Commands {
		if warning := pattern.FindProbableMistake(); warning != nil {
			warning.Key = keyPrefix + "commands"
			warnings = append(warnings, warning)
		}
	}
	for _, glob := range c.Paths {
		if strings.HasPrefix(glob.Pattern, "../") {
			message := fmt.Sprintf("%spaths = %q never matches, as a relative glob cannot leave the root", keyPrefix, glob.Text)
			warnings = append(warnings, newWarning(CodeNeverMatches, keyPrefix+"paths", message, "write an absolute path, or start with ~/ or **/"))
		}
		if isSourceExtension(glob.Text) {
			warning := newCorrection(CodeNeverMatches, keyPrefix+"paths", glob.Text, "*"+glob.Text)
			warning.Message = fmt.Sprintf("%s = %q matches only a file with that whole name", warning.Key, glob.Text)
			warnings = append(warnings, warning)
		}
	}
	for _, field := range c.When {
		for _, regex := range field.Regexes {
			if err := regex.CheckSyntax(); err != nil {
				invalid := diagnostic.ConvertErrors(err)[0]
				invalid.Key, invalid.Severity = keyPrefix+"when."+field.Name, diagnostic.Warning
				warnings = append(warnings, invalid)
			}
			if suggestion := suggestRegex(field.Name, regex.Text); suggestion != regex.Text {
				warnings = append(warnings, newCorrection(CodeNeverMatches, keyPrefix+"when."+field.Name, regex.Text, suggestion))
			}
		}
	}
	return warnings
}

// isSourceExtension reports whether text is a common file extension that, unlike .env or .git, is not also a common file name.
func isSourceExtension(text string) bool {
	const extensions = ".c .cc .cpp .cs .css .go .h .html .java .js .json .jsx .key .kt .lock .md .pem .php .proto .py .rb .rs .sh .sql .swift .tf .toml .ts .tsx .txt .vue .xml .yaml .yml"
	return strings.HasPrefix(text, ".") && slices.Contains(strings.Fields(extensions), text)
}

// suggestRegex returns text corrected for the values that the field can have.
func suggestRegex(fieldName, text string) string {
	switch {
	case fieldName == "command":
		return strings.NewReplacer(" –", " --", " —", " --").Replace(text)
	case fieldName == fileField && len(text) > 2 && text[0] == '^' && isASCIIAlphanumeric(text[1]) && text[2] != ':' && !strings.Contains(text, "|"):
		return "/" + text[1:] // the field is an absolute path
	}
	return text
}

// ListDiagnostics returns a warning for each part of the matcher that cannot match at an event of spec.
func (m *Matcher) ListDiagnostics(spec *event.Spec) (warnings []*diagnostic.Diagnostic) {
	if m.Text == "" {
		return nil
	}
	if spec.MatcherField == "" {
		warning := newWarning(CodeMatcherIgnored, "match", fmt.Sprintf("match = %q has no effect, as %s has no matcher field", m.Text, spec.ClaudeName), "")
		warning.Actual = m.Text
		return append(warnings, warning)
	}
	knownValues := listKnownValues(spec)
	if warning := m.findPermissionRule(knownValues); warning != nil {
		return append(warnings, warning)
	}
	for _, name := range m.Names {
		if warning := findNameMistake(name, knownValues); warning != nil {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// findPermissionRule returns a warning if the matcher has the form Bash(git *) or Edit(*.ts).
func (m *Matcher) findPermissionRule(knownTools []string) *diagnostic.Diagnostic {
	for alternative := range strings.SplitSeq(m.Text, "|") {
		tool, argument, _ := strings.Cut(alternative, "(")
		argument, closed := strings.CutSuffix(argument, ")")
		if !closed || !slices.Contains(knownTools, tool) || strings.HasPrefix(argument, "?") || tool != "Bash" && !strings.ContainsAny(argument, "*./") {
			continue
		}
		key := "paths"
		if tool == "Bash" {
			key = "commands"
		}
		suggestion := fmt.Sprintf("%s = [%q]", key, strings.TrimSuffix(strings.TrimSuffix(argument, ":*"), " *"))
		warning := newWarning(CodeMatcherIsPermissionRule, "match", fmt.Sprintf("match = %q never matches a tool's name", m.Text), "did you mean "+suggestion+"?")
		warning.Actual, warning.Suggestion = m.Text, suggestion
		return warning
	}
	return nil
}

// findNameMistake reports only a name that is very close to a known one, since hosts and plugins add tools.
func findNameMistake(name string, knownValues []string) *diagnostic.Diagnostic {
	if strings.HasPrefix(name, "mcp__") && strings.Count(name, "__") == 1 {
		return newCorrection(CodeNeverMatches, "match", name, name+"__.*")
	}
	if slices.Contains(knownValues, name) || strings.HasPrefix(name, "mcp__") {
		return nil
	}
	nearest := diagnostic.FindNearest(name, knownValues)
	if nearest != "" && (strings.EqualFold(nearest, name) || len(name) <= len(nearest)+1 && strings.EqualFold(name[:1], nearest[:1])) {
		return newCorrection(CodeMatcherTypo, "match", name, nearest)
	}
	if first, _, hasSpace := strings.Cut(name, " "); hasSpace && slices.Contains(knownValues, first) {
		warning := newCorrection(CodeNeverMatches, "match", name, strings.Join(strings.Fields(name), "|"))
		warning.Hint = "join names with |"
		return warning
	}
	return nil
}

// listKnownValues returns the usual values of the matcher field of spec.
func listKnownValues(spec *event.Spec) []string {
	switch {
	case spec.MatcherField == "tool_name":
		return strings.Fields("Bash PowerShell Monitor Edit Write MultiEdit NotebookEdit NotebookRead Read Grep Glob LS " +
			"LSP Agent Task Skill WebFetch WebSearch TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList TaskStop " +
			"TaskOutput TeamCreate TeamDelete AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree")
	case spec.Name == event.Startup:
		return strings.Fields("startup resume clear compact fork")
	case spec.MatcherField == "trigger":
		return strings.Fields("manual auto init maintenance")
	}
	return nil
}
