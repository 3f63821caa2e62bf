package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/importer/native"
	"hookify/internal/cli/output"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/strutil"
)

// A handlerInstance is a handler in a settings file, or the equivalent of a previously imported hook.
type handlerInstance struct {
	claudesettings.Handler
	scope      host.Scope
	hook       *hook.Hook // nil for a handler in a settings file
	duplicates *duplicateGroup
}

// A duplicateGroup holds the instances that the host deduplicates against each other.
type duplicateGroup struct{ instances []*handlerInstance }

// formatHandlerKey identifies handler within its file, independently of hookify's own entries.
func formatHandlerKey(handler claudesettings.Handler) string {
	return handler.Event + "\x00" + handler.Group.FormatJSON() + "\x00" + handler.Raw
}

// listInstances returns every handler that runs in this project, except hookify's own entries. File.Validate
// reports those under an unknown event.
func (p *planner) listInstances() (instances []*handlerInstance) {
	var handlers []claudesettings.Handler
	add := func(instance handlerInstance) {
		instances = append(instances, &instance)
		handlers = append(handlers, instance.Handler)
	}
	for _, file := range p.settingsFiles {
		for _, handler := range file.ListHandlers() {
			if !handler.IsHookify && event.LookupSpec(handler.Event) != nil {
				add(handlerInstance{Handler: handler, scope: file.Scope})
			}
		}
	}
	if len(instances) == 0 {
		return nil
	}
	for _, h := range p.destination.listImportedHooks() {
		converted, _ := readHandlers(h)
		for _, handler := range converted {
			add(handlerInstance{Handler: handler, scope: host.Scope(h.Imported.From), hook: h})
		}
	}
	groups := make([]duplicateGroup, len(instances))
	for index, groupNumber := range native.GroupDuplicates(handlers) {
		instances[index].duplicates = &groups[groupNumber]
		groups[groupNumber].instances = append(groups[groupNumber].instances, instances[index])
	}
	return instances
}

func (p *planner) importHandlers(scope host.Scope) {
	instances := p.listInstances()
	for _, file := range p.settingsFiles {
		if !includesScope(scope, file.Scope) {
			continue
		}
		if file.Err != nil {
			p.addError(file.Err)
			continue
		}
		for _, d := range file.Validate() {
			if d.Code == claude.CodeMalformedGroup || d.Code == claudesettings.CodeUnknownEvent || d.Code == claudesettings.CodeMisplacedEvent {
				p.Outcomes = append(p.Outcomes, Outcome{Status: Skipped, Source: file.Path, Handler: d.Key, Reason: d.FormatMessage()})
			}
		}
		inFile := slices.DeleteFunc(slices.Clone(instances), func(i *handlerInstance) bool { return i.hook != nil || i.scope != file.Scope })
		if len(inFile) > 0 {
			p.importFile(p.openSourceFile(file), inFile)
		}
	}
}

// A sourceFile is a settings file whose handlers are being imported.
type sourceFile struct {
	claudesettings.File
	checker         *native.Checker
	isLocal         bool  // its hooks must not be committed
	incompatibility error // applies to all of its handlers
}

func (p *planner) openSourceFile(file claudesettings.File) sourceFile {
	restrictsHTTP := slices.ContainsFunc(p.settingsFiles, func(other claudesettings.File) bool {
		return other.GetSetting("allowedHttpHookUrls")+other.GetSetting("httpHookAllowedEnvVars") != ""
	})
	source := sourceFile{
		File: file, checker: native.NewChecker(p.root, file.Scope, restrictsHTTP),
		isLocal: file.Scope == host.Local || file.Scope == host.Project && isIgnoredByGit(p.root, file.Path),
	}
	source.incompatibility = p.checkSourceFile(source)
	return source
}

// checkSourceFile returns why no handler of source can be imported, or nil.
func (p *planner) checkSourceFile(source sourceFile) error {
	if err := source.CheckLoadable(); err != nil {
		return fmt.Errorf("the settings are invalid, so Claude Code runs no hook of this file: %w", err)
	}
	location := host.SettingsLocation{Scope: source.Scope}
	if source.Scope != host.User {
		location.Root = p.root
	}
	if err := claude.CheckHooksEnabled(location); err != nil {
		return err
	}
	isInProject := fsutil.ContainsPath(p.root, fsutil.ResolvePath(source.Path))
	switch {
	case source.Scope != host.User && !isInProject:
		return errors.New("the file is a symlink to a target outside the project, on which other projects may depend")
	case source.Scope == host.Project && !source.isLocal && isIgnoredByGit(p.root, filepath.Join(p.destination.Path, string(event.PreToolUse), "hook.toml")):
		return errors.New("git ignores the hooks directory, so teammates would lose the hook")
	}
	return nil
}

