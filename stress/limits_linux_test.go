package stress

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"hookify/e2e/scratch"
	"hookify/internal/event"
)

const mib = 1 << 20

// sendWithLimits sends payload with limits of 30 s of CPU time and 768 MiB of memory, except under the race detector.
func (p *project) sendWithLimits(payload string) response {
	limits := "ulimit -t 30 && ulimit -d 786432 && exec "
	if isRaceEnabled {
		limits = ""
	}
	cmd := p.newCommand(payload, "sh", "-c", limits+hostCommand)
	actual := collectResponse(cmd)
	p.t.Log((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Round(time.Millisecond), "of CPU time")
	return actual
}

func generateRules(n int) scratch.Files {
	files := scratch.Files{}
	for i := range n {
		files[fmt.Sprintf(".hookify/pre_tool_use/r%d.toml", i)] = fmt.Sprintf("commands = 'git verb%d -x'\ndeny = 'no'\n", i)
	}
	return files
}

func TestExceededLimitIsNamed(t *testing.T) {
	newHookFile := func(name, content string) scratch.Files { return scratch.Files{".hookify/" + name: content} }
	nestArrays := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	text := func(size int) string { return `"` + strings.Repeat("x", size) + `"` }
	newComment := func(size int) string { return "#" + strings.Repeat("x", size) + "\n" }
	for name, test := range map[string]struct {
		files         scratch.Files
		extra         string // a field of the event
		expectedError string // empty below the limit
	}{
		"event below":  {extra: text(63 * mib)},
		"event":        {extra: text(65 * mib), expectedError: "limit of 64 MiB"},
		"depth below":  {extra: nestArrays(199)},
		"depth":        {extra: nestArrays(5_000_000), expectedError: "limit of 200 levels"},
		"config below": {files: newHookFile("config.toml", newComment(mib-2))},
		"config":       {files: newHookFile("config.toml", newComment(mib)), expectedError: "limit of 1 MiB"},
		"hook":         {files: newHookFile("pre_tool_use/big.toml", newComment(mib)), expectedError: "limit of 1 MiB"},
		"hooks below":  {files: generateRules(999)},
		"hooks":        {files: generateRules(1000), expectedError: "limit of 1000 hooks"},
		"stdout":       {files: newHookFile("pre_tool_use/yes.toml", "run = ['yes']"), expectedError: "limit of 16 MiB"},
		"stderr":       {files: newHookFile("pre_tool_use/loud.sh", "head -c 1000000000 /dev/zero >&2")},
		"regex": {
			files: newHookFile("pre_tool_use/slow.toml", "when.extra = '^(?=x)(x+)+y'\ndeny = 'no'"), extra: `"` + strings.Repeat("x", 60) + `!y"`, expectedError: "time limit of 1s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if scaleCount(10) == 1 && (name == "stderr" || name == "event below") {
				t.Skip("it is large")
			}
			p := newProject(t, test.files)
			payload := p.buildPreToolUse("ls")
			if test.extra != "" {
				payload = strings.TrimSuffix(payload, "}") + `,"extra":` + test.extra + "}"
			}
			if test.expectedError == "" {
				p.assertResponse(p.sendWithLimits(payload), "none", "")
			} else {
				p.assertResponse(p.sendWithLimits(payload), "ask", test.expectedError)
			}
		})
	}
}

func TestHookConcurrencyIsLimited(t *testing.T) {
	const bound = 32
	files := scratch.Files{}
	for i := range bound + 8 {
		files[fmt.Sprintf(".hookify/pre_tool_use/h%d.sh", i)] = "#!/bin/sh\n# hookify: timeout = '9m'\n" +
			"echo x >>started\nuntil [ -e go ]; do sleep 0.2; done\n"
	}
	p := newProject(t, files)
	cmd := p.newHookifyCommand(p.buildPreToolUse("ls"))
	p.requireNoError(cmd.Start())
	countStarted := func() int { return strings.Count(p.readFile("started"), "x") }
	p.waitUntil("the hooks to start", func() bool { return countStarted() >= bound && len(p.findProcesses("hookify-watchdog")) == 1 })
	time.Sleep(500 * time.Millisecond) // a hook over the bound would start in the meantime
	atOnce := countStarted()
	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.requireNoError(cmd.Wait())
	if atOnce != bound || countStarted() != len(files) {
		t.Errorf("%d ran at once, and %d in all", atOnce, countStarted())
	}
	p.assertNothingLeaked()
}

