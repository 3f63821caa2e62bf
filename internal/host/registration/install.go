package registration

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// BuildFields returns the members of the handler in file that calls hookify at every event spec.
func (s *Settings) BuildFields(file File, spec *event.Spec) rawjson.Members {
	fields := rawjson.NewObject().AddString("name", s.Label).AddString("type", "command").AddString("command", s.FormatLauncher(file, spec))
	if s.PowerShellKey != "" {
		fields.AddString(s.PowerShellKey, s.FormatPowerShellLauncher(file, spec))
	}
	fields.AddInt(s.TimeoutKey, int64(s.getTimeout(file.Scope, spec)*s.UnitsPerSecond))
	return rawjson.ParseMembers(fields.FormatJSON())
}

// buildEntries returns the entries that file must contain. Without BuildEntries, there is one for each supported event,
// but an opt-in event must be in subscriptions.
func (s *Settings) buildEntries(file File, subscriptions []host.Subscription) (entries []Entry) {
	file = s.DetectNPM(file)
	if s.BuildEntries != nil {
		return s.BuildEntries(s, file, subscriptions)
	}
	for i := range event.Specs {
		spec := &event.Specs[i]
		isSubscribed := slices.ContainsFunc(subscriptions, func(subscription host.Subscription) bool { return subscription.Spec == spec })
		if s.SupportsEvent(spec) && (isSubscribed || !spec.HasFlag(event.OptIn)) {
			entries = append(entries, Entry{Event: s.GetNativeName(spec), Raw: s.BuildFields(file, spec).FormatJSON()})
		}
	}
	return entries
}

func (s *Settings) PlanInstall(location host.SettingsLocation, subscriptions []host.Subscription) (changeset.Plan, error) {
	switch {
	case len(s.ListFiles(location)) > 0:
		return s.planFiles(location, func(file File) []Entry { return s.buildEntries(file, subscriptions) })
	case location.Scope == host.User:
		return nil, errors.New("the home directory is unknown; set HOME")
	}
	return nil, fmt.Errorf("%s has no %s settings; install for the project, or with --user", s.Title, location.Scope)
}

func (s *Settings) PlanUninstall(location host.SettingsLocation) (changeset.Plan, error) {
	return s.planFiles(location, func(File) []Entry { return nil })
}

