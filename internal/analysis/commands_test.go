package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const forcePush = "git push --force"

func analyzeLine(text string) *Call { return AnalyzeCommandLine(text, Environment{Directory: "/work"}) }

// isForcePush reports whether command may be a force push.
func isForcePush(command *Command) bool {
	isPush := func(word Word) bool { return word.Text == "push" }
	return command.Arbitrary || command.GetName() == "git" && command.HasOption("--force") && slices.ContainsFunc(command.Operands, isPush)
}

// classifyLine returns the heading of testdata/force_push.txt that describes call.
func classifyLine(call *Call) string {
	switch {
	case !slices.ContainsFunc(call.Commands, isForcePush):
		return "absent"
	case call.Opaque || len(call.Commands) > 1:
		return "possible"
	}
	command := call.Commands[0]
	if command.Guessed || len(command.Variables) > 0 || len(command.Words) != 3 {
		return "possible"
	}
	return "exact"
}

func TestForcePushSpellings(t *testing.T) {
	for heading, lines := range readSections(t, "force_push.txt") {
		heading, isPowerShell := strings.CutPrefix(heading, "powershell-")
		environment := Environment{Directory: "/work", Wrappers: []string{"with-env"}}
		if isPowerShell {
			environment.Dialect = PowerShell
		}
		for _, line := range lines {
			if actual := classifyLine(AnalyzeCommandLine(line, environment)); actual != heading {
				t.Errorf("%q: got %s, expected %s", line, actual, heading)
			}
		}
	}
}

