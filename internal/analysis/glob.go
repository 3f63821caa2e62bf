package analysis

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// hasWildcard reports whether pattern has a wildcard that is not escaped.
func hasWildcard(pattern string) bool {
	lastBracket := strings.LastIndexByte(pattern, ']')
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if lastBracket > i+1 {
				return true
			}
		}
	}
	return false
}

func escapeGlob(text string) string {
	if !strings.ContainsAny(text, `*?[]\`) {
		return text
	}
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[]\`, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

// matchText reports whether text matches the shell pattern, in which a wildcard also matches a slash.
func matchText(pattern, text string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[!", "[^"), "/", "\x00")
	matched, _ := path.Match(pattern, strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// expandGlob returns the existing paths that match the absolute pattern, by the shell's rules: a wildcard does not
// match a leading dot, and ** matches any number of directories.
func (e *expander) expandGlob(pattern string) []string {
	components := strings.Split(pattern, "/")
	paths := []string{removeBackslashes(components[0], unquoted)}
	needsCheck := false
	for i, component := range components[1:] {
		var matches []string
		for _, directory := range paths {
			if !e.spendEntries(&e.globEntryCount, maxGlobEntries, 1) {
				break
			}
			matches = e.appendMatches(matches, directory, component, i+2 == len(components))
		}
		paths = matches
		needsCheck = !hasWildcard(component)
	}
	var existing []string
	for _, match := range paths {
		match = filepath.FromSlash(match)
		if !needsCheck || getFileType(match) != missingFile {
			existing = append(existing, match)
		}
	}
	return existing
}

// appendMatches appends the paths in directory that match one component of a glob.
func (e *expander) appendMatches(matches []string, directory, component string, isLast bool) []string {
	switch {
	case !hasWildcard(component):
		return append(matches, directory+"/"+removeBackslashes(component, unquoted))
	case component == "**" && !isLast:
		matches = append(matches, directory)
		e.walkDirectory(directory+"/", func(entry walkEntry) bool {
			isVisible := entry.isDirectory && !strings.HasPrefix(entry.name, ".")
			if isVisible {
				matches = append(matches, directory+"/"+entry.relativePath)
			}
			return isVisible
		})
		return matches
	}
	entries := e.directories.getOrCompute(directory+"/", readDirectory)
	if !e.spendEntries(&e.globEntryCount, maxGlobEntries, len(entries)) {
		return matches
	}
	matchesHidden := strings.HasPrefix(component, ".") || strings.HasPrefix(component, `\.`)
	for _, entry := range entries {
		if (matchesHidden || !strings.HasPrefix(entry.Name(), ".")) && matchText(component, entry.Name()) {
			matches = append(matches, directory+"/"+entry.Name())
		}
	}
	return matches
}

// A nameFilter selects files below a directory by gitignore-style globs.
type nameFilter struct {
	includes []string // if not empty, a file must match one
	excludes []string // a file or directory must match none
}

// addGlob adds glob to f.includes, or to f.excludes if it starts with "!".
func (f *nameFilter) addGlob(glob string) {
	if excluded, ok := strings.CutPrefix(glob, "!"); ok {
		f.excludes = append(f.excludes, excluded)
	} else {
		f.includes = append(f.includes, glob)
	}
}

func (f *nameFilter) excludesEntry(entry walkEntry) bool { return matchAnyGlob(f.excludes, entry) }

func (f *nameFilter) includesEntry(entry walkEntry) bool {
	return len(f.includes) == 0 || matchAnyGlob(f.includes, entry)
}

func matchAnyGlob(globs []string, entry walkEntry) bool {
	const maxGlobCount, maxGlobLength, maxBraceCount = 64, 256, 4 // alternatives in braces multiply the cost
	for _, glob := range globs[:min(len(globs), maxGlobCount)] {
		glob = strings.TrimSuffix(glob, "/")
		text := entry.name
		if strings.Contains(glob, "/") {
			text = entry.relativePath
			glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		}
		if len(glob) <= maxGlobLength && strings.Count(glob, "{") <= maxBraceCount && doublestar.MatchUnvalidated(glob, text) {
			return true
		}
	}
	return false
}
