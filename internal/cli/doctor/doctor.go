// Package doctor statically checks the registrations, hooks and skills of a project, and applies unambiguous fixes. It
// never runs a hook.
package doctor

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/install"
	"hookify/internal/diagnostic"
	"hookify/internal/workspace"
	"hookify/layout"
	"hookify/runner"
)

// The codes of the diagnostics that this package detects. Those of other packages are passed through.
const (
	codeBinaryNotFound     diagnostic.Code = "binary_not_found"
	codeBinaryVersion      diagnostic.Code = "binary_version_mismatch"
	codeCannotBlock        diagnostic.Code = "cannot_block"
	codeCannotStart        diagnostic.Code = "cannot_start"
	codeDuplicateHandler   diagnostic.Code = "duplicate_handler"
	codeExitCodeOne        diagnostic.Code = "exit_code_one"
	codeFileNotFound       diagnostic.Code = "file_not_found"
	codeInvalidMatcher     diagnostic.Code = "invalid_matcher"
	codeInvalidSkill       diagnostic.Code = "invalid_skill"
	codeNotExecutable      diagnostic.Code = "not_executable"
	codeProgramNotFound    diagnostic.Code = "program_not_found"
	codeRecentFailures     diagnostic.Code = "recent_failures"
	codeRecentTimeouts     diagnostic.Code = "recent_timeouts"
	codeRelativePath       diagnostic.Code = "relative_path"
	codeSlowHook           diagnostic.Code = "slow_hook"
	codeSyntaxError        diagnostic.Code = "script_syntax_error"
	codeUnguardedShellTool diagnostic.Code = "unguarded_shell_tool"
	codeUnquotedVariable   diagnostic.Code = "unquoted_variable"
	codeUnsetVariable      diagnostic.Code = "unset_variable"
	codeUntrusted          diagnostic.Code = "untrusted"
)

// A Report is the result of all checks.
type Report struct {
	Hosts           []install.HostStatus     `json:"hosts"`
	HookCount       int                      `json:"hook_count"`        // in the hooks directories
	NativeHookCount int                      `json:"native_hook_count"` // in the host's settings
	SkillCount      int                      `json:"skill_count"`
	Diagnostics     []*diagnostic.Diagnostic `json:"diagnostics"`
	Fixed           []*diagnostic.Diagnostic `json:"fixed,omitempty"`

	// HistoryStart is the time of the oldest journal record that was read. It is zero if the whole journal was read.
	HistoryStart time.Time `json:"history_start,omitzero"`
}

// CountProblems returns the number of errors and warnings in r.Diagnostics.
func (r *Report) CountProblems() (count int) {
	for _, d := range r.Diagnostics {
		if d.Severity != diagnostic.Info {
			count++
		}
	}
	return count
}

// A checker holds the state of one pass over a workspace.
type checker struct {
	Report
	ctx           context.Context
	workspace     *workspace.Workspace
	inventory     *workspace.Inventory
	hooksDirs     []*layout.HooksDir // user, project, nested and inherited
	settingsFiles []claudesettings.File
	patterns      *patterns
	installed     map[string]bool // caches isInstalled
	reported      map[diagnosticKey]bool
}

// A diagnosticKey identifies a diagnostic for deduplication.
type diagnosticKey struct {
	diagnostic.Position
	message string
}

// RunChecks runs every check on the project that contains directory.
func RunChecks(ctx context.Context, directory string) *Report {
	w := workspace.OpenWorkspace(directory)
	c := &checker{
		Diagnostics: []*diagnostic.Diagnostic{},
		ctx:         ctx, workspace: w, inventory: w.LoadInventory(), hooksDirs: w.ListAllHooksDirs(),
		settingsFiles: claudesettings.ReadFiles(w.Root.Dir), patterns: compilePatterns(),
		installed: map[string]bool{}, reported: map[diagnosticKey]bool{},
	}
	c.HookCount = len(c.inventory.ListNames())
	c.checkSettingsFiles()
	c.checkRegistrations()
	c.checkInventory()
	c.checkVendoredSources()
	c.checkHooks()
	c.checkHistory()
	c.checkNativeHooks()
	c.checkSkills()
	c.removeInheritedFixes()
	slices.SortStableFunc(c.Diagnostics, func(a, b *diagnostic.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return &c.Report
}

// addDiagnostic appends d to the report, unless the same message was already reported at the same position.
func (c *checker) addDiagnostic(d diagnostic.Diagnostic) {
	key := diagnosticKey{d.Position, d.Message}
	if !c.reported[key] {
		c.reported[key] = true
		c.Diagnostics = append(c.Diagnostics, &d)
	}
}

// runProbe runs argv with a timeout of 5 s. ExitCode is -1 if the process does not start or does not exit by itself.
func (c *checker) runProbe(stdin string, argv ...string) runner.Result {
	ctx, cancel := context.WithTimeout(c.ctx, 5*time.Second)
	defer cancel()
	result, err := runner.RunCommand(ctx, runner.Command{Argv: argv, Env: os.Environ(), Stdin: []string{stdin}})
	if err != nil || result.Canceled {
		result.ExitCode = -1
	}
	return result
}
