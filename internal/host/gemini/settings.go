package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// handlerName is the name by which hooksConfig.disabled refers to hookify's entries.
const handlerName = "hookify"

var settings = registration.Settings{
	Name: "gemini", Title: "Gemini CLI", ProjectDirVariable: "GEMINI_PROJECT_DIR", Markers: []string{".gemini", "GEMINI.md"},
	Events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd", "Notification"},
	EventNames: translate.Aliases{
		{Native: "BeforeAgent", Claude: "UserPromptSubmit"},
		{Native: "BeforeTool", Claude: "PreToolUse"},
		{Native: "AfterTool", Claude: "PostToolUse"},
		{Native: "AfterAgent", Claude: "Stop"},
	},
	GetUserFile: getUserFile, ProjectFile: ".gemini/settings.json", AllowsComments: true, LoadsOnlyInRoot: true, Label: handlerName,
	TimeoutKey: "timeout", UnitsPerSecond: 1000, SessionEndTimeout: 60,
	MissingBinaryResponse: `{"systemMessage":` + registration.MissingBinaryMessage + `}`,
	UncheckedCallResponse: `{"decision":"block","reason":` + registration.UncheckedCallMessage + `}`,
	CheckFile:             checkFile, CheckEnvironment: checkEnvironment,
}

func getHomeDir() string { return filepath.Join(fsutil.GetUserDir("GEMINI_CLI_HOME", ""), ".gemini") }

func getUserFile() string { return filepath.Join(getHomeDir(), "settings.json") }

// getSystemFile returns the path of the administrator's settings, which override all others.
func getSystemFile() string {
	path := "/etc/gemini-cli/settings.json"
	switch runtime.GOOS {
	case "darwin":
		path = "/Library/Application Support/GeminiCli/settings.json"
	case "windows":
		path = `C:\ProgramData\gemini-cli\settings.json`
	}
	return cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), path)
}

func checkFile(document registration.Document) *diagnostic.Diagnostic {
	return checkHooksConfig(document.Path, gjson.Parse(document.GetMembers().GetRaw("hooksConfig")))
}

// checkHooksConfig reports whether config, the "hooksConfig" of the file at path, disables hookify's entries.
func checkHooksConfig(path string, config gjson.Result) *diagnostic.Diagnostic {
	switch {
	case config.Get("enabled").Type == gjson.False:
		return registration.NewDisabledError(path, "", `"hooksConfig.enabled" is false`)
	case slices.Contains(translate.ListStrings(config.Get("disabled").Raw), handlerName):
		return registration.NewDisabledError(path, "", `"hooksConfig.disabled" lists `+handlerName)
	}
	return nil
}

func checkEnvironment(location host.SettingsLocation, path string, _ []registration.Entry) (problems []*diagnostic.Diagnostic) {
	if runtime.GOOS == "windows" {
		problems = append(problems, &diagnostic.Diagnostic{
			Code: host.CodeShellMissing, Path: path, Hint: "run Gemini CLI under WSL",
			Message: "on Windows, Gemini CLI passes the registered command to PowerShell, which cannot run it",
		})
	}
	if problem := checkHooksConfig(getSystemFile(), registration.ReadSetting(getSystemFile(), "hooksConfig")); problem != nil {
		problem.Code = host.CodeManagedSettings
		problem.Hint = "ask your administrator to " + problem.Hint
		problems = append(problems, problem)
	}
	if location.Scope != host.Project {
		return problems
	}
	if problem := checkHooksConfig(getUserFile(), registration.ReadSetting(getUserFile(), "hooksConfig")); problem != nil {
		problems = append(problems, problem)
	}
	if !isTrustedDir(location.Root) {
		problems = append(problems, &diagnostic.Diagnostic{
			Code: host.CodeApprovalRequired, Path: path, Message: "Gemini CLI does not trust this directory", Hint: "start Gemini CLI in this project and trust it",
		})
	}
	return problems
}

// isTrustedDir applies the rule in trustedFolders.json with the longest path that contains root.
func isTrustedDir(root string) bool {
	if os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" ||
		registration.ReadSetting(getUserFile(), "security.folderTrust.enabled").Type == gjson.False {
		return true
	}
	rulesPath := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(getHomeDir(), "trustedFolders.json"))
	isTrusted := false
	longestLength := 0
	for _, rule := range rawjson.ParseMembers(registration.ReadSetting(rulesPath, "@this").Raw) {
		dir := rule.Key
		level := rawjson.UnquoteString(rule.Raw)
		if level == "TRUST_PARENT" {
			dir = filepath.Dir(dir)
		}
		if len(rule.Key) > longestLength && registration.ContainsPath(dir, root) {
			isTrusted = level != "DO_NOT_TRUST"
			longestLength = len(rule.Key)
		}
	}
	return isTrusted
}
