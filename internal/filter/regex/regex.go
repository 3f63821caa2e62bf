// Package regex implements the regular expressions of filters: Go's syntax, extended with lookaround, backreferences,
// atomic groups and Unicode-aware \w, \d, \s and \b, as users know them from Python and JavaScript.
//
// Package regexp/syntax parses every expression, and package regexp executes it where it can. The other cases run in
// backtrack.go. A library with these features (regexp2) builds its tables at process start, which adds about 10% to
// every event, including those that evaluate no regex.
package regex

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hookify/internal/diagnostic"
)

// CodeInvalid is the code of a regex that cannot be compiled, or that is written in another syntax.
const CodeInvalid diagnostic.Code = "invalid_regex"

// Timeout is the total time that the regexes of all hooks may take for one event.
const Timeout = time.Second

// ErrTimeout is wrapped by the error of a search that reaches Timeout.
var ErrTimeout = errors.New("exceeded the time limit")

// maxUninterruptedText is the length in bytes of the longest text for package regexp, which has no deadline.
const maxUninterruptedText = 16 << 10

// A Regex is an unanchored search. It is compiled at the first search of a text that has its required literals.
// It is safe for concurrent use.
type Regex struct {
	Text string

	getASCII, getUnicode func() (*variant, error)
}

// A variant is the translation of a Regex for ASCII text, or for any text.
type variant struct {
	translation
	tree        *syntax.Regexp
	getStandard func() *regexp.Regexp
	getProgram  func() *program
}

// Compile parses text. Its error is a *diagnostic.Diagnostic with CodeInvalid.
func Compile(text string) (*Regex, error) {
	regex := NewDeferred(text)
	if err := regex.CheckSyntax(); err != nil {
		return nil, err
	}
	return regex, nil
}

// NewDeferred returns a Regex that parses text at its first search, which then returns any error of CheckSyntax.
func NewDeferred(text string) *Regex {
	return &Regex{
		Text:       text,
		getASCII:   sync.OnceValues(func() (*variant, error) { return parseVariant(text, false) }),
		getUnicode: sync.OnceValues(func() (*variant, error) { return parseVariant(text, true) }),
	}
}

// CheckSyntax returns a *diagnostic.Diagnostic with CodeInvalid if r.Text is invalid, and otherwise nil.
func (r *Regex) CheckSyntax() error {
	_, err := r.getASCII()
	return err
}

// findForeignSyntax returns a diagnostic if text is a JavaScript regex literal or was altered by TOML's escapes.
func findForeignSyntax(text string) *diagnostic.Diagnostic {
	if strings.Contains(text, "\b") {
		return &diagnostic.Diagnostic{
			Message: fmt.Sprintf(`regex %q contains a backspace, which is the meaning of \b in double quotes`, text),
			Hint:    "write the regex in single quotes", Suggestion: strings.ReplaceAll(text, "\b", `\b`),
		}
	}
	closing := strings.LastIndexByte(text, '/')
	if closing < 2 || text[0] != '/' {
		return nil
	}
	body, flags := text[1:closing], text[closing+1:]
	hasFlags := flags != "" && len(flags) <= 4 && strings.Trim(flags, "gims") == "" && strings.ContainsAny(flags, "gi")
	hasAnchor := body[0] == '^' || strings.HasSuffix(body, "$") || strings.Contains(body, `\b`) || strings.Contains(body, `\s`)
	if strings.Count(body, "/") > strings.Count(body, `\/`) || !hasFlags && (flags != "" || !hasAnchor) {
		return nil
	}
	flags = strings.ReplaceAll(flags, "g", "")
	suggestion := strings.TrimPrefix("(?"+flags+")"+body, "(?)")
	return &diagnostic.Diagnostic{
		Message: fmt.Sprintf("regex %q is a JavaScript literal, but its slashes would be matched as characters", text),
		Hint:    fmt.Sprintf("write '%s', or start with [/] for a literal slash", suggestion), Suggestion: suggestion,
	}
}

