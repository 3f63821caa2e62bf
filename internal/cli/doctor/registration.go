package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/install"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/rawjson"
	"hookify/internal/store"
	"hookify/internal/version"
)

// checkRegistrations reports what prevents the hosts from running the hooks directories.
func (c *checker) checkRegistrations() {
	w := c.workspace
	c.Hosts = install.InspectHosts(w, c.inventory)
	isRegistered := slices.ContainsFunc(c.Hosts, func(status install.HostStatus) bool { return status.Files != nil })
	for _, status := range c.Hosts {
		// Without a project hooks directory, one registered host is enough.
		if status.Files == nil && w.Project == nil && (w.User == nil || isRegistered) {
			continue
		}
		for _, d := range status.Diagnostics {
			c.addHostDiagnostic(*d)
		}
	}
	if isRegistered {
		c.checkBinary()
	}
	if w.Project != nil && install.NeedsTrust(w, c.Hosts) {
		c.addDiagnostic(diagnostic.Diagnostic{
			Code: codeUntrusted, Path: w.Project.Path, Hint: "review its hooks, then run `hookify trust`",
			Message: "the hooks directory is not trusted, so a user-level registration does not run it",
		})
	}
}

func (c *checker) addHostDiagnostic(d diagnostic.Diagnostic) {
	d.Path = cmp.Or(d.Path, c.workspace.Root.Dir)
	hasSamePath := func(other *diagnostic.Diagnostic) bool {
		return other.Path == d.Path && other.Severity == diagnostic.Error
	}
	switch {
	case d.Code == host.CodeSettingsInvalid && slices.ContainsFunc(c.Diagnostics, hasSamePath):
		return // checkSettingsFiles has reported the cause, with its line
	case d.Code == host.CodeApprovalRequired:
		d.Severity = getSetupSeverity(d.Severity)
	}
	c.addDiagnostic(d)
}

// getSetupSeverity returns the severity of a missing set-up step that each user performs, and that a repository cannot
// contain. It is Info in CI and on a machine where hookify has never run, and otherwise defaultSeverity.
func getSetupSeverity(defaultSeverity diagnostic.Severity) diagnostic.Severity {
	if ci := strings.ToLower(os.Getenv("CI")); ci != "" && ci != "false" && ci != "0" || !fsutil.PathExists(store.GetStateDir()) {
		return diagnostic.Info
	}
	return defaultSeverity
}

// checkBinary checks that the registered commands find hookify, and that it is this version.
func (c *checker) checkBinary() {
	executable, err := os.Executable()
	if err != nil {
		return
	}
	name := "hookify" + filepath.Ext(executable)
	symlinkPath := filepath.Join(host.GetBinDir(), name)
	directories := host.ListBinaryDirs()
	index := slices.IndexFunc(directories, func(directory string) bool {
		return filepath.IsAbs(directory) && isExecutable(filepath.Join(directory, name))
	})
	if index < 0 {
		c.addDiagnostic(diagnostic.Diagnostic{
			Code: codeBinaryNotFound, Severity: getSetupSeverity(diagnostic.Error), Path: symlinkPath,
			Message: "the hosts cannot find hookify: it is not on PATH, and this symlink is missing or dangling",
			Hint:    "run `hookify install`, which creates the symlink", Fix: install.LinkBinary,
		})
		return
	}
	foundPath := filepath.Join(directories[index], name)
	if fsutil.ResolvePath(foundPath) == fsutil.ResolvePath(executable) {
		return
	}
	foundVersion := rawjson.ParseMembers(strings.TrimSpace(c.runProbe("", foundPath, "version", "--json").Stdout)).GetString("version")
	if foundVersion == version.Number {
		return
	}
	d := diagnostic.Diagnostic{
		Code: codeBinaryVersion, Path: foundPath, Hint: "replace or remove the outdated one",
		Message: fmt.Sprintf("the hosts run this hookify (version %s), not %s (version %s)", cmp.Or(foundVersion, "unknown"), executable, version.Number),
	}
	if foundPath == symlinkPath {
		d.Hint = "run `hookify install`, which updates the symlink"
		d.Fix = install.LinkBinary
	}
	c.addDiagnostic(d)
}
