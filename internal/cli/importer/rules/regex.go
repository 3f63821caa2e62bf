package rules

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A translator converts a Python regex to the dialect of hookify's filters.
type translator struct {
	rest        string // the input that has not been translated
	out         []byte
	openGroups  []int    // the offset in out of each unclosed group
	groupNames  []string // of the capturing groups; "" for an unnamed one
	pythonError string
	quantifier  *regexp.Regexp
	flags       *regexp.Regexp
}

// translateRegex converts pattern to a case-insensitive regex, as the plugin compiles it. pythonError is set if Python
// rejects pattern although hookify can accept it.
func translateRegex(pattern string) (regex, pythonError string) {
	t := translator{
		rest: pattern, quantifier: regexp.MustCompile(`^(?:[*+?]|\{\d+\}|\{\d*,\d*\})[?+]?`),
		flags: regexp.MustCompile(`^\(\?([aiLmsux]*)(-[imsx]+)?([:)])`),
	}
	for atStart := true; t.rest != ""; {
		atStart = t.translateToken(atStart)
	}
	regex = string(t.out)
	if strings.ContainsFunc(regex, unicode.IsLetter) && !strings.HasPrefix(regex, "(?i)") {
		regex = "(?i)" + regex
	}
	return regex, t.pythonError
}

// translateToken translates one token. atStart and the result report whether only flags have been read so far.
func (t *translator) translateToken(atStart bool) bool {
	if quantifier := t.quantifier.FindString(t.rest); quantifier != "" {
		t.replaceInput(len(quantifier), strings.Replace(quantifier, "{,", "{0,", 1))
		return false
	}
	switch t.rest[0] {
	case '\\':
		t.translateEscape()
	case '[':
		t.translateClass()
	case '(':
		return t.openGroup(atStart)
	case ')':
		t.closeGroup()
	default:
		t.copyCharacter()
	}
	return false
}

// replaceInput consumes byteCount bytes of input, and outputs text.
func (t *translator) replaceInput(byteCount int, text string) {
	// A filter would parse [:space:] as a POSIX class, which Python does not have.
	if text == ":" && len(t.out) > 0 && t.out[len(t.out)-1] == '[' {
		text = `\:`
	}
	t.rest = t.rest[byteCount:]
	t.out = append(t.out, text...)
}

func (t *translator) copyCharacter() {
	_, size := utf8.DecodeRuneInString(t.rest)
	t.replaceInput(size, t.rest[:size])
}

func (t *translator) setPythonError(message string) { t.pythonError = cmp.Or(t.pythonError, message) }

