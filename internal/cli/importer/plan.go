// Package importer moves the handlers in Claude Code's settings and the plugin's rule files into a hooks directory, and
// restores the handlers. Planning writes nothing and runs no hook.
package importer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hookify/internal/changeset"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/host"
	"hookify/internal/store/trust"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
)

// A Plan describes an import or a restore.
type Plan struct {
	// Changes are ordered so that no hook is lost if only a prefix is applied. Planning again then yields the rest.
	Changes  changeset.Plan `json:"-"`
	Outcomes []Outcome      `json:"outcomes"`
	Warnings []string       `json:"warnings,omitempty"`
	Err      error          `json:"-"` // joins the errors of unreadable files; the plan covers the other files
}

// A Status is the result for one handler or rule.
type Status string

// The statuses.
const (
	Imported Status = "imported"
	Disabled Status = "disabled" // imported with enabled = false
	Skipped  Status = "skipped"  // left where it is
	Restored Status = "restored"
)

// An Outcome describes what happens to one handler or rule.
type Outcome struct {
	Status  Status   `json:"status"`
	Source  string   `json:"source"`            // the file that contains it
	Handler string   `json:"handler,omitempty"` // a handler's event and command, with secrets masked
	Files   []string `json:"files,omitempty"`   // the destinations
	Reason  string   `json:"reason,omitempty"`  // for Skipped and Disabled
	Notes   []string `json:"notes,omitempty"`
}

func newSkippedOutcome(source string, reason error) Outcome {
	return Outcome{Status: Skipped, Source: source, Reason: reason.Error()}
}

// addError records err, the reason why a source file cannot be read.
func (p *Plan) addError(err error) {
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		err = fmt.Errorf("%s: %w", pathError.Path, pathError.Err)
	}
	p.Err = errors.Join(p.Err, err)
}

// A planner builds the Plan of an import.
type planner struct {
	Plan
	root           string
	destination    *destination
	settingsFiles  []claudesettings.File          // every file that the host loads in this project
	movedHandlers  map[host.Scope]map[string]bool // by formatHandlerKey
	requiredScopes map[host.Scope]bool            // the settings in which imported hooks need a registration
}

// PlanImport plans the import of scope. host.Local covers the local settings and the rule files, and host.Project covers
// those and the shared settings.
func PlanImport(w *workspace.Workspace, scope host.Scope) (*Plan, error) {
	p, err := planOutcomes(w, scope)
	if err != nil {
		return nil, err
	}
	if len(p.requiredScopes) == 0 {
		return &p.Plan, nil
	}
	if scope != host.User {
		if err := p.checkProject(w); err != nil {
			return nil, err
		}
	}
	p.Changes = p.destination.listChanges()
	if err := p.planSettingsChanges(w); err != nil {
		return nil, err
	}
	return &p.Plan, nil
}

// planOutcomes returns a planner with the Outcome of each handler and rule of scope.
func planOutcomes(w *workspace.Workspace, scope host.Scope) (*planner, error) {
	destination, err := openDestination(w, scope)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Outcomes: []Outcome{}, root: w.Root.Dir, destination: destination, settingsFiles: claudesettings.ReadFiles(w.Root.Dir),
		movedHandlers: map[host.Scope]map[string]bool{}, requiredScopes: map[host.Scope]bool{},
	}
	p.importHandlers(scope)
	if scope != host.User {
		p.importRules()
	}
	return p, nil
}

// includesScope reports whether a command for commandScope covers the settings file of fileScope.
func includesScope(commandScope, fileScope host.Scope) bool {
	return fileScope == commandScope || commandScope == host.Project && fileScope == host.Local
}

// hasProjectRegistration reports whether file is one of the project's settings files and registers hookify.
func hasProjectRegistration(file claudesettings.File) bool {
	return file.Scope != host.User && slices.ContainsFunc(file.ListHandlers(), func(handler claudesettings.Handler) bool { return handler.IsHookify })
}

func isLoadable(file claudesettings.File) bool { return file.Err == nil && file.CheckLoadable() == nil }

// checkProject fails if the import would write to another checkout, or activate hooks that the user has not trusted.
func (p *planner) checkProject(w *workspace.Workspace) error {
	if owner := filepath.Dir(p.destination.Path); owner != w.Root.Dir {
		return fmt.Errorf("this worktree uses the hooks directory of %s; import there", owner)
	}
	if trust.IsTrusted(w.Root.Main) || slices.ContainsFunc(p.settingsFiles, hasProjectRegistration) {
		return nil
	}
	if names := p.destination.listUnimportedHooks(); len(names) > 0 {
		return fmt.Errorf("importing would also activate %s in a hooks directory that you have not trusted, such as %s; "+
			"review `hookify status`, run `hookify trust`, and import again", strutil.FormatCount(len(names), "hook"), names[0])
	}
	return nil
}

// planSettingsChanges registers hookify in every file before it removes a handler from any.
func (p *planner) planSettingsChanges(w *workspace.Workspace) error {
	var removals changeset.Plan
	for _, file := range p.settingsFiles {
		// As install does, keep the local file complete when the shared one is registered.
		if !p.requiredScopes[file.Scope] && (file.Scope != host.Local || !p.requiredScopes[host.Project] || !isLoadable(file)) {
			continue
		}
		registered, err := file.RegisterHookify(p.destination.listSubscriptions(w, file.Scope))
		if err != nil {
			return newSettingsError(file, err)
		}
		if registered != file.Text {
			p.Changes = append(p.Changes, newSettingsChange(file, registered, "registered"))
		}
		file.Text = registered
		cleaned, err := file.RemoveHandlers(func(handler claudesettings.Handler) bool {
			return p.movedHandlers[file.Scope][formatHandlerKey(handler)]
		})
		if err != nil {
			return newSettingsError(file, err)
		}
		if cleaned != file.Text {
			removals = append(removals, newSettingsChange(file, cleaned, "cleaned"))
		}
	}
	p.Changes = append(p.Changes, removals...)
	return nil
}

func newSettingsChange(file claudesettings.File, text, verb string) changeset.Change {
	return changeset.Change{Path: file.Path, Old: file.Text, New: text, Local: file.Scope == host.Local, Verb: verb}
}

func newSettingsError(file claudesettings.File, err error) error {
	return fmt.Errorf("%s: %w; fix the settings file and rerun the command", file.Path, err)
}

// ListHints returns a hint for each scope in which `hookify import` would import something.
func ListHints(w *workspace.Workspace) (hints []string) {
	for _, scope := range []host.Scope{host.Project, host.User} {
		p, err := planOutcomes(w, scope)
		if err != nil {
			continue
		}
		subject, command := "This project has", "hookify import"
		if scope == host.User {
			subject, command = "Your user settings have", "hookify import --user"
		}
		if count := len(slices.DeleteFunc(p.Outcomes, func(o Outcome) bool { return o.Status == Skipped })); count > 0 {
			hints = append(hints, fmt.Sprintf("%s %s outside hookify. `%s --dry-run` shows what `%[3]s` would change.",
				subject, strutil.FormatCount(count, "hook"), command))
		}
	}
	return hints
}
