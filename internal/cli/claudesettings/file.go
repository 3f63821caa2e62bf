// Package claudesettings models Claude Code's settings files for the commands that inspect and edit the user's own hooks:
// doctor and import.
package claudesettings

import (
	"cmp"
	"slices"
	"strings"

	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// A File is one of Claude Code's settings files.
type File struct {
	Path  string
	Scope host.Scope // User, Project for the shared file, or Local
	Text  string     // "" if the file is missing or Err is set
	Err   error      // why it cannot be read or parsed
}

// ReadFile reads the file of location, whose scope is User, Project or Local.
func ReadFile(location host.SettingsLocation) File {
	files := claude.NewHost().ListFiles(location)
	if len(files) == 0 {
		return File{Scope: location.Scope}
	}
	document, err := claude.NewHost().ReadDocument(files[0])
	return File{document.Path, location.Scope, document.Text, err}
}

// ReadFiles returns the shared, the local and the user's file for the project at root. It omits the shared file if that
// is the user's, as in the home directory.
func ReadFiles(root string) []File {
	var files []File
	for _, scope := range []host.Scope{host.Project, host.Local, host.User} {
		files = append(files, ReadFile(host.SettingsLocation{Scope: scope, Root: root}))
	}
	if files[2].Path != "" && fsutil.ResolvePath(files[2].Path) == fsutil.ResolvePath(files[0].Path) {
		return files[1:]
	}
	return files
}

func (f File) getDocument() registration.Document {
	document := registration.Document{Path: f.Path, Scope: f.Scope, Text: f.Text, Exists: true}
	if f.Scope == host.Local {
		document.Scope = host.Project
		document.IsLocal = true
	}
	return document
}

// GetSetting returns the JSON value of a top-level key, or "".
func (f File) GetSetting(key string) string { return f.getDocument().GetMembers().GetRaw(key) }

// GetEnv returns the environment variables that the file sets for every hook.
func (f File) GetEnv() rawjson.Members { return registration.ParseObject(f.GetSetting("env")) }

// ListHandlers returns the handlers of the file, in order.
func (f File) ListHandlers() (handlers []Handler) {
	for _, handler := range claude.NewHost().ListHandlers(f.getDocument().GetHooks()...) {
		_, isHookify := registration.ParseInvocation(handler.GetFields())
		handlers = append(handlers, Handler{handler, isHookify})
	}
	return handlers
}

// RegisterHookify returns the text of the file after an installation for subscriptions.
func (f File) RegisterHookify(subscriptions []host.Subscription) (string, error) {
	text, err := claude.NewHost().RegisterInDocument(f.getDocument(), subscriptions)
	if !fsutil.PathExists(f.Path) {
		text += "\n"
	}
	return text, err
}

// RemoveHandlers returns the text of the file without the handlers that match isRemoved, and without their emptied groups.
func (f File) RemoveHandlers(isRemoved func(Handler) bool) (string, error) {
	var paths []jsonedit.Path
	for _, handler := range f.ListHandlers() {
		if isRemoved(handler) {
			paths = append(paths, handler.Path)
		}
	}
	text, err := registration.RemoveHandlers(f.Text, paths)
	if err == nil && text != f.Text && jsonedit.IsBlank(text) {
		return "{}\n", nil
	}
	return text, err
}

// AddHandlers returns the text of the file with handlers appended. A handler joins the last group of its event if that
// has the same matcher and does not contain hookify's registration.
func (f File) AddHandlers(handlers ...Handler) (text string, err error) {
	text = cmp.Or(f.Text, "{}\n")
	existing := f.ListHandlers()
	for remaining := slices.Clone(handlers); len(remaining) > 0 && err == nil; {
		eventName := remaining[0].Event
		text, err = appendHandlers(text, selectEvent(existing, eventName), selectEvent(remaining, eventName))
		remaining = slices.DeleteFunc(remaining, func(handler Handler) bool { return handler.Event == eventName })
	}
	return text, err
}

func selectEvent(handlers []Handler, eventName string) []Handler {
	return slices.DeleteFunc(slices.Clone(handlers), func(handler Handler) bool { return handler.Event != eventName })
}

// appendHandlers adds handlers to text, in which their event has the handlers existing.
func appendHandlers(text string, existing, handlers []Handler) (string, error) {
	// takeGroup removes the leading handlers whose group equals group, and returns their JSON.
	takeGroup := func(group rawjson.Members) (values []string) {
		for len(handlers) > 0 && rawjson.IsEqual(handlers[0].Group.FormatJSON(), group.FormatJSON()) {
			values = append(values, handlers[0].Raw)
			handlers = handlers[1:]
		}
		return values
	}
	eventName := handlers[0].Event
	var err error
	if len(existing) > 0 {
		last := existing[len(existing)-1]
		isHookifyGroup := slices.ContainsFunc(existing, func(handler Handler) bool { return handler.IsHookify && handler.Path[2] == last.Path[2] })
		if !isHookifyGroup && rawjson.IsEqual(handlers[0].Group.FormatJSON(), last.Group.FormatJSON()) {
			text, err = jsonedit.AddValue(text, append(last.Path[:4:4], jsonedit.End), takeGroup(last.Group)...)
		}
	}
	var groups []string
	for len(handlers) > 0 {
		group := handlers[0].Group
		groups = append(groups, group.SetRaw("hooks", rawjson.JoinArray(takeGroup(group)...)).FormatJSON())
	}
	if err != nil || groups == nil {
		return text, err
	}
	return jsonedit.AddValue(text, jsonedit.Path{"hooks", eventName, jsonedit.End}, groups...)
}

// FindRulesPlugin returns the ID under which the project at root has Anthropic's hookify plugin enabled, or "".
func FindRulesPlugin(root string) string {
	isOverridden := map[string]bool{}
	for _, scope := range []host.Scope{host.Local, host.Project, host.User} {
		for _, plugin := range registration.ParseObject(ReadFile(host.SettingsLocation{Scope: scope, Root: root}).GetSetting("enabledPlugins")) {
			if strings.HasPrefix(plugin.Key, "hookify@claude-") && plugin.Raw == "true" && !isOverridden[plugin.Key] {
				return plugin.Key
			}
			isOverridden[plugin.Key] = true
		}
	}
	return ""
}
