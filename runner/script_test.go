package runner

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestIsScript(t *testing.T) {
	for _, c := range []struct {
		name, head           string
		executable, expected bool
	}{
		{"a.sh", "", false, true},
		{"A.PY", "", false, true},
		{"a", "#!/bin/sh\n", false, true},
		{"a", "\uFEFF#!/bin/sh\r\n", false, true},
		{"a", "\x7fELF\x00", true, true},
		{"a", "echo", false, false},
		{"a.json", "{}", false, false},
		{"a", "#!\n", false, false},
	} {
		if actual := IsScript(c.name, c.head, func() bool { return c.executable }); actual != c.expected {
			t.Errorf("%+v: got %v", c, actual)
		}
	}
}

func TestSelectInterpreter(t *testing.T) {
	for _, c := range []struct{ name, head, expected string }{
		{"a.py", "#!/bin/sh -eu\n", "/bin/sh,-eu"},
		{"a", "#! /usr/bin/env  node \r\n", "node"},
		{"a", "#!/usr/bin/env -S python3 -u\n", "python3,-u"},
		{"a", "#!/usr/bin/env -Sdeno run", "deno,run"},
		{"a", "#!/usr/bin/env bash -e\n", "bash,-e"},
		{"a", "#!/usr/bin/env -S A='b c' sh\n", "/usr/bin/env,-S,A='b c' sh"},
		{"a", "\xff\xfe#\x00!\x00s\x00h\x00\r\x00\n\x00", "sh"},
		{"a", "\xfe\xff\x00#\x00!\x00s\x00h\x00\n", "sh"},
		{"a.SH", "", "bash"},
		{"a.Mjs", "", "node"},
		{"a.rb", "", "ruby"},
		{"a", "echo\n", "bash"},
		{"a", "\x7fELF\x00\x00", ""},
	} {
		if actual := strings.Join(SelectInterpreter(c.name, c.head), ","); actual != c.expected {
			t.Errorf("%+v: got %q", c, actual)
		}
	}
}

func TestErrorNamesMissingInterpreter(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for expected, head := range map[string]string{"lua9": "#!/usr/bin/env lua9\r\n", "tcl9": "#!/opt/tcl9 -x\n", "ruby": ""} {
		if _, err := NewScriptCommand("a.rb", head); err == nil || !strings.Contains(err.Error(), "interpreter "+expected+" was not") {
			t.Errorf("%q: got %v", head, err)
		}
	}
}

// runScript writes a script alongside a file named sibling, with no execute bit, and runs it from another directory.
func runScript(t *testing.T, name, content string) Result {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "My Projects", "café (old)")
	writeFile(t, filepath.Join(dir, "sibling"), "ok", 0o600)
	p, err := NewScriptCommand(writeFile(t, filepath.Join(dir, name), content, 0o600), content[:min(len(content), 4096)])
	if err != nil {
		t.Fatal(err)
	}
	p.Env, p.Stdin = append(p.Env, os.Environ()...), []string{"ok\n"}
	return runToCompletion(t, p)
}

func TestScriptsRunInEveryEncoding(t *testing.T) {
	const nodeSibling = `console.log(require.main === module && require("fs").readFileSync(__dirname + "/sibling") + "")`
	for _, c := range []struct{ needs, name, content string }{
		{"bash", "no-shebang.sh", "a=(no ok)\n[[ -n $a ]] && echo ${a[1]}\n"},
		{"bash", "no-extension", "echo ok\n"},
		{"bash", "moved", "#!/opt/missing/bash\necho ok\n"},
		{"bash", "stdin", "#!/bin/bash\nread -r line\necho \"$line\"\n"},
		{"bash", "zero", "#!/bin/sh -\ncat \"$(dirname \"$0\")/sibling\"\n"},
		{"bash", "source", "#!/usr/bin/env bash\nset -u\nf() {\n cat \"$(dirname \"${BASH_SOURCE[0]}\")/sibling\"\n}\nf\n"},
		{"bash", "main.sh", "if [[ $BASH_SOURCE == \"$0\" && $# == 0 ]]; then\n echo ok\nfi\n"},
		{"bash", "flags", "#!/bin/bash -u\ncase $- in\n*u*) cat <<END\nok\nEND\nesac\n"},
		{"bash", "lines.sh", "\n\n[ $LINENO = 3 ] && \\\n echo ok\n"},
		{"bash", "unset.sh", "env | grep -q '^HOOKIFY_S[CO]' || echo ok\n"},
		{"bash", "large.sh", strings.Repeat("# ééééééééééééééééééééé\n", 5000) + "echo ok\n"},
		{"bash", "env", "#!/usr/bin/env -S WORD='ok' bash\necho $WORD\n"},
		{"python3", "flag", "#!/usr/bin/env -S python3 -u\nimport sys\nprint(sys.stdout.write_through and 'ok')\n"},
		{"node", "a.js", "#!/usr/bin/env node\n" + nodeSibling + "\n"},
		{"node", "a.mjs", "#!/usr/bin/env node\nimport fs from 'fs'\nconsole.log(fs.readFileSync(0) + '')\n"},
		{"perl", "perl", "#!/usr/bin/perl -w\nprint <<END if $^W;\nok\nEND\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !isInstalled(c.needs) || runtime.GOOS == "windows" && c.needs == "python3" {
				t.Skip(c.needs + " is not installed")
			}
			crlf := strings.ReplaceAll(c.content, "\n", "\r\n")
			saved := []string{c.content, crlf, "\uFEFF" + c.content, "\uFEFF" + crlf}
			if c.needs == "bash" {
				wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
				saved = append(saved, wide)
			}
			for i, content := range saved {
				if actual := runScript(t, c.name, content); strings.TrimSpace(actual.Stdout) != "ok" || actual.Stderr != "" {
					t.Errorf("encoding %d: got %+v", i, actual)
				}
			}
		})
	}
}

func TestNormalizedScriptKeepsExitCodeAndName(t *testing.T) {
	if actual := runScript(t, "a.sh", "echo no >&2\r\nexit 2\r\n"); actual != (Result{ExitCode: 2, Stderr: "no\n"}) {
		t.Errorf("got %+v", actual)
	}
	actual := runScript(t, "a.sh", "true\r\nif then\r\n")
	if actual.ExitCode == 0 || !strings.Contains(actual.Stderr, "a.sh: ") || !strings.Contains(actual.Stderr, "line 2: syntax error") {
		t.Errorf("got %+v", actual)
	}
}

func TestBinaryRunsWithoutInterpreter(t *testing.T) {
	if p, err := NewScriptCommand("hook", "\x7fELF\x00"); err != nil || !slices.Equal(p.Argv, []string{"hook"}) {
		t.Errorf("got %q, %v", p.Argv, err)
	}
}

func FuzzSelectInterpreter(f *testing.F) {
	for _, head := range []string{"#!", "#!env", "#!env -S", "#! /bin/env\t-S\ta", "\xff\xfe#\x00!\x00\n", "#!\uFFFD"} {
		f.Add(head)
	}
	f.Fuzz(func(t *testing.T, head string) {
		if words := SelectInterpreter("a.sh", head); words != nil && (len(words) == 0 || slices.Contains(words, "")) {
			t.Errorf("got %q", words)
		}
	})
}
