// Package wizard implements `hookify new`: it generates a hook and its test case from flags or prompts.
package wizard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hookify/internal/cli/hookdraft"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/layout"
)

// A Draft is a hook that has not been written yet.
type Draft struct {
	Event event.Name
	Scope host.Scope
	Name  string // without an extension; "" derives it from the action and the filter

	Match                       string
	Commands, Paths             []string
	When                        []string // "field=regex"
	UnlessCommands, UnlessPaths []string

	Action Action
	Text   string // the action's value
	Async  bool

	Example string // the command, file or prompt of its test case; "" derives it from the filter
}

// An Action is the key of a declarative hook's action, or actionScript.
type Action string

// The actions.
const (
	actionDeny    Action = "deny"
	actionAsk     Action = "ask"
	actionAllow   Action = "allow"
	actionContext Action = "context"
	actionMessage Action = "message"
	actionRun     Action = "run"
	actionCheck   Action = "check"
	actionScript  Action = "script"
)

// ListActions returns every Action, in the order of the help.
func ListActions() []Action {
	return []Action{actionDeny, actionAsk, actionAllow, actionContext, actionMessage, actionRun, actionCheck, actionScript}
}

// DescribeAction returns the help text of a, and the name of its value.
func (a Action) DescribeAction() (description, valueName string) {
	texts := map[Action][2]string{
		actionDeny:    {"block", "reason"},
		actionAsk:     {"ask the user first", "reason"},
		actionAllow:   {"skip the permission prompt", "reason"},
		actionContext: {"add context for the model", "text"},
		actionMessage: {"show the user a message", "text"},
		actionRun:     {"run a command", "line"},
		actionCheck:   {"run a command, and block if it fails", "line"},
		actionScript:  {"generate a script", "language"},
	}[a]
	return texts[0], texts[1]
}

func (a Action) isDecision() bool { return a == actionDeny || a == actionAsk || a == actionAllow }

// isSupportedAt reports whether a has an effect at the event name.
func (a Action) isSupportedAt(name event.Name) bool {
	switch spec := name.GetSpec(); a {
	case actionDeny, actionCheck:
		return spec.BlockEffect != event.CannotBlock
	case actionAsk, actionAllow:
		return spec.HasFlag(event.AcceptsDecision)
	case actionContext:
		return spec.HasFlag(event.AcceptsContext) || spec.HasFlag(event.StdoutIsResponse)
	case actionMessage:
		return !spec.HasFlag(event.HidesMessages)
	default:
		return true
	}
}

// SetAction sets the action and its value. It fails if d already has another action.
func (d *Draft) SetAction(action Action, value string) error {
	if d.Action != "" && d.Action != action {
		return fmt.Errorf("a hook has one action; give --%s or --%s, not both", d.Action, action)
	}
	d.Action = action
	d.Text = value
	return nil
}

func (d *Draft) hasFilter() bool {
	return d.Match != "" || len(d.Commands)+len(d.Paths)+len(d.When)+len(d.UnlessCommands)+len(d.UnlessPaths) > 0
}

func (d *Draft) formatFileName(extension string) string {
	name := cmp.Or(d.Name, d.formatDefaultName())
	if d.Scope == host.Local {
		name += ".local"
	}
	return name + "." + extension
}

func (d *Draft) getExtension() string {
	if d.Action == actionScript {
		return d.Text
	}
	return "toml"
}

// formatDefaultName combines the action and its match target, as in deny-git-push.
func (d *Draft) formatDefaultName() string {
	targets := slices.Concat(d.Commands, d.Paths, []string{d.Match}, d.When)
	if d.Action != actionScript {
		targets = append(targets, d.Text)
	}
	if d.Action == actionRun || d.Action == actionCheck {
		targets = []string{d.Text}
	}
	isNotASCII := func(word string) bool { return len(word) != utf8.RuneCountInString(word) }
	words := slices.DeleteFunc(strings.Split(hookdraft.FormatSlug(string(d.Action)+" "+cmp.Or(targets...)), "-"), isNotASCII)
	return strings.Join(words[:min(len(words), 3)], "-")
}

