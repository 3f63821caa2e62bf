package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"hookify/dispatch"
	"hookify/internal/action"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
	"hookify/internal/store/session"
	"hookify/layout"
)

// redactEvent applies the redact hooks to the tool output in ev before any other hook or the journal receives it. It
// returns the masked event, and a task for each redact hook that reports what the hook did.
func (p *pipeline) redactEvent(ev *event.Event) (masked *event.Event, tasks []dispatch.Task) {
	name := ev.Spec.Name
	if name != event.PostToolUse && name != event.PostToolFailure && name != event.PostToolBatch {
		return ev, nil
	}
	masked = ev
	var finalFields rawjson.Members // the output after all hooks
	for _, dir := range p.selectRedactingDirs(ev) {
		for _, h := range dir.LoadHooks(event.PostToolUse) {
			if !isActiveRedaction(h) || !appliesToOutput(h, ev) || p.onlyHook != "" && p.onlyHook != h.Name {
				continue
			}
			input := masked
			if h.BaseDir != "" {
				input = masked.CopyWithOrigin(restrictOrigin(masked.Origin, h.BaseDir))
			}
			output, result := action.RedactEvent(input, h)
			if output != input && h.Mode != hook.AuditMode {
				origin := masked.Origin
				origin.Original = ""
				masked = output.CopyWithOrigin(origin)
				finalFields = result.Fields
			}
			reporter := &hook.Hook{Name: h.Name, Path: h.Path, Source: h.Source, Origin: h.Origin, Type: h.Type, Event: name, Mode: h.Mode}
			tasks = append(tasks, dispatch.Task{Hook: reporter, Action: hook.ActionFunc(func(context.Context, *hook.Invocation) hook.Result {
				if result.Fields != nil {
					result.Fields = finalFields
				}
				return result
			})})
		}
	}
	return masked, tasks
}

// redactingPackagesKey is the session value that lists, one on each line, the packages that have a redact hook.
const redactingPackagesKey = session.PerSession + "redacting-packages"

// listRedactingPackages searches the project for the packages that have a redact hook, and returns their relative paths.
func (p *pipeline) listRedactingPackages() (relativePaths []string) {
	for _, dir := range p.ListAllHooksDirs() {
		if dir.BaseDir != "" && slices.ContainsFunc(dir.LoadHooks(event.PostToolUse), isActiveRedaction) {
			relativePath, _ := fsutil.GetRelativePath(p.Root.Dir, dir.BaseDir)
			relativePaths = append(relativePaths, relativePath)
		}
	}
	return relativePaths
}

// recordRedactingPackages sets redactingPackagesKey if ev is a startup, so that no tool call searches the project.
func (p *pipeline) recordRedactingPackages(ev *event.Event) {
	if ev.Spec.Name != event.Startup || p.Project == nil {
		return
	}
	if relativePaths := p.listRedactingPackages(); relativePaths != nil {
		_ = p.session.SetValue(redactingPackagesKey, strings.Join(relativePaths, "\n")) // without it, they mask only the calls in their package
	}
}

// selectRedactingDirs returns the hooks directories whose redact hooks apply to the output in ev. A search or a command
// such as `git diff` can print a package's file without naming it, so those of all packages apply unless the tool has one file.
func (p *pipeline) selectRedactingDirs(ev *event.Event) []*layout.HooksDir {
	dirs := p.selectHooksDirs(ev)
	if ev.GetPath() != "" && ev.Tool != "Grep" {
		return dirs
	}
	var paths []string
	if p.isReplay {
		paths = p.listRedactingPackages()
	} else if list := p.session.ReadValues()[redactingPackagesKey]; list != "" {
		paths = strings.Split(list, "\n")
	}
	for index, relativePath := range paths {
		paths[index] = filepath.Join(ev.Root, relativePath)
	}
	for _, dir := range p.listHooksDirsWith(p.FindPackages(ev.Root, paths)) {
		if dir.BaseDir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func isActiveRedaction(h *hook.Hook) bool {
	return h.Redact != nil && h.Err == nil && h.SkipReason == ""
}

// appliesToOutput reports whether the redact hook h masks the output in ev. A batch has the output of several calls,
// so no filter excludes it.
func appliesToOutput(h *hook.Hook, ev *event.Event) bool {
	if ev.Spec.Name == event.PostToolBatch {
		return true
	}
	match, err := h.MatchEvent(ev)
	return match.Matched || err != nil
}