func TestWrapperPrecedesWrappedCommand(t *testing.T) {
	var actual []string
	for _, command := range analyzeLine(`cd a; sudo -u ci sh -c 'go  test' | wc`).Commands {
		actual = append(actual, command.Text)
	}
	expected := []string{"cd a", "sudo -u ci sh -c 'go  test'", "sh -c 'go  test'", "go  test", "wc"}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func TestOptionsAndOperands(t *testing.T) {
	for line, expected := range map[string]string{
		`git commit -am"tune"`:             "-a -m=tune | commit",
		`git commit -m "--no-verify" -n`:   "-m=--no-verify -n | commit",
		"git commit --mess -n":             "--mess=-n | commit",
		"git -c a=b -C x switch -c topic":  "-c=a=b -C=x -c=topic | switch",
		"git push -- --force":              " | push --force",
		"pnpm --filter web test":           "--filter=web | test",
		"make -C api -j4 test":             "-C=api -j=4 | test",
		"go test -run X -count=1 ./...":    "-run=X -count=1 | test ./...",
		"tool -ab value --c=d '-n is bad'": "-a -b --c=d | value? -n is bad",
		"tool -auto-approve -o./out":       "-auto-approve -o=./out | ",
		"cargo +nightly publish":           " | +nightly? publish",
	} {
		command := analyzeLine(line).Commands[0]
		var options, operands []string
		for _, option := range command.Options {
			options = append(options, strings.TrimSuffix(option.Name+"="+option.Value.Text, "="))
		}
		for _, operand := range command.Operands {
			if operand.MaybeValue {
				operand.Text += "?"
			}
			operands = append(operands, operand.Text)
		}
		if actual := strings.Join(options, " ") + " | " + strings.Join(operands, " "); actual != expected {
			t.Errorf("%s: got %q, expected %q", line, actual, expected)
		}
	}
}

func TestUnknownWords(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for line, expected := range map[string]string{
		`a "$B"`:               `"$B" "" true "" "" ""`,
		`a "+$B"`:              `"+$B" "" true "+" "" "+"`,
		`a x"$B"y$(c)z`:        `"x$By$(c)z" "" true "x" "z" "xyz"`,
		`B=topic; a "+$B"`:     `"+topic" "+$B" false "" "" ""`,
		`B=$(c); a "$HOME/$B"`: `"/home/dev/$(c)" "$HOME/$B" true "/home/dev/" "" "/home/dev/"`,
		"a ~/b":                `"/home/dev/b" "~/b" false "" "" ""`,
	} {
		commands := analyzeLine(line).Commands
		word := commands[len(commands)-1].Words[1]
		actual := fmt.Sprintf("%q %q %v %q %q %q", word.Text, word.Written, word.Unknown, word.Prefix, word.Suffix, word.KnownText)
		if actual != expected {
			t.Errorf("%s: got %s, expected %s", line, actual, expected)
		}
	}
}

// assertLastCommand checks that getProperty of the last command of each line returns the key of that line.
func assertLastCommand[T comparable](t *testing.T, cases map[T][]string, getProperty func(*Command) T) {
	t.Helper()
	for expected, lines := range cases {
		for _, line := range lines {
			commands := analyzeLine(line).Commands
			if actual := getProperty(commands[len(commands)-1]); actual != expected {
				t.Errorf("%s: got %v, expected %v", line, actual, expected)
			}
		}
	}
}

func TestManaged(t *testing.T) {
	assertLastCommand(t, map[bool][]string{
		true:  {"uv run pytest", "uv run --with a python -m pytest", "npx jest@29", "bundle exec rspec", "poetry run sh -c pytest"},
		false: {"pytest", "timeout 5 pytest", "python -m pytest", "uv run git push", "mise exec -- pytest", "uv run a; pytest"},
	}, func(command *Command) bool { return command.Managed })
}

func TestInteractive(t *testing.T) {
	assertLastCommand(t, map[bool][]string{
		true: {"bash", "bash -il", "sudo -i", "su - ci", "env A=1 zsh", "python3", "python3 -i", "node", "ssh host", "docker exec -it web sh", "pwsh"},
		false: {
			"bash a.sh", "bash --version", "python3 -V", "python3 -m venv a", "node -v", "node --test", "curl a | sh", "sh < a", "sudo ls",
			"ssh host ls", "ssh -N -L 1:a:2 host", "ls | xargs python3", "cat", "perl -v", "python3 --help",
		},
	}, func(command *Command) bool { return command.Interactive })
}

func TestDetaches(t *testing.T) {
	for expected, lines := range map[bool][]string{
		true:  {"a &", "nohup a >log 2>&1 & sleep 1", "a & wait $pid", "a & disown; wait", "setsid a", "tmux new -d a", "sh -c 'a &'"},
		false: {"a && b", "a & b & wait", "ssh host 'a &'", "docker run -d image a", "bash -n a.sh", "a &>log"},
	} {
		for _, line := range lines {
			if actual := analyzeLine(line).Detaches; actual != expected {
				t.Errorf("%s: Detaches is %v", line, actual)
			}
		}
	}
}

func TestListQueries(t *testing.T) {
	assertLastCommand(t, map[string][]string{
		"DROP TABLE a": {
			"psql -c 'DROP TABLE a' app", "echo 'DROP TABLE a' | psql", "psql <<END\nDROP TABLE a\nEND", "Q='DROP TABLE a'; psql <<<\"$Q\"",
			"printf 'DROP %s a' TABLE | docker exec -i db psql", "cat <<END | sudo -u postgres psql\nDROP TABLE a\nEND",
			"echo 'DROP TABLE a' > q.sql; psql < q.sql",
		},
		"": {"psql -f a.sql", "echo 'DROP TABLE a' | wc"},
	}, func(command *Command) string { return strings.TrimSpace(strings.Join(command.ListQueries(), "")) })
}

func TestGetBranch(t *testing.T) {
	root := newFixture(t)
	runShell(t, root, "git worktree add -q ../topic -b topic && git init -qb library vendor/lib")
	for expected, lines := range map[string][]string{
		"main": {
			"git commit", "(cd ../topic && git status); git commit", "git checkout lock.json; git commit", "git checkout -- a; git commit",
			"git branch fix; git commit", "git -C ../topic switch -c fix; git commit", "git switch fix; git switch -; git commit",
			"git checkout fix -- a; git commit", "git worktree add ../new; git commit", "git init; git commit", "cd src; git commit",
			"ssh host git switch fix; git commit", "cd ../topic; git switch main; git commit",
		},
		"topic":   {"cd ../topic && git commit", "git -C ../topic commit", "git --git-dir=../topic/.git commit", "git switch fix; cd ../topic; git commit"},
		"library": {"cd vendor/lib && git commit", "pushd vendor; env -C lib git commit"},
		"fix": {
			"git switch -c fix && git commit", "git checkout -qb fix origin/main; git commit", "git checkout fix; cd src; git commit",
			"(git switch fix); git commit", "B=fix; git switch --create $B; git commit", "git branch -m fix; git commit",
			"git worktree add -b fix ../new && cd ../new && git commit", "git worktree add ../fix && git -C ../fix commit",
			"git init -b fix new && cd new && git commit", "git checkout --track origin/fix; git commit",
		},
		"": {"git switch --detach main; git commit", "git checkout HEAD~1; git commit", "cd /; git commit", "ssh host git commit"},
	} {
		for _, line := range lines {
			commands := AnalyzeCommandLine(line, Environment{Directory: root}).Commands
			if actual := commands[len(commands)-1].GetBranch(); actual != expected {
				t.Errorf("%s: got %q, expected %q", line, actual, expected)
			}
		}
	}
}

func TestProven(t *testing.T) {
	isProven := func(command *Command) bool {
		return command.Proven && !command.Guessed && slices.Equal(listTexts(command.Words), []string{"go", "test"})
	}
	for expected, lines := range map[bool][]string{
		true: {
			"go test", "go test;", "cd a && go test && echo ok", "cd a; go test", "A=1 go test >log 2>&1", "(go test)",
			"yes | go test", "time timeout 60 go test", "sh -c 'go test'", "exec go test", "{ a || b; } && go test",
			"set -euo pipefail; go test | tail", "set -o pipefail; set +x; go test | tail", "a || b && go test",
			"bash -o pipefail -c 'go test | tail'", "set -o pipefail && go test | tail",
		},
		false: {
			"go test || true", "true || go test", "go test | tail", "go test &", "go test; true", "go test\necho $?",
			"! go test", "go test && a || b", "echo $(go test)", "if go test; then :; fi", "f() { go test; }",
			"exit 0; go test", "trap 'exit 0' EXIT; go test", "go() { :; }; go test", "sh -c 'go test; true'",
			"sh -c 'go test' || true", "bash -n -c 'go test'", "setsid go test", "sudo -b go test", "xargs go test",
			"go test '", "(set -o pipefail); go test | tail", "set -o pipefail; set +o pipefail; go test | tail",
			"set -o pipefail; sh -c 'go test | tail'", "if a; then set -o pipefail; fi; go test | tail", "true || go test && a",
			`python3 -c "import os; os.system('go test')"`, "A=test; a && A=vet; go $A",
		},
	} {
		for _, line := range lines {
			if actual := slices.ContainsFunc(analyzeLine(line).Commands, isProven); actual != expected {
				t.Errorf("%s: Proven is %v", line, actual)
			}
		}
	}
}

func TestCheckSyntax(t *testing.T) {
	if err := CheckSyntax("if a; then\n b\nfi\n"); err != nil {
		t.Error(err)
	}
	if err := CheckSyntax("a\nif b; then\n"); err == nil || !strings.HasPrefix(err.Error(), "2:") {
		t.Errorf("got %v", err)
	}
}

func quoteSingle(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func quoteDouble(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

func drawQuoted(t *rapid.T, text string) string {
	if rapid.Bool().Draw(t, "single quotes") {
		return quoteSingle(text)
	}
	return quoteDouble(text)
}

// drawWrappedLine draws a command line that runs a force push through layers of wrappers, shells and syntax.
func drawWrappedLine(t *rapid.T) string {
	prefixes := rapid.SliceOfN(rapid.SampledFrom([]string{
		"sudo ", "sudo -u ci ", "env A=1 ", "timeout -k 1 5 ", "nice -n 3 ", "nohup ", "stdbuf -oL ", "command ", "uv run ",
		"mise exec -- ", "docker exec -it web ", "nix develop -c ",
	}), 0, 3)
	line := strings.Join(prefixes.Draw(t, "prefixes"), "") + forcePush
	for range rapid.IntRange(0, 5).Draw(t, "layers") {
		if rapid.Bool().Draw(t, "as text") {
			reader := rapid.SampledFrom([]string{"sh -c ", "bash -ec ", "su ci -c ", "xargs sh -c ", "bash <<<", "eval ", "ssh host "})
			line = strings.Join(prefixes.Draw(t, "prefixes"), "") + reader.Draw(t, "reader") + drawQuoted(t, line)
			continue
		}
		line = strings.Replace(rapid.SampledFrom([]string{
			"( % )", "{ %; }", "true && %", "% || true", "% | cat", "ls\n%", `echo "$( % )"`, "cat <( % )", "A=$( % )",
			"if %; then :; fi", "for a in 1; do %; done", "f() { %; }; f", "% >log 2>&1", "case a in a) % ;; esac",
		}).Draw(t, "syntax"), "%", line, 1)
	}
	return line
}

// checkProperty checks that isValid is true for the same 500 draws at each run.
func checkProperty(t *testing.T, draw func(*rapid.T) string, isValid func(line string) bool) {
	t.Helper()
	lines := rapid.Custom(draw)
	for seed := range 500 {
		if line := lines.Example(seed); !isValid(line) {
			t.Fatalf("the property does not hold for %s", line)
		}
	}
}

func TestWrappingNeverHidesCommand(t *testing.T) {
	checkProperty(t, drawWrappedLine, func(line string) bool { return classifyLine(analyzeLine(line)) != "absent" })
}

func TestQuotedArgumentIsNeverCommand(t *testing.T) {
	checkProperty(t, func(t *rapid.T) string {
		consumers := []string{"echo ", "git commit -m ", "sudo grep -e ", "cat <<<", "A=", "sh -c 'echo \"$1\"' _ "}
		return rapid.SampledFrom(consumers).Draw(t, "consumer") + drawQuoted(t, drawWrappedLine(t))
	}, func(line string) bool { return classifyLine(analyzeLine(line)) == "absent" })
}
