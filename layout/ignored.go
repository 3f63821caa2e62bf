package layout

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/runner"
)

// getIgnoreReason returns why a file with this name is never a hook, or "".
func getIgnoreReason(name string) string {
	containsAny := func(markers ...string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(name, marker) })
	}
	switch {
	case name[0] == '.':
		return "a dotfile"
	case name[0] == '_':
		return "its name starts with _"
	case strings.HasPrefix(strings.ToLower(name), "readme"):
		return "a README"
	case hasExtension(name, ".disabled"):
		return "its name ends in .disabled"
	case name[0] == '#', name[len(name)-1] == '~', containsAny("___jb_", ":Zone.Identifier"),
		hasExtension(name, ".swp", ".swo", ".bak", ".tmp", ".save", ".old"):
		return "an editor's temporary file"
	case hasExtension(name, ".orig", ".rej"), containsAny("_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_", "conflicted copy", "~HEAD"):
		return "a merge artifact"
	}
	return ""
}

// newIgnoredEntry returns the diagnostic for an entry that is not loaded. It is a warning if isLikelyMistake is true.
func (d *HooksDir) newIgnoredEntry(path, reason string, isLikelyMistake bool) *diagnostic.Diagnostic {
	ignored := &diagnostic.Diagnostic{
		Code: CodeUnrecognizedEntry, Severity: diagnostic.Info, Name: d.GetNameOfPath(path), Path: path, Message: reason,
		Actual: filepath.Base(path),
	}
	if isLikelyMistake {
		ignored.Severity = diagnostic.Warning
	}
	return ignored
}

// suggestName sets the Suggestion of misnamed to name, and its Hint to match. It returns misnamed.
func suggestName(misnamed *diagnostic.Diagnostic, name string) *diagnostic.Diagnostic {
	misnamed.Suggestion = name
	misnamed.Hint = fmt.Sprintf("rename it to %q", name)
	return misnamed
}

// ListUnrecognizedEntries returns a diagnostic for each entry at the top of d, or in WorkflowsDir or TestsDir, that is not
// part of the layout.
func (d *HooksDir) ListUnrecognizedEntries() (unrecognized []*diagnostic.Diagnostic) {
	if d.versionErr != nil {
		return nil
	}
	knownNames := []string{ConfigFile, LocalConfig, JSONConfig, LockFile, WorkflowsDir, TestsDir, LibDir, VendorDir, ContextDir, LogsDir}
	for _, entry := range d.entries {
		_, isEvent := d.ParseEventName(entry.Name())
		if isEvent && !entry.Type().IsRegular() || slices.Contains(knownNames, strings.ToLower(entry.Name())) || getIgnoreReason(entry.Name()) != "" {
			continue
		}
		// An inherited directory may be the top of a repository, with other files of its own.
		if found := d.describeUnrecognizedEntry(entry); d.Parent == nil || found.Suggestion != "" {
			unrecognized = append(unrecognized, found)
		}
	}
	for _, file := range d.listSubdirFiles(WorkflowsDir) {
		if !hasExtension(file.name, ".toml") {
			unrecognized = append(unrecognized, suggestName(d.newIgnoredEntry(file.path, "a workflow is a .toml file", true), formatTOMLName(file.name)))
		}
	}
	for _, file := range d.listSubdirFiles(TestsDir) {
		if strings.HasSuffix(strings.ToLower(file.name), ".toml.txt") {
			unrecognized = append(unrecognized, suggestName(d.newIgnoredEntry(file.path, "test cases are in .toml files", true), formatTOMLName(file.name)))
		}
	}
	return unrecognized
}

func (d *HooksDir) describeUnrecognizedEntry(entry fs.DirEntry) *diagnostic.Diagnostic {
	path := filepath.Join(d.Path, entry.Name())
	switch {
	case !entry.Type().IsRegular():
		suggestion := diagnostic.FindNearest(entry.Name(), append(event.ListNameStrings(), WorkflowsDir, TestsDir))
		ignored := d.newIgnoredEntry(path, "not an event", suggestion != "" || entry.Name() == "hooks")
		if suggestion != "" {
			ignored.Suggestion, ignored.Hint = suggestion, fmt.Sprintf("did you mean %q?", suggestion)
		}
		return ignored
	case strings.HasPrefix(strings.ToLower(entry.Name()), "config."):
		ignored := d.newIgnoredEntry(path, "config is read from "+ConfigFile+", "+LocalConfig+" or "+JSONConfig, true)
		if name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".txt"); name == ConfigFile || name == LocalConfig || name == JSONConfig {
			return suggestName(ignored, name)
		}
		return ignored
	}
	ignored := d.newIgnoredEntry(path, "not in an event directory", hasExtension(entry.Name(), ".sh", ".py", ".js", ".toml"))
	ignored.Hint = "move a hook into one, such as pre_tool_use/"
	return ignored
}

// formatTOMLName returns name with the extension .toml in place of its own, or of ".toml" and whatever follows that.
func formatTOMLName(name string) string {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	if hasExtension(stem, ".toml") {
		return stem
	}
	return stem + ".toml"
}

// findCorrectName returns the name that the file should have if its name or content shows it to be a declarative hook or
// a script with the wrong extension, as when an editor has appended ".txt". Otherwise it returns "".
func findCorrectName(name, content string) string {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	isScriptName := runner.IsScript(stem, "", func() bool { return false })
	switch {
	case hasExtension(stem, ".toml") && hasExtension(name, ".txt", ".rtf"), startsWithHookKey(content):
		return formatTOMLName(name)
	case strings.HasPrefix(content, "#!/"), isScriptName && hasExtension(name, ".txt") && strings.Contains(content, "exit"):
		return stem
	}
	return ""
}

// startsWithHookKey reports whether the first line of content that is not a comment assigns a key of a declarative hook.
func startsWithHookKey(content string) bool {
	for line := range strings.Lines(content) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			key, value, _ := strings.Cut(trimmed, "=")
			key, _, _ = strings.Cut(key, ".")
			return strings.IndexAny(strings.TrimSpace(value), `"'[{`) == 0 && hasKey[hook.File](strings.TrimSpace(key))
		}
	}
	return false
}

// hasKey reports whether the struct type T has a field for key.
func hasKey[T any](key string) bool {
	return slices.ContainsFunc(decode.ListFields(reflect.TypeFor[T]()), func(field decode.Field) bool { return field.Key == key })
}
