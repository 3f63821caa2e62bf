package filter

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter/regex"
	"hookify/internal/fsutil"
)

// The results of evaluateFilter.
const (
	noMatch  = "no match"
	possible = "possible"
	exact    = "exact"
)

func parseFilter(source string) (*Filter, error) {
	table, err := decode.ParseTOML("hook.toml", source)
	if err != nil {
		return nil, err
	}
	var f Filter
	return &f, table.DecodeInto(&f)
}

// buildEvent returns sample as an event in root. The default event is pre_tool_use.
func buildEvent(t *testing.T, root string, sample event.Sample) *event.Event {
	t.Helper()
	if sample.Event == "" {
		sample.Event = "pre_tool_use"
	}
	payload, err := sample.BuildPayload(root)
	if err != nil {
		t.Fatal(err)
	}
	ev, err := event.ParseEvent(payload.FormatJSON())
	if err != nil {
		t.Fatal(err)
	}
	ev.Root = root
	return ev
}

func matchFilter(t *testing.T, source string, ev *event.Event) Match {
	t.Helper()
	f, err := parseFilter(source)
	if err != nil {
		t.Fatal(err)
	}
	match, err := f.MatchEvent(ev)
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func evaluateFilter(t *testing.T, source, root string, sample event.Sample) string {
	t.Helper()
	match := matchFilter(t, source, buildEvent(t, root, sample))
	switch {
	case !match.Matched:
		return noMatch
	case !match.Exact:
		return possible
	}
	return exact
}

// createProject returns a project root below a temporary HOME, with empty files at the given paths.
func createProject(t *testing.T, paths ...string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the cases use Unix paths and symbolic links")
	}
	home := fsutil.ResolvePath(t.TempDir())
	t.Setenv("HOME", home)
	root := filepath.Join(home, "work", "app")
	for _, path := range append(paths, "README.md") {
		if err := fsutil.WriteFile(filepath.Join(root, path), "", 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestMatchTargets(t *testing.T) {
	type sample = event.Sample
	const python = "commands = 'python|python3'\nunless.commands = 'python|python3 --version'"
	root := createProject(t)
	for _, c := range []struct {
		filter   string
		event    sample
		expected string
	}{
		{``, sample{Command: "ls"}, exact},
		{`match = "Edit, Bash"`, sample{Command: "ls"}, exact},
		{`match = ["Edit", "Bash"]`, sample{Command: "ls"}, exact},
		{`match = "Bas"`, sample{Command: "ls"}, noMatch},
		{`match = "as."`, sample{Command: "ls"}, exact},
		{`match = "^(?!Read)"`, sample{Tool: "Read"}, noMatch},
		{`match = "Task"`, sample{Tool: "Agent"}, exact},
		{`unless.match = "Read"`, sample{Tool: "Read"}, noMatch},
		{python, sample{Command: "python --version"}, noMatch},
		{python, sample{Command: "python --version && python x.py"}, possible},
		{python, sample{Command: "python $FLAG"}, exact},
		{python, sample{File: "python"}, noMatch},
		{python, sample{Command: "uv run python x.py"}, noMatch},
		{`commands = "pytest"`, sample{Event: "post_tool_use", Command: "uv run pytest"}, possible},
		{`commands = "pytest ..."`, sample{Command: "uv run pytest"}, possible},
		{`commands = "uv run pytest"`, sample{Command: "uv run pytest -q"}, exact},
		{`commands = "python -m pytest"`, sample{Command: "python -m pytest -q"}, exact},
		{`commands = "sudo"`, sample{Command: "sudo rm x"}, possible},
		{`unless.commands = "uv run"`, sample{Command: "uv run pytest"}, noMatch},
		{`unless.commands = "ls"`, sample{Command: "ls; ls -l"}, noMatch},
		{`unless.commands = "ls"`, sample{Command: "ls; rm x"}, possible},
		{`unless.commands = "ls"`, sample{Command: "./ls"}, possible},
		{`commands = "rm"`, sample{Command: `rm "unclosed`}, possible},
		{`paths = "*"`, sample{Command: "ls"}, noMatch},
		{`when.content = ['a', 'b']`, sample{File: "x", Content: "ab"}, exact},
		{`when.content = ['a', 'b']`, sample{File: "x", Content: "a"}, noMatch},
		{`when.content = '^$'`, sample{Command: "ls"}, noMatch},
		{`when.file = 'x$'`, sample{File: "x"}, exact},
		{`when.tool_input.command = '(?<!sudo )ls'`, sample{Command: "sudo ls"}, noMatch},
		{`when.command = '^[[:alpha:]]+[[:space:]]-l$'`, sample{Command: "ls -l"}, exact},
		{`when.command = '(?i)DROP\s+table'`, sample{Command: "drop  TABLE x"}, exact},
		{`when.query = '^DROP'`, sample{Command: "echo 'DROP TABLE a' | psql"}, possible},
		{`when.query = '^DROP'`, sample{Command: "echo 'DROP TABLE a'"}, noMatch},
		{`unless.when = { command = 'a', tool_name = 'Read' }`, sample{Command: "a"}, exact},
		{`unless.when = { command = 'a', tool_name = 'Bash' }`, sample{Command: "a"}, noMatch},
	} {
		if actual := evaluateFilter(t, c.filter, root, c.event); actual != c.expected {
			t.Errorf("%s on %+v: got %s, expected %s", c.filter, c.event, actual, c.expected)
		}
	}
}

func TestGlobs(t *testing.T) {
	root, outside := createProject(t), fsutil.ResolvePath(t.TempDir())
	t.Setenv("HOME", outside)
	for link, target := range map[string]string{"alias": ".env", "docs": outside} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ globs, file, expected string }{
		{`".env*"`, "a/b/.env.local", exact},
		{`".env"`, "alias", possible},
		{`".env"`, "src/../.env", exact},
		{`".env"`, outside + "/.env", possible},
		{`"/top.txt"`, "sub/top.txt", noMatch},
		{`"./top.txt"`, "top.txt", exact},
		{`"src/*.ts"`, "src/deep/a.ts", noMatch},
		{`"src/**/*.{ts,tsx}"`, "src/a.tsx", exact},
		{`"src/**"`, "lib/src/a", noMatch},
		{`"src//a/./b"`, "src/a/b", exact},
		{`"secrets/"`, "a/secrets/b/key", exact},
		{`"secrets/"`, "secrets", noMatch},
		{`["*.md", "!README.md"]`, "README.md", noMatch},
		{`"docs/**"`, "docs/a.md", possible},
		{`"docs/**"`, "docs/../../etc/passwd", noMatch},
		{`"~/.ssh/**"`, outside + "/.ssh/id", exact},
		{`"~/.ssh/**"`, "docs/.ssh/id", possible},
		{`"/etc/**"`, "/etc/hookify-none", map[bool]string{true: exact, false: possible}[fsutil.ResolvePath("/etc") == "/etc"]},
		{`"app/[id]/page.tsx"`, "app/[id]/page.tsx", exact},
		{`"app/[[...slug]]/*.[jt]sx"`, "app/[[...slug]]/page.tsx", exact},
		{`'app/\[id\]/**'`, "app/[id]/page.tsx", exact},
		{`"[Mm]akefile"`, "Makefile", exact},
		{"'cafe\u0301/**'", "caf\u00e9/a", exact},
		{"'caf\u00e9/**'", "cafe\u0301/a", exact},
	} {
		if actual := evaluateFilter(t, "paths = "+c.globs, root, event.Sample{File: c.file}); actual != c.expected {
			t.Errorf("%s on %s: got %s, expected %s", c.globs, c.file, actual, c.expected)
		}
	}
	if actual := evaluateFilter(t, `unless.paths = "alias"`, root, event.Sample{File: "alias"}); actual != possible {
		t.Errorf("a link whose target is not excluded: got %s, expected %s", actual, possible)
	}
}

func TestFilesOfCommands(t *testing.T) {
	root := createProject(t, ".env", "docs/a.md", "docs/b.md", "db/migrations/1.sql", "build/out", "../clone/.env")
	const removal = "commands = 'rm'\nunless.paths = 'build/'"
	for _, c := range []struct{ filter, line, expected string }{
		{`paths = ".env"`, "cat .env", exact},
		{`paths = ".env"`, "echo .env; ls .env", noMatch},
		{"paths = '.env'\naccess = 'write'", "cp .env x", noMatch},
		{"paths = '.env'\naccess = 'write'", "cd docs && cp a.md ../.env", possible},
		{"paths = '.env'\naccess = 'read'", "echo A=1 > .env", noMatch},
		{"paths = '.env'\naccess = 'delete'", "echo A=1 > .env", noMatch},
		{"paths = '.env'\naccess = 'write'", "rm .e*", exact},
		{`paths = "db/migrations/"`, "rm -r db", possible},
		{`paths = ".env"`, "rm -r ../clone", possible},
		{"paths = '.env'\naccess = 'write'", "cp .env /tmp/hookify-copy/.env", noMatch},
		{"paths = '.env'\naccess = 'read'", "cat /tmp/hookify-copy/.env", possible},
		{`paths = "db/migrations/"`, "grep -r x db/migrations", exact},
		{"paths = '.env'\ncommands = 'cat'", "cat x; head .env", noMatch},
		{`when.file = '\.sql$'`, "cat db/migrations/1.sql", exact},
		{removal, "rm -r build", noMatch},
		{removal, "rm -r build docs", possible},
		{removal, `rm -r build "$OTHER"`, possible},

		// An allow requires that everything in the call matches with certainty.
		{`paths = "docs/**"`, "cat docs/a.md > docs/b.md", exact},
		{`paths = "docs/**"`, "cp .env docs/a.md", possible},
		{`paths = "docs/**"`, "cat docs/a.md; git push", possible},
		{`paths = "docs/**"`, `cat docs/a.md "$OTHER"`, possible},
		{`paths = "docs/**"`, "sh docs/a.md", possible},
		{`paths = "docs/**"`, "./cat docs/a.md", possible},
		{`paths = "docs/**"`, "sudo cat docs/a.md", possible},
		{`paths = "docs/**"`, "PATH=.; cat docs/a.md > docs/b.md", possible},
		{"paths = 'docs/**'\naccess = 'read'", "cat docs/a.md > docs/b.md", possible},
	} {
		if actual := evaluateFilter(t, c.filter, root, event.Sample{Command: c.line}); actual != c.expected {
			t.Errorf("%s on %s: got %s, expected %s", c.filter, c.line, actual, c.expected)
		}
	}
}

func TestLocations(t *testing.T) {
	root := createProject(t, ".git/HEAD", "src/a.go")
	if err := os.Symlink("/usr", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	for operand, expected := range map[string]Location{
		".": RootLocation, "*": RootLocation, "src/..": RootLocation, `"$PWD"`: RootLocation,
		"src": ProjectLocation, "*.log": ProjectLocation, "link": ProjectLocation, "src/*": ProjectLocation,
		".git": GitLocation, ".git/refs": GitLocation, ".g*": GitLocation,
		"..": Ancestor, "~": Ancestor, "/": Ancestor, `"$UNSET"/*`: Ancestor,
		"../other": Outside, "~/notes": Outside, "/opt/x": Outside, "/opt/x/$UNSET": Outside, "link/*": Outside, "/tmp/../etc": Outside,
		"/tmp/hookify-x": Temporary, `"$(mktemp -d)"`: Temporary, `/tmp/"$UNSET"`: Temporary,
		`"$UNSET"`: unknownLocation, `"$UNSET/hookify-build"`: unknownLocation,
	} {
		for _, name := range ListLocationNames() {
			actual := evaluateFilter(t, "location = '"+name+"'", root, event.Sample{Command: "rm -r " + operand})
			if (actual != noMatch) != (Location(name) == expected) {
				t.Errorf("rm -r %s with location %s: got %s, expected the location %q", operand, name, actual, expected)
			}
		}
	}
}

func TestBranchIsThatOfEachCommand(t *testing.T) {
	root := createProject(t)
	setUp := exec.Command("sh", "-c", "git init -q -b main && git init -q -b topic lib")
	setUp.Dir = root
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for line, expected := range map[string]string{
		"git commit": exact, "cd lib && git commit": noMatch, "git -C lib commit; git commit": possible, "git switch -c a && git commit": noMatch,
	} {
		if actual := evaluateFilter(t, "commands = 'git commit'\nwhen.branch = '^main$'", root, event.Sample{Command: line}); actual != expected {
			t.Errorf("%s: got %s, expected %s", line, actual, expected)
		}
	}
}

func TestPathsAfterToolMeansWrites(t *testing.T) {
	root := createProject(t, "a.go")
	changes := func() []event.FileChange {
		return []event.FileChange{{Path: root + "/generated.go"}, {Path: root + "/notes.md"}, {Path: root + "/old.go", Deleted: true}}
	}
	read, shell := event.Sample{Tool: "Read", File: "a.go"}, event.Sample{Command: "cat a.go; make"}
	for _, c := range []struct {
		filter   string
		event    event.Sample
		changes  func() []event.FileChange
		expected string
	}{
		{`paths = "*.go"`, read, nil, ""},
		{"paths = '*.go'\nmatch = 'Read'", read, nil, "a.go"},
		{"paths = '*.go'\naccess = 'read'", shell, changes, "a.go"},
		{`paths = "*.go"`, event.Sample{Tool: "Write", File: "a.go"}, nil, "a.go"},
		{`paths = "*.go"`, event.Sample{Command: "cat a.go > b.go"}, nil, "b.go"},
		{`paths = "*.go"`, event.Sample{Tool: "Write", File: "/elsewhere/a.go"}, nil, ""},
		{`paths = "/elsewhere/*.go"`, event.Sample{Tool: "Write", File: "/elsewhere/a.go"}, nil, "/elsewhere/a.go"},
		{`paths = "*.go"`, shell, changes, "generated.go"},
		{"paths = '*.go'\nmatch = 'Bash'", shell, changes, "generated.go"},
		{"paths = '*.go'\ncommands = 'npm'", shell, changes, ""},
		{"paths = '*.go'\naccess = 'delete'", event.Sample{Command: "rm old.go"}, changes, "old.go"},
		{``, shell, changes, "generated.go notes.md"},
	} {
		c.event.Event = "post_tool_use"
		ev := buildEvent(t, root, c.event)
		ev.Changes = c.changes
		match := matchFilter(t, c.filter, ev)
		actual := strings.ReplaceAll(strings.Join(match.Files, " "), root+"/", "")
		if actual != c.expected || match.Matched != (c.expected != "") {
			t.Errorf("%s on %+v: got %q, expected %q", c.filter, c.event, actual, c.expected)
		}
	}
}

func TestPathsMatchPromptAttachments(t *testing.T) {
	root := createProject(t)
	for prompt, expected := range map[string]bool{
		"@.env": true, "see @api/.env.": true, `see (@"my app/.env")`: true, "see @.env#L1-2, please": true,
		"see .env": false, "mail me@.env": false, "see @.env.example": false, "@": false,
	} {
		ev := buildEvent(t, root, event.Sample{Event: "user_prompt_submit", Prompt: prompt})
		if actual := matchFilter(t, `paths = ".env"`, ev).Matched; actual != expected {
			t.Errorf("%q: got %v, expected %v", prompt, actual, expected)
		}
	}
}

func TestRegexTimeLimitIsSharedByAllFilters(t *testing.T) {
	ev := buildEvent(t, createProject(t), event.Sample{Command: strings.Repeat("x", 22) + "!y"})
	ev.GetRegexDuration().Store(int64(regex.Timeout))
	slow, _ := parseFilter(`when.command = '^(?=x)(x+)+y'`)
	if _, err := slow.MatchEvent(ev); err == nil || !strings.Contains(err.Error(), "time limit of 1s") {
		t.Errorf("got %v, expected a timeout, since earlier regexes used the event's time", err)
	}
	if !matchFilter(t, `when.command = '^(?=x)x+!'`, ev).Matched {
		t.Error("a fast regex no longer matches after the limit")
	}
}

func TestInvalidFilterNamesLineAndCorrection(t *testing.T) {
	for source, expected := range map[string]string{
		`paths = "src/[a"`:          "not closed",
		`paths = '\.go$'`:           "looks like a regex",
		`paths = "*.js|*.ts"`:       `write a list: ["*.js", "*.ts"]`,
		`paths = "*.go, *.py"`:      `write a list: ["*.go", "*.py"]`,
		`paths = "*.go *.py"`:       `write a list: ["*.go", "*.py"]`,
		`paths = "a.go;b.go"`:       `write a list: ["a.go", "b.go"]`,
		`paths = "*.{go, py}"`:      `write "*.{go,py}"`,
		`paths = 'src\a.go'`:        `write "src/a.go"`,
		`paths = 'src\*.go'`:        `write "src/*.go"`,
		`paths = "$HOME/.ssh/**"`:   `write "~/.ssh/**"`,
		`paths = "./"`:              `write "**"`,
		`paths = []`:                "empty list",
		`paths = "!*.md"`:           "unless.paths",
		`commands = "!ls"`:          "unless.commands",
		`commands = "Bash(git *)"`:  "the command alone",
		`commands = "curl | sh"`:    "one command",
		`access = "modify"`:         "one of read, write",
		`location = "home"`:         "one of root, project",
		`when.content = "("`:        `needs a \`,
		`when.file = "*.go"`:        "is a glob",
		`when.command = "\brm\b"`:   "single quotes",
		`when.command = '/push/i'`:  "write '(?i)push'",
		`when.comand = "x"`:         `did you mean "command"`,
		`when.new_string = "x"`:     `did you mean "content"`,
		`when = "x"`:                "table of fields",
		`unless.command = "ls"`:     `did you mean "commands"`,
		`match = "*ash"`:            "is a glob",
		`when.content = 'a\C'`:      "escape",
		`commands = ["git", 5]`:     "must be a string",
		`when.content = 'a{2,1}'`:   "repeat",
		`when.content = '\p{Nope}'`: "Nope",
	} {
		_, err := parseFilter("\n" + source)
		actual, ok := errors.AsType[*diagnostic.Diagnostic](err)
		if !ok || actual.Code == "" || !strings.HasPrefix(err.Error(), "hook.toml:2: ") || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected a code, line 2 and %q", source, err, expected)
		}
	}
}

func TestListDiagnostics(t *testing.T) {
	for _, c := range []struct {
		eventName  event.Name
		filter     string
		code       diagnostic.Code
		suggestion string
	}{
		{event.PreToolUse, `match = "Wirte"`, CodeMatcherTypo, "Write"},
		{event.PreToolUse, `match = "Edit Write"`, CodeNeverMatches, "Edit|Write"},
		{event.PreToolUse, `match = "mcp__files"`, CodeNeverMatches, "mcp__files__.*"},
		{event.PreToolUse, `match = "Bash(git push:*)"`, CodeMatcherIsPermissionRule, `commands = ["git push"]`},
		{event.PreToolUse, `match = "MultiEdit|Create|Update|BashOutput|mcp__a__b|Web.*"`, "", ""},
		{event.PreToolUse, "match = 'Edit'\ncommands = 'ls'", CodeNeverMatches, ""},
		{event.PreToolUse, "paths = 'a'\ncommands = 'cat'", "", ""},
		{event.PreToolUse, `paths = "../shared/**"`, CodeNeverMatches, ""},
		{event.PreToolUse, `when.file = '^src/'`, CodeNeverMatches, "/src/"},
		{event.PreToolUse, `when.command = 'push –force'`, CodeNeverMatches, "push --force"},
		{event.PreToolUse, `when.query = '('`, regex.CodeInvalid, ""},
		{event.PostRequest, "paths = 'a'\ncommands = 'ls'", "", ""},
		{event.PostRequest, `match = "Bash"`, CodeMatcherIgnored, ""},
		{event.Startup, `commands = "ls"`, CodeNeverMatches, ""},
		{event.Startup, `access = "write"`, CodeNeverMatches, ""},
		{event.Startup, `match = "Compact"`, CodeMatcherTypo, "compact"},
	} {
		f, err := parseFilter(c.filter)
		if err != nil {
			t.Fatal(err)
		}
		warnings := f.ListDiagnostics(c.eventName)
		isExpected := func(warning *diagnostic.Diagnostic) bool {
			return warning.Code == c.code && warning.Suggestion == c.suggestion && warning.Key != "" && warning.Severity == diagnostic.Warning
		}
		if c.code == "" && warnings != nil || c.code != "" && !slices.ContainsFunc(warnings, isExpected) {
			t.Errorf("%s in %s: got %v, expected code %q and suggestion %q", c.filter, c.eventName, warnings, c.code, c.suggestion)
		}
	}
}

func TestLargeContentIsSearchedAfterDecoding(t *testing.T) {
	padding := strings.Repeat(`line\n`, 1<<18)
	for content, expected := range map[string]bool{`console.log(\"a`: true, `\u0063onsole.log(\"a`: true, `console.log(a`: false} {
		ev, _ := event.ParseEvent(`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content":"` + padding + content + `"}}`)
		if actual := matchFilter(t, `when.content = 'console\.log\("a'`, ev).Matched; actual != expected {
			t.Errorf("%s: got %v, expected %v", content, actual, expected)
		}
	}
}
