package event

import (
	"slices"

	"hookify/internal/analysis"
	"hookify/internal/fsutil"
)

// GetAnalysis returns the analysis of the event's tool call, which is computed on first use. It is never nil; an event
// without a tool has no commands.
func (e *Event) GetAnalysis() *analysis.Call {
	e.derived.analysisOnce.Do(func() {
		e.derived.analysis = analysis.AnalyzeToolCall(e.Tool, e.Input, analysis.Environment{Directory: e.Cwd, Wrappers: e.Wrappers})
	})
	return e.derived.analysis
}

// IsConfinedTo reports whether each command of e, other than cd, runs in packageDir or accesses only files in it.
func (e *Event) IsConfinedTo(packageDir string) bool {
	isOutside := func(path string) bool { return !fsutil.ContainsPath(packageDir, fsutil.ResolvePath(path)) }
	return !slices.ContainsFunc(e.GetAnalysis().Commands, func(command *analysis.Command) bool {
		if command.GetName() == "cd" || !isOutside(command.Directory) {
			return false
		}
		files := command.ListFiles()
		return len(files) == 0 || slices.ContainsFunc(files, func(file analysis.FileAccess) bool { return isOutside(file.Path) })
	})
}
