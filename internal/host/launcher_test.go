package host_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/host/registry"
)

type launcherFormatter interface {
	FormatLauncher(registration.File, *event.Spec) string
	FormatPowerShellLauncher(registration.File, *event.Spec) string
}

// A launcherRun is one execution of a launcher in the subdirectory of a project.
type launcherRun struct {
	shell    string
	files    []string // relative to the project's root, or to the home directory after "~/"
	stub     string   // the shell code of the hookify binary; "" if it is missing
	variable string
	usesNPM  bool
}

func (r launcherRun) runCommand(t *testing.T, command string) (stdout string, exitCode int) {
	t.Helper()
	shell, err := exec.LookPath(r.shell)
	if err != nil || runtime.GOOS == "windows" || fsutil.PathExists("/usr/bin/hookify") {
		t.Skipf("this requires %s on a Unix system without /usr/bin/hookify", r.shell)
	}
	location, home := createProject(t)
	for _, file := range r.files {
		name, content, _ := strings.Cut(file, "=")
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			writeFile(t, filepath.Join(home, rest), content)
		} else {
			writeFile(t, filepath.Join(location.Root, name), content)
			_ = os.Chmod(filepath.Join(location.Root, name), 0o700)
		}
	}
	if r.stub != "" {
		if err := fsutil.WriteFile(filepath.Join(host.GetBinDir(), "hookify"), "#!/bin/sh\n"+r.stub+"\n", 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), shell, "-c", command)
	cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	if r.variable != "" {
		cmd.Env = append(cmd.Env, r.variable)
	}
	cmd.Dir = filepath.Join(location.Root, "sub")
	cmd.Stdin = strings.NewReader("évent\n")
	output, err := cmd.Output()
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		exitCode = exitErr.ExitCode()
	} else if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(output)), exitCode
}

func (r launcherRun) runLauncher(t *testing.T, hostName string, scope host.Scope, eventName string) (stdout string, exitCode int) {
	t.Helper()
	formatter := lookupHost(t, hostName).(launcherFormatter)
	file := registration.File{Scope: scope, UsesNPM: r.usesNPM}
	if r.shell == "pwsh" {
		return r.runCommand(t, formatter.FormatPowerShellLauncher(file, event.LookupSpec(eventName)))
	}
	return r.runCommand(t, formatter.FormatLauncher(file, event.LookupSpec(eventName)))
}

const guardFile = ".hookify/pre_tool_use/guard.toml"

func TestLauncherFailsClosedOnlyWithGuards(t *testing.T) {
	const unchecked = `{*"ask"*go install*}`
	for _, shell := range []string{"sh", "bash", "zsh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			for _, test := range []struct {
				run      launcherRun
				scope    host.Scope
				expected string
			}{
				{launcherRun{files: []string{guardFile}}, host.Project, unchecked},
				{launcherRun{files: []string{guardFile}, stub: "kill -KILL $$"}, host.Project, unchecked},
				{launcherRun{files: []string{guardFile}, stub: "echo panic >&2; exit 2"}, host.Project, unchecked},
				{launcherRun{files: []string{".hookify/workflows/release.toml"}}, host.Project, unchecked},
				{launcherRun{files: []string{".hookify/config.toml=extends = ['../a']", ".hookify/extends.lock"}}, host.Project, unchecked},
				{launcherRun{files: []string{"~/.config/hookify/pre_tool_use/guard.sh"}}, host.User, unchecked},
				{launcherRun{files: []string{guardFile}, variable: "HOOKIFY=0"}, host.Project, ""},
				{launcherRun{files: []string{guardFile}, stub: "true"}, host.Project, ""},
				{launcherRun{stub: "echo panic >&2; exit 2"}, host.Project, ""},
				{launcherRun{files: []string{
					".hookify/startup/a.sh", ".hookify/permission_request/allow.toml", ".hookify/pre_tool_use/README.md",
					".hookify/pre_tool_use/_old.toml", ".hookify/pre_tool_use/.gitkeep",
				}}, host.Project, ""},
			} {
				test.run.shell = shell
				if stdout, exitCode := test.run.runLauncher(t, "claude", test.scope, "PreToolUse"); exitCode != 0 || !matchesPattern(stdout, test.expected) {
					t.Errorf("%+v printed %q and exited %d, expected %q", test.run, stdout, exitCode, test.expected)
				}
			}
		})
	}
}

