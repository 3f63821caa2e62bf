package qwen

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
)

// handlerName is the name by which hooks.disabled refers to hookify's entries.
const handlerName = "hookify"

var settings = registration.Settings{
	Name: "qwen", Title: "Qwen Code", ProjectDirVariable: "QWEN_PROJECT_DIR", Markers: []string{".qwen", "QWEN.md"},
	Events: []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd",
		"PostToolUseFailure", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Notification",
	},
	GetUserFile: getUserFile, ProjectFile: ".qwen/settings.json", AllowsComments: true, LoadsOnlyInRoot: true, Label: handlerName,
	TimeoutKey: "timeout", UnitsPerSecond: 1, SessionEndTimeout: 60,
	MissingBinaryResponse: `{"systemMessage":` + registration.MissingBinaryMessage + `}`,
	UncheckedCallResponse: `{"hookSpecificOutput":{"hookEventName":"EVENT","permissionDecision":"ask",` +
		`"permissionDecisionReason":` + registration.UncheckedCallMessage + `}}`,
	CheckEnvironment: checkEnvironment,
}

func getHomePath(name string) string {
	return filepath.Join(fsutil.GetUserDir("QWEN_HOME", ".qwen"), name)
}

func getUserFile() string { return getHomePath("settings.json") }

func checkEnvironment(location host.SettingsLocation, path string, _ []registration.Entry) (problems []*diagnostic.Diagnostic) {
	for _, file := range slices.Compact([]string{path, getUserFile()}) {
		if registration.ReadSetting(file, "disableAllHooks").Bool() {
			problems = append(problems, registration.NewDisabledError(file, "", `"disableAllHooks" disables every hook`))
		}
		if slices.Contains(translate.ListStrings(registration.ReadSetting(file, "hooks.disabled").Raw), handlerName) {
			problems = append(problems, registration.NewDisabledError(file, "", `"hooks.disabled" lists `+handlerName))
		}
	}
	if location.Scope == host.Project && !hasApproval(location.Root) {
		problems = append(problems, &diagnostic.Diagnostic{
			Code: host.CodeApprovalRequired, Path: path, Message: "Qwen Code runs a project's hooks only after approval", Hint: "start Qwen Code in this project and approve them",
		})
	}
	return problems
}

// hasApproval reports whether the user has approved a version of the hooks of the project at root. If they have changed
// since, Qwen Code asks again.
func hasApproval(root string) bool {
	path := cmp.Or(os.Getenv("QWEN_CODE_HOOK_APPROVALS_PATH"), getHomePath("hookApprovals.json"))
	for projectDir, record := range registration.ReadSetting(path, "@this").ForEach {
		if fsutil.ResolvePath(projectDir.Str) == fsutil.ResolvePath(root) && record.Get("status").Str == "approved" {
			return true
		}
	}
	return false
}