func (s *Settings) planFiles(location host.SettingsLocation, buildEntries func(File) []Entry) (plan changeset.Plan, err error) {
	for _, file := range s.ListFiles(location) {
		document, err := s.ReadDocument(file)
		if err != nil {
			return nil, fmt.Errorf("%w; fix the settings file and rerun the command", err)
		}
		changes, err := s.PlanDocument(document, buildEntries(file))
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// PlanDocument returns the change, if one is necessary, after which document has exactly entries.
func (s *Settings) PlanDocument(document Document, entries []Entry) (changeset.Plan, error) {
	text, err := s.setEntries(document, entries)
	if err != nil {
		return nil, fmt.Errorf("register hookify in %s: %w; fix the settings file and rerun the command", document.Path, err)
	}
	change := changeset.Change{Path: document.Path, Old: document.Text, New: text, Exists: document.Exists}
	switch {
	case text == document.Text:
		return nil, nil
	case entries != nil:
		change.Verb = "registered"
		change.Local = document.IsLocal
	case s.isGeneratedFile(document.Text, text):
		change.New = ""
		change.Remove = true
	default:
		change.Verb = "cleaned"
	}
	if !document.Exists {
		change.New += "\n"
	}
	return changeset.Plan{change}, nil
}

// RegisterInDocument returns the text of document after an installation for subscriptions.
func (s *Settings) RegisterInDocument(document Document, subscriptions []host.Subscription) (string, error) {
	return s.setEntries(document, s.buildEntries(document.File, subscriptions))
}

// isGeneratedFile reports whether the installation created a file, given its text with and without entries. A created
// file ends with a newline, while none is added to an existing blank file.
func (s *Settings) isGeneratedFile(withEntries, withoutEntries string) bool {
	if s.Version != "" && rawjson.IsEqual(strings.TrimSpace(withoutEntries), `{"version":`+s.Version+`}`) {
		return true
	}
	return strings.HasPrefix(withEntries, "{") && withoutEntries != "" && jsonedit.IsBlank(withoutEntries)
}

// setEntries appends the missing elements of entries to document and removes its other entries. A current entry keeps its
// index, which is part of Codex's approval.
func (s *Settings) setEntries(document Document, entries []Entry) (text string, err error) {
	text = document.Text
	if !document.Exists && entries != nil && s.Version != "" {
		text, err = jsonedit.AddValue(text, jsonedit.Path{"version"}, s.Version)
		if err != nil {
			return "", err
		}
	}
	stale := s.ListEntries(document)
	for _, entry := range entries {
		index := slices.IndexFunc(stale, func(existing Entry) bool {
			return existing.Event == entry.Event && existing.Matcher == entry.Matcher && rawjson.IsEqual(existing.Raw, entry.Raw)
		})
		if index >= 0 {
			stale = slices.Delete(stale, index, index+1)
			continue
		}
		raw := entry.Raw
		if !s.Ungrouped {
			raw = rawjson.NewObject().AddString("matcher", entry.Matcher).AddRaw("hooks", rawjson.JoinArray(raw)).FormatJSON()
		}
		text, err = jsonedit.AddVerbatim(text, jsonedit.Path{"hooks", entry.Event, jsonedit.End}, raw)
		if err != nil {
			return "", err
		}
	}
	var paths []jsonedit.Path
	for _, entry := range stale {
		paths = append(paths, entry.Path)
	}
	return RemoveHandlers(text, paths)
}

// RemoveHandlers removes the handlers or groups at paths from text, and each group that loses all of its handlers.
func RemoveHandlers(text string, paths []jsonedit.Path) (string, error) {
	if len(paths) == 0 {
		return text, nil
	}
	root := jsonedit.ParseFile("", text)
	removedCounts := map[*jsonedit.Node]int{}
	var emptiedGroups []jsonedit.Path
	for _, path := range paths {
		group := root.GetChild(path[:3]...)
		removedCounts[group]++
		if removedCounts[group] == len(group.GetChild("hooks").ListChildren()) {
			emptiedGroups = append(emptiedGroups, path[:3])
		}
	}
	return jsonedit.RemoveValues(text, append(emptiedGroups, paths...)...)
}

// ListSubscriptions returns the events and tools that entries register.
func (s *Settings) ListSubscriptions(entries []Entry) (subscriptions []host.Subscription) {
	for _, entry := range entries {
		subscription := host.Subscription{Spec: s.getEntrySpec(entry)}
		if entry.Matcher != "" {
			subscription.Tools = strings.Split(entry.Matcher, "|")
		}
		if subscription.Spec != nil {
			subscriptions = append(subscriptions, subscription)
		}
	}
	return subscriptions
}

func (s *Settings) InspectRegistration(location host.SettingsLocation) (status host.RegistrationStatus) {
	for _, file := range s.ListFiles(location) {
		document, err := s.ReadDocument(file)
		for _, invalid := range diagnostic.ConvertErrors(err) {
			invalid.Code = host.CodeSettingsInvalid
			status.Diagnostics = append(status.Diagnostics, invalid)
		}
		entries := s.ListEntries(document)
		if len(entries) == 0 {
			continue
		}
		subscriptions := s.ListSubscriptions(entries)
		for _, subscription := range subscriptions {
			if !slices.Contains(status.Events, subscription.Spec.ClaudeName) {
				status.Events = append(status.Events, subscription.Spec.ClaudeName)
			}
		}
		if fileError := s.checkFile(document); fileError != nil {
			status.Diagnostics = append(status.Diagnostics, fileError)
		}
		if status.Files == nil { // the local file follows the shared one at the next event
			text, err := s.RegisterInDocument(document, subscriptions)
			status.Outdated = err == nil && text != document.Text
			if s.CheckEnvironment != nil {
				status.Diagnostics = append(status.Diagnostics, s.CheckEnvironment(location, file.Path, entries)...)
			}
		}
		status.Files = append(status.Files, file.Path)
	}
	if s.LoadsOnlyInRoot && location.Scope == host.Project && status.Files != nil &&
		s.InspectRegistration(host.SettingsLocation{Scope: host.User}).Files == nil {
		status.Diagnostics = append(status.Diagnostics, &diagnostic.Diagnostic{
			Code: host.CodeLimitation, Severity: diagnostic.Info, Path: status.Files[0],
			Message: "a session that starts in a subdirectory runs no hook, because " + s.Title + " loads no project settings there",
			Hint:    "start it in the project's root, or run `hookify install --host " + s.Name + " --user` and `hookify trust`",
		})
	}
	return status
}
