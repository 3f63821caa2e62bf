// Package status implements `hookify status` and `hookify list`. It runs no hook.
package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hookify/internal/cli/flow"
	"hookify/internal/cli/importer"
	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/diagnostic"
	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/store/trust"
	"hookify/internal/workspace"
	"hookify/layout"
)

// A report is the result of `hookify status`.
type report struct {
	Root            string                   `json:"root"`
	ProjectHooksDir string                   `json:"project_hooks_directory,omitempty"`
	UserHooksDir    string                   `json:"user_hooks_directory,omitempty"`
	OtherHooksDirs  []hooksDirStatus         `json:"other_hooks_directories,omitempty"`
	Trusted         bool                     `json:"trusted"`
	Hosts           []install.HostStatus     `json:"hosts"`
	LastEvent       *lastEvent               `json:"last_event,omitempty"`
	Hooks           []hookStatus             `json:"hooks"`
	Workflows       []flow.View              `json:"workflows,omitempty"`
	Diagnostics     []*diagnostic.Diagnostic `json:"diagnostics,omitempty"`
	Ignored         []*diagnostic.Diagnostic `json:"ignored,omitempty"`
	Hints           []string                 `json:"hints,omitempty"`
}

// A hooksDirStatus describes a nested or inherited hooks directory.
type hooksDirStatus struct {
	Prefix  string `json:"prefix"` // of its hooks' names
	Path    string `json:"path"`
	Extends string `json:"extends,omitempty"` // the element of extends; "" for a nested directory
	Commit  string `json:"commit,omitempty"`
}

// lastEvent is the newest event in the journal.
type lastEvent struct {
	Time  time.Time `json:"time"`
	Host  string    `json:"host"`
	Event string    `json:"event"`
}

// A hookStatus is the configuration of one hook and its recent results.
type hookStatus struct {
	Name            string              `json:"name"`
	Event           event.Name          `json:"event"`
	Description     string              `json:"description,omitempty"`
	Mode            hook.Mode           `json:"mode"`
	Actions         string              `json:"actions"`
	Filter          string              `json:"filter,omitempty"`
	SkipReason      string              `json:"skip_reason,omitempty"`
	DisabledLocally bool                `json:"disabled_locally,omitempty"`
	Invalid         bool                `json:"invalid,omitempty"`
	Settings        []layout.Setting    `json:"settings,omitempty"`
	WouldBlockCount int                 `json:"would_block_count,omitempty"` // in audit mode
	LastRun         *journal.HookRecord `json:"last_run,omitempty"`
	LastRunTime     time.Time           `json:"last_run_time,omitzero"`
	MedianDuration  time.Duration       `json:"median_ns,omitempty"`

	hook *hook.Hook
}

// RunStatus prints the status of the current project.
func RunStatus(asJSON bool) error {
	r := newReport(project.OpenWorkspace())
	if asJSON {
		return output.NewStdoutPrinter().PrintJSON(r)
	}
	r.printReport(output.NewStdoutPrinter())
	return nil
}

// newReport reads the hooks directories, the hosts' settings and the newest part of the journal.
func newReport(w *workspace.Workspace) *report {
	inventory := w.LoadInventory()
	r := &report{
		Root: w.Root.Dir, ProjectHooksDir: w.Root.HooksPath, Trusted: trust.IsTrusted(w.Root.Main), Hosts: install.InspectHosts(w, inventory),
		Hooks: listHookStatuses(w, inventory), Diagnostics: inventory.Diagnostics,
		Ignored: slices.DeleteFunc(inventory.Ignored, func(file *diagnostic.Diagnostic) bool { return file.Severity != diagnostic.Info }),
	}
	if w.User != nil {
		r.UserHooksDir = w.User.Path
	}
	for _, dir := range w.ListAllHooksDirs() {
		if dir != w.User && dir != w.Project {
			r.OtherHooksDirs = append(r.OtherHooksDirs, hooksDirStatus{dir.Origin, dir.Path, dir.Reference.Text, dir.Commit})
		}
	}
	for i, status := range r.Hooks {
		r.Hooks[i].Settings = w.GetHooksDir(status.hook).TraceSettings(status.hook)
	}
	if len(inventory.Workflows) > 0 {
		r.Workflows = flow.ListViews(inventory.Workflows, engine.FindSession(w, ""))
	}
	r.addHistory(w.Store)
	r.Hints = append(r.Hints, importer.ListHints(project.OpenImportWorkspace())...)
	return r
}

// listHookStatuses returns the configuration of each hook and workflow in inventory.
func listHookStatuses(w *workspace.Workspace, inventory *workspace.Inventory) []hookStatus {
	statuses := []hookStatus{}
	for _, h := range inventory.ListAllHooks() {
		statuses = append(statuses, hookStatus{
			Name: h.Name, Event: h.Event, Description: h.About, Mode: cmp.Or(h.Mode, hook.EnforceMode), Actions: describeActions(h),
			Filter: h.DescribeConditions(h.Event), SkipReason: h.SkipReason, DisabledLocally: w.GetHooksDir(h).IsDisabledLocally(h),
			Invalid: h.Err != nil, hook: h,
		})
	}
	return statuses
}

// describeActions names the actions of h and the settings that change how it runs.
func describeActions(h *hook.Hook) string {
	parts := h.ListActions()
	addIf := func(isSet bool, description string) {
		if isSet {
			parts = append(parts, description)
		}
	}
	addIf(h.Type == hook.Script, "script")
	addIf(h.Type == hook.Workflow, "workflow")
	addIf(h.Context != nil, "context")
	addIf(h.Message != nil, "message")
	addIf(h.IsAsync() && h.Debounce == 0, "async")
	addIf(h.Debounce > 0, "debounce "+h.Debounce.String())
	addIf(h.Every != hook.Every{}, "every "+h.Every.String())
	addIf(h.Watch != nil, "watch")
	addIf(h.Lock != hook.Lock{}, strings.TrimSpace("lock "+h.Lock.Name))
	addIf(h.Native, "native")
	return strings.Join(parts, ", ")
}
