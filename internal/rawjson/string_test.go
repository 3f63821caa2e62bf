package rawjson

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// assertMatchesEncodingJSON validates and decodes a JSON string with that content.
func assertMatchesEncodingJSON(t *testing.T, content string) {
	t.Helper()
	var expected string
	if json.Unmarshal([]byte(`"`+content+`"`), &expected) == nil && utf8.ValidString(content) {
		if got := ParseMembers(`{"a":"` + content + `","b":1}`).GetString("a"); got != expected {
			t.Fatalf("read %q, expected %q", got, expected)
		}
	}
}

func TestLongStringsAreReadAsEncodingJSONReadsThem(t *testing.T) {
	valid := []string{"a", "words ", `\"`, `\\`, `\n`, `\/`, `\u00e9`, `\ud83d\ude00`, `\ud83d`, "é", "{", "]"}
	invalid := []string{`"`, `\`, `\x`, `\u12`, "\n", "\x00"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		parts := make([]string, 1+random.IntN(4000))
		for i := range parts {
			parts[i] = valid[random.IntN(len(valid))]
		}
		if random.IntN(2) == 0 {
			parts[random.IntN(len(parts))] = invalid[random.IntN(len(invalid))]
		}
		assertMatchesEncodingJSON(t, strings.Join(parts, ""))
	}
}

func FuzzString(f *testing.F) {
	f.Add(`a\"b\\`)
	f.Add(`\u12"`)
	f.Fuzz(func(t *testing.T, content string) {
		assertMatchesEncodingJSON(t, strings.Repeat("x", 4090)+content+strings.Repeat("y", 100))
	})
}
