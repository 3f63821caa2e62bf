package filter

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter/pattern"
	"hookify/internal/fsutil"
)

// A Glob is one line of a .gitignore. It may also start with "~/", or be an absolute path outside the root.
type Glob struct {
	Text    string
	Pattern string // in doublestar's syntax, relative to the root or, for an absolute path, to the file system root
	Negated bool

	// literalPattern is Pattern with the brackets of route segments such as [id] escaped, or "" if it has none.
	literalPattern string
	absolute       bool
	directoryOnly  bool
}

// Globs is a list in which the last matching glob decides.
type Globs []Glob

// UnmarshalNode implements decode.Unmarshaler.
func (g *Globs) UnmarshalNode(node *decode.Node) (err error) {
	*g, err = compileItems(node, compileGlob)
	if err == nil && (*g)[0].Negated {
		return newLeadingNegationError(node, (*g)[0].Text)
	}
	return err
}

func compileGlob(text string) (Glob, error) {
	source, negated := strings.CutPrefix(strings.TrimSpace(text), "!")
	glob := Glob{Text: text, Negated: negated}
	mistake := findGlobMistake(source)
	if strings.HasPrefix(source, "~/") {
		source = filepath.ToSlash(fsutil.GetHomeDir()) + source[1:]
	}
	source, glob.directoryOnly = strings.CutSuffix(norm.NFC.String(source), "/")
	if !strings.Contains(source, "/") {
		source = "**/" + source
	}
	glob.Pattern, glob.absolute = strings.CutPrefix(path.Clean(source), "/")
	glob.absolute = glob.absolute || filepath.VolumeName(source) != ""
	glob.literalPattern = escapeRouteSegments(glob.Pattern)
	if !doublestar.ValidatePattern(glob.Pattern) && mistake == nil {
		mistake = newGlobMistake(text, "has a [ or { that is not closed", "")
	}
	if mistake != nil {
		mistake.Code = CodeInvalidGlob
		mistake.Actual = text
		return glob, mistake
	}
	return glob, nil
}

// escapeRouteSegments escapes the brackets of each path component that starts with one, as web frameworks name
// directories: app/[id]/page.tsx. It returns "" if there is no such component.
func escapeRouteSegments(source string) string {
	if !strings.Contains("/"+source, "/[") {
		return ""
	}
	components := strings.Split(source, "/")
	for index, component := range components {
		if strings.HasPrefix(component, "[") {
			components[index] = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(component)
		}
	}
	return strings.Join(components, "/")
}

