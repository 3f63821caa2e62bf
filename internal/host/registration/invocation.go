package registration

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// An Invocation is the command of a handler that does nothing except call `hookify run`.
type Invocation struct {
	Command    string
	IsLauncher bool // `hookify install` generated it
	flags      []string
}

// ParseInvocation returns the Invocation of handler, whether generated or written manually, if it has one.
func ParseInvocation(handler rawjson.Members) (Invocation, bool) {
	command := handler.GetString("command", "bash")
	if !strings.Contains(command, "hookify") {
		return Invocation{}, false
	}
	_, flags, callsRun := strings.Cut(command, " hookify run ")
	if callsRun && (strings.HasPrefix(command, findBinary) || strings.HasPrefix(command, packagePrefix) && strings.Contains(command, findPackage+findBinary)) {
		flags, _, _ = strings.Cut(flags, ")")
		return Invocation{command, true, strings.Fields(flags)}, true
	}
	words := append([]string{command}, translate.ListStrings(handler.GetRaw("args"))...)
	if handler.GetRaw("args") == "" {
		words = splitSimpleCommand(command)
	}
	if len(words) < 2 || words[1] != "run" || strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe") != "hookify" {
		return Invocation{}, false
	}
	return Invocation{command, false, words[2:]}, true
}

// splitSimpleCommand returns the words of command, or nil unless it is one command without redirections. A backslash is
// read as a Windows path separator.
func splitSimpleCommand(command string) (words []string) {
	if strings.ContainsAny(command, ";&|<>`#\n") {
		return nil
	}
	commands := analysis.AnalyzeCommandLine(strings.ReplaceAll(command, `\`, "/"), analysis.Environment{}).Commands
	if len(commands) != 1 || len(commands[0].Variables) > 0 {
		return nil
	}
	for _, word := range commands[0].Words {
		words = append(words, word.Text)
	}
	return words
}

func (i Invocation) getFlag(name, defaultValue string) string {
	if index := slices.Index(i.flags, name); index >= 0 && index+1 < len(i.flags) {
		return i.flags[index+1]
	}
	for _, flag := range i.flags {
		if value, ok := strings.CutPrefix(flag, name+"="); ok {
			return cmp.Or(value, defaultValue)
		}
	}
	return defaultValue
}

// IsEffective reports whether entry calls hookify unconditionally and synchronously, for this host and the scope of
// file. A modified launcher is not effective, because it might never reach hookify.
func (s *Settings) IsEffective(file File, entry Entry) bool {
	spec, fields := s.getEntrySpec(entry), entry.GetFields()
	switch {
	case spec == nil || fields.GetRaw("if") != "" || fields.GetRaw("async") == "true" || fields.GetRaw("asyncRewake") == "true":
		return false
	case entry.IsLauncher:
		file.UsesNPM = file.Scope == host.Project && strings.HasPrefix(entry.Command, packagePrefix)
		return entry.Command == s.FormatLauncher(file, spec) || entry.Command == s.formatExecLauncher(findBinary, file.Scope, spec)
	}
	hostName := entry.getFlag("--host", "")
	return (hostName == s.Name || hostName == "" && s.IsDefault) && entry.getFlag("--scope", string(host.User)) == string(file.Scope)
}

// getEntrySpec returns the event of entry, or nil if it is unknown.
func (s *Settings) getEntrySpec(entry Entry) *event.Spec {
	return event.LookupSpec(s.EventNames.ToClaude(entry.Event))
}