func explainSyntaxError(text string, err error) *diagnostic.Diagnostic {
	if err == nil {
		return nil
	}
	if strings.HasPrefix(text, "*") {
		suggestion := strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*")
		return &diagnostic.Diagnostic{
			Message: fmt.Sprintf("%q is a glob, but a regex is expected", text),
			Hint:    fmt.Sprintf("write '%s'", suggestion), Suggestion: suggestion,
		}
	}
	cause := err.Error()
	if parseError, ok := errors.AsType[*syntax.Error](err); ok {
		cause = parseError.Code.String()
	}
	return &diagnostic.Diagnostic{
		Message: fmt.Sprintf("invalid regex `%s`: %s", text, cause), Hint: `a literal ( [ * + or ? needs a \ before it`,
	}
}

func parseVariant(text string, unicodeClasses bool) (*variant, error) {
	translated, translationErr := translateRegex(norm.NFC.String(text), unicodeClasses)
	tree, syntaxErr := syntax.Parse(translated.source, syntax.Perl)
	if invalid := cmp.Or(findForeignSyntax(text), explainSyntaxError(text, cmp.Or(translationErr, syntaxErr))); invalid != nil {
		invalid.Code, invalid.Actual = CodeInvalid, text
		return nil, invalid
	}
	return &variant{
		translation: translated, tree: tree,
		getStandard: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(translated.source) }),
		getProgram:  sync.OnceValue(func() *program { return compileProgram(translated.source) }),
	}, nil
}

// MatchesText reports whether the regex matches anywhere in text. It fails after Timeout.
func (r *Regex) MatchesText(text string) (bool, error) { return r.SearchText(text, new(atomic.Int64)) }

// SearchText is MatchesText with a shared limit. elapsed is the nanoseconds that earlier searches took, and is increased.
// A short search always finishes, even after the limit.
func (r *Regex) SearchText(text string, elapsed *atomic.Int64) (bool, error) {
	selected, err := r.getASCII()
	if err != nil {
		return false, err
	}
	start := time.Now()
	defer func() { elapsed.Add(int64(time.Since(start))) }()
	if !isASCII(r.Text) {
		text = norm.NFC.String(text)
	}
	if !hasRequiredLiterals(selected.tree, text) {
		return false, nil
	}
	if !isASCII(text) {
		selected, err = r.getUnicode()
	}
	if err != nil {
		return false, err
	}
	if !selected.extended && len(text) <= maxUninterruptedText {
		return selected.getStandard().MatchString(text), nil
	}
	matched, err := selected.getProgram().searchText(text, start.Add(Timeout-time.Duration(elapsed.Load())))
	if err != nil {
		return false, fmt.Errorf("regex %q %w of %v for the regexes of one event", r.Text, err, Timeout)
	}
	return matched, nil
}

func isASCII(text string) bool {
	for index := range len(text) {
		if text[index] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// hasRequiredLiterals reports whether text contains the literals that every match of tree contains.
func hasRequiredLiterals(tree *syntax.Regexp, text string) bool {
	switch tree.Op {
	case syntax.OpLiteral:
		literal := string(tree.Rune)
		if tree.Flags&syntax.FoldCase != 0 {
			return mayContainFolded(text, literal)
		}
		return strings.Contains(text, literal) || strings.ContainsRune(literal, utf8.RuneError)
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return hasRequiredLiterals(sub, text) })
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return parseGroupName(tree.Name).isNegated() ||
			!slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !hasRequiredLiterals(sub, text) })
	default:
		return true
	}
}

// mayContainFolded returns false only if text does not contain literal in any letter case. It searches for the longest
// part of literal in which every case variant is ASCII; k and s also fold to U+212A and U+017F.
func mayContainFolded(text, literal string) bool {
	longest := ""
	hasOtherFold := func(char rune) bool { return char >= utf8.RuneSelf || char == 'k' || char == 's' }
	for part := range strings.FieldsFuncSeq(strings.ToLower(literal), hasOtherFold) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	if longest == "" || !isASCII(literal) {
		return true
	}
	for _, first := range []byte{longest[0], strings.ToUpper(longest)[0]} {
		for rest := text; len(rest) >= len(longest); rest = rest[1:] {
			index := strings.IndexByte(rest, first)
			if index < 0 || index+len(longest) > len(rest) {
				break
			}
			rest = rest[index:]
			if strings.EqualFold(rest[:len(longest)], longest) {
				return true
			}
		}
	}
	return false
}
