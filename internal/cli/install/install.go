// Package install plans hookify's registration with the hosts, and reports its status.
package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/engine"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/workspace"
	"hookify/layout"
)

// ListHostNames returns the values of --host.
func ListHostNames() (names []string) {
	for _, h := range registry.ListHosts() {
		names = append(names, h.GetName())
	}
	return names
}

// DetectHosts returns the default host, and those of which the project contains files.
func DetectHosts(w *workspace.Workspace) []host.Host {
	return slices.DeleteFunc(registry.ListHosts(), func(h host.Host) bool { return h != registry.GetDefaultHost() && !h.IsUsedIn(w.Root.Dir) })
}

// PlanInstall plans the registration with each of hosts in scope, and a .gitignore for the project's hooks directory.
func PlanInstall(w *workspace.Workspace, hosts []host.Host, scope host.Scope) (plan changeset.Plan, err error) {
	subscriptions := ListSubscriptions(w, scope)
	for _, h := range hosts {
		changes, hostErr := h.PlanInstall(host.SettingsLocation{Scope: scope, Root: w.Root.Dir}, subscriptions)
		plan = append(plan, changes...)
		err = errors.Join(err, hostErr)
	}
	if w.Project == nil {
		return plan, err
	}
	changes, ignoreErr := planGitIgnore(w.Project.Path)
	return append(plan, changes...), errors.Join(err, ignoreErr)
}

// PlanUninstall plans the removal of the registration with each of hosts in scope.
func PlanUninstall(w *workspace.Workspace, hosts []host.Host, scope host.Scope) (plan changeset.Plan, err error) {
	for _, h := range hosts {
		changes, hostErr := h.PlanUninstall(host.SettingsLocation{Scope: scope, Root: w.Root.Dir})
		plan = append(plan, changes...)
		err = errors.Join(err, hostErr)
	}
	return plan, err
}

// ListSubscriptions returns the events to register in scope for the hooks directories of w.
func ListSubscriptions(w *workspace.Workspace, scope host.Scope) []host.Subscription {
	return engine.ListSubscriptions(slices.DeleteFunc(w.ListAllHooksDirs(), func(dir *layout.HooksDir) bool { return dir.Source != getSource(scope) }))
}

// getSource returns the source of the hooks whose events scope registers.
func getSource(scope host.Scope) hook.Source {
	if scope == host.User {
		return hook.User
	}
	return hook.Project
}

// LinkBinary creates a link to the running binary in host.GetBinDir, for hosts that do not have it on PATH.
func LinkBinary() error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if workingDir, _ := os.Getwd(); isProjectDependency(executable, workingDir) {
		return nil
	}
	if !filepath.IsAbs(host.GetBinDir()) {
		return errors.New("the home directory is unknown")
	}
	link := filepath.Join(host.GetBinDir(), "hookify"+filepath.Ext(executable))
	if fsutil.ResolvePath(link) == fsutil.ResolvePath(executable) {
		return nil
	}
	if err := os.MkdirAll(host.GetBinDir(), 0o700); err != nil {
		return err
	}
	_ = os.Remove(link)
	return os.Symlink(executable, link)
}

// isProjectDependency reports whether executable is in the node_modules of workingDir or of an ancestor. Other projects
// must not run it.
func isProjectDependency(executable, workingDir string) bool {
	projectDir, _, isPackage := strings.Cut(fsutil.ResolvePath(executable), string(filepath.Separator)+"node_modules"+string(filepath.Separator))
	return isPackage && fsutil.ContainsPath(projectDir, fsutil.ResolvePath(workingDir))
}
