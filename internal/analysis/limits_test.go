package analysis

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hookify/internal/rawjson"
)

// buildLargeLines returns command lines, each with count repetitions, whose naive analysis is quadratic, exponential or
// overflows the stack.
func buildLargeLines(count int) map[string]string {
	repeat := func(part string) string { return strings.Repeat(part, count) }
	return map[string]string{
		"document":      "cat <<END\n" + repeat("some $A text\n") + "END",
		"options":       "git push " + repeat("-a "),
		"statements":    repeat("cd a;"),
		"chain":         repeat("a && ") + "b",
		"pipeline":      repeat("a | ") + "b",
		"branches":      "if a; then b; " + repeat("elif a; then b; ") + "fi",
		"sum":           "echo $((" + repeat("1+") + "1))",
		"subshells":     repeat("( ") + "a" + repeat(" )"),
		"substitutions": repeat("a $(") + "a" + repeat(")"),
		"deep and wide": strings.Repeat("a $(", 100) + repeat("aaaa") + strings.Repeat(")", 100),
		"defaults":      repeat("${a:-") + repeat("}"),
		"wrappers":      repeat("sudo ") + "a",
		"evals":         repeat("eval ") + "a",
		"variables":     repeat("a=1 ") + "sh -c '" + repeat("b=1 c;") + "'",
		"values":        "A='" + repeat("a ") + "'; " + repeat("$A "),
		"doubling":      "A=a; " + repeat("A=$A$A;"),
		"appending":     repeat("A+=(a);"),
		"alternatives":  repeat("a && A=b; c $A;"),
		"input":         "{ " + repeat("xargs a;sh;") + "} <<<'" + repeat("a ") + "'",
		"pieces":        "A=a; echo " + repeat(`a"$A"`),
		"braces":        "echo " + repeat("{a,b}"),
		"no braces":     "echo " + repeat("{a}"),
		"functions":     "f() { " + repeat("a $1;") + "}; " + repeat("f a;"),
		"loops":         "for a in " + repeat("a ") + "; do " + repeat("b $a;") + " done",
		"unclosed":      repeat("git ") + "'",
		"listings":      repeat("ls | xargs touch a/.hookifyx;"),
		"globs":         "cat " + repeat("*/* "),
		"deep glob":     "cat " + strings.Repeat("*/../", 500) + repeat(" a"),
		"copies":        "cp " + repeat("a ") + "*/",
		"walks":         repeat("rm -r .;"),
		"find":          "find . " + repeat("-name a -o ") + repeat("-delete "),
		"filters":       "ls " + repeat("| grep a ") + "| xargs rm",
		"switches":      repeat("git switch a;"),
		"cleans":        repeat("git clean -fdx;"),
		"patches":       repeat("patch -p1 <fix.patch;"),
		"downloads":     "curl -O " + repeat("-s a "),
		"recording":     repeat("echo a >> b;"),
		"roots":         "find " + repeat("a ") + "-exec rm " + repeat("{} ") + "+",
		"python":        "python3 -c '" + repeat(`a = a + "b"; open(a);`) + repeat("(") + "'",
		"powershell":    "pwsh -c '" + repeat("$a = $a, $a; rm $a;") + "'",
	}
}

// measureAllocation returns the number of bytes that run allocates.
func measureAllocation(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLargeLinesAllocateLinearlyAndHideNoCommand(t *testing.T) {
	const maxBytesPerByte, maxFixedBytes = 2000, 128 << 20 // the fixed part is what the limits permit
	root := newFixture(t)
	for name, line := range buildLargeLines(10_000) {
		var call *Call
		allocated := measureAllocation(func() {
			call = AnalyzeCommandLine(line+"\n"+forcePush, Environment{Directory: root})
			call.ListFiles()
		})
		if class := classifyLine(call); class != "possible" || allocated > maxFixedBytes+maxBytesPerByte*uint64(len(line)) {
			t.Errorf("%s: the force push is %s, and %d bytes were allocated for %d", name, class, allocated, len(line))
		}
	}
}

func TestLargeDocumentIsStillText(t *testing.T) {
	line := "git commit -m \"$(cat <<'END'\n" + strings.Repeat(forcePush+"\n", 50_000) + "END\n)\""
	if class := classifyLine(analyzeLine("bash -c " + quoteSingle(line))); class != "absent" {
		t.Errorf("the force push is %s", class)
	}
}

func TestDirectoryWalkIsBounded(t *testing.T) {
	const fileCount = 1000
	root := newFixture(t)
	files := map[string]string{}
	for i := range fileCount {
		files[fmt.Sprintf("big/%d", i)] = ""
	}
	writeFiles(t, root, files)
	call := AnalyzeCommandLine(strings.Repeat("rm -r big;", 2*maxTotalWalkEntries/fileCount)+"cat .e*", Environment{Directory: root})
	accesses := call.ListFiles()
	if len(accesses) > maxTotalWalkEntries+fileCount || call.HasCompleteFiles() {
		t.Errorf("got %d files, HasCompleteFiles %v", len(accesses), call.HasCompleteFiles())
	}
	if last := accesses[len(accesses)-1].Path; last != filepath.Join(root, ".env") {
		t.Errorf("the glob after the limit expanded to %s", last)
	}
}

func FuzzAnalyzeCommandLine(f *testing.F) {
	root := newFixture(f)
	for _, name := range []string{"force_push.txt", "files.txt"} {
		for heading, lines := range readSections(f, name) {
			for _, line := range lines {
				line, _, _ = strings.Cut(line, " ⇒")
				f.Add(line, strings.HasPrefix(heading, "powershell"))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string, isPowerShell bool) {
		environment := Environment{Directory: root}
		if isPowerShell {
			environment.Dialect = PowerShell
		}
		call := AnalyzeCommandLine(text, environment)
		if !isPowerShell && CheckSyntax(text) != nil && !call.Opaque {
			t.Error("a line with a syntax error is not Opaque")
		}
		for _, command := range call.Commands {
			isWrite := func(target Target) bool { return target.Operation.IsWrite() }
			if command.IsReadOnly() && slices.ContainsFunc(command.ListTargets(), isWrite) {
				t.Errorf("%q is read-only and has a write", command.Text)
			}
			// Expanding an absolute path or ".." would read directories outside the fixture.
			isOutside := func(target Target) bool { return !strings.HasPrefix(target.Path, root) }
			if !strings.Contains(text, "..") && !slices.ContainsFunc(command.ListTargets(), isOutside) && command.GetName() != "git" {
				command.ListFiles()
			}
		}
		if tool, input, _ := strings.Cut(text, " "); strings.HasPrefix(input, "{") {
			AnalyzeToolCall(tool, rawjson.ParseMembers(input), environment)
		}
	})
}
