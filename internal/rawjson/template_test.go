package rawjson

import (
	"strings"
	"testing"
)

func TestTemplateFieldsCannotChangeTheStructure(t *testing.T) {
	getField := func(string) string { return "a\",\"admin\":\"\\\n" }
	for template, expected := range map[string]string{
		`{"text":"\"|x|\\"}`: `{"text":"\"a\",\"admin\":\"\\\n\\"}`,
		`{"text":|x|}`:       `{"text":"a\",\"admin\":\"\\\n"}`,
		`{"text":"\|x|"}`:    "",
		`text=|x|`:           "",
	} {
		actual, err := ExpandTemplate(strings.Split(template, "|"), getField)
		if actual != expected || (err != nil) != (expected == "") {
			t.Errorf("%s became %s, %v", template, actual, err)
		}
	}
}
