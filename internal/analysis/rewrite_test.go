package analysis

import (
	"strings"
	"testing"
)

func rewriteLine(text string, replacements ...Replacement) (rewritten string, skippedCount int) {
	call := analyzeLine(text)
	rewritten, skipped := call.RewriteCommands(call.Commands, replacements)
	return rewritten, len(skipped)
}

func TestRewriteCommands(t *testing.T) {
	replacements := []Replacement{{"pip", "uv pip"}, {"pip install", "uv add"}, {"ls", "ls -la"}, {"say", "echo 'a b'"}}
	for _, test := range []struct {
		line, expected string
		skippedCount   int
	}{
		{"pip install  'a b' # pip install", "uv add  'a b' # pip install", 0},
		{"pip list|wc;\tpip install a", "uv pip list|wc;\tuv add a", 0},
		{"A=1 sudo -u ci /bin/pip \\\n install é", "A=1 sudo -u ci uv add é", 0},
		{"echo é\r\npip install a\r\n", "echo é\r\nuv add a\r\n", 0},
		{"pip 2>log install a", "uv add 2>log a", 0},
		{"echo pip install \"$(pip list)\" `pip list`", "echo pip install \"$(uv pip list)\" `uv pip list`", 0},
		{`sh -c 'cd a && pip install b'`, `sh -c 'cd a && uv add b'`, 0},
		{`su -c "pip install b"`, `su -c "uv add b"`, 0},
		{"for p in a b; do pip install $p; done", "for p in a b; do uv add $p; done", 0},
		{"f() { pip install $1; }; f a", "f() { uv add $1; }; f a", 0},
		{"ls a; ls -la b", "ls -la a; ls -la b", 0},
		{"python -m pip install a; ssh host pip install a", "python -m pip install a; ssh host pip install a", 0},
		{"say; sh -c 'say'", "echo 'a b'; sh -c 'say'", 1},
		{"sh -c pip", "sh -c pip", 1},
		{`sh -c "pip install \"a\""`, `sh -c "pip install \"a\""`, 1},
		{"pip {install,a}", "pip {install,a}", 1},
		{"pip install 'a", "pip install 'a", 1},
	} {
		if actual, skippedCount := rewriteLine(test.line, replacements...); actual != test.expected || skippedCount != test.skippedCount {
			t.Errorf("%q: got %q, with %d skipped", test.line, actual, skippedCount)
		}
	}
}

func TestRewriteDoesNotWrapTwice(t *testing.T) {
	replacements := []Replacement{{"python", "uv run python"}, {"pytest", "uv run pytest"}, {"git", "rtk git"}, {"make", "mise exec -- make"}}
	for line, expected := range map[string]string{
		"python a.py && pytest":      "uv run python a.py && uv run pytest",
		"python -m pytest":           "uv run python -m pytest",
		"uv run --with a python":     "uv run --with a python",
		"poetry run pytest":          "poetry run pytest",
		"git status | sudo git a":    "rtk git status | sudo rtk git a",
		"rtk proxy git status; make": "rtk proxy git status; mise exec -- make",
	} {
		once, _ := rewriteLine(line, replacements...)
		if twice, _ := rewriteLine(once, replacements...); once != expected || twice != expected {
			t.Errorf("%q became %q and then %q", line, once, twice)
		}
	}
}

func FuzzRewriteCommands(f *testing.F) {
	for _, line := range []string{"pip install a", "sh -c 'pip >a install'", "a `b \\`pip install\\``", "pip <<E install\nE"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		actual, _ := rewriteLine(line, Replacement{"pip install", "uv add"})
		if actual != line && (!strings.Contains(actual, "uv add") || CheckSyntax(line) == nil && CheckSyntax(actual) != nil) {
			t.Errorf("%q became %q", line, actual)
		}
	})
}
