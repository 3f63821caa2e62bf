package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A groupKind is the function of a capture group in a translation. Constructs that Go's syntax lacks are encoded as
// capture groups whose name is the kind followed by a group number.
type groupKind byte

const (
	captureGroup       groupKind = 'c'
	atomicGroup        groupKind = 't'
	lookahead          groupKind = 'a'
	negativeLookahead  groupKind = 'A'
	lookbehind         groupKind = 'b'
	negativeLookbehind groupKind = 'B'
	backreference      groupKind = 'r'
	foldedReference    groupKind = 'R' // a case-insensitive backreference
	ifCaptured         groupKind = 'i'
	ifNotCaptured      groupKind = 'I'
)

// A group is a decoded capture group name.
type group struct {
	kind   groupKind
	number int // of the user's capture group that it defines or refers to
}

func parseGroupName(name string) group {
	if name == "" {
		return group{}
	}
	number, _ := strconv.Atoi(name[1:])
	return group{groupKind(name[0]), number}
}

func (g group) formatOpening() string { return "(?P<" + string(g.kind) + strconv.Itoa(g.number) + ">" }
func (g group) isNegated() bool       { return g.kind == negativeLookahead || g.kind == negativeLookbehind }
func (g group) isLookbehind() bool    { return g.kind == lookbehind || g.kind == negativeLookbehind }
func (g group) isLookahead() bool     { return g.kind == lookahead || g.kind == negativeLookahead }

// A translation is a regex in Go's syntax.
type translation struct {
	source   string
	extended bool // source has constructs that only a program can execute, or execute within a deadline
}

// A scope is an open group.
type scope struct {
	start             int // offset in translator.output
	condition         int // the group number that a conditional tests, until its else branch starts
	foldCase, verbose bool
}

type translator struct {
	translation
	unicodeClasses bool
	rest           string
	output         []byte
	atomStart      int      // offset in output of the operand of a following quantifier
	scopes         []scope  // the first is the whole regex
	groupNames     []string // of the user's capture groups; "" if unnamed
	err            error
}

// translateRegex converts text to Go's syntax. With unicodeClasses, \w, \d and \s also match non-ASCII characters.
func translateRegex(text string, unicodeClasses bool) (translation, error) {
	t := translator{unicodeClasses: unicodeClasses, rest: text, scopes: make([]scope, 1, 4), output: make([]byte, 0, len(text)+16)}
	for t.rest != "" && t.err == nil {
		t.translateToken()
	}
	t.source = string(t.output)
	return t.translation, t.err
}

// replacePrefix consumes size bytes of the input and appends replacement to the output.
func (t *translator) replacePrefix(size int, replacement string) {
	t.rest = t.rest[size:]
	t.output = append(t.output, replacement...)
}

func (t *translator) copyPrefix(size int) { t.replacePrefix(size, t.rest[:size]) }

func (t *translator) copyCharacter() {
	_, size := utf8.DecodeRuneInString(t.rest)
	t.copyPrefix(size)
}

// findDelimited returns the text between opening, at the start of the input, and closing, and the total size or 0.
func (t *translator) findDelimited(opening, closing string) (content string, size int) {
	rest, opened := strings.CutPrefix(t.rest, opening)
	if !opened {
		return "", 0
	}
	content, _, closed := strings.Cut(rest, closing)
	if !closed {
		return "", 0
	}
	return content, len(opening) + len(content) + len(closing)
}

func (t *translator) translateToken() {
	current := &t.scopes[len(t.scopes)-1]
	char, quantifierSize := t.rest[0], t.findQuantifier()
	switch {
	case current.verbose && char == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
		return
	case current.verbose && char <= ' ':
		t.rest = t.rest[1:]
		return
	case quantifierSize > 0:
		t.translateQuantifier(quantifierSize)
		return
	}
	t.atomStart = len(t.output)
	switch char {
	case '\\':
		t.translateEscape()
	case '[':
		t.translateClass()
	case '(':
		t.openGroup(*current)
	case ')':
		t.closeGroup()
	case '|':
		t.copyPrefix(1)
		t.startElseBranch(current, "")
	case '$':
		t.replacePrefix(1, `(?:$|\n\z)`)
	default:
		t.copyCharacter()
	}
}

func (t *translator) startElseBranch(current *scope, separator string) {
	if current.condition > 0 {
		t.replacePrefix(0, separator+group{ifNotCaptured, current.condition}.formatOpening()+")")
		current.condition = 0
	}
}

// findQuantifier returns the size of the quantifier at the start of the input, or 0.
func (t *translator) findQuantifier() int {
	if strings.IndexByte("*+?", t.rest[0]) >= 0 {
		return 1
	}
	bounds, size := t.findDelimited("{", "}")
	if strings.Trim(bounds, ",") == "" || strings.Trim(strings.Replace(bounds, ",", "", 1), "0123456789") != "" {
		return 0
	}
	return size
}

