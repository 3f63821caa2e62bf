package examples_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hookify/e2e/scratch"
)

// A toolchain is a temporary project in which one recipe's script runs against real programs.
type toolchain struct {
	*scratch.Project
	t      *testing.T
	script string
	env    []string
}

// newToolchain writes files and adds the recipe that contains script. It skips the test unless programs are installed.
func newToolchain(t *testing.T, recipeArgs []string, script, programs string, files scratch.Files) *toolchain {
	t.Helper()
	for program := range strings.FieldsSeq(programs) {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	c := &toolchain{Project: newProject(t), t: t, script: ".hookify/" + script}
	home, _ := os.UserHomeDir()
	goCache, _ := exec.Command("go", "env", "GOCACHE").Output()
	c.env = []string{
		"PATH=" + workDir + string(os.PathListSeparator) + os.Getenv("PATH"), "HOOKIFY_ROOT=" + c.ResolvePath("."), "HOOKIFY_SESSION=test",
		"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOPROXY=off", "RUSTUP_HOME=" + filepath.Join(home, ".rustup"), "CARGO_NET_OFFLINE=true",
	}
	c.writeFiles(files)
	if _, err := c.RunProgram("hookify", append([]string{"add"}, recipeArgs...)...); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *toolchain) writeFiles(files scratch.Files) {
	c.t.Helper()
	if err := c.WriteFiles(files); err != nil {
		c.t.Fatal(err)
	}
}

// linkNodeModules makes the node_modules directory that provides program on PATH the project's own.
func (c *toolchain) linkNodeModules(program string) {
	c.t.Helper()
	path, _ := exec.LookPath(program)
	if filepath.Base(filepath.Dir(path)) != ".bin" {
		c.t.Skipf("%s is not in a node_modules/.bin directory", program)
	}
	if err := os.Symlink(filepath.Dir(filepath.Dir(path)), c.ResolvePath("node_modules")); err != nil {
		c.t.Fatal(err)
	}
}

// assertResult runs the script for the changed files. Each of expectedTexts must be in its output or, if it starts with
// "!", must not be.
func (c *toolchain) assertResult(changed []string, expectedExitCode int, expectedTexts ...string) {
	c.t.Helper()
	var paths []string
	for _, name := range changed {
		paths = append(paths, c.ResolvePath(name))
	}
	command := c.NewCommand("sh", c.script)
	command.Env = append(append(command.Env, "HOOKIFY_FILES="+strings.Join(paths, "\n")), c.env...)
	command.Stdin = strings.NewReader(`{"hook_event_name": "Stop"}`)
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		c.t.Fatal(err)
	}
	if exitCode := command.ProcessState.ExitCode(); exitCode != expectedExitCode {
		c.t.Errorf("%q: exit code %d, expected %d; output:\n%s", changed, exitCode, expectedExitCode, output)
	}
	for _, expected := range expectedTexts {
		if text, isNegated := strings.CutPrefix(expected, "!"); strings.Contains(string(output), text) == isNegated {
			c.t.Errorf("%q: expected %q in the output:\n%s", changed, expected, output)
		}
	}
}

func (c *toolchain) assertContent(name, expected string) {
	c.t.Helper()
	if actual, err := os.ReadFile(c.ResolvePath(name)); err != nil || string(actual) != expected {
		c.t.Errorf("%s contains %q (%v), expected %q", name, actual, err, expected)
	}
}

func newTestRunnerToolchain(t *testing.T, programs string, files scratch.Files) *toolchain {
	t.Helper()
	return newToolchain(t, []string{"tests-before-stop"}, "post_request/tests-before-stop.sh", programs, files)
}

// formatFailingGoTest returns a test file that fails with the text "ran NAME", and imports imports.
func formatFailingGoTest(name, imports string) string {
	return "package " + name + "\nimport \"testing\"\n" + imports + "\nfunc TestRuns(t *testing.T) { t.Error(\"ran " + name + "\") }\n"
}

func TestAffectedGoTests(t *testing.T) {
	c := newTestRunnerToolchain(t, "go", scratch.Files{
		"go.mod": "module shop\ngo 1.22\n", "money/money.go": "package money\n", "unused/unused.go": "package unused\n",
		"billing/billing.go": "package billing\nimport _ \"shop/money\"\n", "billing/billing_test.go": formatFailingGoTest("billing", ""),
		"auth/auth_test.go":     formatFailingGoTest("auth", ""),
		"report/report_test.go": formatFailingGoTest("report", `import _ "shop/billing"`),
		"my tool/go.mod":        "module example/tool\ngo 1.22\nrequire shop v0.0.0\nreplace shop => ../\n",
		"my tool/tool_test.go":  formatFailingGoTest("tool", `import _ "shop/money"`),
	})
	c.assertResult([]string{"money/money.go"}, 2, "ran billing", "ran report", "ran tool", "!ran auth")
	c.assertResult([]string{"auth/testdata/user.json"}, 2, "ran auth", "!ran billing", "!ran tool")
	c.assertResult([]string{"go.mod"}, 2, "ran auth", "ran billing")
	c.assertResult([]string{"unused/unused.go", "deleted/deleted.go"}, 0)
	c.writeFiles(scratch.Files{"unused/unused.go": "package unused\nimport _ \"shop/deleted\"\n"})
	c.assertResult([]string{"deleted/deleted.go"}, 2, "shop/deleted")
}

