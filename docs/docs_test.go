// Package docs tests the manual against the code.
package docs

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
	"hookify/internal/action/scriptio"
	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter/pattern"
	"hookify/internal/hook"
	"hookify/internal/workflow"
	"hookify/layout"
)

func readPage(t *testing.T, page string) string {
	t.Helper()
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func listPages() []string {
	found, _ := filepath.Glob("*.md")
	return append(found, "../README.md")
}

var (
	codeBlock      = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileName       = regexp.MustCompile(`\A(?:#!.*\n)?# (\.hookify/\S+)\n`)
	variableOutput = regexp.MustCompile(`<?[\d.]+ m?s\b|[█·]{16}|(?:/tmp|/var|/private|~)/\S+`)
)

// TestExamples runs each page in a project of its own. A block that starts with a comment naming a file in
// .hookify is written there. A console block is run, and must print what it shows; "…" matches any text.
func TestExamples(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for a Unix shell")
	}
	bin := t.TempDir()
	if err := scratch.InstallPackages(bin, "hookify/cmd/hookify"); err != nil {
		t.Fatal(err)
	}
	for _, page := range listPages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			p, err := scratch.NewProject(t.TempDir())
			if err == nil {
				err = p.LinkProgram(filepath.Join(bin, "hookify"))
			}
			for _, block := range codeBlock.FindAllStringSubmatch(readPage(t, page), -1) {
				if name := fileName.FindStringSubmatch(block[2]); name != nil && err == nil {
					err = p.WriteFiles(scratch.Files{name[1]: block[2]})
				} else if block[1] == "console" && err == nil {
					runSession(t, p, block[2])
				}
			}
			if status, _ := p.RunProgram("hookify", "status", "--json"); err != nil || gjson.Get(status, "diagnostics").Exists() {
				t.Errorf("the page's files have diagnostics: %v %s", err, status)
			}
		})
	}
}

func runSession(t *testing.T, p *scratch.Project, session string) {
	t.Helper()
	normalize := func(output string) string {
		return strings.Join(strings.FieldsFunc(variableOutput.ReplaceAllString(output, "_"), func(r rune) bool { return r == ' ' }), " ")
	}
	for _, exchange := range strings.Split("\n"+session, "\n$ ")[1:] {
		line, expected, _ := strings.Cut(exchange, "\n")
		actual, _ := p.RunProgram("sh", "-c", line)
		pattern := strings.ReplaceAll(regexp.QuoteMeta(normalize(strings.TrimSpace(expected))), "…", "(?s:.*)")
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(normalize(strings.TrimSpace(actual))) {
			t.Errorf("$ %s\nprinted:\n%s\nthe page shows:\n%s", line, actual, expected)
		}
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	for page, types := range map[string][]reflect.Type{
		"settings.md":  {reflect.TypeFor[layout.Config](), reflect.TypeFor[hook.Settings]()},
		"hooks.md":     {reflect.TypeFor[hook.Declaration]()},
		"workflows.md": {reflect.TypeFor[workflow.File](), reflect.TypeFor[workflow.State]()},
	} {
		for _, keys := range types {
			for _, field := range decode.ListFields(keys) {
				if !regexp.MustCompile("(?m)(`|^\\[?)" + field.Key + `\b`).MatchString(readPage(t, page) + readPage(t, "filters.md")) {
					t.Errorf("%s lacks the key %s", page, field.Key)
				}
			}
		}
	}
	for page, names := range map[string][]string{"hooks.md": scriptio.ListVarNames(), "filters.md": event.FieldNames} {
		for _, name := range names {
			if !strings.Contains(readPage(t, page), "`"+name+"`") {
				t.Errorf("%s lacks %s", page, name)
			}
		}
	}
}

func TestEveryEventIsListedWithItsBlock(t *testing.T) {
	for _, eventName := range event.ListNames() {
		name, block := "`"+string(eventName)+"`", eventName.GetSpec().BlockEffect.String()
		if !regexp.MustCompile(`(?m)^\| (` + name + `.*` + block + `|` + block + `.*` + name + `)`).MatchString(readPage(t, "events.md")) {
			t.Errorf("events.md does not say that in %s a block %s", eventName, block)
		}
	}
}

func TestPatternTableIsCorrect(t *testing.T) {
	_, table, _ := strings.Cut(readPage(t, "filters.md"), "not match |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := regexp.MustCompile("\\| `(.*)` \\| `(.*)` \\|").FindAllStringSubmatch(table, -1)
	compiled, _ := pattern.Compile("git push -f|--force")
	matches := func(line string) (found bool) {
		for _, command := range analysis.AnalyzeCommandLine(line, analysis.Environment{}).Commands {
			found = found || compiled.MatchCommand(command) != pattern.NoMatch
		}
		return found
	}
	for _, row := range rows {
		if !matches(row[1]) || matches(row[2]) {
			t.Errorf("wrong: %s", row[0])
		}
	}
	if len(rows) == 0 {
		t.Error("the table is missing")
	}
}

func TestLinkTargetsExist(t *testing.T) {
	for _, page := range listPages() {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(codeBlock.ReplaceAllString(readPage(t, page), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchors := strings.ReplaceAll(strings.ToLower(readPage(t, target)), " ", "-"); link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, target, link[2])
			}
		}
	}
}