// importFile adds an Outcome for each of instances, the handlers of source.
func (p *planner) importFile(source sourceFile, instances []*handlerInstance) {
	moved := map[string]bool{}
	groupOutcomes := map[*duplicateGroup]Outcome{}
	for _, instance := range instances {
		outcome, isDecided := groupOutcomes[instance.duplicates]
		if !isDecided {
			outcome = p.importGroup(source, instance.duplicates)
			groupOutcomes[instance.duplicates] = outcome
		}
		outcome.Handler = describeHandler(instance.Handler)
		p.Outcomes = append(p.Outcomes, outcome)
		if outcome.Status == Imported {
			moved[formatHandlerKey(instance.Handler)] = true
		}
	}
	if len(moved) == 0 {
		return
	}
	p.movedHandlers[source.Scope] = moved
	p.requiredScopes[source.Scope] = true
	if !slices.Contains(p.Warnings, nativeSemanticsWarning) {
		p.Warnings = append(p.Warnings, nativeSemanticsWarning)
	}
	if source.Scope == host.Project && !source.isLocal {
		p.Warnings = append(p.Warnings, "Commit the hooks directory with the settings. Teammates and CI now need the hookify binary.")
	}
}

const nativeSemanticsWarning = "Imported hooks have `native = true` and keep Claude Code's semantics: only exit code 2 or a JSON " +
	"decision blocks, so a guard that crashes or times out lets the call through. To be asked instead, add `on_error = \"ask\"` to its file."

// importGroup returns the common Outcome of the handlers of source that are in group.
func (p *planner) importGroup(source sourceFile, group *duplicateGroup) Outcome {
	var handlers []claudesettings.Handler
	var imported []*handlerInstance
	var conflict error
	incompatibility := source.incompatibility
	for _, instance := range group.instances {
		switch {
		case instance.hook != nil:
			imported = append(imported, instance)
		case instance.scope == source.Scope:
			handlers = append(handlers, instance.Handler)
			incompatibility = cmp.Or(incompatibility, source.checker.CheckCompatibility(instance.Handler))
		case conflict == nil:
			conflict = fmt.Errorf("the %s settings have the same handler, and only Claude Code can deduplicate the two; "+
				"remove either and import again", instance.scope)
		}
	}
	if err := cmp.Or(incompatibility, conflict); err != nil {
		return newSkippedOutcome(source.Path, err)
	}
	if imported != nil {
		return p.resumeImport(source, handlers, imported)
	}
	return p.addHook(source, handlers)
}

// addHook plans one hook file for handlers.
func (p *planner) addHook(source sourceFile, handlers []claudesettings.Handler) Outcome {
	if !native.CanMerge(handlers) {
		return newSkippedOutcome(source.Path, errors.New("the file has the handler more than once, and only Claude Code can deduplicate it; "+
			"keep one and import again"))
	}
	draft, err := native.ConvertToHook(source.Scope, handlers)
	if err := cmp.Or(err, p.destination.checkEvent(draft.Event)); err != nil {
		return newSkippedOutcome(source.Path, err)
	}
	matcherText := handlers[0].GetMatcher()
	outcome := Outcome{Status: Imported, Source: source.Path, Files: []string{p.destination.addHook(draft, strings.Trim(matcherText, "*"), source.isLocal)}}
	if spec := draft.Event.GetSpec(); spec.MatcherField != "" {
		matcher, _ := filter.CompileMatcher(matcherText)
		for _, warning := range matcher.ListDiagnostics(spec) {
			outcome.Notes = append(outcome.Notes, warning.FormatMessage())
		}
	}
	return outcome
}

// resumeImport accepts handlers if imported already holds all of them, as it does after an interrupted import.
func (p *planner) resumeImport(source sourceFile, handlers []claudesettings.Handler, imported []*handlerInstance) Outcome {
	existing := imported[0].hook
	if existing.SkipReason != "" {
		return newSkippedOutcome(source.Path, fmt.Errorf("it was imported as %s, which is disabled; delete that and import again", existing.Name))
	}
	isImported := map[string]bool{}
	for _, instance := range imported {
		if instance.scope == source.Scope {
			isImported[native.FormatCanonical(instance.Handler)] = true
		}
	}
	if slices.ContainsFunc(handlers, func(handler claudesettings.Handler) bool { return !isImported[native.FormatCanonical(handler)] }) {
		return newSkippedOutcome(source.Path, fmt.Errorf("%s runs the same command with other settings, so it runs twice; remove either", existing.Name))
	}
	p.destination.claimedPaths[existing.Path] = true
	return Outcome{Status: Imported, Source: source.Path, Files: []string{existing.Path}}
}

// describeHandler returns the event, matcher and command of handler on one line, with secrets masked.
func describeHandler(handler claudesettings.Handler) string {
	trigger := handler.Event
	if matcher := handler.GetMatcher(); matcher != "" {
		trigger += " (" + matcher + ")"
	}
	return strutil.TruncateText(trigger, 60) + ": " + output.FormatOneLine(handler.GetAction(), 80)
}
