package pattern

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"hookify/internal/analysis"
	"hookify/internal/diagnostic"
)

func analyzeLine(text string) *analysis.Call {
	return analysis.AnalyzeCommandLine(text, analysis.Environment{Directory: "/project"})
}

// compileList compiles patterns that are separated by " ; ".
func compileList(t *testing.T, texts string) (list List) {
	t.Helper()
	for text := range strings.SplitSeq(texts, " ; ") {
		pattern, err := Compile(text)
		if err != nil {
			t.Fatal(err)
		}
		if warning := pattern.FindProbableMistake(); warning != nil {
			t.Errorf("unexpected warning: %v", warning)
		}
		list = append(list, pattern)
	}
	return list
}

func TestLabelledCommandLines(t *testing.T) {
	content, err := os.ReadFile("testdata/commands.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(content)) {
		var expected struct {
			Pattern, Line string
			Runs          bool
			AllowCounts   bool `json:"allow_counts"`
		}
		if err := json.Unmarshal([]byte(row), &expected); err != nil {
			t.Fatal(err)
		}
		runs, exact := matchLine(compileList(t, expected.Pattern), expected.Line)
		if runs != expected.Runs || exact != expected.AllowCounts {
			t.Errorf("%+v: got runs %v, exact %v", expected, runs, exact)
		}
	}
}

// matchLine reports whether a hook with the patterns runs for line, and whether its allow counts.
func matchLine(patterns List, line string) (runs, exact bool) {
	call := analyzeLine(line)
	exact = !call.Opaque
	for _, command := range call.Commands {
		level := patterns.MatchUnmanagedCommand(command)
		runs = runs || level != NoMatch
		exact = exact && level == ExactMatch
	}
	return runs, runs && exact
}

func TestVariantsOfOneCommand(t *testing.T) {
	content, err := os.ReadFile("testdata/variants.txt")
	if err != nil {
		t.Fatal(err)
	}
	section := ""
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if line == "[allowed]" || line == "[runs]" || line == "[passes]" {
			section = line
		} else if line != "" && section != "" {
			runs, exact := matchLine(compileList(t, "git push --force"), strings.ReplaceAll(line, "¶", "\n"))
			if runs != (section != "[passes]") || exact != (section == "[allowed]") {
				t.Errorf("%s %s: got runs %v, exact %v", section, line, runs, exact)
			}
		}
	}
}

