package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"hookify/dispatch"
	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
	"hookify/layout"
)

// prepareSources adds the warnings about the hooks directories of ev to p.warnings, and runs the startup hooks of packages
// that are visited for the first time. It returns the reports of these runs.
func (p *pipeline) prepareSources(ctx context.Context, ev *event.Event) []*dispatch.Report {
	p.addSourceWarnings(ev)
	p.recordRedactingPackages(ev)
	return p.enqueuePackageContext(ctx, ev)
}

// selectHooksDirs returns the hooks directories that apply to ev: the user's, the project's, those of the packages that ev
// concerns, and what they inherit.
func (p *pipeline) selectHooksDirs(ev *event.Event) []*layout.HooksDir {
	return p.listHooksDirsWith(p.selectPackages(ev))
}

// listHooksDirsWith returns the user's and the project's hooks directories, those of packages, and what they inherit.
func (p *pipeline) listHooksDirsWith(packages []*workspace.Package) []*layout.HooksDir {
	dirs := p.ListHooksDirs()
	for _, found := range packages {
		dirs = append(dirs, found.HooksDir.ListWithInherited()...)
	}
	return dirs
}

// selectPackages returns the packages that contain a working directory or file of the tool call in ev, or a file that it changed. For any other event
// it returns those that contain the start directory, and at post_request also those in which a file has changed.
func (p *pipeline) selectPackages(ev *event.Event) []*workspace.Package {
	if ev == p.packagesEvent {
		return p.packages
	}
	root := ev.Root
	var paths []string
	for _, name := range p.RequiredHooks {
		if relativePath, ok := layout.ParsePackagePath(name); ok {
			paths = append(paths, filepath.Join(root, relativePath))
		}
	}
	if ev.Tool != "" {
		paths = append(paths, listCallPaths(ev)...)
	} else {
		paths = append(paths, p.getStartDir(root))
	}
	if ev.Changes != nil {
		for _, change := range ev.Changes() {
			paths = append(paths, change.Path)
		}
	}
	if ev.Turn != nil {
		for _, step := range ev.Turn() {
			paths = append(paths, step.File)
		}
	}
	p.packagesEvent = ev
	p.packages = p.FindPackages(root, slices.DeleteFunc(paths, isRelativePath))
	return p.packages
}

func isRelativePath(path string) bool { return !filepath.IsAbs(path) }

// getStartDir returns the counterpart of p.StartDir below root, which is p.Root.Dir or a linked worktree of it.
func (p *pipeline) getStartDir(root string) string {
	if p.StartDir == p.Root.Dir {
		return root
	}
	relativePath, _ := fsutil.GetRelativePath(p.Root.Dir, fsutil.ResolvePath(p.StartDir))
	return filepath.Join(root, relativePath)
}

// listCallPaths returns the working directories and files of the tool call in ev.
func listCallPaths(ev *event.Event) []string {
	paths, call := []string{ev.Cwd}, ev.GetAnalysis()
	for _, command := range call.Commands {
		if !command.Remote {
			paths = append(paths, command.Directory)
		}
	}
	for _, file := range call.ListFiles() {
		if file.Operation == analysis.Delete && !file.Recursive { // it follows no symlink, so it needs no system call
			paths = append(paths, filepath.Dir(file.Path))
		} else {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// enqueuePackageContext runs the startup hooks of each package that the tool call in ev is the first to concern, unless
// the agent was started in it, and queues their context and messages. It returns the reports of these runs.
func (p *pipeline) enqueuePackageContext(ctx context.Context, ev *event.Event) (reports []*dispatch.Report) {
	if ev.Spec.Name != event.PreToolUse || p.nested || p.onlyHook != "" {
		return nil
	}
	for _, found := range p.selectPackages(ev) {
		if fsutil.ContainsPath(found.Dir, p.getStartDir(ev.Root)) || found.HooksDir == nil {
			continue
		}
		startup := ev.CopyWithField("hook_event_name", strconv.Quote(event.Startup.GetSpec().ClaudeName))
		startup = startup.CopyWithField("source", `"startup"`)
		for _, key := range []string{"tool_name", "tool_input", "tool_use_id"} {
			startup = startup.CopyWithField(key, "")
		}
		var tasks []dispatch.Task
		for _, dir := range found.HooksDir.ListWithInherited() {
			if dir.HasEventDir(event.Startup) {
				tasks = append(tasks, p.loadDirTasks(startup, dir)...)
			}
		}
		if len(tasks) == 0 || !p.markPackageVisited(ev.Agent, found) {
			continue
		}
		for index := range tasks {
			tasks[index].Action = p.middleware.WrapAction(tasks[index].Action)
		}
		report := p.dispatchEvent(ctx, startup, tasks)
		messages := report.Verdict.Messages.AppendUnique(p.formatNewWarnings(report.Warnings))
		p.session.EnqueueOutput(ev.Agent, session.PendingOutput{Context: report.Verdict.Context, Messages: messages})
		reports = append(reports, report)
	}
	return reports
}

// markPackageVisited reports whether this is the first visit of agent to found since its context was last reset.
func (p *pipeline) markPackageVisited(agent string, found *workspace.Package) (isFirst bool) {
	key := session.PerContext + "package/" + strutil.ComputeDigest(agent, found.HooksDir.Origin)
	err := p.session.UpdateValues(func(values store.Values) {
		isFirst = values[key] == ""
		values[key] = "1"
	})
	return isFirst && err == nil
}
