package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
)

// listManagedFiles returns the administrator's settings files, in order of precedence: the cache of the server-managed
// settings, the drop-in files, and the base file.
func listManagedFiles() []string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	dir = cmp.Or(os.Getenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH"), dir)
	paths := []string{filepath.Join(GetConfigDir(), "remote-settings.json")}
	for _, path := range slices.Backward(fsutil.ListPaths(filepath.Join(dir, "managed-settings.d"), ".json")) {
		if !strings.HasPrefix(filepath.Base(path), ".") {
			paths = append(paths, path)
		}
	}
	return append(paths, filepath.Join(dir, "managed-settings.json"))
}

// managedSettings holds the managed settings files that exist, in order of precedence.
type managedSettings []managedFile

type managedFile struct {
	path    string
	content gjson.Result
}

func readManagedSettings() (files managedSettings) {
	for _, path := range listManagedFiles() {
		if content := registration.ReadSetting(path, "@this"); content.IsObject() && filepath.IsAbs(path) {
			files = append(files, managedFile{path, content})
		}
	}
	return files
}

// findValue returns the effective value at the gjson path key, and its file.
func (m managedSettings) findValue(key string) (value gjson.Result, path string) {
	for _, file := range m {
		if value := file.content.Get(key); value.Exists() {
			return value, file.path
		}
	}
	return gjson.Result{}, ""
}

// checkManagedSettings returns the managed setting that disables the hooks registered in scope, or nil.
func checkManagedSettings(scope host.Scope) *diagnostic.Diagnostic {
	managed := readManagedSettings()
	pluginState, _ := managed.findValue(pluginSetting)
	for _, restriction := range []struct {
		key, hint string
		isExempt  bool
	}{
		{"disableAllHooks", "ask your administrator to remove it", false},
		{"allowManagedHooksOnly", "ask your administrator to enable the plugin " + PluginID + " in the managed settings", scope == host.Plugin && pluginState.Bool()},
		{"strictPluginOnlyCustomization", "install the plugin " + PluginID + " instead", scope == host.Plugin},
	} {
		value, path := managed.findValue(restriction.key)
		if !restriction.isExempt && (value.Type == gjson.True || slices.Contains(translate.ListStrings(value.Raw), "hooks")) {
			return &diagnostic.Diagnostic{
				Code: host.CodeManagedSettings, Path: path, Key: restriction.key, Hint: restriction.hint,
				Message: "the managed setting " + strconv.Quote(restriction.key) + " prevents Claude Code from calling hookify",
			}
		}
	}
	return nil
}
