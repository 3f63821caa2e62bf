package claudesettings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/host/claude"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
)

// The codes of File.Validate, in addition to those of claude.ValidateDocument.
const (
	CodeMisplacedEvent    diagnostic.Code = "settings_misplaced_event"
	CodeUnknownEvent      diagnostic.Code = "settings_unknown_event"
	CodeDuplicateEvent    diagnostic.Code = "settings_duplicate_event"
	CodeUnusableCondition diagnostic.Code = "settings_unusable_condition"
	CodeTimeoutUnit       diagnostic.Code = "settings_timeout_unit"
)

// CheckLoadable returns why Claude Code runs no hook of the file although it is valid JSON, or nil.
func (f File) CheckLoadable() error {
	if problem := claude.CheckDocument(f.getDocument()); problem != nil {
		problem.Path = ""
		return problem
	}
	return nil
}

// Validate returns the schema violations in the file, and the valid values that Claude Code ignores or interprets
// differently than intended, ordered by line. It does not examine the content of matchers and commands.
func (f File) Validate() []*diagnostic.Diagnostic {
	root := jsonedit.ParseFile(f.Path, f.Text)
	v := validator{File: f, hooks: root.GetChild("hooks")}
	for path, problem := range claude.ValidateDocument(f.getDocument()) {
		value := root.GetChild(path...)
		problem.Line = value.GetLine()
		if problem.Code == claude.CodeMalformedGroup && isFlatHandler(value) {
			problem.Fix = func() error { return f.planNesting(value).ApplyChange() }
		}
		v.diagnostics = append(v.diagnostics, problem)
	}
	for _, member := range root.ListChildren() {
		if name := member.Key.Str; event.LookupSpec(name) != nil {
			v.addWarning(member, CodeMisplacedEvent, name+` is outside "hooks", so it never runs`, `move it into "hooks"`, nil)
		}
	}
	if v.hooks.IsObject() {
		for _, list := range v.hooks.ListChildren() {
			v.checkEventList(list)
		}
	}
	slices.SortStableFunc(v.diagnostics, func(a, b *diagnostic.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return v.diagnostics
}

type validator struct {
	File
	hooks       *jsonedit.Node
	diagnostics []*diagnostic.Diagnostic
}

// addWarning records a warning at value. fix is nil if the correction is ambiguous.
func (v *validator) addWarning(value *jsonedit.Node, code diagnostic.Code, message, hint string, fix func() error) {
	v.diagnostics = append(v.diagnostics, &diagnostic.Diagnostic{
		Code: code, Severity: diagnostic.Warning, Path: v.Path, Line: value.GetLine(), Message: message, Hint: hint, Fix: fix,
	})
}

func (v *validator) checkEventList(list *jsonedit.Node) {
	name := list.Key.Str
	switch spec := event.LookupSpec(name); {
	case spec == nil && list.Type == gjson.JSON:
		v.reportUnknownEvent(list)
	case spec == nil: // a scalar serves as a comment
	case v.hooks.GetChild(name) != list:
		v.addWarning(list, CodeDuplicateEvent, name+" is listed twice, and only the last list counts", "join the lists", nil)
	default:
		for _, group := range list.ListChildren() {
			for _, handler := range group.GetChild("hooks").ListChildren() {
				if condition := handler.GetChild("if"); condition.Exists() && spec.MatcherField != "tool_name" {
					v.addWarning(condition, CodeUnusableCondition, `a hook with an "if" never runs on `+name, `remove the "if"`, nil)
				}
				v.checkTimeout(handler.GetChild("timeout"))
			}
		}
	}
}

func (v *validator) reportUnknownEvent(list *jsonedit.Node) {
	name := list.Key.Str
	knownNames := make([]string, len(event.Specs))
	for i := range event.Specs {
		knownNames[i] = event.Specs[i].ClaudeName
	}
	suggestion := diagnostic.FindNearest(name, knownNames)
	isAlias := strutil.IsSameName(name, suggestion)
	hint := "did you mean " + suggestion + "?"
	var fix func() error
	switch {
	case suggestion == "":
		hint = "use one such as PreToolUse, PostToolUse, SessionStart or Stop"
	case v.hooks.GetChild(suggestion).Exists():
		hint = "move its entries to " + suggestion
		if isAlias && list.IsArray() {
			fix = v.newMergeFix(list, suggestion)
		}
	case isAlias:
		hint = "rename it to " + suggestion
		fix = list.PlanReplacement(list.Key.Index, list.Key.Index+len(list.Key.Raw), rawjson.QuoteString(suggestion)).ApplyChange
	}
	v.addWarning(list, CodeUnknownEvent, fmt.Sprintf("%q is not an event, so its hooks never run", name), hint, fix)
}

// newMergeFix returns a fix that moves the groups of list to the event eventName, or nil if that is impossible.
func (f File) newMergeFix(list *jsonedit.Node, eventName string) func() error {
	text, err := jsonedit.RemoveValues(f.Text, jsonedit.Path{"hooks", list.Key.Str})
	var groups []string
	for _, group := range list.ListChildren() {
		groups = append(groups, group.Raw)
	}
	if err == nil && groups != nil {
		text, err = jsonedit.AddValue(text, jsonedit.Path{"hooks", eventName, jsonedit.End}, groups...)
	}
	if err != nil {
		return nil
	}
	return f.planRewrite(text, nil).ApplyChange
}

// checkTimeout reports a timeout that is probably in milliseconds.
func (v *validator) checkTimeout(timeout *jsonedit.Node) {
	const maxPlausibleSeconds = 3600
	seconds := timeout.Int()
	if timeout.Type != gjson.Number || seconds < 1000 || seconds%1000 != 0 {
		return
	}
	corrected := strconv.FormatInt(seconds/1000, 10)
	var fix func() error
	if seconds > maxPlausibleSeconds {
		fix = func() error { return timeout.PlanReplacement(timeout.Index, timeout.GetEnd(), corrected).ApplyChange() }
	}
	v.addWarning(timeout, CodeTimeoutUnit, fmt.Sprintf("timeout is in seconds, so %d is %d minutes", seconds, seconds/60),
		"write "+corrected+" if the value is in milliseconds", fix)
}

// isFlatHandler reports whether value is a handler in the position of a group.
func isFlatHandler(value *jsonedit.Node) bool {
	return value.Key.Str == "" && !value.GetChild("hooks").Exists() && value.GetChild("command").Str+value.GetChild("type").Str != ""
}

// planNesting returns the change that converts a flat handler to a group that contains it.
func (f File) planNesting(handler *jsonedit.Node) *changeset.Change {
	var groupMembers, handlerMembers []string
	if !handler.GetChild("type").Exists() {
		handlerMembers = append(handlerMembers, `"type": "command"`)
	}
	children := handler.ListChildren()
	for _, child := range children {
		if member := child.Key.Raw + ": " + child.Raw; child.Key.Str == "matcher" {
			groupMembers = append(groupMembers, member)
		} else {
			handlerMembers = append(handlerMembers, member)
		}
	}
	groupMembers = append(groupMembers, `"hooks": [{`+strings.Join(handlerMembers, ", ")+`}]`)
	start := children[0].GetStart()
	gap := cmp.Or(f.Text[handler.Index+1:start], " ")
	return handler.PlanReplacement(start, children[len(children)-1].GetEnd(), strings.Join(groupMembers, ","+gap))
}
