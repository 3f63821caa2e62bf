package claudesettings

import (
	"cmp"
	"slices"

	"hookify/internal/changeset"
	"hookify/internal/event"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// A Handler is one hook in a File.
type Handler struct {
	registration.Handler
	IsHookify bool // it calls `hookify run`
}

// GetMatcher returns the matcher of the handler's group, or "".
func (h Handler) GetMatcher() string { return h.Group.GetString("matcher") }

// GetAction returns the command, the URL, the prompt or the tool of the handler.
func (h Handler) GetAction() string {
	return h.GetFields().GetString("command", "url", "prompt", "tool")
}

// ListStrings returns the elements of the array under key.
func (h Handler) ListStrings(key string) (values []string) {
	for _, element := range registration.ParseArray(h.GetFields().GetRaw(key)) {
		values = append(values, element.Str)
	}
	return values
}

// GetArgv returns the program and the arguments of the handler, or nil if a shell interprets its command.
func (h Handler) GetArgv() []string {
	if fields := h.GetFields(); fields.GetRaw("args") != "" {
		return append([]string{fields.GetString("command")}, h.ListStrings("args")...)
	}
	return nil
}

// Validate returns why Claude Code rejects the handler, or nil.
func (h Handler) Validate() error {
	return cmp.Or(claude.ValidateHandler(h.GetFields()), claude.ValidateGroup(h.Group))
}

// GetIdentity returns a key that is equal for handlers of which Claude Code runs only one if their matchers both match.
func (h Handler) GetIdentity() string {
	fields := h.GetFields()
	return rawjson.QuoteStrings([]string{
		h.Event, fields.GetString("if"), h.GetAction(),
		rawjson.CanonicalizeValue(fields.GetRaw("args")), rawjson.CanonicalizeValue(fields.GetRaw("input")),
	})
}

// A NativeHook is a Handler for a known event that does not call hookify, with the positions of its values.
type NativeHook struct {
	Handler
	File           File
	Spec           *event.Spec
	Entry, Matcher *jsonedit.Node // the handler, and its group's matcher
}

// ListNativeHooks returns the user's own hooks in the file.
func (f File) ListNativeHooks() (hooks []NativeHook) {
	root := jsonedit.ParseFile(f.Path, f.Text)
	for _, handler := range f.ListHandlers() {
		if spec := event.LookupSpec(handler.Event); spec != nil && !handler.IsHookify {
			hooks = append(hooks, NativeHook{handler, f, spec, root.GetChild(handler.Path...), root.GetChild(handler.Path[:3]...).GetChild("matcher")})
		}
	}
	return hooks
}

// PlanRemoval returns the change that removes the hook, or nil if that fails.
func (h NativeHook) PlanRemoval() *changeset.Change {
	return h.File.planRewrite(registration.RemoveHandlers(h.File.Text, []jsonedit.Path{h.Path}))
}

// PlanMatcherToCondition returns the change that sets the matcher to tool and moves its permission rule to an "if" on each
// handler of the group, or nil if one already has an "if".
func (h NativeHook) PlanMatcherToCondition(tool string) *changeset.Change {
	text := h.Matcher.PlanSet(tool).New
	var err error
	for _, handler := range h.File.ListHandlers() {
		if err == nil && slices.Equal(handler.Path[:3], h.Path[:3]) {
			text, err = jsonedit.AddValue(text, append(handler.Path, "if"), h.Matcher.Raw)
		}
	}
	return h.File.planRewrite(text, err)
}

// planRewrite returns the change that sets the file's content to text, or nil if err is set.
func (f File) planRewrite(text string, err error) *changeset.Change {
	if err != nil {
		return nil
	}
	return &changeset.Change{Path: f.Path, Old: f.Text, New: text, Exists: true}
}
