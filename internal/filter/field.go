package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter/regex"
	"hookify/internal/strutil"
)

// The fields whose value depends on the command or file that is being matched.
const (
	fileField   = "file"
	branchField = "branch"
	queryField  = "query"
)

// A Field is a condition on one field of the event. It matches if every regex does.
type Field struct {
	Name    string
	Regexes []*regex.Regex
}

// Fields is a `when` table. Its nested tables form dotted paths into the payload.
type Fields []Field

// UnmarshalNode implements decode.Unmarshaler.
func (f *Fields) UnmarshalNode(node *decode.Node) error {
	if node.Kind != decode.Table {
		return locateError(node, &diagnostic.Diagnostic{
			Code: CodeInvalidValue, Message: "when must be a table of fields and regexes", Hint: "write when.command = '...'",
		})
	}
	*f = nil
	return f.appendTable(node, "")
}

func (f *Fields) appendTable(table *decode.Node, prefix string) (err error) {
	for _, item := range table.Items {
		name := prefix + item.Key
		if item.Kind == decode.Table {
			err = errors.Join(err, f.appendTable(item, name+"."))
			continue
		}
		if item.Kind == decode.Bool || item.Kind == decode.Number {
			anchored := *item
			anchored.Kind = decode.String
			anchored.Text = "^" + item.Text + "$"
			item = &anchored
		}
		compile := regex.Compile
		if name == queryField { // these regexes are long, and few events have a query
			compile = func(text string) (*regex.Regex, error) { return regex.NewDeferred(text), nil }
		}
		regexes, itemErr := compileItems(item, compile)
		if nameErr := CheckField(name); nameErr != nil {
			itemErr = locateError(item, nameErr)
		}
		*f = append(*f, Field{name, regexes})
		err = errors.Join(err, itemErr)
	}
	return err
}

// payloadKeys are the top-level keys of the hosts' payloads that resemble one of event.FieldNames.
const payloadKeys = "command_name command_args command_source file_path prompt_id prompt_response message_id " +
	"transcript_path title model cwd"

// CheckField returns a diagnostic if name is a typo for one of event.FieldNames. Any other name may be a payload key.
func CheckField(name string) error {
	if slices.Contains(event.FieldNames, name) || name == queryField || strings.Contains(name, ".") {
		return nil
	}
	suggestion := diagnostic.FindNearest(name, event.FieldNames)
	switch strutil.NormalizeName(name) {
	case "path", "filename":
		suggestion = fileField
	case "newtext", "newstring":
		suggestion = "content"
	case "oldtext", "oldstring":
		suggestion = "old_content"
	case "userprompt":
		suggestion = "prompt"
	case "tool":
		suggestion = "tool_name"
	case "queries", "sql":
		suggestion = queryField
	}
	if suggestion == "" || slices.Contains(strings.Fields(payloadKeys), name) {
		return nil
	}
	return &diagnostic.Diagnostic{
		Code: CodeUnknownField, Message: fmt.Sprintf("unknown field %q", name), Hint: fmt.Sprintf("did you mean %q?", suggestion),
		Actual: name, Suggestion: suggestion,
	}
}

func (f Fields) hasField(name string) bool {
	return slices.ContainsFunc(f, func(field Field) bool { return field.Name == name })
}

// dependsOnTarget reports whether the field can differ between the commands or files of one event.
func (f Field) dependsOnTarget() bool {
	return f.Name == fileField || f.Name == branchField || f.Name == queryField
}

// listValues returns the values of the field for command and file, which may be nil and "".
func (f Field) listValues(ev *event.Event, command *analysis.Command, file string) []string {
	value := ""
	switch {
	case f.Name == fileField:
		value = file
	case f.Name == queryField && command != nil:
		return command.ListQueries()
	case f.Name == branchField && command != nil:
		value = command.GetBranch()
	default:
		if text, exists := ev.GetField(f.Name); exists {
			return []string{text}
		}
	}
	if value == "" {
		return nil
	}
	return []string{value}
}

// matchesAnyValue reports whether one of values matches every regex.
func (f Field) matchesAnyValue(ev *event.Event, values []string) (matched bool, err error) {
	for _, value := range values {
		for _, expression := range f.Regexes {
			matched, err = expression.SearchText(value, ev.GetRegexDuration())
			if !matched {
				break
			}
		}
		if matched || err != nil {
			break
		}
	}
	return matched, err
}