// translateQuantifier consumes a quantifier of size bytes, and its lazy or possessive suffix.
func (t *translator) translateQuantifier(size int) {
	if size == 1 {
		t.copyPrefix(1)
	} else {
		t.appendRepeat(t.rest[1 : size-1])
		t.rest = t.rest[size:]
	}
	if strings.HasPrefix(t.rest, "?") {
		t.copyPrefix(1)
	} else if strings.HasPrefix(t.rest, "+") { // possessive
		t.output = slices.Insert(t.output, t.atomStart, []byte(group{kind: atomicGroup}.formatOpening())...)
		t.replacePrefix(1, ")")
		t.extended = true
	}
}

// appendRepeat appends {bounds}. Counts above the limit of Go's syntax become several repeats of the operand.
func (t *translator) appendRepeat(bounds string) {
	const maxCount, maxTotalCount = 1000, 100_000
	minText, maxText, isRange := strings.Cut(bounds, ",")
	minimum, _ := strconv.Atoi(minText)
	maximum, _ := strconv.Atoi(maxText)
	if !isRange {
		maximum = minimum
	}
	unbounded := isRange && maxText == ""
	if max(minimum, maximum) > maxTotalCount {
		t.err = fmt.Errorf("repeat count exceeds %d", maxTotalCount)
		return
	}
	operand := string(t.output[t.atomStart:])
	for max(minimum, maximum) > maxCount && (unbounded || minimum <= maximum) {
		required := min(minimum, maxCount)
		t.output = fmt.Appendf(t.output, "{%d,%d}%s", required, maxCount, operand)
		minimum -= required
		maximum -= maxCount
		t.extended = true
	}
	t.output = fmt.Appendf(t.output, "{%d,", minimum)
	if !unbounded {
		t.output = strconv.AppendInt(t.output, int64(maximum), 10)
	}
	t.output = append(t.output, '}')
}

// translateEscape consumes an escape outside a character class.
func (t *translator) translateEscape() {
	reference, referenceSize := t.findDelimited(`\k<`, ">")
	_, quotedSize := t.findDelimited(`\Q`, `\E`)
	escaped := t.rest[1:min(2, len(t.rest))]
	switch {
	case referenceSize > 0:
		t.appendReference(referenceSize, reference)
	case quotedSize > 0:
		t.copyPrefix(quotedSize)
	case escaped >= "1" && escaped <= "9":
		t.appendReference(2, escaped)
	case escaped == "Z":
		t.replacePrefix(2, `(?:\n?\z)`)
	case escaped == "b" || escaped == "B":
		t.extended = t.extended || t.unicodeClasses // Go's word boundary is ASCII only
		t.copyPrefix(2)
	case escaped == "<" && len(t.rest) > 2 && isWordEdge(t.rest[2], "(["),
		escaped == ">" && len(t.output) > 0 && isWordEdge(t.output[len(t.output)-1], ")]"):
		// A word boundary in grep; other dialects mean the character.
		t.extended = t.extended || t.unicodeClasses
		t.replacePrefix(2, "(?:"+escaped+`|\b)`)
	case strings.ContainsAny(escaped, "wWdDsS"):
		t.replacePrefix(0, "(?-i:[")
		t.translateClassEscape()
		t.replacePrefix(0, "])")
	default:
		t.translateClassEscape()
	}
}

func isWordEdge(char byte, brackets string) bool {
	return isWordCharacter(rune(char)) || strings.IndexByte(brackets, char) >= 0
}

// translateClassEscape consumes an escape that is also valid in a character class.
func (t *translator) translateClassEscape() {
	escaped, size := utf8.DecodeRuneInString(t.rest[1:])
	_, bracedSize := t.findDelimited(t.rest[:1+size]+"{", "}")
	switch {
	case strings.ContainsRune("pPx", escaped) && bracedSize > 0:
		t.copyPrefix(bracedSize)
	case escaped == 'u' && len(t.rest) >= 6:
		t.replacePrefix(6, `\x{`+t.rest[2:6]+"}")
	case escaped == 'e':
		t.replacePrefix(2, `\x1b`)
	case escaped == 'b':
		t.replacePrefix(2, `\x08`)
	case strings.ContainsRune("wWdDsS", escaped):
		t.replacePrefix(2, t.formatShorthandClass(escaped))
	case size > 1:
		t.replacePrefix(1+size, string(escaped))
	default:
		t.copyPrefix(1 + size)
	}
}

// formatShorthandClass returns the members of \w, \W, \d, \D, \s or \S, for use between brackets.
func (t *translator) formatShorthandClass(letter rune) string {
	const word, space = `\pL\p{Mn}\p{Nd}\p{Pc}`, `\x85[:space:]\pZ`
	index := strings.IndexRune("wWdDsS", letter)
	if !t.unicodeClasses {
		return [...]string{`\w`, `\W`, `\d`, `\D`, "[:space:]", "[:^space:]"}[index]
	}
	members := [...]string{word, `\p{Nd}`, space}[index/2]
	if index%2 == 0 {
		return members
	}
	complement, _ := syntax.Parse("[^"+members+"]", syntax.Perl)
	var ranges []byte
	for bounds := range slices.Chunk(complement.Rune, 2) {
		ranges = fmt.Appendf(ranges, `\x{%x}-\x{%x}`, bounds[0], bounds[1])
	}
	return string(ranges)
}

