package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// Claude Code registers only the events that hooks consume. When a hook for another event appears, the next call extends
// the uncommitted settings file. The host loads that about a second later and raises ConfigChange; until then a marker
// file delays every call of the project, so that no event is lost.
const (
	reloadTimeout = 5 * time.Second
	// reloadDelay is the time that the host needs to apply the settings after its ConfigChange hooks have exited.
	reloadDelay = 200 * time.Millisecond

	registrationDigestKey = session.PerSession + "registration"
)

func (p *pipeline) getReloadMarkerPath() string { return filepath.Join(p.Store.Dir, "reload-pending") }

// updateRegistration adds the events that hooks now consume to the settings of registration, and waits until the host has
// reloaded them. The caller defers the returned function.
func (p *pipeline) updateRegistration(ctx context.Context, registration Registration, ev *event.Event) (finish func()) {
	updater, isUpdatable := registration.Host.(host.Updater)
	switch {
	case !isUpdatable || p.nested || ev.Spec.Name == event.SessionEnd:
	case ev.Spec.ClaudeName == "ConfigChange":
		if source := ev.Payload.GetString("source"); source == "local_settings" || source == "user_settings" {
			return func() { _ = os.Remove(p.getReloadMarkerPath()) }
		}
	default:
		isGuest := p.host != registration.Host
		reloads := !isGuest && updater.ReloadsSettings()
		digest := p.computeRegistrationDigest(updater, registration.Scope, ev)
		if ev.Tool == "" || digest != "" && digest != p.session.ReadValues()[registrationDigestKey] {
			for _, request := range p.listUpdateRequests(registration.Scope, ev, isGuest) {
				if p.applyUpdate(updater, request, reloads) && isGuest {
					p.addWarning("", "hooks for another event were added; restart "+p.host.GetTitle()+" to run them")
				}
			}
			if digest != "" {
				_ = p.session.SetValue(registrationDigestKey, digest) // without it, the next call repeats the check
			}
		}
		if reloads {
			p.waitForReload(ctx)
		}
	}
	return func() {}
}

// isLoadedForUpdate reports whether an update at ev examines the hooks of name. Those of an event that is always registered
// matter only if they are async.
func isLoadedForUpdate(name event.Name, ev *event.Event) bool {
	return !name.IsPermissionEvent() && name != event.SessionEnd && (ev.Tool == "" || name != event.Startup && name != event.UserPromptSubmit)
}

// computeRegistrationDigest returns a digest of the metadata of the files that an update at the tool call ev would read, so
// that most calls parse none of them. It returns "" for other events, and if there is no such hook.
func (p *pipeline) computeRegistrationDigest(updater host.Updater, scope host.Scope, ev *event.Event) string {
	if ev.Tool == "" {
		return ""
	}
	var hookPaths, paths []string
	for _, dir := range p.selectHooksDirs(ev) {
		hookPaths = append(hookPaths, dir.ListHookPaths(func(name event.Name) bool { return isLoadedForUpdate(name, ev) })...)
		paths = append(paths, dir.ListConfigPaths()...)
	}
	if hookPaths == nil {
		return ""
	}
	paths = append(paths, updater.ListSettingsPaths(host.SettingsLocation{Scope: host.Project, Root: p.Root.Dir})...)
	if scope == host.User {
		paths = append(paths, updater.ListSettingsPaths(host.SettingsLocation{Scope: host.User})...)
	}
	return computeFileDigest(slices.Concat(hookPaths, paths))
}

// computeFileDigest returns a digest of the size and modification time of each of paths that exists.
func computeFileDigest(paths []string) string {
	var metadata []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			metadata = append(metadata, path, strconv.FormatInt(info.Size(), 10), strconv.FormatInt(info.ModTime().UnixNano(), 10))
		}
	}
	return strutil.ComputeDigest(metadata...)
}

