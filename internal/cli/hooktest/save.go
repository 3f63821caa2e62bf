package hooktest

import (
	"fmt"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/host/registry"
)

// PlanCaseAppend returns the change that appends a single-step case to the test file at path, unless the file contains it.
func PlanCaseAppend(path, name string, step Step) (changeset.Change, error) {
	change, err := changeset.PlanEdit(path)
	existing, addition := fsutil.NormalizeText(change.Old), FormatCase(name, step)
	if strings.Contains(existing, addition) {
		return change, err
	}
	if existing != "" && !strings.HasSuffix(existing, "\n\n") {
		addition = "\n" + addition
	}
	change.AppendLines(addition)
	return change, err
}

// FormatCase returns a single-step case as TOML.
func FormatCase(name string, s Step) string {
	var toml strings.Builder
	toml.WriteString("[[case]]\n")
	addString := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&toml, "%s = %s\n", key, decode.QuoteTOML(value))
		}
	}
	addList := func(key string, values []string) {
		if len(values) == 1 {
			addString(key, values[0])
		} else if values != nil {
			fmt.Fprintf(&toml, "%s = %s\n", key, decode.QuoteTOMLList(values))
		}
	}
	addString("name", name)
	addString("event", s.Event)
	if s.Host != registry.GetDefaultHost().GetName() {
		addString("host", s.Host)
	}
	addString("hook", s.Hook)
	addString("cwd", s.Cwd)
	addString("tool", s.Tool)
	addString("command", s.Command)
	addString("file", s.File)
	addList("changed", s.Changed)
	addString("content", s.Content)
	addString("prompt", s.Prompt)
	addString("message", s.Message)
	addString("output", s.Output)
	if s.Failed {
		toml.WriteString("failed = true\n")
	}
	addString("payload", s.Payload)
	addList("set", s.Set)
	addString("expect", s.Expect)
	addList("says", s.Says)
	return toml.String()
}