func TestAffectedGoTestsInAWorkspace(t *testing.T) {
	c := newTestRunnerToolchain(t, "go", scratch.Files{
		"go.work":      "go 1.22\nuse (\n./money\n./billing\n./auth\n)\n",
		"money/go.mod": "module example/money\r\ngo 1.22\r\n", "money/money.go": "package money\n",
		"auth/go.mod": "module example/auth\ngo 1.22\n", "auth/auth_test.go": formatFailingGoTest("auth", ""),
		"billing/go.mod": "module example/billing\ngo 1.22\n", "billing/billing_test.go": formatFailingGoTest("billing_test", `import _ "example/money"`),
	})
	c.assertResult([]string{"money/money.go"}, 2, "ran billing", "!ran auth")
	c.assertResult([]string{"go.work"}, 2, "ran billing", "ran auth")
	c.assertResult([]string{"generate.py"}, 0)
}

func TestAffectedPythonTests(t *testing.T) {
	c := newTestRunnerToolchain(t, "pytest", scratch.Files{
		"api/pyproject.toml": "", "api/shop/__init__.py": "", "api/shop/money.py": "", "api/shop/valid.py": "", "api/shop/plugin.py": "",
		"api/shop/billing.py": "from . import money\n", "api/shop/fixtures.py": "",
		"api/tests/test_billing.py":   "import shop.billing\ndef test_billing(): assert False\n",
		"api/tests/test_valid.py":     "from shop import valid\ndef test_valid(): pass\n",
		"api/tests/auth/conftest.py":  "import shop.fixtures\n",
		"api/tests/auth/test_auth.py": "def test_auth(): assert False\n",
	})
	c.assertResult([]string{"api/shop/money.py"}, 2, "::test_billing", "!::test_auth")
	c.assertResult([]string{"api/shop/fixtures.py"}, 2, "::test_auth", "!::test_billing")
	c.assertResult([]string{"api/shop/valid.py"}, 0)
	c.assertResult([]string{"api/shop/plugin.py"}, 2, "::test_auth", "::test_billing")
}

func TestAffectedJavaScriptTests(t *testing.T) {
	for runner, options := range map[string]string{"vitest": "--globals", "jest": "--ci"} {
		t.Run(runner, func(t *testing.T) {
			load := map[string]string{"vitest": "import '%s';", "jest": "require('%s');"}[runner]
			formatTest := func(module, body string) string {
				return strings.Replace(load, "%s", "./"+module+".js", 1) + "test('ran " + module + "', () => {" + body + "});"
			}
			c := newTestRunnerToolchain(t, runner, scratch.Files{
				"web/package.json":     `{"scripts": {"test": "` + runner + " " + options + `"}}`,
				"web/vitest.config.js": "export default { test: { globals: true } };",
				"web/money.js":         "", "web/billing.js": strings.Replace(load, "%s", "./money.js", 1), "web/auth.js": "", "web/valid.js": "",
				"web/billing.test.js": formatTest("billing", "throw Error()"), "web/auth.test.js": formatTest("auth", "throw Error()"),
				"web/valid.test.js": formatTest("valid", ""),
			})
			c.linkNodeModules(runner)
			c.assertResult([]string{"web/money.js"}, 2, "ran billing", "!ran auth")
			c.assertResult([]string{"web/valid.js"}, 0)
			c.assertResult([]string{"web/deleted.js"}, 2, "ran billing", "ran auth")
		})
	}
}

func TestAffectedCargoTests(t *testing.T) {
	const failingTest = "#[test]\nfn runs() { panic!(\"ran {}\", env!(\"CARGO_PKG_NAME\")) }\n"
	formatManifest := func(name string) string {
		return "[package]\nname = \"" + name + "\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
	}
	c := newTestRunnerToolchain(t, "cargo", scratch.Files{
		"Cargo.toml":       "[workspace]\nresolver = \"2\"\nmembers = [\"auth\", \"billing\", \"money\", \"valid\"]\n",
		"money/Cargo.toml": formatManifest("money"), "money/src/lib.rs": "",
		"valid/Cargo.toml": formatManifest("valid"), "valid/src/lib.rs": "",
		"auth/Cargo.toml": formatManifest("auth"), "auth/src/lib.rs": failingTest,
		"billing/Cargo.toml": formatManifest("billing") + "[dependencies]\nmoney = { path = \"../money\" }\n", "billing/src/lib.rs": failingTest,
	})
	c.assertResult([]string{"money/src/lib.rs"}, 2, "ran billing", "!ran auth")
	c.assertResult([]string{"valid/src/lib.rs"}, 0)
}

