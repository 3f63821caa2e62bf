package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hookify/internal/diagnostic"
)

func newElapsed(duration time.Duration) *atomic.Int64 {
	var elapsed atomic.Int64
	elapsed.Store(int64(duration))
	return &elapsed
}

func matchText(t *testing.T, pattern, text string) bool {
	t.Helper()
	regex, err := Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	matched, err := regex.SearchText(text, newElapsed(-time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	return matched
}

func TestSyntax(t *testing.T) {
	for _, c := range []struct{ pattern, matching, other string }{
		{`^[[:graph:]]+$`, "a!~", "a b"},
		{`^[[:print:]]+$`, "a b", "a\tb"},
		{`[[:cntrl:]]`, "a\x07", "control"},
		{`[^[:ascii:]]`, "café", "cafe [ascii]"},
		{`^[[:^alpha:][:upper:]]$`, "1", "a"},
		{`a[:space:]b`, "a\tb", "asb"},
		{`\<TODO\>`, "a TODO: b", "TODOS"},
		{`\<div\>x`, "<div>x", "divx"},
		{`=\>`, "a => b", "a =b"},
		{`^ab{,2}c`, "abbc", "abbbc"},
		{`a{,}|b{x}`, "b{x}", "b"},
		{`^.{2500,}$`, strings.Repeat("x", 2500), strings.Repeat("x", 2499)},
		{`^(ab){1500,2100}$`, strings.Repeat("ab", 2100), strings.Repeat("ab", 2101)},
		{`^(?!Read)`, "Edit", "Read"},
		{`^(?=.*a)(?=.*b)`, "ba", "aa"},
		{`(?<!sudo )\bls`, "sudo -n ls", "sudo ls"},
		{`(?<=^\s*#.*)TODO`, "  # a TODO", "x # TODO"},
		{`(?<=a(?!c).)d`, "abd", "acd"},
		{`^(?:(?!ab).)*$`, "aacb", "aabb"},
		{`^(?:(?!a)\w){2}a`, "bca", "baa"},
		{`(['"]).*\1`, `"a"`, `"a'`},
		{`(?i)(?P<word>a\w) (?P=word)`, "ab AB", "ab ac"},
		{`(?<word>a\w) \k<word>`, "ab ab", "ab aB"},
		{`^(a)?(?(1)b|c)$`, "c", "ac"},
		{`^(a)?(?(1)b)c$`, "abc", "ac"},
		{`^(?>a+)b|^c++c`, "aab", "ccc"},
		{"(?x) a \\  b # comment\n c", "a bc", "abc"},
		{`a(?#note)b`, "ab", "a b"},
		{`\.go$`, "a.go\n", "a.go\nb"},
		{`(?m)^b$`, "a\nb\nc", "ab"},
		{`^\w+\s\d$`, "größe\u00a0٣", "größe-3"},
		{`\bü`, "a ü", "aü"},
		{`^[\W_]+$`, "_→", "é"},
		{`[\w-.]+@`, "-@", " @"},
		{`\u00e9\_`, "é_", "e_"},
		{"cafe\u0301", "caf\u00e9", "cafe"},
		{"caf\u00e9", "cafe\u0301", "cafe"},
		{`(?i)ask`, "a\u017f\u212a", "as"},
		{`/src/ui`, "/src/ui/a", "src"},
		{`/tmp/`, "/tmp/a", "tmp"},
		{`(npm|go) test`, strings.Repeat("no go ", 100_000) + "npm test", strings.Repeat("no go ", 100_000) + "npm  test"},
		{`(?<=é)(?!a).`, "éü", "éa"},
		{`^(?:a|bc)*c?end`, strings.Repeat("abc", 100_000) + "end", strings.Repeat("abc", 100_000) + "xend"},
	} {
		if !matchText(t, c.pattern, c.matching) || matchText(t, c.pattern, c.other) {
			t.Errorf("%s: expected a match of %.40q and none of %.40q", c.pattern, c.matching, c.other)
		}
	}
}

func TestCompileSuggestsCorrection(t *testing.T) {
	for pattern, expected := range map[string]string{
		`/push/i`: `(?i)push`, `/a\/b/gm`: `(?m)a\/b`, `/^git push/`: `^git push`, `*.go`: `.*\.go`, "\brm": `\brm`,
		`(`: "", `(a)\2`: "", `a{200000}`: "", `(?z)`: "", `a\`: "",
	} {
		_, err := Compile(pattern)
		actual, ok := errors.AsType[*diagnostic.Diagnostic](err)
		if !ok || actual.Code != CodeInvalid || actual.Suggestion != expected {
			t.Errorf("%q: got %#v, expected the suggestion %q", pattern, err, expected)
		}
	}
}

func TestSearchStopsAtDeadline(t *testing.T) {
	regex, _ := Compile(`^(?=x)(x+)+y`)
	if _, err := regex.SearchText(strings.Repeat("x", 60)+"!y", newElapsed(Timeout)); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v, expected ErrTimeout", err)
	}
	if matched, err := regex.SearchText("xxy", newElapsed(time.Hour)); !matched || err != nil {
		t.Errorf("a short search after the deadline: got %v, %v", matched, err)
	}
}

// assertEnginesAgree compares the prefilter and the backtracking program with package regexp.
func assertEnginesAgree(t *testing.T, pattern, text string) {
	t.Helper()
	ascii, err := parseVariant(pattern, false)
	if err != nil {
		return
	}
	actual, err := ascii.getProgram().searchText(text, time.Now().Add(100*time.Millisecond))
	if err != nil {
		return
	}
	if actual && !hasRequiredLiterals(ascii.tree, text) {
		t.Fatalf("%q on %q: the prefilter rejects a match", pattern, text)
	}
	if ascii.extended || !isASCII(text) {
		return
	}
	if expected := regexp.MustCompile(ascii.source).MatchString(text); actual != expected {
		t.Fatalf("%q on %q: got %v, expected %v", pattern, text, actual, expected)
	}
}

func TestEnginesAgree(t *testing.T) {
	tokens := strings.Fields(`a b A ab . * + ? | ( ( ) ) ) (?i) (?: (?= (?! (?<= [ab] [^a] [ ] - ^ $ \s \b \. \\ \< {2} {,2} { é \n \z \1 k s`)
	letters := []string{"a", "a", "b", "A", "B", ".", " ", "\n", `\`, "é", "<", "]", "-", "{", "\u212a", "\u017f"}
	random := rand.New(rand.NewPCG(3, 4))
	joinRandom := func(choices []string, maxCount int) (joined string) {
		for range random.IntN(maxCount) {
			joined += choices[random.IntN(len(choices))]
		}
		return joined
	}
	for range 50000 {
		assertEnginesAgree(t, joinRandom(tokens, 8), joinRandom(letters, 8))
	}
}

func FuzzEnginesAgree(f *testing.F) {
	f.Add(`(?i)drop\s+table`, "DROP Table")
	f.Add(`(a*)*(?<!b|c{2})\1$`, "aab")
	f.Add(`(?x)a(b|c)++\.`, "acb.")
	f.Fuzz(assertEnginesAgree)
}
