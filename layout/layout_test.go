package layout

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
)

func writeHooksDir(t *testing.T, files map[string]string) *HooksDir {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := fsutil.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return OpenHooksDir(dir, hook.Project)
}

func TestHooksAreOrderedByStage(t *testing.T) {
	dir := writeHooksDir(t, map[string]string{"startup/b.sh": "", "startup/10-a.sh": "", "startup/9.md": "", "SessionStart/010-c.sh": "", "_startup/x.sh": ""})
	hooks := dir.LoadHooks(event.Startup)
	var got []string
	for _, h := range hooks {
		got = append(got, fmt.Sprint(h.Name, " ", min(h.Stage.Number, 99)))
	}
	if expected := []string{"startup/9.md 9", "SessionStart/010-c.sh 10", "startup/10-a.sh 10", "startup/b.sh 99"}; !reflect.DeepEqual(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestLargeEventDirIsLoadedInOrder(t *testing.T) {
	files := map[string]string{"config.toml": "[event.startup]\nOn-Error = 'warn'"}
	for i := range 100 {
		files[fmt.Sprintf("startup/h%03d.toml", i)] = fmt.Sprintf("context = '%d'", i)
	}
	hooks := writeHooksDir(t, files).LoadHooks(event.Startup)
	for i := range 100 {
		if h := hooks[i]; h.Err != nil || h.Context.String() != fmt.Sprint(i) || h.OnError != hook.Warn {
			t.Fatalf("hook %d is %s: %q, %v", i, h.Name, h.Context, h.Err)
		}
	}
}

func TestInvalidSettingsHaveFileAndLine(t *testing.T) {
	for _, c := range []struct{ name, content, config, expected string }{
		{"a.sh", "#!/bin/sh\n\n# hookify: timeout = 30s", "", `a.sh:3: not valid TOML`},
		{"a.sh", "# hookify: timeout: 5", "", "a.sh:1: not valid TOML"},
		{"a.sh", "# hookify: async", "", "a.sh:1: not valid TOML"},
		{"a.js", "// hookify: timeout = \"5 minutes\"", "", `a.js:1: timeout must be a duration above zero, not the string "5 minutes"; did you mean "5m"?`},
		{"a.sh", "# hookify: timeout = 5000", "", "a.sh:1: the host waits for 10m at most"},
		{"a.sh", "# hookify: every = \"10m\"", "", "a.sh:1: every would skip a guard"},
		{"a.sh", "# hookify: Every = 5", "", "a.sh:1: Every would skip a guard"},
		{"a.sh", "# hookify: deny = 'x'", "", `a.sh:1: unknown key "deny"`},
		{"a.sh", "", "\n[event.pre_tool_use]\nasync = true", "config.toml:3: async is not allowed in [event.pre_tool_use] because an async hook cannot block"},
		{"a.sh", "", "event.pre_tool_use.watch = 'x'", "config.toml:1: watch would skip a guard"},
		{"a.md", "+++\nmatch = 'Bash'\ntext", "", "a.md:1: the settings that start with +++"},
		{"a.md", "\n+++\non_error = 'block'\n+++", "", "a.md:3: on_error cannot be"},
		{"a.md", "---\nmatch: Bash\n---\ntext", "", "a.md:2: settings are TOML between +++ lines"},
		{"a.txt", "one\ncaf\xe9", "", "a.txt:2: the text is not UTF-8"},
		{"a.toml", "commands = 'ls'", "", "a.toml:1: the hook does nothing"},
		{"a.toml", "deny = 'a'\nask = 'b'", "", "a.toml:2: a hook has one action"},
		{"a.toml", "deny = true", "", "a.toml:1: deny must be a string"},
		{"a.toml", "deny = '{{comand}}'", "", `a.toml:1: unknown field "comand"; did you mean "command"?`},
		{"a.toml", "run = 'gofmt {{file}}'", "", "a.toml:1: {{file}} does not expand in a command"},
		{"a.toml", "url = 'file:///etc/passwd'", "", "a.toml:1: url must start with"},
		{"a.toml", "deny = 'x'\ntools = 'Bash'", "", "a.toml:2: tools and model require judge"},
		{"a.toml", strings.Repeat("#", 1<<20+1), "", "larger than the limit of 1 MiB"},
	} {
		hooks := writeHooksDir(t, map[string]string{"pre_tool_use/" + c.name: c.content, "config.toml": c.config}).LoadHooks(event.PreToolUse)
		if err := hooks[len(hooks)-1].Err; err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%.60q: %v, expected %q", c.content+c.config, err, c.expected)
		}
	}
}

func TestScriptHeaderEndsAfterCodeLines(t *testing.T) {
	script := "#!/bin/sh\n# Hookify: guards the main branch\n#hookify:lock=true\n" + strings.Repeat("true\n", 40) + "# hookify: nonsense = 1\n"
	hooks := writeHooksDir(t, map[string]string{"startup/a": script}).LoadHooks(event.Startup)
	if hooks[0].Err != nil || !hooks[0].Lock.Own {
		t.Errorf("lock %+v, error %v", hooks[0].Lock, hooks[0].Err)
	}
}

func TestEncodingAndLetterCaseAreIgnored(t *testing.T) {
	clean := map[string]string{
		"config.toml": "on_error = 'deny'\n[hook.'startup/a.sh']\nlock = 'x'\n", "startup/a.sh": "#!/bin/sh\n# hookify: timeout = 5\n",
		"startup/b.toml": "context = '''\none\ntwo'''\n", "startup/c.md": "+++\nevery = 'session'\n+++\none\ntwo\n",
	}
	loadHookFiles := func(rename, encode func(string) string) (loaded []hook.File) {
		files := map[string]string{}
		for name, content := range clean {
			files[rename(name)] = encode(content)
		}
		hooks := writeHooksDir(t, files).LoadHooks(event.Startup)
		for _, h := range hooks {
			loaded = append(loaded, h.File)
		}
		return loaded
	}
	keepText := func(s string) string { return s }
	expected := loadHookFiles(keepText, keepText)
	for name, got := range map[string][]hook.File{
		"CRLF and a BOM":   loadHookFiles(keepText, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }),
		"CR alone":         loadHookFiles(keepText, func(s string) string { return strings.ReplaceAll(s, "\n", "\r") }),
		"upper-case names": loadHookFiles(strings.ToUpper, keepText),
		"UTF-16": loadHookFiles(keepText, func(s string) (saved string) {
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				saved += string([]byte{byte(unit), byte(unit >> 8)})
			}
			return saved
		}),
	} {
		if len(expected) != 3 || !reflect.DeepEqual(got, expected) {
			t.Errorf("with %s: %+v, expected %+v", name, got, expected)
		}
	}
}

func FuzzHeaders(f *testing.F) {
	f.Add("#!/bin/sh\n# hookify: when.command = 'x'\n// hookify: lock = true")
	f.Add("+++\npaths = ['*']\n+++\nbody")
	f.Add("rewrite = { a = 'b' }\ncontext = '\\{{a}} {{file}} {{'")
	f.Fuzz(func(t *testing.T, content string) {
		if _, body, err := parseTextHook("a.md", content); err == nil && !strings.HasSuffix(content, body) {
			t.Errorf("the body %q is not the end of the file", body)
		}
		hooks := writeHooksDir(t, map[string]string{"startup/a.sh": content, "startup/b.md": content, "startup/c.toml": content}).LoadHooks(event.Startup)
		for _, h := range hooks {
			if h.Err != nil && (!strings.Contains(h.Err.Error(), h.Path) || strings.Contains(h.Err.Error(), "crashed hookify")) {
				t.Errorf("%v is a crash, or does not name its file", h.Err)
			}
		}
		if len(hooks) != 3 {
			t.Errorf("%d of three hooks were loaded", len(hooks))
		}
	})
}