func TestHugeCommandLinesFailClosed(t *testing.T) {
	size := scaleCount(10 * mib)
	repeatToSize := func(part string) string { return strings.Repeat(part, size/len(part)) }
	p := newProject(t, generateRules(9))
	for name, line := range map[string]string{
		"words": "echo " + repeatToSize("a "), "statements": repeatToSize("a;"), "pipeline": repeatToSize("a|") + "a", "subshells": repeatToSize("("),
		"unclosed": repeatToSize("git ") + "'", "wrappers": repeatToSize("sudo "), "expansions": "echo " + repeatToSize("$a"),
		"braces": "echo " + repeatToSize("{a,b}"), "script": "sh -c '" + repeatToSize("a;") + "'", "value": "A='" + repeatToSize("a ") + "'; $A $A $A",
		"one word": strings.Repeat("git ", 300) + repeatToSize("a") + "'", "scripts": repeatToSize("sh -c '" + strings.Repeat("a|", 50_000) + "a';"),
	} {
		t.Run(name, func(t *testing.T) {
			p := &project{p.Project, t}
			p.assertResponse(p.sendWithLimits(p.buildPreToolUse(line+"\ngit push -f")), "deny", "no force")
		})
	}
	t.Run("a here-document is only text", func(t *testing.T) {
		p := &project{p.Project, t}
		p.assertResponse(p.sendWithLimits(p.buildPreToolUse("cat >notes <<'END'\n"+repeatToSize("git push -f\n")+"END")), "none", "")
	})
	t.Run("the hooks directory stays protected", func(t *testing.T) {
		p := newProject(t, scratch.Files{guardPath: "match = 'Edit'\ndeny = 'no'\n"})
		p.assertResponse(p.sendWithLimits(p.buildPreToolUse(repeatToSize("a;")+"rm -r .hookify")), "ask", "changes the hooks")
	})
}

func TestNamesCannotEscapeStateDirectory(t *testing.T) {
	p := newProject(t, nil)
	top := filepath.Dir(p.Root)
	names := []string{".", "..", "a/b", `..\..\x`, filepath.Join(top, "x"), "A", "a", strings.Repeat("é", 3000), "a\nb"}
	for depth := 1; depth < 8; depth++ {
		names = append(names, strings.Repeat("../", depth)+"x")
	}
	const script = ".hookify/post_tool_use/keep.sh"
	listOutsidePaths := func() (paths string) {
		_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Dir(path) == filepath.Join(p.getStateDir(), "projects") {
				return fs.SkipDir
			}
			paths += path + "\n"
			return nil
		})
		return paths
	}
	p.requireNoError(p.WriteFiles(scratch.Files{script: "true"}))
	p.sendEvent(p.buildPostToolUse("ls"))
	before := listOutsidePaths()
	for _, name := range names {
		p.requireNoError(p.WriteFiles(scratch.Files{script: "# hookify: every = '1h'\n# hookify: lock = " + strconv.Quote(name) + "\n" +
			`touch "$HOOKIFY_SESSION_DIR/file"; hookify state add --project "$command" && hookify state add "$command" >&2; exit 2`}))
		payload := p.buildPayload(name, event.Sample{Event: "post_tool_use", Command: name})
		p.assertResponse(p.sendEvent(strings.TrimSuffix(payload, "}")+`,"agent_id":`+strconv.Quote(name)+"}"), "deny", "] 1")
	}
	if after := listOutsidePaths(); after != before {
		t.Errorf("the files were\n%s\nand are\n%s", before, after)
	}
	for pattern, expected := range map[string]int{"sessions/*/scratch/file": len(names), "locks/*": len(names)} {
		if found, _ := filepath.Glob(filepath.Join(p.getStateDir(), "projects/*", pattern)); len(found) != expected {
			t.Errorf("%d of %s, expected %d", len(found), pattern, expected)
		}
	}
}