func checkName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	if lower := strings.ToLower(name); name != "" && (strings.Trim(lower, letters+"-_") != "" ||
		!strings.Contains(letters, lower[:1]) || strings.HasPrefix(lower, "readme") || len(name) > 100) {
		return fmt.Errorf("%q cannot name a hook; use letters, digits and hyphens, without an extension", name)
	}
	return nil
}

// formatSettings returns the filter and `async` as TOML. Each key takes one line, as a script's header requires.
func (d *Draft) formatSettings() (toml hookdraft.Draft, err error) {
	setList := func(key string, values []string) {
		if len(values) > 0 {
			toml.SetRaw(key, decode.QuoteTOMLList(values))
		}
	}
	if d.Match != "" {
		toml.SetRaw("match", decode.QuoteTOML(d.Match))
	}
	setList("commands", d.Commands)
	setList("paths", d.Paths)
	for _, pair := range d.When {
		field, regex, ok := strings.Cut(pair, "=")
		if !ok || field == "" || strings.Trim(strings.ToLower(field), "abcdefghijklmnopqrstuvwxyz0123456789_.") != "" {
			return toml, fmt.Errorf("%q is not of the form FIELD=REGEX, such as content=TODO", pair)
		}
		toml.SetRaw("when."+field, decode.QuoteTOML(regex))
	}
	setList("unless.commands", d.UnlessCommands)
	setList("unless.paths", d.UnlessPaths)
	if d.Async {
		toml.SetRaw("async", "true")
	}
	return toml, nil
}

// compileHook returns the hook as hooksDir would load it, and the content of its file. It rejects a hook that could have no effect.
func (d *Draft) compileHook(hooksDir *layout.HooksDir) (h *hook.Hook, content string, err error) {
	toml, err := d.formatSettings()
	if err := cmp.Or(err, checkName(d.Name), d.checkAction(d.Action)); err != nil {
		return nil, "", err
	}
	if _, value := d.Action.DescribeAction(); strings.TrimSpace(d.Text) == "" {
		return nil, "", fmt.Errorf("%s needs its %s", d.Action, value)
	}
	hookType := hook.Script
	if d.Action == actionScript {
		content, err = formatScript(d.Text, toml.Text, !d.Async && actionDeny.isSupportedAt(d.Event))
	} else {
		hookType = hook.Declarative
		toml.SetString(string(d.Action), d.Text)
		content = toml.Text
	}
	if err != nil {
		return nil, "", err
	}
	h, err = d.buildHook(hooksDir, hookType, toml.Text)
	return h, content, err
}

// checkAction returns an error if action is incompatible with the event, the filter or d.Async.
func (d *Draft) checkAction(action Action) error {
	switch {
	case !action.isSupportedAt(d.Event):
		return fmt.Errorf("%s has no effect in %s; choose another event or action", action, d.Event)
	case d.Async && action != actionRun && action != actionCheck && action != actionScript:
		return fmt.Errorf("%s starts no process that could run in the background; omit --async", action)
	case action.isDecision() && !d.hasFilter():
		return fmt.Errorf(`without a filter this would %s every time; add one, or --match "*" if you mean that`, action)
	}
	return nil
}

// buildHook returns the hook with the settings in toml. A warning is an error, and errors have no position, because the
// file does not exist yet.
func (d *Draft) buildHook(hooksDir *layout.HooksDir, hookType hook.Type, toml string) (*hook.Hook, error) {
	h, _, err := hooksDir.BuildHook(d.Event, d.formatFileName(d.getExtension()), hookType, toml)
	if positioned, ok := errors.AsType[*diagnostic.Diagnostic](err); ok && positioned.Path == h.Path {
		return nil, errors.New(positioned.FormatMessage())
	}
	if warnings := h.ListDiagnostics(h.Event); err == nil && len(warnings) > 0 {
		return nil, errors.New(warnings[0].FormatMessage())
	}
	return h, err
}
