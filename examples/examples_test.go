package examples_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hookify/e2e/scratch"
	"hookify/internal/cli/recipe"
	"hookify/internal/fsutil"
)

var update = flag.Bool("update", false, "rewrite the recipes' files in .hookify.example")

// workDir contains the hookify binary and every project.
var workDir string

func TestMain(m *testing.M) {
	var err error
	if workDir, err = os.MkdirTemp("", "hookify-recipes-"); err == nil {
		err = scratch.InstallPackages(workDir, "hookify/cmd/hookify")
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(workDir)
	os.Exit(code)
}

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newProject(t *testing.T) *scratch.Project {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the recipes are written for a Unix shell")
	}
	t.Parallel()
	p := requireValue(scratch.NewProject(workDir))
	if err := p.LinkProgram(filepath.Join(workDir, "hookify")); err != nil {
		t.Fatal(err)
	}
	return p
}

func runProgram(t *testing.T, p *scratch.Project, program string, args ...string) string {
	t.Helper()
	output, err := p.RunProgram(program, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// assertCasesPass adds the recipe with that name and runs its cases, which must not change the project's files.
func assertCasesPass(t *testing.T, p *scratch.Project, name string, flags ...string) {
	t.Helper()
	runProgram(t, p, "hookify", append([]string{"add", name}, flags...)...)
	test, hooksDir := []string{"test"}, ".hookify"
	if slices.Contains(flags, "--user") {
		test, hooksDir = append(test, "--user"), p.ResolvePath("~/.config/hookify")
	}
	before := runProgram(t, p, "find", ".", hooksDir)
	if output := runProgram(t, p, "hookify", test...); !strings.Contains(output, " passed, 0 failed") {
		t.Errorf("no case ran:\n%s", output)
	}
	if after := runProgram(t, p, "find", ".", hooksDir); after != before {
		t.Errorf("the cases changed the project's files from\n%s\nto\n%s", before, after)
	}
	var status struct{ Diagnostics []struct{ Message string } }
	if err := json.Unmarshal([]byte(runProgram(t, p, "hookify", "status", "--json")), &status); err != nil || len(status.Diagnostics) > 0 {
		t.Errorf("status reports diagnostics for the recipe: %v %v", status.Diagnostics, err)
	}
}

// getCustomValue returns a value for param that is not its default and has characters that TOML or a shell must quote.
func getCustomValue(param *recipe.Param) string {
	switch param.Kind {
	case recipe.Number:
		return "3"
	case recipe.Choice, recipe.Event:
		return param.Choices[len(param.Choices)-1]
	case recipe.Paths:
		return `my "data"/**/it's-` + param.Name + `-?.{yml,toml},vendor/`
	case recipe.Commands:
		return "./scripts/" + param.Name + ".sh all|unit --fast,rake " + param.Name
	case recipe.JSON:
		return `{"text":"it's \"{{message}}\" $(touch evaluated) @@paths@@"}`
	case recipe.NameList:
		return "mcp__files__*,Write"
	default:
		return `it's "quoted" \ $(touch evaluated) @@paths@@ '''`
	}
}

func TestEachRecipePassesItsCases(t *testing.T) {
	for _, r := range requireValue(recipe.LoadRecipes()) {
		t.Run(r.Name, func(t *testing.T) { assertCasesPass(t, newProject(t), r.Name) })
		t.Run(r.Name+"/for the user", func(t *testing.T) { assertCasesPass(t, newProject(t), r.Name, "--user") })
		t.Run(r.Name+"/local, with other parameters", func(t *testing.T) {
			p, flags := newProject(t), []string{"--local"}
			for _, param := range r.Params {
				flags = append(flags, "--set", param.Name+"="+getCustomValue(param))
			}
			assertCasesPass(t, p, r.Name, flags...)
			if seen := runProgram(t, p, "git", "status", "--porcelain", "--untracked-files=all"); seen != "?? .hookify/.gitignore\n" {
				t.Errorf("git does not ignore the local files:\n%s", seen)
			}
		})
	}
}

func TestScriptsPassShellcheck(t *testing.T) {
	shellcheck, err := exec.LookPath("shellcheck")
	if err != nil {
		t.Skip("shellcheck is not installed")
	}
	p := newProject(t)
	for _, name := range recipe.ListNames() {
		runProgram(t, p, "hookify", "add", name)
	}
	runProgram(t, p, shellcheck, requireValue(filepath.Glob(p.ResolvePath(".hookify/*/*.sh")))...)
}

func TestParallelSessionsWriteWholeArchiveRecords(t *testing.T) {
	p := newProject(t)
	runProgram(t, p, "hookify", "add", "archive")
	runProgram(t, p, "sh", "-c", `for n in $(seq 12); do
		printf '{"event": "post_request", "session_id": "s%s", "message": "%s"}' "$n" "$(seq -s ' ' 20000)" |
			hookify run --scope project &
	done; wait`)
	lines := slices.Collect(strings.Lines(runProgram(t, p, "sh", "-c", "cat .hookify/logs/*.jsonl")))
	if len(lines) != 12 || slices.ContainsFunc(lines, func(line string) bool { return !json.Valid([]byte(line)) }) {
		t.Errorf("the archive has %d lines, expected 12 valid JSON lines", len(lines))
	}
}

func TestJSONValidatorAgreesWithGo(t *testing.T) {
	p := newProject(t)
	const document = `{"a": [1, -0.5e+3, true, null, {}, []], "é\"\\\u00e9": {"b": "x,]"}}`
	texts := []string{document, "", "7", "01", "[1 2]", "{} {}", "\"a\tb\"", "[1,\r\n2]\r\n", "\"a\nb\""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		at, other := random.IntN(len(document)), random.IntN(len(document))
		texts = append(texts, document[:at]+document[other:other+random.IntN(2)]+document[at+random.IntN(2):])
	}
	for _, text := range texts {
		awk := p.NewCommand("awk", "-f", requireValue(filepath.Abs("validate/lib/validate.awk")))
		awk.Stdin, awk.Env = strings.NewReader(text), append(awk.Env, "LC_ALL=C")
		if output, err := awk.CombinedOutput(); (err == nil) != json.Valid([]byte(text)) {
			t.Errorf("for %q the validator outputs %s", text, output)
		}
	}
}

func TestExampleHooksDirMatchesRecipes(t *testing.T) {
	const dir = "../.hookify.example"
	names := []string{".gitignore", "README.md", "config.toml"}
	for _, name := range []string{"snapshot", "conventions", "no-force-push", "test-output", "archive"} {
		r := requireValue(recipe.LoadRecipe(name))
		for _, change := range requireValue(r.PlanCopy(dir, "")) {
			if !*update {
				t.Errorf("%s differs from its recipe; run `go test ./examples -run ExampleHooksDir -update`", change.Path)
			} else if err := change.ApplyChange(); err != nil {
				t.Fatal(err)
			}
		}
		for _, file := range requireValue(r.RenderFiles("")) {
			names = append(names, file.Name)
		}
	}
	for _, file := range requireValue(recipe.ReadFiles(os.DirFS(dir))) {
		if !slices.Contains(names, file.Name) {
			t.Errorf("%s comes from no recipe", file.Name)
		}
	}
	p := newProject(t)
	if err := os.CopyFS(p.ResolvePath(".hookify"), os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	runProgram(t, p, "hookify", "test")
}

func TestManualListsEveryRecipeAndParameter(t *testing.T) {
	manual := requireValue(fsutil.ReadText("../docs/recipes.md"))
	for _, r := range requireValue(recipe.LoadRecipes()) {
		_, rest, found := strings.Cut(manual, "\n| `"+r.Name+"` |")
		if !found {
			t.Errorf("the manual has no row for %s", r.Name)
		}
		row, _, _ := strings.Cut(rest, "\n")
		for _, param := range r.Params {
			if !strings.Contains(row, "`"+param.Name+"`") {
				t.Errorf("the row of %s lacks %s", r.Name, param.Name)
			}
		}
	}
}

func TestAddOverwritesOnlyOnRequest(t *testing.T) {
	p := newProject(t)
	const guard = ".hookify/pre_tool_use/protect-files"
	for _, step := range []struct{ line, expected string }{
		{"hookify add", "Guards\n  auto-approve"},
		{"hookify add --json", `"name":"release","group":"Guards"`},
		{"! hookify add formt", `did you mean "format"`},
		{"! hookify add format --set path=x", `did you mean "paths"`},
		{"! hookify add format --existing replce", `did you mean "replace"`},
		{"hookify add protect-files --dry-run && test ! -e .hookify", "the files to protect"},
		{"hookify add protect-files", "hookify install"},
		{"hookify add protect-files", "already there"},
		{"echo '# mine' >>" + guard + ".toml && hookify add protect-files", "kept"},
		{"hookify add protect-files --set paths=a --existing beside && grep mine " + guard + ".toml", guard + "-2.toml"},
		{"hookify add protect-files --set paths=a --existing beside", "already there"},
		{"hookify add protect-files --existing replace && ! grep mine " + guard + ".toml && hookify test", "replaced"},
		{"printf 'match = \"Edit|Write|MultiEdit|NotebookEdit\"\\npaths = \"mine\"\\ndeny = \"No.\"\\n' >" + guard + "-3.toml && hookify add", "is outdated"},
		{"hookify add protect-files && grep MultiEdit " + guard + "-3.toml", "--existing update"},
		{"hookify add protect-files --existing update && ! hookify replay pre_tool_use --command 'rm mine'", "No."},
		{"hookify install --user && hookify add auto-approve", "hookify trust"},
		{"hookify add auto-approve --set tools= --existing replace", "removed    .hookify/permission_request/auto-approve-tools"},
		{"hookify add skill", ".claude/skills/hook-creator/SKILL.md"},
		{"hookify add skill --user", "~/.claude/skills/hook-creator/SKILL.md"},
		{"hookify add skill", "already there"},
	} {
		if output := runProgram(t, p, "sh", "-c", step.line); !strings.Contains(output, step.expected) {
			t.Fatalf("the output of %s does not contain %q:\n%s", step.line, step.expected, output)
		}
	}
}
