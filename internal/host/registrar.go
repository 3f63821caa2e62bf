package host

import (
	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
)

// A Scope identifies which of a host's settings contain a registration. It is the value of `hookify run --scope`.
type Scope string

// The scopes. A registration in a project's local settings file passes --scope project.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Plugin  Scope = "plugin"
)

// A SettingsLocation is a scope and, unless that is User, the project's root directory.
type SettingsLocation struct {
	Scope Scope
	Root  string
}

// A Subscription is an event that hooks consume.
type Subscription struct {
	Spec  *event.Spec
	Tools []string // tool names or regular expressions, in Claude Code's names; nil matches every call
}

// A Registrar reads one host's settings and plans changes to them. Its methods write no file.
type Registrar interface {
	// PlanInstall registers the host's fixed events and those of subscriptions at location.
	PlanInstall(location SettingsLocation, subscriptions []Subscription) (changeset.Plan, error)
	// PlanUninstall removes all registrations at location.
	PlanUninstall(location SettingsLocation) (changeset.Plan, error)
	// LoadsRegistration reports whether the host, started in dir, calls a registration of scope for ev. It runs at
	// every event.
	LoadsRegistration(scope Scope, dir string, ev *event.Event) bool
	// InspectRegistration describes the registrations at location.
	InspectRegistration(location SettingsLocation) RegistrationStatus
	// SupportsEvent reports whether the host raises the event spec.
	SupportsEvent(spec *event.Spec) bool
	// IsUsedIn reports whether the project at root contains files of this host.
	IsUsedIn(root string) bool
}

// An Updater is a Registrar whose registration lists only the events in use, and is updated during a session.
type Updater interface {
	// PlanUpdate plans the change to the uncommitted settings file that request requires. The Update is empty if hookify
	// is not registered at request.Location.
	PlanUpdate(request UpdateRequest) (Update, error)
	// ListSettingsPaths returns the files that PlanUpdate reads for location.
	ListSettingsPaths(location SettingsLocation) []string
	// ReloadsSettings reports whether the calling process applies changed settings immediately and raises ConfigChange.
	ReloadsSettings() bool
}

// An UpdateRequest is the input of Updater.PlanUpdate.
type UpdateRequest struct {
	Location      SettingsLocation
	Subscriptions []Subscription
	RemoveUnused  bool // remove the events that Subscriptions does not list
}

// An Update is the result of Updater.PlanUpdate.
type Update struct {
	Plan       changeset.Plan
	AddsEvents bool // the host omits some subscribed events until it has reloaded its settings
}

// RegistrationStatus describes hookify's registrations at one SettingsLocation.
type RegistrationStatus struct {
	Files       []string // the files that contain a registration
	Events      []string // the registered events, in Claude Code's names
	Outdated    bool     // PlanInstall would replace or add a registration
	Diagnostics []*diagnostic.Diagnostic
}

// The codes of RegistrationStatus.Diagnostics, and of the diagnostics that package install derives from it.
const (
	CodeNotRegistered        diagnostic.Code = "not_registered"
	CodeRegistrationOutdated diagnostic.Code = "registration_outdated"
	CodeEventNotRegistered   diagnostic.Code = "event_not_registered"
	CodeSettingsInvalid      diagnostic.Code = "settings_invalid"  // the host ignores the file at Path
	CodeHooksDisabled        diagnostic.Code = "hooks_disabled"    // by a setting that the user controls
	CodeManagedSettings      diagnostic.Code = "managed_settings"  // by a setting that an administrator controls
	CodeApprovalRequired     diagnostic.Code = "approval_required" // each user must trust the project in the host
	CodeShellMissing         diagnostic.Code = "shell_missing"     // no POSIX shell can run the registered command
	CodeLimitation           diagnostic.Code = "host_limitation"   // always with the severity Info
)