func TestLauncherOfEachHostRespondsWithoutTheBinary(t *testing.T) {
	for _, h := range registry.ListHosts() {
		run := launcherRun{shell: "sh", files: []string{".hookify/PreToolUse/guard.sh"}}
		for eventName, expected := range map[string]string{"SessionStart": "{*not installed*}", "PreToolUse": "{*missing or crashed*}", "Stop": ""} {
			stdout, exitCode := run.runLauncher(t, h.GetName(), host.Project, eventName)
			if exitCode != 0 || !matchesPattern(stdout, expected) || stdout != "" && !gjson.Valid(stdout) {
				t.Errorf("%s at %s printed %q and exited %d", h.GetName(), eventName, stdout, exitCode)
			}
		}
	}
}

func TestLauncherForwardsInputArgumentsAndResponse(t *testing.T) {
	for _, shell := range []string{"sh", "zsh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			run := launcherRun{shell: shell, files: []string{guardFile}, stub: `read -r line; echo "$line $*"`}
			for _, eventName := range []string{"Stop", "PreToolUse"} {
				if stdout, _ := run.runLauncher(t, "codex", host.User, eventName); stdout != "évent run --host codex --scope user --event "+eventName+" --timeout 660" {
					t.Errorf("the launcher for %s printed %q", eventName, stdout)
				}
			}
			if stdout, _ := (launcherRun{shell: shell}).runLauncher(t, "codex", host.Project, "SessionStart"); !matchesPattern(stdout, `{"systemMessage":"hookify is not installed*"}`) {
				t.Errorf("without the binary, the launcher printed %q", stdout)
			}
		})
	}
	run := launcherRun{shell: "sh", stub: `printf '%s\n' '{"reason":"a\nb %s"}'; exit 2`}
	if stdout, exitCode := run.runLauncher(t, "claude", host.Project, "PreToolUse"); stdout != `{"reason":"a\nb %s"}` || exitCode != 2 {
		t.Errorf("a deny became %q with the exit code %d", stdout, exitCode)
	}
}

func TestCopilotRunsTheLocalLauncherOnlyWithoutTheSharedOne(t *testing.T) {
	location, _ := createProject(t)
	newApplier(t)(claude.NewHost().PlanInstall(location, nil))
	shared, _ := os.ReadFile(filepath.Join(location.Root, claude.SharedFile))
	handler := gjson.Get(readFile(filepath.Join(location.Root, claude.LocalFile)), "hooks.PreToolUse.0.hooks.0")
	for shell, key := range map[string]string{"bash": "bash", "pwsh": "powershell"} {
		t.Run(shell, func(t *testing.T) {
			run := launcherRun{shell: shell, stub: `echo "$*"`}
			if stdout, _ := run.runCommand(t, handler.Get(key).Str); stdout != "run --scope project --timeout 660" {
				t.Errorf("without the shared file it printed %q", stdout)
			}
			run.files = []string{"sub/" + claude.SharedFile + "=" + string(shared)}
			if stdout, _ := run.runCommand(t, handler.Get(key).Str); stdout != "" {
				t.Errorf("with the shared file it printed %q", stdout)
			}
		})
	}
}

func TestLauncherPrefersTheProjectsNPMPackage(t *testing.T) {
	packageFiles := []string{"node_modules/@hookify/cli/hookify.js=#!/bin/sh\necho node", "node_modules/@hookify/linux-x64/hookify=#!/bin/sh\necho package"}
	for _, shell := range []string{"sh", "zsh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			for expected, run := range map[string]launcherRun{
				"package":  {files: packageFiles, stub: "echo global"},
				"global":   {files: []string{"sub/hookify=#!/bin/sh\necho working directory"}, stub: "echo global"},
				"*npm ci*": {files: []string{guardFile}},
			} {
				run.shell = shell
				run.usesNPM = true
				if stdout, _ := run.runLauncher(t, "claude", host.Project, "PreToolUse"); !matchesPattern(stdout, expected) {
					t.Errorf("%+v printed %q, expected %q", run, stdout, expected)
				}
			}
		})
	}
	for _, h := range registry.ListHosts() {
		location, _ := createProject(t)
		writeFile(t, filepath.Join(location.Root, "package.json"), `{"devDependencies":{"@hookify/cli":"0.2.0"}}`)
		for _, scope := range []host.Scope{host.Project, host.User} {
			location.Scope = scope
			newApplier(t)(h.PlanInstall(location, nil))
			status := h.InspectRegistration(location)
			if usesNPM := strings.Contains(readFile(status.Files[0]), "npm ci"); usesNPM != (scope == host.Project) || status.Outdated {
				t.Errorf("%s, %s: it uses npm: %t; %+v", h.GetName(), scope, usesNPM, status)
			}
		}
	}
}
