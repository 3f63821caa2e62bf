package doctor

import (
	"cmp"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"hookify/internal/cli/update"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
	"hookify/internal/workflow"
	"hookify/layout"
)

// checkInventory reports the diagnostics of loading the hooks directories, and adds line numbers and fixes to them.
func (c *checker) checkInventory() {
	for _, original := range c.inventory.Diagnostics {
		d := *original
		file := readTextFile(d.Path)
		if d.Line == 0 && d.Key != "" {
			d.Line = file.findSettingLine(d.Key)
		}
		switch d.Code {
		case layout.CodeUnrecognizedEntry, layout.CodeWrongExtension:
			addRenameFix(&d)
		case decode.CodeUnknownKey:
			addKeyFix(&d, file)
		case decode.CodeSyntaxError:
			if d.Suggestion != "" { // an unquoted string
				d.Fix = newEditFix(file.replaceInLine(d.Line, `=\s*(`+regexp.QuoteMeta(d.Actual)+`)\s*$`, d.Suggestion))
			}
		case filter.CodeMatcherTypo:
			if strings.EqualFold(d.Actual, d.Suggestion) {
				d.Hint = "write " + d.Suggestion
				d.Fix = newEditFix(file.replaceInLine(d.Line, `=.*?\b(`+regexp.QuoteMeta(d.Actual)+`)\b`, d.Suggestion))
			}
		case layout.CodeTimeoutTooLong:
			d.Fix = newEditFix(file.replaceInLine(d.Line, `\btimeout"?\s*[=:]\s*(?:[4-9]|[1-9]\d|[1-5]\d\d|600)(_?000)\s*(?:$|[,#}])`, ""))
			if d.Fix != nil {
				d.Hint = "a bare number is seconds; divide by 1000 if the value is in milliseconds"
			}
		}
		if d.Hint == "" && d.Severity == diagnostic.Warning && d.Key != "" {
			d.Hint = "change or remove " + d.Key + ", or move the hook to another event"
		}
		c.addDiagnostic(d)
	}
}

// checkVendoredSources reports inherited policies whose copy differs from the lock file.
func (c *checker) checkVendoredSources() {
	for _, hooksDir := range c.hooksDirs {
		if hooksDir.Parent != nil {
			continue
		}
		for _, d := range update.CheckVendoredSources(hooksDir) {
			c.addDiagnostic(*d)
		}
	}
}

// addRenameFix sets d.Fix if d.Suggestion is the only plausible name for the entry at d.Path.
func addRenameFix(d *diagnostic.Diagnostic) {
	d.Hint = cmp.Or(d.Hint, "make it a script or a .toml file in an event's directory, or move it to lib/")
	if d.Suggestion == "" {
		return
	}
	name := strutil.NormalizeName(filepath.Base(d.Path))
	validNames := append(event.ListNameStrings(), layout.WorkflowsDir, layout.TestsDir)
	// A prefix is unambiguous if the suggestion is a prefix of all its completions: post_tool means post_tool_use.
	completions := slices.DeleteFunc(slices.Clone(validNames), func(valid string) bool { return !strings.HasPrefix(strutil.NormalizeName(valid), name) })
	isUniquePrefix := len(completions) > 0 && strings.Contains(d.Suggestion, "_") && !slices.ContainsFunc(completions, func(valid string) bool {
		return !strings.HasPrefix(valid, d.Suggestion) && valid != string(event.PostToolBatch) // users write pre_request for it
	})
	isOtherDirectory := strings.Contains(d.Suggestion, "/")
	if !isDirectory(d.Path) || isOtherDirectory || isUniquePrefix || isTypo(name, d.Suggestion, validNames) {
		d.Hint = "rename it to " + d.Suggestion
		d.Fix = newMergeFix(d.Path, filepath.Join(filepath.Dir(d.Path), d.Suggestion))
	}
}

// addKeyFix sets d.Fix if the unknown key d.Actual in file is a typo of d.Suggestion.
func addKeyFix(d *diagnostic.Diagnostic, file textFile) {
	// "command" may mean run as well as commands.
	if d.Suggestion == "" || d.Actual == "command" || !isTypo(d.Actual, d.Suggestion, listKnownKeys()) {
		return
	}
	change := file.replaceInLine(d.Line, `\b(`+regexp.QuoteMeta(d.Actual)+`)["']?\s*[=:.\]]`, d.Suggestion)
	if change != nil && !file.duplicatesKey(change, d.Suggestion) {
		d.Hint = "rename it to " + d.Suggestion
		d.Fix = newEditFix(change)
	}
}

func listKnownKeys() (keys []string) {
	for _, table := range []reflect.Type{
		reflect.TypeFor[hook.File](), reflect.TypeFor[layout.Config](),
		reflect.TypeFor[journal.Limits](), reflect.TypeFor[workflow.Workflow](), reflect.TypeFor[workflow.State](),
	} {
		for _, field := range decode.ListFields(table) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// isTypo reports whether word is within a small edit distance of suggestion, and farther from all other candidates.
func isTypo(word, suggestion string, candidates []string) bool {
	computeDistance := func(candidate string) int {
		a, b := []byte(strutil.NormalizeName(word)), []byte(strutil.NormalizeName(candidate))
		distance := levenshtein.ComputeDistance(string(a), string(b))
		slices.Sort(a)
		slices.Sort(b)
		if distance == 2 && slices.Equal(a, b) {
			return 1 // a transposition
		}
		return distance
	}
	distance := computeDistance(suggestion)
	return distance <= 1+len(suggestion)/8 &&
		!slices.ContainsFunc(candidates, func(candidate string) bool { return candidate != suggestion && computeDistance(candidate) <= distance })
}

// removeInheritedFixes clears the Fix of each diagnostic in an inherited hooks directory, which belongs to its source.
func (c *checker) removeInheritedFixes() {
	for _, hooksDir := range c.hooksDirs {
		for _, d := range c.Diagnostics {
			if fsutil.ContainsPath(hooksDir.Path, d.Path) && hooksDir.Parent != nil {
				d.Fix = nil
			}
		}
	}
}
