package jsonedit

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAddAndRemove(t *testing.T) {
	for _, test := range []struct{ name, text, expected string }{
		{"blank", "", "{\n  \"a\": [\n    1\n  ]\n}"},
		{"empty object", "{}\n", "{\"a\": [\n  1\n]}\n"},
		{"empty array", "{\n  \"a\": []\n}", "{\n  \"a\": [1]\n}"},
		{"one line", `{"b":"&<>"}`, `{"b":"&<>", "a": [ 1 ]}`},
		{"four spaces", "{\n    \"a\": [\n        0\n    ]\n}", "{\n    \"a\": [\n        0,\n        1\n    ]\n}"},
		{"tabs, CRLF and a BOM", byteOrderMark + "{\r\n\t\"b\": 0\r\n}", byteOrderMark + "{\r\n\t\"b\": 0,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}"},
		{"comment", "{\n \"b\": 0 // why\n}", "{\n \"b\": 0, // why\n \"a\": [\n  1\n ]\n}"},
		{"repeated key", `{"a":[], "a":[0]}`, `{"a":[], "a":[0, 1]}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := AddValue(test.text, Path{"a", End}, "1")
			if err != nil || actual != test.expected {
				t.Fatalf("Add = %q, %v; expected %q", actual, err, test.expected)
			}
			checkRoundTrip(t, test.text, []string{"a"}, false)
		})
	}
}

func TestRemoveAndRestore(t *testing.T) {
	const text = "{\n  \"a\": [\n    {\n      \"x\": 0\n    },\n    \"b\",\n    []\n  ]\n}\n"
	for i, value := range []string{`{"x":0}`, `"b"`, `[]`} {
		path := Path{"a", strconv.Itoa(i)}
		without, err := RemoveValues(text, path)
		if err != nil || gjson.Get(without, "a.#").Int() != 2 {
			t.Fatalf("Remove(%s) = %q, %v", path, without, err)
		}
		if actual, err := AddValue(without, path, value); actual != text {
			t.Errorf("Add(%s) = %q, %v", path, actual, err)
		}
	}
}

func TestRemoveKeepsComments(t *testing.T) {
	for text, expected := range map[string]string{
		"{ // c\n \"a\": 1}":            "{ // c\n }",
		"{\"a\": 1 /* c */, \"b\": 2}":  "{ /* c */\"b\": 2}",
		"{\"b\": 2, // c\n \"a\": 1\n}": "{\"b\": 2 // c\n}",
	} {
		if actual, err := RemoveValues(text, Path{"a"}); actual != expected {
			t.Errorf("Remove(%q) = %q, %v; expected %q", text, actual, err, expected)
		}
	}
}

func TestErrors(t *testing.T) {
	getAddError := func(text string, path ...string) error { _, err := AddValue(text, path, "1"); return err }
	_, absent := RemoveValues(`{"a":[]}`, Path{"a", "0"})
	for expected, err := range map[string]error{
		"the top level must be an object": getAddError("[]", "a"),
		`"a" must be an object`:           getAddError(`{"a":null}`, "a", "b"),
		`"a" must be an array`:            getAddError(`{"a":{}}`, "a", End),
		`"a" already exists`:              getAddError(`{"a":0}`, "a"),
		`"a.0" does not exist`:            absent,
		"line 2, column 2":                CheckSyntax("f", "{\n // c\n}", false),
		"line 3, column 1":                CheckSyntax("f", "{ // c\n\"a\": 1,\n}", true),
		"line 1, column 4":                CheckSyntax("f", byteOrderMark+"{} /* open", true),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %s", err, expected)
		}
	}
}

// checkRoundTrip appends to the list under each key, and removes the values again in either order.
func checkRoundTrip(t *testing.T, text string, keys []string, inReverse bool) {
	t.Helper()
	edited, paths := text, []Path{}
	for _, key := range keys {
		added, err := AddValue(edited, Path{key, End}, `{"mine":[true]}`)
		if err != nil {
			continue // the key has a value of another type
		}
		if err := CheckSyntax("f", added, true); err != nil {
			t.Fatalf("adding to %q gave %q: %v", edited, added, err)
		}
		path := Path{key, strconv.Itoa(len(ParseFile("f", added).GetChild(key).ListChildren()) - 1)}
		if edited, paths = added, append(paths, path); inReverse {
			paths = append([]Path{path}, paths[:len(paths)-1]...)
		}
	}
	for _, path := range paths {
		var err error
		if edited, err = RemoveValues(edited, path); err != nil || CheckSyntax("f", edited, true) != nil {
			t.Fatalf("removing %s from what was %q gave %q, %v", path, text, edited, err)
		}
	}
	if edited != text {
		t.Fatalf("%q was restored as %q", text, edited)
	}
}

func TestRoundTripOfRandomFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	chooseText := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	generateGap := func() string {
		return chooseText("", "", " ", "\n", "\n  ", "\r\n\t", " // c,]\n", "/* \" */", " \n\n ")
	}
	var generateValue func(kind string, depth int) string
	generateValue = func(kind string, depth int) string {
		if kind == "" || depth == 0 {
			return chooseText("1", "null", `"//"`, `"é\""`)
		}
		items := make([]string, random.IntN(3))
		for i := range items {
			if items[i] = generateGap(); kind == "{}" {
				items[i] += chooseText(`"a"`, `"b"`, `"z"`) + generateGap() + ":" + generateGap()
			}
			items[i] += generateValue(chooseText("", "[]", "[]", "{}"), depth-1) + generateGap()
		}
		return kind[:1] + strings.Join(items, ",") + generateGap() + kind[1:]
	}
	for i := range 5000 {
		checkRoundTrip(t, chooseText("", byteOrderMark)+generateGap()+generateValue("{}", 3)+generateGap(), []string{"a", "b", "c"}, i%2 == 0)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "\n", "{}", `{"a":[ ]}`, byteOrderMark + "{\r\n\t\"b\": [1] // c\r\n}", "{/**/}//"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, inReverse bool) {
		if CheckSyntax("f", text, true) == nil {
			checkRoundTrip(t, text, []string{"a", "b", "c"}, inReverse)
		}
	})
}

func TestBatchEditsEqualSingleEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	removeSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	gaps := []string{"", " ", "\n  ", " // c\n", "/* c */"}
	for range 3000 {
		var items []string
		var paths []Path
		for i := range 1 + random.IntN(4) {
			items = append(items, gaps[random.IntN(len(gaps))]+strconv.Itoa(i)+gaps[random.IntN(len(gaps))])
			if random.IntN(3) > 0 {
				paths = append(paths, Path{"a", strconv.Itoa(i)})
			}
		}
		text := `{"b": 0, "a": [` + strings.Join(items, ",") + "]}"
		actual, err := RemoveValues(text, paths...)
		expected := text
		for _, path := range slices.Backward(paths) {
			expected, _ = RemoveValues(expected, path)
		}
		if err != nil || removeSpace(actual) != removeSpace(expected) || CheckSyntax("f", actual, true) != nil {
			t.Fatalf("RemoveValues(%q, %v) = %q, %v; expected %q", text, paths, actual, err, expected)
		}
	}
	actual, err := AddValue("{\n  \"a\": [\n    0\n  ]\n}", Path{"a", End}, "1", "2")
	if expected := "{\n  \"a\": [\n    0,\n    1,\n    2\n  ]\n}"; err != nil || actual != expected {
		t.Errorf("AddValue = %q, %v; expected %q", actual, err, expected)
	}
}

func TestAddVerbatimFormatsOnlyCreatedContainers(t *testing.T) {
	actual, err := AddVerbatim("", Path{"a", End}, `{"b":[1]}`)
	if expected := "{\n  \"a\": [\n    {\"b\":[1]}\n  ]\n}"; err != nil || actual != expected {
		t.Errorf("AddVerbatim = %q, %v; expected %q", actual, err, expected)
	}
}
