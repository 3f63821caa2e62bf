package install

import (
	"fmt"
	"slices"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/store/trust"
	"hookify/internal/workspace"
)

// HostStatus describes hookify's registration with one host.
type HostStatus struct {
	Host        string                   `json:"host"`
	Title       string                   `json:"-"`
	Files       []string                 `json:"files,omitempty"`
	Project     bool                     `json:"project,omitempty"` // the project's own settings have a registration
	Diagnostics []*diagnostic.Diagnostic `json:"diagnostics,omitempty"`
}

// InspectHosts describes the hosts that call hookify or that the project uses, or else the default host.
func InspectHosts(w *workspace.Workspace, inventory *workspace.Inventory) (statuses []HostStatus) {
	for _, h := range registry.ListHosts() {
		if status := inspectHost(w, inventory, h); status.Files != nil || h.IsUsedIn(w.Root.Dir) {
			statuses = append(statuses, status)
		}
	}
	if statuses == nil {
		return []HostStatus{inspectHost(w, inventory, registry.GetDefaultHost())}
	}
	return statuses
}

func inspectHost(w *workspace.Workspace, inventory *workspace.Inventory, h host.Host) HostStatus {
	status := HostStatus{Host: h.GetName(), Title: h.GetTitle()}
	registrations := map[host.Scope]host.RegistrationStatus{}
	for _, scope := range []host.Scope{host.Project, host.Local, host.User, host.Plugin} {
		registrations[scope] = h.InspectRegistration(host.SettingsLocation{Scope: scope, Root: w.Root.Dir})
	}
	projectScope := host.Project
	if localFiles := registrations[host.Local].Files; localFiles != nil && slices.Equal(localFiles, registrations[host.Project].Files) {
		projectScope = host.Local
	}
	status.Project = registrations[projectScope].Files != nil
	var events []string
	var problems []*diagnostic.Diagnostic
	isPermitted := false // managed settings permit at least one of the registrations
	for _, scope := range []host.Scope{projectScope, host.User, host.Plugin} {
		found := registrations[scope]
		status.Files = append(status.Files, found.Files...)
		events = append(events, found.Events...)
		problems = append(problems, found.Diagnostics...)
		isPermitted = isPermitted || found.Files != nil && !slices.ContainsFunc(found.Diagnostics, isManagedSetting)
		if found.Outdated {
			problems = append(problems, newInstallDiagnostic(w, h, scope, host.CodeRegistrationOutdated, "the registration is incomplete or out of date"))
		}
	}
	if status.Files == nil {
		scope := host.Project
		if w.Project == nil && w.User != nil {
			scope = host.User
		}
		problems = append(problems, newInstallDiagnostic(w, h, scope, host.CodeNotRegistered, h.GetTitle()+" does not call hookify, so no hook runs under it"))
	}
	// An opt-in event changes the host's behavior wherever its settings file is loaded, so it is registered in its hooks' scope.
	for _, scope := range []host.Scope{host.User, projectScope} {
		for _, spec := range inventory.ListOptInEvents(getSource(scope)) {
			if status.Files != nil && h.SupportsEvent(spec) && !slices.Contains(events, spec.ClaudeName) {
				message := fmt.Sprintf("%s/ has hooks, but that event is not registered", spec.Name)
				problems = append(problems, newInstallDiagnostic(w, h, scope, host.CodeEventNotRegistered, message))
			}
		}
	}
	if status.Files != nil && slices.ContainsFunc(inventory.Hooks, isRedactHook) {
		problems = append(problems, checkRedaction(h)...)
	}
	for _, problem := range problems {
		if isPermitted && isManagedSetting(problem) {
			problem.Severity = diagnostic.Info
			problem.Hint = "another registration is permitted, and runs this project's hooks after `hookify trust`"
		}
		if !slices.ContainsFunc(status.Diagnostics, func(other *diagnostic.Diagnostic) bool { return other.Error() == problem.Error() }) {
			status.Diagnostics = append(status.Diagnostics, problem)
		}
	}
	return status
}

func isRedactHook(h *hook.Hook) bool { return h.Redact != nil && h.SkipReason == "" }

