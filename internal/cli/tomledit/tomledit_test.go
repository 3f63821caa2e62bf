package tomledit

import (
	"os"
	"path/filepath"
	"testing"
)

const refused = "(refused)"

// applyEdit returns the text of a document with content after edit, or refused.
func applyEdit(t *testing.T, content string, edit func(*Document) error) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.local.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	document, err := OpenDocument(path)
	if err != nil || edit(document) != nil {
		return refused
	}
	return document.New
}

func TestSetValuePreservesOtherBytes(t *testing.T) {
	const disabled = "[hook.\"a/b.sh\"]\nenabled = false\n"
	for content, expected := range map[string]string{
		"":                                    disabled,
		"timeout = 5":                         "timeout = 5\n\n" + disabled,
		"\ufeff# mine\r\n":                    "\ufeff# mine\r\n\r\n[hook.\"a/b.sh\"]\r\nenabled = false\r\n",
		"[hook.'a/b.sh']\nlock = true\n":      "[hook.'a/b.sh']\nenabled = false\nlock = true\n",
		"hook.'a/b.sh'.enabled=true # true\n": "hook.'a/b.sh'.enabled=false # true\n",
		"hook.'a/b.sh' = { lock = true }\n":   refused,
		"[hook.'a/b.sh']\rlock = true\r":      "[hook.'a/b.sh']\nenabled = false\nlock = true\n",
		"\xff\xfe#\x00\n\x00":                 "#\n\n" + disabled,
		"timeout: 5\n":                        refused,
	} {
		actual := applyEdit(t, content, func(d *Document) error { return d.SetValue([]string{"hook", "a/b.sh"}, "enabled", "false") })
		if actual != expected {
			t.Errorf("%q became %q, expected %q", content, actual, expected)
		}
	}
}

func TestDeleteNodePreservesOtherBytes(t *testing.T) {
	for content, expected := range map[string]string{
		"x = 1\n":                                 "x = 1\n",
		"[t]\na = 1 # note\n# about b\nb = 2\n":   "[t]\n# about b\nb = 2\n",
		"[t]\r\na = [\r\n 1,\r\n]\r\n\r\n[u]\r\n": "[t]\r\n\r\n[u]\r\n",
		"x = 1\n\n# about a\n[t.a]\nk = '''\n[u]\n'''\n\n# about u\n[u]\nk = 1\n": "x = 1\n\n# about u\n[u]\nk = 1\n",
		"t = { a = 1, b = 2 }\n":            refused,
		"t.a.x = 1\nother = 2\nt.a.y = 3\n": refused,
	} {
		if actual := applyEdit(t, content, func(d *Document) error { return d.DeleteNode(d.FindNode("t", "a")) }); actual != expected {
			t.Errorf("%q became %q, expected %q", content, actual, expected)
		}
	}
}