func TestAGivenTestCommand(t *testing.T) {
	c := newToolchain(t, []string{"tests-before-stop", "--set", `tests=echo "saw $HOOKIFY_FILES"; test -e fixed`}, "post_request/tests-before-stop.sh", "", nil)
	c.assertResult([]string{"App.java"}, 2, "saw /", "App.java")
	c.writeFiles(scratch.Files{"fixed": ""})
	c.assertResult([]string{"App.java"}, 0)
}

func TestLinters(t *testing.T) {
	const crate = "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
	for _, test := range []struct {
		program, file, invalid, valid, finding string
		config                                 scratch.Files
	}{
		{"go", "app/a.go", "package a\nfunc f(x int) { x = x }\n", "package a\n", "self-assignment", scratch.Files{"go.mod": "module m\n"}},
		{"golangci-lint", "app/a.go", "package a\nfunc f() {}\n", "package a\n", "unused", scratch.Files{"go.mod": "module m\n", ".golangci.yml": "version: \"2\"\n"}},
		{"ruff", "app/a b.py", "import os\n", "", "F401", scratch.Files{"ruff.toml": "fix = true\n"}},
		{"flake8", "app/a.py", "x=1\n", "x = 1\n", "E225", scratch.Files{"app/setup.cfg": "[flake8]\n"}},
		{"pylint", "app/a.py", "import os\n", "", "W0611", scratch.Files{".pylintrc": ""}},
		{"eslint", "app/a.js", "debugger;\n", "", "no-debugger", scratch.Files{"eslint.config.mjs": `export default [{rules: {"no-debugger": "warn"}}];`}},
		{"biome", "app/a.ts", "debugger;\n", "", "noDebugger", scratch.Files{"biome.json": "{}"}},
		{"cargo-clippy", "src/lib.rs", "pub fn f() -> u8 { return 1; }\n", "", "unneeded `return`", scratch.Files{"Cargo.toml": crate}},
		{"shellcheck", "a.sh", "#!/bin/sh\necho $1\n", "#!/bin/sh\n", "SC2086", nil},
	} {
		t.Run(test.program, func(t *testing.T) {
			c := newToolchain(t, []string{"lint"}, "post_tool_use/lint.sh", test.program, test.config)
			c.writeFiles(scratch.Files{test.file: test.invalid})
			c.assertResult([]string{test.file}, 2, test.finding)
			c.assertContent(test.file, test.invalid)
			c.writeFiles(scratch.Files{test.file: test.valid})
			c.assertResult([]string{test.file}, 0, "!not linted")
		})
	}
}

func TestFormatters(t *testing.T) {
	c := newToolchain(t, []string{"format"}, "post_tool_use/00-format.sh", "gofmt ruff prettier", scratch.Files{
		"a.go": "package   a\n", "-b $(x).py": "x=1\n", "web/[id].ts": "let a=1\n", "web/i.ts": "let a=1\n", "invalid.ts": "let (\n", "../outside.go": "package   a\n",
	})
	c.linkNodeModules("prettier")
	c.assertResult([]string{"a.go", "-b $(x).py", "invalid.ts", "web/[id].ts", "../outside.go"}, 2, "invalid.ts", "![id]")
	c.assertContent("a.go", "package a\n")
	c.assertContent("-b $(x).py", "x = 1\n")
	c.assertContent("web/[id].ts", "let a = 1;\n")
	c.assertContent("web/i.ts", "let a=1\n")
	c.assertContent("../outside.go", "package   a\n")
}

// On Windows, hookify passes C:\project, and the shell reports the same directory as /c/project. A symlink with the name
// C: reproduces the two notations.
func TestFormatAcceptsWindowsPaths(t *testing.T) {
	c := newToolchain(t, []string{"format"}, "post_tool_use/00-format.sh", "gofmt", scratch.Files{"project/src/a.go": "package   a\n"})
	if err := os.Symlink(".", c.ResolvePath("C:")); err != nil {
		t.Fatal(err)
	}
	c.env = append(c.env, `HOOKIFY_ROOT=C:\project`, `HOOKIFY_FILES=C:\project\src\a.go`)
	c.assertResult(nil, 0)
	c.assertContent("project/src/a.go", "package a\n")
}
