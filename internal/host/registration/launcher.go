package registration

import (
	"path/filepath"
	"strconv"
	"strings"

	"hookify/internal/event"
	"hookify/internal/host"
)

// The messages that a launcher prints, as JSON strings. They must not contain a single quote.
const (
	MissingBinaryMessage = `"hookify is not installed, so its hooks do not run"`
	UncheckedCallMessage = `"hookify is missing or crashed, so no guard checked this call. ` +
		`Install it with ` + installCommand + `"`
	installCommand = "npm install --global @hookify/cli, or with go install ./cmd/hookify in its repository"
)

// A change to a launcher makes Codex skip it until each user approves it again.
const (
	// Gemini CLI and Qwen Code substitute environment variables before the shell runs, so each one is quoted.
	findBinary = `PATH="$PATH:${XDG_STATE_HOME:-$HOME/.local/state}/hookify/bin:$HOME/go/bin"; command -v hookify >/dev/null `

	// findPackage prepends the platform package that is a sibling of the nearest @hookify/cli to PATH, or else "/.".
	findPackage   = `until cd -P ./node_modules/@hookify/cli/.. && echo "$(pwd)"/*-* || [ . -ef .. ] || ! cd ..; do :; done 2>/dev/null)/.:"$PATH"; `
	packagePrefix = `PATH=$(`
	// enterProjectDir is for Claude Code, which runs hooks in the working directory of the agent's shell.
	enterProjectDir = `cd "$CLAUDE_PROJECT_DIR"; `

	// listProjectFiles prints the files, and the `extends` setting, of each hooks directory at or above the working
	// directory. It uses no glob, because zsh fails on one without a match.
	listProjectFiles = `until find -L .hookify -type f; grep ^extends .hookify/config.toml; [ . -ef .. ] || ! cd ..; do :; done`
	listUserFiles    = `find -L "${XDG_CONFIG_HOME:-$HOME/.config}/hookify" -type f; `
	// matchGuards succeeds if its input lists a hook at a permission event, a workflow or a shared policy.
	matchGuards = `grep -Ev '[.](md|disabled)$' | grep -Eiq '^extends|hookify/(pre.?(tool|skill)[^/]*|workflows)/[^._]'`

	findBinaryInPowerShell  = `$h=gcm hookify,~/.local/state/hookify/bin/hookify,~/go/bin/hookify -ea 0; `
	findPackageInPowerShell = `for($d=gi .;$d -and !$h;$d=$d.Parent){$h=gci "$($d.FullName)/node_modules/@hookify/*-*/hookify*",` +
		`"$($d.FullName)/node_modules/.pnpm/node_modules/@hookify/*-*/hookify*" -ea 0}; `
	guardGlobs = `.hookify/pre*tool*/[a-z0-9]*,.hookify/workflows/*,.hookify/extends.lock`

	launcherTimeout = 660 // seconds: a hook's ten minutes, plus a margin
)

// getTimeout returns the number of seconds that the host waits for the launcher.
func (s *Settings) getTimeout(scope host.Scope, spec *event.Spec) int {
	switch {
	case spec.Name == event.SessionEnd && scope == host.Plugin: // Claude Code waits 1.5 s, whatever a plugin requests
		return 1
	case spec.Name == event.SessionEnd, spec.ClaudeName == "Interrupt" && !s.IsDefault:
		return s.SessionEndTimeout
	}
	return launcherTimeout
}

// formatArguments returns the arguments of hookify for spec.
func (s *Settings) formatArguments(scope host.Scope, spec *event.Spec) string {
	flags := " --scope " + string(scope)
	if !s.IsDefault {
		flags = " --host " + s.Name + flags + " --event " + s.GetNativeName(spec)
	}
	return "run" + flags + " --timeout " + strconv.Itoa(s.getTimeout(scope, spec))
}

// failsClosed reports whether the launcher for spec must respond in place of a missing or crashed binary. At
// PermissionRequest the host asks the user anyway.
func failsClosed(spec *event.Spec) bool {
	return spec.BlockEffect == event.DeniesCall && spec.Name != event.PermissionRequest
}

func (s *Settings) formatUncheckedCallResponse(file File, spec *event.Spec) string {
	response := strings.Replace(s.UncheckedCallResponse, "EVENT", s.GetNativeName(spec), 1)
	if file.UsesNPM {
		return strings.Replace(response, installCommand, "npm ci", 1)
	}
	return response
}

