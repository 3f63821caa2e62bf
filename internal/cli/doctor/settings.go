package doctor

import (
	"errors"
	"fmt"
	"strings"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// checkSettingsFiles reports what Claude Code cannot parse, or ignores, in its settings.
func (c *checker) checkSettingsFiles() {
	for _, file := range c.settingsFiles {
		if file.Err != nil {
			d := diagnostic.Diagnostic{Code: host.CodeSettingsInvalid, Path: file.Path, Message: file.Err.Error(), Hint: "make it a readable file"}
			if syntaxError, ok := errors.AsType[*diagnostic.Diagnostic](file.Err); ok {
				d.Line = syntaxError.Line
				d.Message = syntaxError.Message + ", so no hook of this file runs"
				d.Hint = "fix it; JSON allows no comments and no trailing commas"
			}
			c.addDiagnostic(d)
		}
		for _, d := range file.Validate() {
			c.addDiagnostic(*d)
		}
	}
}

// checkNativeHooks checks the handlers that are registered with Claude Code directly.
func (c *checker) checkNativeHooks() {
	firstOccurrences := map[string]claudesettings.NativeHook{}
	for _, file := range c.settingsFiles {
		for _, h := range file.ListNativeHooks() {
			c.NativeHookCount++
			c.checkMatcher(h)
			key := h.GetIdentity() + "\x00" + strings.TrimPrefix(h.GetMatcher(), "*")
			first, isDuplicate := firstOccurrences[key]
			if !isDuplicate {
				firstOccurrences[key] = h
				c.checkNativeCommand(h)
				continue
			}
			d := diagnostic.Diagnostic{
				Code: codeDuplicateHandler, Path: file.Path, Line: h.Entry.GetLine(), Hint: "remove one; the host runs it once",
				Message: fmt.Sprintf("the same %s hook is registered at %s:%d", h.Event, first.File.Path, first.Entry.GetLine()),
			}
			if first.File.Path == file.Path && rawjson.IsEqual(first.Raw, h.Raw) && rawjson.IsEqual(first.Group.FormatJSON(), h.Group.FormatJSON()) {
				d.Fix = newEditFix(h.PlanRemoval())
			}
			c.addDiagnostic(d)
		}
	}
}

func (c *checker) checkNativeCommand(h claudesettings.NativeHook) {
	command := h.Entry.GetChild("command")
	if command.Str == "" || h.Entry.GetChild("shell").Str == "powershell" {
		return
	}
	c.checkCommand(source{
		root: c.workspace.Root.Dir, spec: h.Spec, blocksOnFailure: h.Entry.GetChild("onFailure").Str == "block",
		runsInEveryProject: h.File.Scope == host.User, runsInAgentDirectory: true,
		path: h.File.Path, shell: "sh", getCommandLine: command.GetLine, setCommand: command.PlanSet, quoteSpan: command.PlanQuote,
	}, command.Str, h.GetArgv())
}

// checkMatcher checks the matcher of the group that contains h.
func (c *checker) checkMatcher(h claudesettings.NativeHook) {
	text := h.Matcher.Str
	if text == "*" || text == ".*" || h.Spec.MatcherField == "file_path" {
		return
	}
	matcher, err := filter.CompileMatcher(text)
	matcher.Text = text
	warnings := matcher.ListDiagnostics(h.Spec)
	switch {
	case err != nil && warnings == nil:
		warnings = append(warnings, &diagnostic.Diagnostic{
			Code: codeInvalidMatcher, Message: fmt.Sprintf("the matcher %q is not a valid regex, so it never matches", text),
			Hint: `write names such as "Edit|Write", or a regex`,
		})
	case err == nil && h.Spec.Name == event.PreToolUse && h.GetFields().GetRaw("async") != "true":
		c.checkShellToolCoverage(&matcher, h.File.Path, h.Matcher.GetLine)
	}
	for _, d := range warnings {
		d.Position = diagnostic.Position{Path: h.File.Path, Line: h.Matcher.GetLine()}
		adaptMatcherDiagnostic(d, h)
		c.addDiagnostic(*d)
	}
}

// adaptMatcherDiagnostic restates d, which is in terms of the key match, for the matcher of h, and adds a fix.
func adaptMatcherDiagnostic(d *diagnostic.Diagnostic, h claudesettings.NativeHook) {
	text := h.Matcher.Str
	switch d.Code {
	case filter.CodeMatcherIgnored:
		d.Message = fmt.Sprintf("the matcher %q has no effect, because %s has no matcher field", text, h.Event)
		d.Hint = "remove it; the hook runs every time"
	case filter.CodeMatcherIsPermissionRule:
		d.Message = fmt.Sprintf("the matcher %q never matches a tool's name", text)
		d.Hint = `match only the tool's name, and put each permission rule in the "if" of a handler`
		if tool, _, _ := strings.Cut(text, "("); !strings.Contains(text, "|") {
			d.Hint = fmt.Sprintf(`match %q, and give the handler "if": %q`, tool, text)
			d.Fix = newEditFix(h.PlanMatcherToCondition(tool))
		}
	case filter.CodeMatcherTypo, filter.CodeNeverMatches:
		d.Message = fmt.Sprintf("the matcher %q never matches", d.Actual)
		if strings.EqualFold(d.Actual, d.Suggestion) && strings.Count(text, d.Actual) == 1 {
			d.Hint = "write " + d.Suggestion
			d.Fix = newEditFix(h.Matcher.PlanSet(strings.Replace(text, d.Actual, d.Suggestion, 1)))
		}
	}
}
