package doctor

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/hookdraft"
	"hookify/internal/decode"
	"hookify/internal/fsutil"
)

// A textFile holds the lines of a file, with their line endings. An unreadable file has one empty line.
type textFile struct {
	path  string
	lines []string
}

func readTextFile(path string) textFile {
	content, _ := fsutil.ReadFile(path, fsutil.MaxConfigSize)
	return textFile{path, strings.SplitAfter(content, "\n")}
}

func (f textFile) getContent() string { return strings.Join(f.lines, "") }

// getLineEnding returns the line ending of the first line.
func (f textFile) getLineEnding() string { return changeset.DetectLineEnding(f.lines[0]) }

// findSettingLine returns the number of the first line that sets key in TOML, JSON or a script header, or 0.
func (f textFile) findSettingLine(key string) int {
	assignment := regexp.MustCompile(`(?i)(^\W*|hookify\s*:\s*|")` + regexp.QuoteMeta(key) + `("\s*:|\s*=)`)
	return 1 + slices.IndexFunc(f.lines, assignment.MatchString)
}

// replaceInLine returns the change that replaces the first group of pattern with replacement. It returns nil unless
// pattern matches exactly once in line lineNumber.
func (f textFile) replaceInLine(lineNumber int, pattern, replacement string) *changeset.Change {
	if lineNumber < 1 || lineNumber > len(f.lines) {
		return nil
	}
	line := f.lines[lineNumber-1]
	matches := regexp.MustCompile(pattern).FindAllStringSubmatchIndex(line, -1)
	if len(matches) != 1 {
		return nil
	}
	lines := slices.Clone(f.lines)
	lines[lineNumber-1] = line[:matches[0][2]] + replacement + line[matches[0][3]:]
	return &changeset.Change{Path: f.path, Old: f.getContent(), New: strings.Join(lines, "")}
}

// replaceTOMLString returns the change that replaces the TOML string oldValue with newValue. It returns nil unless the
// file contains oldValue exactly once in a usual quoting style.
func (f textFile) replaceTOMLString(oldValue, newValue string) *changeset.Change {
	content := f.getContent()
	for _, literal := range []string{hookdraft.QuoteString(oldValue), "'''" + oldValue + "'''", "'" + oldValue + "'", `"` + oldValue + `"`} {
		if strings.Count(content, literal) != 1 {
			continue
		}
		change := &changeset.Change{Path: f.path, Old: content, New: strings.Replace(content, literal, hookdraft.QuoteString(newValue), 1)}
		if isValidTOML(change) {
			return change
		}
	}
	return nil
}

// duplicatesKey reports whether change, which introduces key, may make the file set key twice.
func (f textFile) duplicatesKey(change *changeset.Change, key string) bool {
	if strings.EqualFold(filepath.Ext(f.path), ".toml") {
		return !isValidTOML(change)
	}
	return f.findSettingLine(key) > 0
}

func isValidTOML(change *changeset.Change) bool {
	_, err := decode.ParseTOML(change.Path, fsutil.NormalizeText(change.New))
	return err == nil
}