// findGlobMistake returns a diagnostic if text cannot match what its author meant, and otherwise nil.
func findGlobMistake(text string) *diagnostic.Diagnostic {
	variable, afterVariable, hasSlash := strings.Cut(text, "/")
	variable = strings.Trim(variable, "${}")
	switch {
	case strings.Trim(text, "/") == "" || path.Clean(text) == ".":
		return newGlobMistake(text, "is empty or names only the root", "**")
	case text[0] == '^' || strings.HasSuffix(text, "$") || strings.Contains(text, `\.`) && !hasBackslashSeparator(text):
		mistake := newGlobMistake(text, "looks like a regex", "")
		mistake.Hint = `write a glob such as "*.go", or use when.file`
		return mistake
	case hasBackslashSeparator(text):
		return newGlobMistake(text, `uses \ as a separator, but it is the escape character`, strings.ReplaceAll(text, `\`, "/"))
	case text[0] == '$' && hasSlash && variable == "HOME":
		return newGlobMistake(text, "cannot contain a variable", "~/"+afterVariable)
	case text[0] == '$' && hasSlash && variable != "" && variable == strings.ToUpper(variable):
		return newGlobMistake(text, "cannot contain a variable; a leading / is the project root", "/"+afterVariable)
	}
	if items := splitGlobList(text); len(items) > 1 {
		return pattern.SuggestList(fmt.Sprintf("%q is read as one glob", text), items)
	}
	if strings.Contains(text, ", ") && strings.Contains(text, "{") {
		return newGlobMistake(text, "has a space after a comma, which is part of the alternative", strings.ReplaceAll(text, ", ", ","))
	}
	return nil
}

// hasBackslashSeparator reports whether text has a backslash that does not escape a bracket, a brace or punctuation.
func hasBackslashSeparator(text string) bool {
	for _, rest, found := strings.Cut(text, `\`); found; _, rest, found = strings.Cut(rest, `\`) {
		if rest == "" || !strings.ContainsRune("[]{}()!#?,. ", rune(rest[0])) {
			return true
		}
	}
	return false
}

// splitGlobList splits text where its author probably meant to separate globs: at |, at a line break, and outside
// braces at a comma or semicolon after a complete glob, or at a space before a wildcard.
func splitGlobList(text string) (items []string) {
	depth, start := 0, 0
	for index := 0; index < len(text); index++ {
		item, rest := text[start:index], text[index+1:]
		separates := false
		switch text[index] {
		case '\\':
			index++
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '|', '\n':
			separates = true
		case ',', ';':
			separates = depth == 0 && (strings.ContainsAny(item, "*.") || strings.HasSuffix(item, "/") || strings.HasPrefix(rest, " "))
		case ' ':
			separates = depth == 0 && strings.Contains(item, "*") && (strings.HasPrefix(rest, "*") || strings.Contains(rest, "/*"))
		}
		if separates {
			items = append(items, item)
			start = index + 1
		}
	}
	return append(items, text[start:])
}

func newGlobMistake(text, cause, suggestion string) *diagnostic.Diagnostic {
	mistake := &diagnostic.Diagnostic{Message: fmt.Sprintf("glob `%s` %s", text, cause), Suggestion: suggestion}
	if suggestion != "" {
		mistake.Hint = fmt.Sprintf("write %q", suggestion)
	}
	return mistake
}

// MatchesPath reports whether the globs match relativePath, a file below the root that is written with slashes.
func (g Globs) MatchesPath(relativePath string) bool {
	return g.MatchesLocation(event.Location{RelativePath: relativePath, InRoot: true})
}

// MatchesLocation reports whether the globs match the file at location.
func (g Globs) MatchesLocation(location event.Location) bool {
	return g.matchLocation(location, false) != pattern.NoMatch
}

// ListRequiredLiterals returns lower-case strings of which every path that the globs match contains at least one,
// ignoring case. A search of many files uses them to skip most calls of MatchesLocation.
func (g Globs) ListRequiredLiterals() (literals []string) {
	for _, glob := range g {
		if !glob.Negated {
			literals = appendLiterals(literals, strings.ToLower(strings.TrimPrefix(strings.TrimSpace(glob.Text), "~")))
		}
	}
	return literals
}

// appendLiterals appends the longest run of plain ASCII characters in each brace expansion of source.
func appendLiterals(literals []string, source string) []string {
	before, rest, hasBraces := strings.Cut(source, "{")
	alternatives, after, _ := strings.Cut(rest, "}")
	if strings.ContainsAny(source, `[\`) || strings.Contains(alternatives, "{") || strings.Count(source, "{") > 3 {
		return append(literals, "")
	}
	if hasBraces {
		for alternative := range strings.SplitSeq(alternatives, ",") {
			literals = appendLiterals(literals, before+alternative+after)
		}
		return literals
	}
	runs := strings.FieldsFunc(source, func(char rune) bool { return char == '*' || char == '?' || char == '/' || char > '~' })
	return append(literals, slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) }))
}

// matchVariants returns ExactMatch only if the path matches both as written and with its symbolic links resolved.
func (g Globs) matchVariants(variants event.PathVariants, isDirectory bool) pattern.Level {
	level := g.matchLocation(variants.Lexical, isDirectory)
	if variants.Resolved == variants.Lexical || level == g.matchLocation(variants.Resolved, isDirectory) {
		return level
	}
	return pattern.PossibleMatch
}

func (g Globs) matchLocation(location event.Location, isDirectory bool) pattern.Level {
	level := pattern.NoMatch
	relativePath := norm.NFC.String(location.RelativePath)
	absolutePath := norm.NFC.String(strings.TrimPrefix(filepath.ToSlash(location.Path), "/"))
	for index := range g {
		glob := &g[index]
		found := pattern.NoMatch
		switch {
		case glob.Negated && level == pattern.NoMatch:
		case location.InRoot && glob.matchesPathOrParent(relativePath, isDirectory),
			!location.InRoot && glob.absolute && glob.matchesPathOrParent(absolutePath, isDirectory):
			found = pattern.ExactMatch
		case location.InRoot && glob.absolute, !location.InRoot && strings.HasPrefix(glob.Pattern, "**"):
			if glob.matchesPathOrParent(absolutePath, isDirectory) {
				found = pattern.PossibleMatch
			}
		}
		level = max(level, found)
		if found != pattern.NoMatch && glob.Negated {
			level = pattern.NoMatch
		}
	}
	return level
}

// hasAbsoluteMatch reports whether one of the absolute globs matches variants.
func (g Globs) hasAbsoluteMatch(variants event.PathVariants) bool {
	absolute := slices.DeleteFunc(slices.Clone(g), func(glob Glob) bool { return !glob.absolute })
	return absolute.matchVariants(variants, true) != pattern.NoMatch
}

// hasMatchBelow reports whether an anchored glob names an existing path below directory.
func (g Globs) hasMatchBelow(root string, directory event.Location) bool {
	return slices.ContainsFunc(g, func(glob Glob) bool {
		base, _ := doublestar.SplitPattern(glob.Pattern + "/*")
		if glob.Negated || base == "." || base != glob.Pattern && base+"/**" != glob.Pattern {
			return false
		}
		candidates := []string{filepath.Join(root, base)}
		if glob.absolute {
			candidates = append(candidates, filepath.Clean("/"+base))
		}
		return slices.ContainsFunc(candidates, func(candidate string) bool {
			if !fsutil.ContainsPath(directory.Path, candidate) {
				return false
			}
			_, err := os.Lstat(candidate)
			return err == nil
		})
	})
}

// matchesPathOrParent reports whether the glob matches slashPath or a directory that contains it.
func (g *Glob) matchesPathOrParent(slashPath string, isDirectory bool) bool {
	source, literalSource := g.Pattern, g.literalPattern
	if runtime.GOOS != "linux" { // the default file systems ignore case
		source, literalSource, slashPath = strings.ToLower(source), strings.ToLower(literalSource), strings.ToLower(slashPath)
	}
	for end := len(slashPath); end > 0; end = strings.LastIndexByte(slashPath[:end], '/') {
		if end == len(slashPath) && g.directoryOnly && !isDirectory {
			continue
		}
		if doublestar.MatchUnvalidated(source, slashPath[:end]) || literalSource != "" && doublestar.MatchUnvalidated(literalSource, slashPath[:end]) {
			return true
		}
	}
	return false
}