// DetectNPM returns file with UsesNPM set if it belongs to a project whose package.json depends on @hookify/cli. The user's
// and the plugin's launchers never use node_modules, because they also run in untrusted repositories.
func (s *Settings) DetectNPM(file File) File {
	if file.Scope == host.Project && file.Path != "" {
		root := file.Path
		for range strings.SplitSeq(s.ProjectFile, "/") {
			root = filepath.Dir(root)
		}
		file.UsesNPM = ReadSetting(filepath.Join(root, "package.json"), `[devDependencies.\@hookify/cli,dependencies.\@hookify/cli].0`).Exists()
	}
	return file
}

// FormatLauncher returns the POSIX shell command that calls hookify for spec.
//
// Before a tool call the shell waits for hookify. Unless that exits 0, or 2 with a JSON response, the launcher prints
// UncheckedCallResponse if guards exist and HOOKIFY is not 0. At other events a missing binary is not an error.
func (s *Settings) FormatLauncher(file File, spec *event.Spec) string {
	scope := file.Scope
	changeDir := ""
	if s.IsDefault {
		changeDir = enterProjectDir
	}
	prefix := findBinary
	if file.UsesNPM {
		prefix = packagePrefix + changeDir + findPackage + findBinary
	}
	if !failsClosed(spec) {
		return s.formatExecLauncher(prefix, scope, spec)
	}
	listFiles := changeDir + listProjectFiles
	if scope != host.Project {
		listFiles = listUserFiles + listFiles
	}
	call := host.ProcessIDVariable + `=$PPID hookify ` + s.formatArguments(scope, spec)
	capture := `r=$(` + call + `)`
	if s.IsDefault && spec.Name == event.PreToolUse {
		capture = `{ r=$(` + host.StdoutVariable + `=3 ` + call + `); } 3>&1`
	}
	return prefix + `&& ` + capture + `; s=$?; ` +
		`case $s$r in 0*|2'{'*) printf %s "$r"; exit $s;; esac; ` +
		`[ "$HOOKIFY" != 0 ] && (` + listFiles + `) 2>/dev/null | ` + matchGuards +
		` && echo '` + s.formatUncheckedCallResponse(file, spec) + `'; exit 0`
}

// formatExecLauncher returns the launcher that does not wait for hookify. Version 0.1 wrote it for every event.
func (s *Settings) formatExecLauncher(prefix string, scope host.Scope, spec *event.Spec) string {
	onMissingBinary := "exit 0"
	if spec.Name == event.Startup || spec.Name == event.UserPromptSubmit {
		onMissingBinary = "{ echo '" + s.MissingBinaryResponse + "'; exit 0; }"
	}
	return prefix + "|| " + onMissingBinary + "; exec hookify " + s.formatArguments(scope, spec)
}

// FormatPowerShellLauncher is FormatLauncher for Windows. It always exits 0, because the hosts that run it read the
// decision from the JSON response.
func (s *Settings) FormatPowerShellLauncher(file File, spec *event.Spec) string {
	scope := file.Scope
	launcher := findBinaryInPowerShell
	if file.UsesNPM {
		launcher = findPackageInPowerShell + strings.Replace(launcher, "$h=gcm ", "if(!$h){$h=gcm ", 1) + "}; "
	}
	launcher += "if($h){& $h[0] " + s.formatArguments(scope, spec)
	switch {
	case failsClosed(spec):
		globs := guardGlobs
		if scope != host.Project {
			globs += ",~/.config/hookify/pre*tool*/[a-z0-9]*"
		}
		return launcher + `; if($LASTEXITCODE -eq 0){exit}}; ` +
			`do{$g=gci ` + globs + ` -Exclude *.md -ea 0; $d="$pwd"; cd .. -ea 0}until($g -or $d -eq "$pwd"); ` +
			`if($g -and $env:HOOKIFY -ne 0){'` + s.formatUncheckedCallResponse(file, spec) + `'}; exit 0`
	case spec.Name == event.Startup:
		return launcher + "}else{'" + s.MissingBinaryResponse + "'}; exit 0"
	}
	return launcher + "}; exit 0"
}