func (t *translator) translateEscape() {
	char, size := utf8.DecodeRuneInString(t.rest[1:])
	code, err := strconv.ParseInt(t.rest[1+size:min(len(t.rest), 10)], 16, 32)
	switch {
	case char == 'Z':
		t.replaceInput(2, `\z`)
	case char == 'U' && len(t.rest) >= 10 && err == nil:
		t.replaceInput(10, regexp.QuoteMeta(string(rune(code))))
	case size > 1 || strings.ContainsRune(`_<'`, char): // a literal in Python, escaped or not
		t.replaceInput(1+size, string(char))
	default:
		if unicode.IsLetter(char) && !strings.ContainsRune("AbBdDsSwWafnrtvxuN", char) {
			t.setPythonError(`Python has no \` + string(char))
		}
		t.replaceInput(1+size, t.rest[:1+size])
	}
}

func (t *translator) translateClass() {
	t.copyCharacter()
	if strings.HasPrefix(t.rest, "^") {
		t.copyCharacter()
	}
	for first := true; t.rest != ""; first = false {
		switch char := t.rest[0]; {
		case char == ']' && !first:
			t.copyCharacter()
			return
		case char == '[' || char == ']':
			t.replaceInput(1, `\`+string(char))
		case char == '\\':
			t.translateEscape()
		default:
			t.copyCharacter()
		}
	}
}

// openGroup translates the start of a group. Named groups become numbered, since the dialects number them differently.
func (t *translator) openGroup(atStart bool) bool {
	peekDelimited := func(opening, closing string) (name string, size int) {
		if rest, ok := strings.CutPrefix(t.rest, opening); ok {
			if name, _, ok := strings.Cut(rest, closing); ok {
				return name, len(opening + name + closing)
			}
		}
		return "", 0
	}
	getGroupNumber := func(name string) string {
		if index := slices.Index(t.groupNames, name); index >= 0 {
			return strconv.Itoa(index + 1)
		}
		return name
	}
	if _, size := peekDelimited("(?#", ")"); size > 0 {
		t.replaceInput(size, "")
		return atStart
	}
	if name, size := peekDelimited("(?P=", ")"); size > 0 {
		t.replaceInput(size, `\k<`+getGroupNumber(name)+">")
		return false
	}
	flags := t.flags.FindStringSubmatch(t.rest)
	if flags != nil {
		flags[1] = strings.NewReplacer("a", "", "L", "", "u", "").Replace(flags[1])
	}
	if flags != nil && flags[3] == ")" {
		if !atStart || flags[2] != "" {
			t.setPythonError("Python 3.11 and later accept " + flags[0] + " only at the start")
		}
		t.replaceInput(len(flags[0]), strings.TrimPrefix("(?"+flags[1]+flags[2]+")", "(?)"))
		return atStart
	}
	t.openGroups = append(t.openGroups, len(t.out))
	if name, size := peekDelimited("(?P<", ">"); size > 0 {
		t.groupNames = append(t.groupNames, name)
		t.replaceInput(size, "(")
	} else if name, size := peekDelimited("(?(", ")"); size > 0 {
		t.replaceInput(size, "(?("+getGroupNumber(name)+")")
	} else if flags != nil {
		t.replaceInput(len(flags[0]), "(?"+flags[1]+flags[2]+":")
	} else if rest, special := strings.CutPrefix(t.rest, "(?"); special {
		if len(rest) > 1 && rest[0] == '<' && rest[1] != '=' && rest[1] != '!' {
			t.setPythonError("Python writes a named group as (?P<name>)")
		}
		t.replaceInput(2, "(?")
	} else {
		t.groupNames = append(t.groupNames, "")
		t.copyCharacter()
	}
	return false
}

func (t *translator) closeGroup() {
	if last := len(t.openGroups) - 1; last >= 0 {
		group := string(t.out[t.openGroups[last]:])
		t.openGroups = t.openGroups[:last]
		if strings.HasPrefix(group, "(?<=") || strings.HasPrefix(group, "(?<!") {
			if body, err := syntax.Parse(group[len("(?<="):], syntax.Perl); err == nil && computeWidth(body) < 0 {
				t.setPythonError("Python requires a lookbehind of fixed width")
			}
		}
	}
	t.copyCharacter()
}

// computeWidth returns the number of characters that regex matches, or -1 if that varies.
func computeWidth(regex *syntax.Regexp) int {
	widths := make([]int, len(regex.Sub))
	total := 0
	for i, sub := range regex.Sub {
		widths[i] = computeWidth(sub)
		if widths[i] < 0 {
			return -1
		}
		total += widths[i]
	}
	switch op := regex.Op; {
	case op == syntax.OpLiteral:
		return len(regex.Rune)
	case op == syntax.OpCharClass, op == syntax.OpAnyChar, op == syntax.OpAnyCharNotNL:
		return 1
	case op == syntax.OpAlternate && slices.Min(widths) == slices.Max(widths):
		return widths[0]
	case op == syntax.OpRepeat && regex.Min == regex.Max:
		return total * regex.Min
	case op == syntax.OpConcat, op == syntax.OpCapture, total == 0:
		return total
	}
	return -1
}

// quoteLiteral returns a regex that matches text literally.
func quoteLiteral(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "[:", `[\:`) }