// TestMatchLevel checks the best level of any command in the line.
func TestMatchLevel(t *testing.T) {
	for _, c := range []struct {
		patterns, line string
		expected       Level
	}{
		{"go test", "go test ./...", ExactMatch},
		{"go test", "CGO_ENABLED=0 go test", EquivalentMatch},
		{"go test", "PATH=. go test", EquivalentMatch},
		{"go test", "go vet test", NoMatch},
		{"go test -race", "go test -trace x", NoMatch},
		{"go test -race", "go test -race=false", PossibleMatch},
		{"make test", "make -C api test", EquivalentMatch},
		{"pnpm test", "pnpm --filter web test", EquivalentMatch},
		{"git push --force", "git push --forc", PossibleMatch},
		{"git push --force", "git.exe push --force", EquivalentMatch},
		{"git push -f|--force", "git push -f --no-force", NoMatch},
		{"git push -f|+*", "git push origin +main", ExactMatch},
		{"git log --format", "git log --format='%h %s'", ExactMatch},
		{"git checkout -- .", "git checkout -- .", ExactMatch},
		{"git checkout --", "git checkout main", NoMatch},
		{"git commit -n", `git commit -m "-n is bad"`, NoMatch},
		{"git commit -n", `git commit -m"no flags"`, NoMatch},
		{"git commit -n", `git commit -nm"two words"`, ExactMatch},
		{"git commit -n", `git commit "-n"`, ExactMatch},
		{"git commit --no-verify|-n", `git commit -am"tune" -m --no-verify`, NoMatch},
		{"rm -r -f -v /", "rm -frv /", ExactMatch},
		{"rm -rf /", "rm -rf /tmp", NoMatch},
		{"rm -r ~|$HOME", "rm -r ~", ExactMatch},
		{"rm build/*", "rm build/a/b", ExactMatch},
		{"rm build/*", "rm build/../src", PossibleMatch},
		{"cat .env*", "cat .env.local", ExactMatch},
		{"cat cafe\u0301.?", "cat caf\u00e9.ü", ExactMatch},
		{"python[23]", "python3", ExactMatch},
		{"python[!23]", "python3", NoMatch},
		{"mkfs.*", "/sbin/mkfs.ext4 disk", EquivalentMatch},
		{"./deploy.sh", "./deploy.sh", ExactMatch},
		{"chmod +x", "chmod +x a", ExactMatch},
		{"dd of=/dev/sd*", "dd of=/dev/sda", ExactMatch},

		// A word with an unknown part matches through its known parts, or with that part empty.
		{"go test", "go $VERB", NoMatch},
		{"go test", "go v$REST", NoMatch},
		{"go test", "$GO test", NoMatch},
		{"go test", "go $FLAGS test", PossibleMatch},
		{"git push * +*", `git push origin "$B"`, NoMatch},
		{"git push * +*", `git push origin "+$B"`, PossibleMatch},
		{"git push * v[0-9]*", `git push origin "v$VERSION"`, PossibleMatch},
		{"git push --force", `git push "--$OPTION"`, NoMatch},
		{"git checkout .", `git checkout "$B"`, NoMatch},
		{"rm -r /[*]", `rm -rf "$DIR"/*`, PossibleMatch},
		{"pytest", `"$VIRTUAL_ENV/bin/pytest"`, EquivalentMatch},

		// Operands at any position, exclusions and option values.
		{"git push ... +*", "git push origin a b +c", ExactMatch},
		{"gcloud ... delete", "gcloud sql instances delete a", ExactMatch},
		{"gcloud ... delete", "gcloud sql instances list", NoMatch},
		{"git restore ... *", "git restore", NoMatch},
		{"git clean -f !-n|--dry-run", "git clean -fdn", NoMatch},
		{"git clean -f !-n|--dry-run", "git clean -f --dry-r", NoMatch},
		{"git clean -f !-n|--dry-run", "git clean -fn --no-dry-run", ExactMatch},
		{"kubectl delete !--dry-run", "kubectl delete ns a --dry-run=none", ExactMatch},
		{"git add !-f", "git add $FLAGS", EquivalentMatch},
		{"rm !*.tmp", "rm a b.tmp", NoMatch},
		{"npm publish ; !* --dry-run", "TAG=a /usr/bin/npm publish --dry-run", NoMatch},
		{"npm publish ; !* --dry-run ; npm publish --force", "npm publish --dry-run --force", ExactMatch},
		{"curl -X=DELETE", "curl -X DELETE localhost", ExactMatch},
		{"curl -X=DELETE", "curl -X GET DELETE", NoMatch},

		// The value of a named option, and the words of a wrapped command, are arguments too.
		{"python -m pytest", "python -m pytest -q", ExactMatch},
		{"python -m pip install -U", "python -m pip install -qU x", ExactMatch},
		{"git checkout -b main", "git checkout -b main", ExactMatch},
		{"sudo rm -r", "sudo rm -fr x", ExactMatch},
		{"git push:*", "git push origin", ExactMatch},
		{"git:*", "git status", ExactMatch},
		{"npm run test:*", "npm run test:unit", ExactMatch},
		{"kubectl delete pods,svc ; git add|rm -f ; gsutil rb|rm ; docker|podman compose down|rm -v ; docker service|node ls ; sudo npm|yarn install ; uv tool|python install ; cat .*rc|app.*.js", "ls", NoMatch},
	} {
		actual := NoMatch
		for _, command := range analyzeLine(c.line).Commands {
			actual = max(actual, compileList(t, c.patterns).MatchCommand(command))
		}
		if actual != c.expected {
			t.Errorf("%q on %q: got level %d, expected %d", c.patterns, c.line, actual, c.expected)
		}
	}
}

