package claude

import (
	"os"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/rawjson"
)

// isAlwaysRegistered reports whether scope registers spec even if no hook consumes it.
//
// A project registers the permission events, the events that may be the first after a hook was added, and ConfigChange,
// which confirms a reload. The user's settings serve many projects, and omit only the events after each tool call. The
// plugin's registration cannot be updated.
func isAlwaysRegistered(scope host.Scope, spec *event.Spec) bool {
	switch spec.ClaudeName {
	case "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PreSkillShellCommand", "Stop", "SessionEnd", "ConfigChange":
		return true
	case "PostToolUse", "PostToolUseFailure", "PostToolBatch":
		return scope == host.Plugin
	}
	return scope != host.Project && !spec.HasFlag(event.OptIn)
}

// isLoadedByCopilot reports whether Copilot CLI, which also loads a project's settings, raises spec.
func isLoadedByCopilot(spec *event.Spec) bool {
	switch spec.ClaudeName {
	case "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd",
		"PostToolUseFailure", "SubagentStart", "SubagentStop", "PreCompact", "Notification":
		return true
	}
	return false
}

// mergeTools returns the sorted union of the tools that subscriptions list for spec, or nil for all tools.
func mergeTools(subscriptions []host.Subscription, spec *event.Spec) (tools []string, isSubscribed bool) {
	for _, subscription := range subscriptions {
		if subscription.Spec != spec {
			continue
		}
		if len(subscription.Tools) == 0 || spec.MatcherField != "tool_name" {
			return nil, true
		}
		for _, tool := range subscription.Tools {
			tools = append(tools, strings.Split(tool, "|")...) // the matcher joins them again, in order
		}
		if slices.ContainsFunc(subscription.Tools, func(tool string) bool { return strings.ContainsAny(tool, `()[]\`) }) {
			return nil, true // its alternatives cannot be reordered
		}
	}
	slices.Sort(tools)
	return slices.Compact(tools), tools != nil
}

// includesSubscription reports whether the host calls hookify for all of required if it has registered.
func includesSubscription(registered []host.Subscription, required host.Subscription) bool {
	tools, isRegistered := mergeTools(registered, required.Spec)
	merged, _ := mergeTools(append(slices.Clip(registered), required), required.Spec)
	return isRegistered && slices.Equal(tools, merged)
}

// buildInstalledEntries is buildEntries for an installation, which also writes the shared file.
func buildInstalledEntries(s *registration.Settings, file registration.File, subscriptions []host.Subscription) []registration.Entry {
	var shared []registration.Entry
	if file.IsLocal {
		shared = buildEntries(s, registration.File{Scope: host.Project, UsesNPM: file.UsesNPM}, subscriptions, nil)
	}
	return buildEntries(s, file, subscriptions, shared)
}

// buildEntries returns the entries of file for subscriptions. Claude Code runs identical commands once, so an entry
// reuses the command of the same event in shared, the entries of the shared file.
func buildEntries(s *registration.Settings, file registration.File, subscriptions []host.Subscription, shared []registration.Entry) (entries []registration.Entry) {
	sharedSubscriptions := s.ListSubscriptions(shared)
	for i := range event.Specs {
		spec := &event.Specs[i]
		tools, isSubscribed := mergeTools(subscriptions, spec)
		if isAlwaysRegistered(file.Scope, spec) {
			tools = nil
		} else if !isSubscribed {
			continue
		}
		fields := s.BuildFields(file, spec)
		if index := slices.IndexFunc(shared, func(entry registration.Entry) bool { return entry.Event == spec.ClaudeName }); index >= 0 {
			fields = fields.SetString("command", shared[index].Command)
		}
		if file.Scope == host.Project && isLoadedByCopilot(spec) {
			fields = addCopilotCommands(fields, s.FormatPowerShellLauncher(file, spec), includesSubscription(sharedSubscriptions, host.Subscription{Spec: spec, Tools: tools}))
		}
		entries = append(entries, registration.Entry{Event: spec.ClaudeName, Matcher: strings.Join(tools, "|"), Command: fields.GetString("command"), Raw: fields.FormatJSON()})
	}
	return entries
}

// addCopilotCommands returns fields with the keys that only Copilot CLI reads. It would run a command that is in both files
// twice, so with isAlsoShared the commands exit if the shared file registers hookify.
func addCopilotCommands(fields rawjson.Members, powerShellLauncher string, isAlsoShared bool) rawjson.Members {
	if isAlsoShared {
		const pattern = "'hookify run --scope project'"
		fields = fields.SetString("bash", "grep -qs "+pattern+" "+SharedFile+" && exit 0; "+fields.GetString("command"))
		powerShellLauncher = "if((gc " + SharedFile + " -ea 0) -match " + pattern + "){exit 0}; " + powerShellLauncher
	}
	return fields.SetString("powershell", powerShellLauncher)
}

// PlanUpdate changes a project's local file, or the user's file. Only `hookify install` changes the shared file.
func (h Host) PlanUpdate(request host.UpdateRequest) (host.Update, error) {
	files := h.ListFiles(request.Location)
	if len(files) == 0 {
		return host.Update{}, nil
	}
	var shared []registration.Entry
	if len(files) > 1 {
		sharedDocument, _ := h.ReadDocument(files[0]) // the host ignores an invalid file too
		shared = h.listLaunchers(sharedDocument)
	}
	document, err := h.ReadDocument(files[len(files)-1])
	existing := h.listLaunchers(document)
	if len(shared)+len(existing) == 0 {
		return host.Update{}, nil
	}

	registered := h.ListSubscriptions(existing)
	loaded := registered
	if len(shared) > 0 && fsutil.ResolvePath(h.GetProjectDir()) == request.Location.Root {
		loaded = slices.Concat(registered, h.ListSubscriptions(shared))
	}
	update := host.Update{AddsEvents: slices.ContainsFunc(request.Subscriptions, func(subscription host.Subscription) bool {
		return !includesSubscription(loaded, subscription)
	})}
	// The user's file is only extended. A project's is also compared with the shared file when a session starts.
	if !update.AddsEvents && (!document.IsLocal || len(existing) > 0 && !request.RemoveUnused && hasSameCommands(shared, existing)) {
		return update, nil
	}
	if err != nil {
		return update, err
	}
	if problem := CheckDocument(document); problem != nil {
		return update, problem
	}
	subscriptions := request.Subscriptions
	if !request.RemoveUnused || !document.IsLocal {
		subscriptions = slices.Concat(subscriptions, registered)
	}
	update.Plan, err = h.PlanDocument(document, buildEntries(h.Settings, h.DetectNPM(document.File), subscriptions, shared))
	return update, err
}

func (h Host) ListSettingsPaths(location host.SettingsLocation) (paths []string) {
	for _, file := range h.ListFiles(location) {
		paths = append(paths, file.Path)
	}
	return paths
}

// listLaunchers returns the unmodified entries that `hookify install` wrote to document.
func (h Host) listLaunchers(document registration.Document) []registration.Entry {
	return slices.DeleteFunc(h.ListEntries(document), func(entry registration.Entry) bool {
		return !entry.IsLauncher || !h.IsEffective(document.File, entry)
	})
}

// hasSameCommands reports whether each event in both shared and local has the same command in both.
func hasSameCommands(shared, local []registration.Entry) bool {
	return !slices.ContainsFunc(local, func(a registration.Entry) bool {
		return slices.ContainsFunc(shared, func(b registration.Entry) bool { return a.Event == b.Event && a.Command != b.Command })
	})
}

// ReloadsSettings is false if a person or a script pipes an event into `hookify run`.
func (h Host) ReloadsSettings() bool { return os.Getenv("CLAUDE_PID") != "" && h.GetProjectDir() != "" }