// listUpdateRequests returns the update of the project's settings and, for a call in the scope User, of the user's.
func (p *pipeline) listUpdateRequests(scope host.Scope, ev *event.Event, isGuest bool) (requests []host.UpdateRequest) {
	isStartup := ev.Spec.Name == event.Startup
	dirs := p.selectHooksDirs(ev)
	if isStartup && p.Project != nil {
		dirs = p.ListAllHooksDirs()
	}
	if p.User == nil && isStartup { // the user's registration runs them now, but this one may later
		dirs = slices.Concat(dirs, p.Root.OpenUserDir().ListWithInherited())
	}
	subscriptions := collectSubscriptions(dirs, func(name event.Name) bool { return isLoadedForUpdate(name, ev) }, true)
	if isGuest {
		subscriptions = translateForGuest(subscriptions)
	}
	if p.Project != nil {
		requests = append(requests, host.UpdateRequest{
			Location: host.SettingsLocation{Scope: host.Project, Root: p.Root.Dir}, Subscriptions: subscriptions, RemoveUnused: isStartup && !isGuest,
		})
	}
	// An opt-in event changes the host's behavior, so it is never added to the settings of all projects.
	subscriptions = slices.DeleteFunc(slices.Clone(subscriptions), func(subscription host.Subscription) bool {
		return subscription.Spec.HasFlag(event.OptIn)
	})
	if scope == host.User && len(subscriptions) > 0 && (p.Project == nil || !p.host.LoadsRegistration(host.Project, p.StartDir, ev)) {
		requests = append(requests, host.UpdateRequest{Location: host.SettingsLocation{Scope: host.User}, Subscriptions: subscriptions})
	}
	return requests
}

// translateForGuest replaces PostToolBatch, which only Claude Code raises, by the events after each tool call.
func translateForGuest(subscriptions subscriptionList) []host.Subscription {
	isBatch := func(subscription host.Subscription) bool { return subscription.Spec.Name == event.PostToolBatch }
	if slices.ContainsFunc(subscriptions, isBatch) {
		subscriptions.addEvent(event.PostToolUse, nil)
		subscriptions.addEvent(event.PostToolFailure, nil)
	}
	return slices.DeleteFunc(subscriptions, isBatch)
}

// applyUpdate plans and applies request, and reports whether that added events. If the host reloads its settings, it
// creates the marker file first.
func (p *pipeline) applyUpdate(updater host.Updater, request host.UpdateRequest, reloads bool) (addedEvents bool) {
	var update host.Update
	var err, markerErr error
	for range 3 { // a parallel call, or the host, may write the file at the same time
		update, err = updater.PlanUpdate(request)
		if err != nil || update.Plan == nil {
			break
		}
		if update.AddsEvents && reloads {
			markerErr = fsutil.WriteFile(p.getReloadMarkerPath(), "", 0o600)
		}
		_, err = update.Plan.ApplyChanges()
		if err == nil {
			break
		}
	}
	switch {
	case !update.AddsEvents:
	case err != nil:
		_ = os.Remove(p.getReloadMarkerPath())
		p.addWarning("", "some hooks do not run, because their events cannot be registered: "+err.Error())
	case markerErr != nil: // the reload cannot be confirmed
		time.Sleep(reloadTimeout / 2)
	}
	return update.AddsEvents && err == nil
}

// waitForReload returns when the marker file is gone or older than reloadTimeout.
func (p *pipeline) waitForReload(ctx context.Context) {
	marker, err := os.Stat(p.getReloadMarkerPath())
	if err != nil {
		return
	}
	deadline := marker.ModTime().Add(reloadTimeout)
	isStale := time.Since(marker.ModTime()).Abs() > reloadTimeout
	for !isStale && ctx.Err() == nil && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
		if !fsutil.PathExists(p.getReloadMarkerPath()) {
			time.Sleep(reloadDelay)
			return
		}
	}
	if os.Remove(p.getReloadMarkerPath()) == nil && !isStale {
		p.addWarning("", p.host.GetTitle()+" has not loaded the registration for a new hook's event; run `hookify install` and restart it")
	}
}