// checkRedaction reports the results of shell commands that h does not let a redact hook replace.
func checkRedaction(h host.Host) []*diagnostic.Diagnostic {
	for _, result := range []struct{ eventName, description string }{{"PostToolUse", "a tool's result"}, {"PostToolUseFailure", "the output of a failed command"}} {
		ev, err := event.ParseEvent(`{"hook_event_name":"` + result.eventName + `","tool_name":"Bash"}`)
		if err == nil && !h.GetCapabilities(ev).ReplaceOutput {
			return []*diagnostic.Diagnostic{{
				Code: host.CodeLimitation, Severity: diagnostic.Info, Message: "redact cannot mask " + result.description + ", because " + h.GetTitle() + " lets no hook replace it",
			}}
		}
	}
	return nil
}

func isManagedSetting(problem *diagnostic.Diagnostic) bool {
	return problem.Code == host.CodeManagedSettings
}

// newInstallDiagnostic returns a diagnostic whose Hint and Fix are the installation for h in scope. Fix is nil if a
// settings file is invalid, which has its own diagnostic.
func newInstallDiagnostic(w *workspace.Workspace, h host.Host, scope host.Scope, code diagnostic.Code, message string) *diagnostic.Diagnostic {
	problem := &diagnostic.Diagnostic{Code: code, Path: w.Root.Dir, Message: message, Hint: formatInstallHint(h, scope)}
	plan, err := h.PlanInstall(host.SettingsLocation{Scope: scope, Root: w.Root.Dir}, nil) // loads no hook
	if err != nil {
		return problem
	}
	if len(plan) > 0 {
		problem.Path = plan[0].Path
	}
	problem.Fix = func() error {
		plan, err := PlanInstall(w, []host.Host{h}, scope)
		if err == nil {
			_, err = plan.ApplyChanges()
		}
		return err
	}
	return problem
}

// formatInstallHint returns the instruction to register hookify with h in scope.
func formatInstallHint(h host.Host, scope host.Scope) string {
	command := "hookify install"
	if h != registry.GetDefaultHost() {
		command += " --host " + h.GetName()
	}
	if scope == host.User || scope == host.Local {
		command += " --" + string(scope)
	}
	return "run `" + command + "`"
}

// NeedsTrust reports whether one of statuses has only a user-wide registration, and the project of w is not trusted.
func NeedsTrust(w *workspace.Workspace, statuses []HostStatus) bool {
	return slices.ContainsFunc(statuses, func(s HostStatus) bool { return s.Files != nil && !s.Project }) && !trust.IsTrusted(w.Root.Main)
}

// ListRequiredActions returns the registration and trust steps without which a new hook in scope does not run.
func ListRequiredActions(w *workspace.Workspace, scope host.Scope) (actions []string) {
	isRegisteredUserWide := func(h host.Host) bool {
		return h.InspectRegistration(host.SettingsLocation{Scope: host.User}).Files != nil ||
			h.InspectRegistration(host.SettingsLocation{Scope: host.Plugin}).Files != nil
	}
	if scope == host.User && !slices.ContainsFunc(registry.ListHosts(), isRegisteredUserWide) {
		return []string{"run `hookify install --user`, so that it runs in every project"}
	}
	statuses := InspectHosts(w, w.LoadInventory())
	for _, status := range statuses {
		if scope == host.User && status.Files == nil {
			actions = append(actions, status.Title+": run `hookify install --user --host "+status.Host+"`")
			continue
		}
		for _, problem := range status.Diagnostics {
			switch {
			case problem.Code == host.CodeSettingsInvalid:
				actions = append(actions, status.Title+": "+problem.Error())
			case problem.Code == host.CodeNotRegistered && status.Files == nil:
				actions = append(actions, status.Title+": "+problem.Hint)
			case problem.Severity != diagnostic.Info:
				actions = append(actions, status.Title+": "+problem.FormatMessage())
			}
		}
	}
	if scope != host.User && NeedsTrust(w, statuses) {
		actions = append(actions, "run `hookify trust`: a user-wide registration runs only trusted projects")
	}
	return actions
}