// findPOSIXClass returns the size of the [:name:] at the start of the input, or 0.
func (t *translator) findPOSIXClass() int {
	name, size := t.findDelimited("[:", ":]")
	if name == "" || strings.Trim(name, "^abcdefghijklmnopqrstuvwxyz") != "" {
		return 0
	}
	return size
}

func (t *translator) translateClass() {
	if size := t.findPOSIXClass(); size > 0 { // the outer brackets are missing
		t.replacePrefix(size, "["+t.rest[:size]+"]")
		return
	}
	t.copyPrefix(1)
	if strings.HasPrefix(t.rest, "^") {
		t.copyPrefix(1)
	}
	for first := true; t.rest != ""; first = false {
		posixSize := t.findPOSIXClass()
		switch {
		case t.rest[0] == ']' && !first:
			t.copyPrefix(1)
			return
		case posixSize > 0:
			t.copyPrefix(posixSize)
		case t.rest[0] == '[':
			t.replacePrefix(1, `\[`)
		case t.rest[0] == '\\':
			t.translateClassEscape()
		default:
			t.copyCharacter()
		}
	}
}

// resolveGroup returns the number of the capture group with that name or number.
func (t *translator) resolveGroup(reference string) int {
	t.extended = true
	number, err := strconv.Atoi(reference)
	if err != nil {
		number = slices.Index(t.groupNames, reference) + 1
	}
	if number < 1 || number > len(t.groupNames) {
		t.err = fmt.Errorf("reference to undefined group %s", reference)
	}
	return number
}

func (t *translator) appendReference(size int, reference string) {
	kind := backreference
	if t.scopes[len(t.scopes)-1].foldCase {
		kind = foldedReference
	}
	t.replacePrefix(size, group{kind, t.resolveGroup(reference)}.formatOpening()+")")
}

// openGroup consumes the opening of a group. inner is a copy of the enclosing scope.
func (t *translator) openGroup(inner scope) {
	inner.start = len(t.output)
	inner.condition = 0
	if _, size := t.findDelimited("(?#", ")"); size > 0 {
		t.rest = t.rest[size:]
		return
	}
	if name, size := t.findDelimited("(?P=", ")"); size > 0 {
		t.appendReference(size, name)
		return
	}
	t.scopes = append(t.scopes, inner)
	for index, opening := range [...]string{"(?>", "(?=", "(?!", "(?<=", "(?<!"} {
		if strings.HasPrefix(t.rest, opening) {
			kind := [...]groupKind{atomicGroup, lookahead, negativeLookahead, lookbehind, negativeLookbehind}[index]
			t.replacePrefix(len(opening), group{kind: kind}.formatOpening())
			t.extended = true
			return
		}
	}
	if reference, size := t.findDelimited("(?(", ")"); size > 0 {
		number := t.resolveGroup(reference)
		t.scopes[len(t.scopes)-1].condition = number
		t.replacePrefix(size, "(?:"+group{ifCaptured, number}.formatOpening()+")")
		return
	}
	name, size := t.findDelimited("(?P<", ">")
	if size == 0 {
		name, size = t.findDelimited("(?<", ">")
	}
	if size == 0 && strings.HasPrefix(t.rest, "(?") {
		t.translateFlags()
		return
	}
	t.groupNames = append(t.groupNames, name)
	t.replacePrefix(max(size, 1), group{captureGroup, len(t.groupNames)}.formatOpening())
}

// translateFlags consumes (?flags) or (?flags: after openGroup has pushed a scope for it.
func (t *translator) translateFlags() {
	end := strings.IndexAny(t.rest, ":)")
	if end < 0 {
		t.err = errors.New("missing closing )")
		return
	}
	if t.rest[end] == ')' {
		t.scopes = t.scopes[:len(t.scopes)-1]
	}
	current := &t.scopes[len(t.scopes)-1]
	enabled, disabled, _ := strings.Cut(t.rest[2:end], "-")
	current.foldCase = (current.foldCase || strings.Contains(enabled, "i")) && !strings.Contains(disabled, "i")
	current.verbose = (current.verbose || strings.Contains(enabled, "x")) && !strings.Contains(disabled, "x")
	flags := strings.TrimSuffix(strings.ReplaceAll(t.rest[2:end], "x", ""), "-")
	t.replacePrefix(end+1, "(?"+flags+t.rest[end:end+1])
}

func (t *translator) closeGroup() {
	if last := len(t.scopes) - 1; last > 0 {
		t.startElseBranch(&t.scopes[last], "|")
		t.atomStart = t.scopes[last].start
		t.scopes = t.scopes[:last]
	}
	t.copyPrefix(1)
}
