package rawjson

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestBuildingAndEditing(t *testing.T) {
	const object = `{"a":1.0e3,"b":"x\u0026","c":{ "d": [1, "]"] },"e":null}`
	members := ParseMembers(object)
	for i, c := range []struct{ got, expected string }{
		{QuoteString("a && <b> \"é\"\n\x01"), `"a && <b> \"é\"\n\u0001"`},
		{QuoteStrings(nil), "[]"},
		{QuoteStrings([]string{"a", ""}), `["a",""]`},
		{NewObject().AddString("a", "").AddInt("b", 0).AddBool("c", false).AddRaw("d", "").FormatJSON(), "{}"},
		{NewObject().AddString("a", "x").AddInt("b", -1).AddBool("c", true).AddRaw("d", "[]").FormatJSON(), `{"a":"x","b":-1,"c":true,"d":[]}`},
		{members.GetRaw("c"), `{ "d": [1, "]"] }`},
		{members.GetString("none", "e", "b"), "x&"},
		{members.SetRaw("c", "").SetRaw("a", "2").SetString("f", "y").FormatJSON(), `{"a":2,"b":"x\u0026","e":null,"f":"y"}`},
		{members[:2].RenameKey("a", "z").RenameKey("none", "b").FormatJSON(), `{"b":"x\u0026","z":1.0e3}`},
		{members.FormatJSON(), object},
		{ParseMembers(`["a","b"]`).FormatJSON(), "{}"},
		{ParseMembers(`{"a":1,"b":2,"a":3}`).GetRaw("a"), "3"},
		{ParseMembers(`{"a":1,"b":2,"a":3}`).SetRaw("a", "").FormatJSON(), `{"b":2}`},
		{CanonicalizeValue(` { "b": [ "\u0061" ], "a": 12345678901234567890 }`), `{"a":12345678901234567890,"b":["a"]}`},
		{CompactLines("{\r\n \"a\": \"b c\"\r\n}"), `{"a":"b c"}`},
		{CompactLines(`{ "a": 1 }`), `{ "a": 1 }`},
	} {
		if c.got != c.expected {
			t.Errorf("case %d: got %s, expected %s", i, c.got, c.expected)
		}
	}
}

func TestIsEqual(t *testing.T) {
	if !IsEqual(`{"a":1,"b":"&"}`, `{ "b":"\u0026", "a":1 }`) || IsEqual("[1,2]", "[2,1]") || IsEqual("", "null") {
		t.Error("IsEqual returned a wrong result")
	}
}

func decodeValue(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return value
}

func FuzzAgainstTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":{"b":[1,"\\"]},"":null,"a":-0}`, "{ \"\\ud83d\\ude00\" :\ttrue\n}", `{"a"`, `"\u0000"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		members := ParseMembers(text)
		if !utf8.ValidString(text) {
			return
		}
		if quoted := QuoteString(text); decodeValue(t, quoted) != text || UnquoteString(quoted) != text {
			t.Errorf("quoted as %s", quoted)
		}
		if !json.Valid([]byte(text)) {
			return
		}
		expected := decodeValue(t, text)
		variants := []string{CanonicalizeValue(text), CompactLines(text)}
		if object, ok := expected.(map[string]any); ok {
			variants = append(variants, members.FormatJSON())
			for key, value := range object {
				if got := decodeValue(t, members.GetRaw(key)); !reflect.DeepEqual(got, value) {
					t.Errorf("%q is %v", key, got)
				}
			}
		}
		for _, variant := range variants {
			if !reflect.DeepEqual(decodeValue(t, variant), expected) {
				t.Errorf("it became %s", variant)
			}
		}
	})
}