func TestCompileSuggestsCorrection(t *testing.T) {
	for text, expected := range map[string]string{
		" ":                                "empty",
		"Bash(git push:*)":                 `write "git push"`,
		"curl | sh":                        "one command",
		"git push;":                        "one command",
		`rm\s+-rf`:                         "not a regex",
		"^git push":                        "not a regex",
		"git push$":                        "not a regex",
		"git push|":                        "empty alternative",
		"python[23":                        "not closed",
		"git push, npm publish":            `["git push", "npm publish"]`,
		"git push,npm publish":             `["git push", "npm publish"]`,
		"sudo,su":                          `["sudo", "su"]`,
		"git push\nnpm publish":            `["git push", "npm publish"]`,
		"npm publish|git push":             `["npm publish", "git push"]`,
		"rm -rf|git push|cargo publish":    `["rm -rf", "git push", "cargo publish"]`,
		"tool deploy|tool destroy":         `["tool deploy", "tool destroy"]`,
		"git push.*--force":                `write "git push --force"`,
		"git push .* --force":              `write "git push --force"`,
		"git.*push":                        `write "git push"`,
		"git push.*":                       `write "git push"`,
		"git push*--force":                 `write "git push --force"`,
		"git push –force":                  `write "git push --force"`,
		"git push -f|—force":               `write "git push -f|--force"`,
		"git {push,pull}":                  `write "git push|pull"`,
		"cat *.{b,c}":                      `write "cat *.b|*.c"`,
		"CI=1 npm test":                    `write "npm test"`,
		`git commit -m "work in progress"`: "cannot quote a space",
	} {
		_, err := Compile(text)
		actual, ok := errors.AsType[*diagnostic.Diagnostic](err)
		if !ok || actual.Code != CodeInvalid || !strings.Contains(actual.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
}

func TestAmbiguousAlternativeIsWarning(t *testing.T) {
	pattern, err := Compile("terraform destroy|rm -rf")
	if err != nil {
		t.Fatal(err)
	}
	warning := pattern.FindProbableMistake()
	if warning == nil || warning.Suggestion != `["terraform destroy", "rm -rf"]` {
		t.Errorf("got %v, expected a warning with a list", warning)
	}
}

func FuzzMatchCommand(f *testing.F) {
	for _, text := range []string{"git push -f|--force", "a[!b-c]* ?", `'' "-"`, "-- --", `rm \`, "* é -é", "* ... !x ... -a=b"} {
		f.Add(text, "git push -uf $A-b -- '-x y'")
	}
	f.Fuzz(func(t *testing.T, text, line string) {
		pattern, err := Compile(text)
		if err != nil {
			return
		}
		_ = pattern.FindProbableMistake()
		for _, command := range analyzeLine(line).Commands {
			level := List{pattern}.MatchCommand(command)
			if command.Guessed && level > PossibleMatch || len(command.Variables) > 0 && level == ExactMatch {
				t.Errorf("%+v matches at level %d", command, level)
			}
		}
	})
}

func TestMayContainMistakeOmitsNone(t *testing.T) {
	pieces := []string{"git", "a", "-", "--", "_", ":", "/", "!", "?", "|", ".", "*", "=", "+", ","}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		words := []string{"git", "git", "x"}
		index := random.IntN(len(words))
		words[index] = ""
		for range 1 + random.IntN(5) {
			words[index] += pieces[random.IntN(len(pieces))]
		}
		if text := strings.Join(words, " "); !mayContainMistake(words[index], index) && findWordMistake(text, words, index) != nil {
			t.Errorf("the mistake in %q is not reported", text)
		}
	}
}
