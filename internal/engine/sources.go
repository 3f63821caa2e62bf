package engine

import (
	"strconv"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/store/session"
	"hookify/internal/store/trust"
	"hookify/internal/workspace"
	"hookify/internal/worktree"
	"hookify/layout"
)

// A host may load several registrations, and calls them concurrently. Each selects its hooks directories independently,
// so that every hook runs exactly once:
//
//   - The plugin's registration yields to one in the user's settings. Either is the outer registration.
//   - The outer registration always runs the user's hooks, so nothing in a repository can disable them.
//   - Once the outer registration has been seen at startup, it runs both directories, which gives the host one result.
//   - Until then each registration runs its own directory, and the other only if that has no registration.

// A sourceSelection is what one registration does for a call. If it is zero, another registration handles the call.
type sourceSelection struct {
	runsUser, runsProject bool
	warnsUntrusted        bool // the project has a hooks directory that no registration runs
}

// sourceFacts are the inputs of the selection. The functions read files, so they are called only where needed.
type sourceFacts struct {
	scope         host.Scope // of the registration that was called
	hasProjectDir bool
	isLoaded      func(host.Scope) bool // the host's settings have this registration for the event
	wasSeen       func(host.Scope) bool // this registration was called at the startup of this host process
	isTrusted     func() bool           // the user has run `hookify trust`
	isAccepted    func() bool           // the hooks directory belongs to the project whose settings the host has accepted
	isManual      func() bool           // the caller is not a host, so no other registration is called
}

func (f sourceFacts) selectSources() sourceSelection {
	switch {
	case f.scope == host.Project:
		return f.selectForProjectScope()
	case f.scope == host.Plugin && f.isLoaded(host.User):
		return sourceSelection{}
	case !f.hasProjectDir:
		return sourceSelection{runsUser: true}
	}
	isTrusted := f.isTrusted()
	hasInner := f.isLoaded(host.Project) && (f.wasSeen(host.Project) || !f.isManual())
	if f.wasSeen(f.scope) && (isTrusted || hasInner && f.wasSeen(host.Project) && f.isAccepted()) && f.isLoaded(f.scope) {
		return sourceSelection{runsUser: true, runsProject: true}
	}
	return sourceSelection{runsUser: true, runsProject: isTrusted && !hasInner, warnsUntrusted: !isTrusted && !hasInner}
}

func (f sourceFacts) selectForProjectScope() sourceSelection {
	outerScope, hasOuter := host.User, f.isLoaded(host.User)
	if !hasOuter {
		// A plugin that was installed after startup is not loaded yet.
		outerScope = host.Plugin
		hasOuter = (f.wasSeen(host.Plugin) || !f.wasSeen(host.Project)) && f.isLoaded(host.Plugin)
	}
	mayRun := f.hasProjectDir && (f.isAccepted() || f.isTrusted())
	if hasOuter && f.wasSeen(outerScope) && (!f.hasProjectDir || f.wasSeen(host.Project) && mayRun || f.isTrusted()) {
		return sourceSelection{}
	}
	return sourceSelection{runsUser: !hasOuter && !f.wasSeen(host.Plugin), runsProject: mayRun, warnsUntrusted: f.hasProjectDir && !mayRun}
}

// sourceState is the part of a pipeline that selects hooks directories.
type sourceState struct {
	selection     sourceSelection // zero in a replay and in an async job
	packagesEvent *event.Event    // the event that packages were last selected for
	packages      []*workspace.Package
}

// openSources opens the hooks directories that the registration in scope runs for ev. It returns false if another
// registration handles the call.
func (p *pipeline) openSources(scope host.Scope, ev *event.Event) bool {
	selection := p.collectSourceFacts(scope, ev).selectSources()
	if selection == (sourceSelection{}) {
		return false
	}
	if selection.runsUser {
		p.User = p.Root.OpenUserDir()
	}
	if selection.runsProject {
		p.Project = p.Root.OpenHooksDir()
	}
	if selection.warnsUntrusted {
		p.warnUntrusted(p.Root.HooksPath)
	}
	p.selection = selection
	p.IgnoreCache = &p.session.Store
	p.AcceptsPackage = p.acceptsPackage
	return true
}

func (p *pipeline) warnUntrusted(hooksPath string) {
	p.addWarning("", "the hooks in "+hooksPath+" do not run, as you have not trusted them. Read them, then run `hookify trust` there.")
}

// acceptsPackage reports whether this registration runs the hooks of found. Trust in the root covers its packages, unless
// the root has no hooks directory or contains the home directory; then each package needs its own.
func (p *pipeline) acceptsPackage(found *workspace.Package) bool {
	if p.Root.HooksPath == "" && !p.selection.runsUser || p.Root.HooksPath != "" && !p.selection.runsProject {
		return false
	}
	containsHome := fsutil.ContainsPath(p.Root.Dir, fsutil.ResolvePath(fsutil.GetHomeDir()))
	if p.selection.runsProject && !containsHome || found.HooksPath == "" || trust.IsTrusted(found.Main) {
		return true
	}
	p.warnUntrusted(found.HooksPath)
	return false
}

// collectSourceFacts returns the facts for a call of the registration in scope. At startup it records that call.
func (p *pipeline) collectSourceFacts(scope host.Scope, ev *event.Event) sourceFacts {
	formatSeenKey := func(scope host.Scope) string { return session.PerSession + "seen/" + string(scope) }
	// A resumed session has a new host process, which may have loaded other registrations.
	hostProcessID := strconv.Itoa(host.GetProcessID())
	isStartup, hasProjectDir := ev.Spec.Name == event.Startup, p.Root.HooksPath != ""
	if isStartup && (hasProjectDir || fsutil.PathExists(layout.GetUserDir())) {
		_ = p.session.SetValue(formatSeenKey(scope), hostProcessID) // without it, each registration runs its own directory
	}
	values := p.session.ReadValues()
	isLoaded := func(scope host.Scope) bool { return p.host.LoadsRegistration(scope, p.StartDir, ev) }
	return sourceFacts{
		scope: scope, hasProjectDir: hasProjectDir, isLoaded: isLoaded,
		wasSeen:    func(scope host.Scope) bool { return !isStartup && values[formatSeenKey(scope)] == hostProcessID },
		isTrusted:  func() bool { return trust.IsTrusted(p.Root.Main) },
		isAccepted: func() bool { return p.isAcceptedByHost(ev) },
		isManual: func() bool {
			return scope == host.User && (!isLoaded(host.User) || p.host == registry.GetDefaultHost() && p.host.GetProjectDir() == "")
		},
	}
}

// isAcceptedByHost reports whether the root belongs to the project whose settings the host has accepted. A root above the
// checkout, such as in a shared directory, does not.
func (p *pipeline) isAcceptedByHost(ev *event.Event) bool {
	if p.StartDir == p.Root.Dir {
		return true
	}
	startDir := fsutil.ResolvePath(p.StartDir)
	inCheckout := fsutil.ContainsPath(worktree.FindTopLevel(startDir), p.Root.Dir)
	return startDir == p.Root.Dir || inCheckout || p.host.LoadsRegistration(host.Project, p.Root.Dir, ev)
}
