package decode

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"hookify/internal/diagnostic"
)

// listPositions returns "key:line" for each descendant of node, in order.
func listPositions(node *Node) (positions []string) {
	for _, item := range node.Items {
		positions = append(positions, fmt.Sprint(item.Key, ":", item.GetLine()))
		positions = append(positions, listPositions(item)...)
	}
	return positions
}

func TestTOMLKeepsOrderLinesAndLiterals(t *testing.T) {
	node, err := ParseTOML("a.toml", `z = """
a = "[{#""""  # ]
'y=' = [ # [
  { b.c = 1.50 },
  { a = '\' }, [],
]
[[s]]
n = 1979-05-27 07:32:00Z # date
[s.t]
[[ s ]]
n = 0x10
[s.t]
k = +1_0e3
`)
	if err != nil {
		t.Fatal(err)
	}
	expected := `{"z":"a = \"[{#\"","y=":[{"b":{"c":1.50}},{"a":"\\"},[]],"s":[{"n":"1979-05-27 07:32:00Z","t":{}},{"n":16,"t":{"k":10e3}}]}`
	if actual := node.FormatJSON(); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
	expected = "z:1 y=:3 y=:4 b:4 c:4 y=:5 a:5 y=:5 s:7 s:7 n:8 t:9 s:10 n:11 t:12 k:13"
	if actual := strings.Join(listPositions(node), " "); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestInvalidDocumentKeepsValidStatements(t *testing.T) {
	for _, c := range []struct {
		text     string
		code     diagnostic.Code
		line     int
		expected string
	}{
		{"a = 1\nb = 10s\n[log]\nc = false", CodeSyntaxError, 2, `{"a":1,"log":{"c":false}}`},
		{"[log]\na = 1\n[log]\nb = 2", CodeDuplicateKey, 3, `{"log":{"a":1,"b":2}}`},
		{"[x]\n[log\na = 1\n[y]\nb = 2", CodeSyntaxError, 2, `{"x":{},"y":{"b":2}}`},
		{"a = ['x'\nb = 2\n", CodeSyntaxError, 2, `{"b":2}`},
		{"a = 'x\nb = 2\n", CodeSyntaxError, 1, `{"b":2}`},
		{"a = [\n'x'\n'y'\n]\nb = 2", CodeSyntaxError, 3, `{"b":2}`},
		{"a = 1\n\nb =\nc = 3", CodeSyntaxError, 3, `{"a":1,"c":3}`},
		{"when.a = 1\nwhen = 'b'", CodeDuplicateKey, 2, `{"when":{"a":1}}`},
		{"when.a = 1\nwhen = { b = 2 }", CodeDuplicateKey, 2, `{"when":{"a":1}}`},
		{"a = ['x']\na.b = 1", CodeDuplicateKey, 2, `{"a":["x"]}`},
		{"{\"a\": 1,\n\"b\": {\"c\": true,},\n}", CodeSyntaxError, 2, `{"a":1,"b":{"c":true}}`},
	} {
		parse := ParseTOML
		if c.text[0] == '{' {
			parse = ParseJSON
		}
		node, err := parse("a", c.text)
		found := diagnostic.ConvertErrors(err)
		if len(found) != 1 || found[0].Code != c.code || found[0].Line != c.line || node.FormatJSON() != c.expected {
			t.Errorf("%q: got %s and %v", c.text, node.FormatJSON(), err)
		}
	}
}

func TestInvalidValueLeavesFieldUnchanged(t *testing.T) {
	node, _ := ParseTOML("a.toml", "async = 'no'\nname = 1\npaths = ['a', 1]\ncount = 2\ntimout = 1")
	actual := settings{Name: "old", Paths: []string{"old"}}
	found := diagnostic.ConvertErrors(node.DecodeValidKeys(&actual))
	if expected := (settings{Name: "old", Paths: []string{"old"}, Count: 2}); !reflect.DeepEqual(actual, expected) || len(found) != 4 {
		t.Fatalf("got %+v and %v", actual, found)
	}
	if last := found[3]; last.Code != CodeUnknownKey || last.Actual != "timout" || last.Suggestion != "timeout" {
		t.Errorf("got %#v", last)
	}
}

func TestSplitFrontMatter(t *testing.T) {
	for content, expected := range map[string]FrontMatter{
		"\n--- \na---b\n---\nbody\n---\n": {Header: "\n\na---b\n", Body: "body\n---\n", Line: 2, IsClosed: true},
		"---\na":                          {Body: "---\na", Line: 1},
		"text\n---\na\n---\n":             {Body: "text\n---\na\n---\n"},
	} {
		if actual := SplitFrontMatter(content, "---"); actual != expected {
			t.Errorf("%q: got %+v, expected %+v", content, actual, expected)
		}
	}
}

// generateValue returns a random value whose keys and strings consist of TOML's punctuation.
func generateValue(random *rand.Rand, depth int) any {
	generateText := func() (text string) {
		for range 1 + random.IntN(4) {
			text += string("a.=,#[]{}'\"\\ \n"[random.IntN(14)])
		}
		return text
	}
	switch kind := random.IntN(5); {
	case depth == 0 || depth < 4 && kind < 2:
		table := map[string]any{}
		for range random.IntN(4) {
			table[generateText()] = generateValue(random, depth+1)
		}
		return table
	case depth < 4 && kind == 2:
		list := []any{}
		for range random.IntN(4) {
			list = append(list, generateValue(random, depth+1))
		}
		return list
	case kind == 3:
		return float64(random.IntN(100)) / 4
	}
	return generateText()
}

func TestEncodedDocumentRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		expected := generateValue(random, 0)
		text, err := toml.Marshal(expected)
		if err != nil {
			t.Fatal(err)
		}
		node, err := ParseTOML("a.toml", string(text))
		var actual any
		if err != nil || json.Unmarshal([]byte(node.FormatJSON()), &actual) != nil || !reflect.DeepEqual(actual, expected) {
			t.Fatalf("%s\nwas read as %s, %v", text, node.FormatJSON(), err)
		}
	}
}

// Blanking the plain strings must change neither the validity of a document nor its values.
func TestParseTOMLAgreesWithTheLibraryOnStrings(t *testing.T) {
	parts := []string{`"`, `"`, `'`, `"""`, `'''`, `\`, `\n`, "a", "b c", "é", "\t", "\x7f", "\n", " ", "#", ",", "]", "=", ".", `"x"`, `'y'`}
	random := rand.New(rand.NewPCG(3, 4))
	validCount := 0
	for range 30_000 {
		var literal string
		for range 1 + random.IntN(5) {
			literal += parts[random.IntN(len(parts))]
		}
		text := fmt.Sprintf([]string{"k = %s", "k = [%s]\n", "k = { %s = 'v' }", "%s = 'v'\nk = ''"}[random.IntN(4)], literal)
		var expected map[string]any
		_, expectedErr := toml.Decode(text, &expected)
		root, err := ParseTOML("a.toml", text)
		if (err == nil) != (expectedErr == nil) {
			t.Fatalf("%q: got %v, expected %v", text, err, expectedErr)
		}
		if err != nil {
			continue
		}
		validCount++
		var actual map[string]any
		if err := json.Unmarshal([]byte(root.FormatJSON()), &actual); err != nil || fmt.Sprint(actual) != fmt.Sprint(expected) {
			t.Fatalf("%q: got %v, %v; expected %v", text, actual, err, expected)
		}
	}
	if validCount < 500 {
		t.Errorf("only %d documents were valid", validCount)
	}
}
