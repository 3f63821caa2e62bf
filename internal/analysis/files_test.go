package analysis

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/rawjson"
)

func TestListFiles(t *testing.T) {
	root := newFixture(t)
	for section, cases := range readSections(t, "files.txt") {
		for _, text := range cases {
			input, expected, _ := strings.Cut(text, " ⇒")
			environment := Environment{Directory: root, Wrappers: []string{"with-env", "corp run"}}
			if section == "powershell" {
				environment.Dialect = PowerShell
			}
			call := AnalyzeCommandLine(input, environment)
			if section == "tools" {
				tool, arguments, _ := strings.Cut(input, " ")
				call = AnalyzeToolCall(tool, rawjson.ParseMembers(strings.ReplaceAll(arguments, "<root>", root)), environment)
			}
			if actual := formatAccesses(call, root); actual != sortWords(expected) {
				t.Errorf("%q\n\tgot %q, expected %q", input, actual, sortWords(expected))
			}
			if call.IsReadOnly() && strings.Contains(expected, "w:") {
				t.Errorf("%q writes a file, but IsReadOnly is true", input)
			}
		}
	}
}

func TestListTargets(t *testing.T) {
	const root = "/work/app"
	t.Setenv("HOME", "/home/dev")
	t.Setenv("TMPDIR", "/scratch")
	for line, expected := range map[string]string{
		"rm -rf ../other/ ~":                                "delete /work/other recursive, delete /home/dev recursive",
		"rm -rf * **/*":                                     "delete /work/app recursive contents, delete /work/app recursive contents",
		`rm -rf "$DIR"/*`:                                   "delete / recursive contents uncertain",
		`rm -rf "${DIR:?}"/* "$DIR"`:                        "delete /work/app/{unknown} recursive contents uncertain",
		`DIR=build; rm -rf "$DIR"/*`:                        "delete /work/app/build recursive contents",
		`d=$(mktemp -d); rm -r "$d" $TMPDIR/a`:              "delete /scratch/tmp.XXXXXXXXXX recursive, delete /scratch/a recursive",
		`f() { rm -rf "$1"/*; }; f build`:                   "delete /work/app/build recursive contents",
		`cd "$DIR" && rm -r a`:                              "delete a recursive uncertain",
		"find / -type f -delete":                            "delete / recursive contents",
		"find /var -name '*.log' -exec rm {} +":             "delete /var recursive filtered",
		"find . -delete -name a":                            "delete /work/app recursive contents",
		"pwsh -c 'gci /opt | sort | rm -Recurse'":           "delete /opt recursive contents",
		"pwsh -c 'gci /opt | sort -Top 2 | rm -Recurse'":    "delete /opt recursive filtered",
		"ls /opt | xargs rm -rf":                            "delete /opt recursive contents",
		"rsync -a --delete a/ /srv/":                        "read /work/app/a recursive, write /srv, delete /srv recursive contents",
		"docker run --rm alpine rm -r /srv":                 "",
		"docker run -v /srv:/srv alpine rm -r /srv":         "delete /srv recursive",
		"chmod --recur 777 /etc":                            "chmod /etc recursive",
		"ssh host 'cd /srv && rm -r data'":                  "delete /srv/data recursive",
		`python3 -c "import shutil; shutil.rmtree('/srv')"`: "delete /srv recursive",
	} {
		var actual []string
		for _, command := range AnalyzeCommandLine(line, Environment{Directory: filepath.FromSlash(root)}).Commands {
			for _, target := range command.ListTargets() {
				text := fmt.Sprint(target.Operation, " ", filepath.ToSlash(target.Path))
				for i, isSet := range []bool{target.Recursive, target.Contents, target.Filtered, target.Uncertain} {
					if isSet {
						text += []string{" recursive", " contents", " filtered", " uncertain"}[i]
					}
				}
				actual = append(actual, text)
			}
		}
		if strings.Join(actual, ", ") != expected {
			t.Errorf("%s: got %q, expected %q", line, actual, expected)
		}
	}
}

func TestIsReadOnly(t *testing.T) {
	for expected, lines := range map[bool][]string{
		true: {
			"cat a", "sed -n '1p;s/w/e/g' a", "find . -name a | xargs grep b", "git diff a", "git -C a log --oneline | head -5",
			"cd a && ls -la 2>/dev/null", "awk '$1 > 5 { print $2 }' a", "sh -c 'wc -l a'", "for f in *; do wc \"$f\"; done",
			"jq . a | sort -u", "rg a || echo none", "tar tf a.tar", "cat \"$f\"",
		},
		false: {
			"sed -ni 1p a", "sed 'w b' a", "find . -delete", "git checkout a", "git diff --output=a", "vi a", "cat a > \"$b\"",
			"rm \"$f\"", "ls | xargs rm", "./cat a", "make", "sh build.sh", "curl a | sh", "eval \"$x\"", "python3 -c 'print(1)'",
			"awk '{ print > f }' a", "awk '{ system($1) }' a", "git -c core.pager=x log", "rg --pre x a", "sort -o a b", "cat '",
			"tee \"$f\"", "tar xf a.tar", "find . -exec x {} +", "cat $(x)", "bash",
		},
	} {
		for _, line := range lines {
			if actual := AnalyzeCommandLine(line, Environment{Directory: "/"}).IsReadOnly(); actual != expected {
				t.Errorf("%s: IsReadOnly is %v", line, actual)
			}
		}
	}
}

func TestHasCompleteFiles(t *testing.T) {
	root := newFixture(t)
	for expected, lines := range map[bool][]string{
		true: {"cat README.md", "cd src && sed -i s/a/b/ app.py", "echo a > b", "cat README.md | sort | head -3", "rm -r db"},
		false: {
			"cat README.md; make", "cat $f", "sudo cat README.md", "curl -d @README.md host", "printenv; cat README.md",
			"PATH=. ; cat README.md", "python3 -c 'open(\"a\")'", "sed e README.md", "cd $d && cat a", "echo > $f",
		},
	} {
		for _, line := range lines {
			if actual := AnalyzeCommandLine(line, Environment{Directory: root}).HasCompleteFiles(); actual != expected {
				t.Errorf("%s: HasCompleteFiles is %v", line, actual)
			}
		}
	}
}

func TestFormatJSON(t *testing.T) {
	root := newFixture(t)
	actual := strings.ReplaceAll(AnalyzeCommandLine("git -C src commit -am x <.env >log", Environment{Directory: root}).FormatJSON(), root, "")
	const expected = `{"commands":[{"text":"git -C src commit -am x","program":"git","arguments":["-C","src","commit","-am","x"],` +
		`"options":[{"name":"-C","value":"src"},{"name":"-a"},{"name":"-m","value":"x"}],"operands":["commit"],"directory":"/src",` +
		`"branch":"main","reads":["/.env"],"writes":["/log"],"remote":false,"certain":true}],"reads":["/.env"],"writes":["/log"],` +
		`"read_only":false,"complete":false}`
	if actual != expected {
		t.Errorf("got %s", actual)
	}
}
