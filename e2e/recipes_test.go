package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hookify/e2e/agent"
	"hookify/internal/cli/recipe"
)

// A recipeCase adds a recipe and verifies its effect under the real client.
type recipeCase struct {
	arguments string // of `hookify add`, separated by spaces
	files     files
	verify    func(*testing.T, *project)
}

const (
	notifier = "#!/bin/sh\necho \"$*\" >> \"$HOME/shown\"\n"
	// makeTest is a stub for `make test` that passes once fix.go exists.
	makeTest = "#!/bin/sh\ntest -f fix.go || { echo 'the sum is off by one'; exit 1; }\n"
)

// waitForText waits until the files that match pattern contain part, and returns their concatenated content.
func (p *project) waitForText(pattern, part string) string {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var combined strings.Builder
		paths, _ := filepath.Glob(p.ResolvePath(pattern))
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			combined.Write(content)
		}
		if strings.Contains(combined.String(), part) {
			return combined.String()
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s does not contain %q, only %q", pattern, part, combined.String())
		}
	}
}

// linkSystemPrograms links the installed program into the project's PATH, or skips the test.
func (p *project) linkSystemPrograms(program string) {
	p.t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		p.t.Skipf("%s is not installed", program)
	}
	p.requireNoError(os.Symlink(path, filepath.Join(p.Bin, program)))
}

var recipeCases = []recipeCase{
	{"snapshot", files{"draft.txt": ""}, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns().GetLastRequestText(), "Repository at the start of this session", "draft.txt", "Start the project")
	}},
	{"conventions --set text=Tabs.", nil, func(t *testing.T, p *project) {
		assertCount(t, p.playTurns(agent.RunShell("true"), agent.RunShell("true")).GetLastRequestText(), "Tabs.", 1)
	}},
	{"reminder --set text=Bun.", nil, func(t *testing.T, p *project) {
		result := p.runSession(agent.Session{Prompts: []string{"go", "/compact", "go on"}})
		assertNotContains(t, result.GetNewText(0), "Bun.")
		assertContains(t, result.GetLastRequestText(), "Bun.")
	}},
	{"test-output", nil, func(t *testing.T, p *project) {
		result := p.playTurns(agent.RunShell("make test"), agent.RunShell("touch fix.go"), agent.RunShell("make test"))
		assertContains(t, result.GetNewText(1), "The last test run failed: make test")
		assertCount(t, result.GetNewText(1), "off by one", 2)
		assertNotContains(t, result.GetNewText(2), "The last test run")
		assertContains(t, result.GetNewText(3), "The last test run passed")
	}},
	{"direnv", files{".envrc": "export TOP=top\n", "sub/.envrc": "export SUB=sub\n"}, func(t *testing.T, p *project) {
		p.linkSystemPrograms("direnv")
		_, err := p.RunProgram("sh", "-c", "direnv allow . && direnv allow sub")
		p.requireNoError(err)
		show := agent.RunShell(`echo "[$TOP,$SUB]"`)
		// The client does not wait for the hooks of a directory change.
		result := p.playTurns(show, agent.RunShell("cd sub"), agent.RunShell("sleep 3"), show)
		assertContains(t, result.GetNewText(1), "[top,]")
		assertContains(t, result.GetNewText(4), "[,sub]")
	}},
	{"archive", nil, func(t *testing.T, p *project) {
		p.runSession(agent.Session{
			Prompts: []string{"Deploy with password=swordfish"},
			Script:  script{agent.RunShell("make test"), agent.SayText("It is live.")},
		})
		assertContains(t, p.waitForText(".hookify/logs/*.md", "It is live."), "Deploy with", "**Bash** failed", "    make test")
		assertContains(t, p.waitForText(".hookify/logs/*.jsonl", `"answer":"It is live."`), `"prompt":"Deploy`, `"failed":true`)
		assertNotContains(t, p.waitForText(".hookify/logs/*", "Deploy"), "swordfish")
	}},
	{"pending-changes", nil, func(t *testing.T, p *project) {
		p.playTurns(agent.WriteFile("draft.txt", "draft\n"))
		p.waitForText(".hookify/context/pending-changes.md", "draft.txt")
		assertContains(t, p.playTurns().GetLastRequestText(), "Left uncommitted on main")
	}},
	{"fixes", nil, func(t *testing.T, p *project) {
		p.playTurns(agent.RunShell("make test"), agent.WriteFile("fix.go", "x\n"), agent.RunShell("make test"), agent.SayText("A bad bound."))
		assertContains(t, p.playTurns().GetLastRequestText(), "Failed: make test", "off by one", "edited fix.go", "A bad bound.")
	}},
	{"preferences", nil, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.SayText("Noted.\nPreference: log as JSON")).DisplayedText, "Kept for later sessions")
		assertContains(t, p.playTurns().GetLastRequestText(), "- log as JSON")
	}},
	{"no-force-push", nil, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.RunShell("git push -f")).GetNewText(1), "--force-with-lease")
		push := agent.RunShell(`git init -q --bare ../remote.git && git push -u ../remote.git "$(git branch --show-current)"`)
		assertContains(t, p.playTurns(push).GetNewText(1), "[new branch]")
	}},
	{"protect-files", nil, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.WriteFile(".env", "A=1\n"), agent.WriteFile(".env.example", "A=\n")).GetNewText(1), ".env is protected")
		p.assertNoFile(".env")
		p.assertFile(".env.example", "A=\n")
	}},
	{"protect-secrets", files{".env": "API_TOKEN=swordfish\n"}, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.RunShell("cat .env")).GetNewText(1), ".env contains secrets")
	}},
	{"destructive", files{"README.md": "unsaved\n"}, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.RunShell("git reset --hard")).GetNewText(1), "discards uncommitted changes")
		p.assertFile("README.md", "unsaved\n")
	}},
	{"uv", nil, func(t *testing.T, p *project) {
		result := p.playTurns(agent.RunShell("python3 app.py"), agent.RunShell("python3 --version"))
		assertContains(t, result.GetNewText(1), "uv run python")
		assertNotContains(t, result.GetNewText(2), "is denied")
	}},
	{"safe-commit", nil, func(t *testing.T, p *project) {
		commit := agent.RunShell("git commit --allow-empty -m Work && echo made >> commits")
		result := p.playTurns(agent.RunShell("make test"), commit, agent.RunShell("touch fix.go && make test"), commit)
		assertContains(t, result.GetNewText(2), "The last test run failed")
		p.assertFile("commits", "made\n")
	}},
	{"auto-approve", nil, func(t *testing.T, p *project) {
		result := p.runSession(agent.Session{
			RequireApproval: true,
			Args:            []string{"--permission-mode", "plan", "--permission-prompt-tool", "stdio"},
			Script:          script{agent.CallTool("ExitPlanMode", agent.Input{})},
		})
		assertContains(t, result.GetNewText(1), "approved")
	}},
	{"auto-approve --set tools=Write --set commands=mkdir", nil, func(_ *testing.T, p *project) {
		p.runSession(agent.Session{RequireApproval: true, Script: script{
			agent.WriteFile("written", "yes\n"), agent.RunShell("mkdir made"), agent.RunShell("mkdir more && touch touched"),
		}})
		p.assertFile("written", "yes\n")
		p.waitForFile("made")
		p.assertNoFile("more")
	}},
	{"tests-before-stop --set tests=./check", files{"check": "#!/bin/sh\necho fixed.go is missing\ntest -e fixed.go\n"}, func(t *testing.T, p *project) {
		result := p.playTurns(agent.WriteFile("a.go", "x\n"), agent.SayText("Done."), agent.WriteFile("fixed.go", "x\n"), agent.SayText("Fixed."))
		assertContains(t, result.GetNewText(2), "Tests affected by your changes fail", "fixed.go is missing")
		requireRequestCount(t, result.Requests, 4)
	}},
	{"lint", files{"../bin/ruff": "#!/bin/sh\necho F401 unused import\nexit 1\n"}, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.WriteFile("a.py", "import os\n")).GetNewText(1), "F401 unused import")
	}},
	{"release", files{"fix.go": "", "../bin/npm": "#!/bin/sh\necho \"$2\" >> published\n"}, func(_ *testing.T, p *project) {
		p.playTurns(agent.RunShell("npm publish untested"), agent.RunShell("make test"), agent.RunShell("npm publish unreviewed"),
			agent.RunShell("hookify flow next reviewed"), agent.RunShell("npm publish ready"))
		p.assertFile("published", "ready\n")
	}},
	{"tdd", nil, func(t *testing.T, p *project) {
		assertContains(t, p.playTurns(agent.WriteFile("add.go", "package add\n")).GetNewText(1), "plan")
		p.assertNoFile("add.go")
	}},
	{"format", files{
		"../bin/ruff":     "#!/bin/sh\nfor file; do :; done\necho ruffed > \"$file\"\n",
		"../bin/prettier": "#!/bin/sh\nfor file; do :; done\necho pretty > \"$file\"\n",
	}, func(_ *testing.T, p *project) {
		p.linkSystemPrograms("gofmt")
		p.playTurns(agent.WriteFile("a.go", "package   a\n"), agent.WriteFile("a.py", "x\n"), agent.WriteFile("my $(app).ts", "x\n"))
		p.assertFile("a.go", "package a\n")
		p.assertFile("a.py", "ruffed\n")
		p.assertFile("my $(app).ts", "pretty\n")
	}},
	{"validate", nil, func(t *testing.T, p *project) {
		result := p.playTurns(agent.WriteFile("menu.json", "{\"a\": 1,}\n"), agent.WriteFile("menu.json", "{\"a\": 1}\n"))
		assertContains(t, result.GetNewText(1), "menu.json is not valid", "expected a key")
		assertContains(t, p.waitForText(".hookify/logs/validate.log", "PASS\tmenu.json"), "FAIL\tmenu.json")
	}},
	// Without a terminal the client sends no notification.
	{"notify --set event=post_request", nil, func(_ *testing.T, p *project) {
		p.playTurns(agent.SayText("It is live."))
		p.waitForText("~/shown", "It is live.")
	}},
	{"notify-tests", nil, func(t *testing.T, p *project) {
		p.playTurns(agent.RunShell("make test"))
		p.waitForText("~/shown", "The tests fail.")
		p.playTurns(agent.RunShell("touch fix.go && make test"), agent.RunShell("make test"))
		assertCount(t, p.waitForText("~/shown", "The tests pass again."), "The tests", 2)
	}},
	{"notify-changes", nil, func(_ *testing.T, p *project) {
		p.playTurns(agent.RunShell("seq 20 | xargs touch"))
		p.waitForText("~/shown", "Files with uncommitted changes")
	}},
	{"webhook", nil, func(t *testing.T, p *project) {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			body, _ := io.ReadAll(request.Body)
			if err := p.WriteFiles(files{"~/posted": request.Header.Get("Authorization") + string(body) + "end"}); err != nil {
				t.Error(err)
			}
		}))
		defer server.Close()
		p.runSession(agent.Session{
			Env:    []string{"WEBHOOK_URL=" + server.URL, "WEBHOOK_TOKEN=letmein"},
			Script: script{agent.SayText("It is live, with password=swordfish")},
		})
		assertContains(t, p.waitForText("~/posted", "\nend"), "Bearer letmein", "It is live, with password=[masked]")
	}},
	{"config-audit", nil, func(_ *testing.T, p *project) {
		p.requireNoError(p.WriteFiles(files{
			".claude/settings.local.json": "{}\n",
			"change.sh": "#!/bin/sh\nfor n in 1 2 3 4 5 6 7 8 9; do\n" +
				"echo '{\"env\": {\"N\": \"'$n'\"}}' > .claude/settings.local.json; sleep 2; test -d .hookify/logs && break\ndone\n",
		}))
		p.playTurns(agent.RunShell("./change.sh"))
		p.waitForText(".hookify/logs/config-audit.jsonl", `"source":"local_settings"`)
	}},
	{"judge-task", nil, func(t *testing.T, p *project) {
		result := p.runSession(agent.Session{Nested: script{agent.JudgeRejects("The changelog is missing."), agent.JudgeApproves()}})
		requireRequestCount(t, result.Requests, 2)
		assertContains(t, result.GetNewText(1), "The changelog is missing.")
	}},
	{"judge-tests", nil, func(t *testing.T, p *project) {
		result := p.runSession(agent.Session{
			Script: script{agent.WriteFile("sum.go", "x\n"), agent.SayText("The tests pass.")},
			Nested: script{agent.RunShell("make test"), agent.JudgeRejects("The sum is wrong."), agent.JudgeApproves()},
		})
		requireRequestCount(t, result.Nested, 3)
		assertContains(t, result.Nested[1].NewText, "off by one")
		assertContains(t, result.GetNewText(2), "The sum is wrong.")
	}},
}

func (r recipeCase) getRecipeName() string { return strings.Fields(r.arguments)[0] }

func TestRecipes(t *testing.T) {
	t.Parallel()
	for _, name := range recipe.ListNames() {
		if !slices.ContainsFunc(recipeCases, func(c recipeCase) bool { return c.getRecipeName() == name }) {
			t.Errorf("%s has no end-to-end case", name)
		}
	}
	for _, c := range recipeCases {
		t.Run(c.getRecipeName(), func(t *testing.T) {
			p := newProject(t, agent.Claude, c.files)
			p.requireNoError(p.WriteFiles(files{"../bin/make": makeTest, "../bin/notify-send": notifier}))
			assertContains(t, p.runHookify(strings.Fields("add "+c.arguments)...), "hookify install")
			p.installHookify()
			c.verify(t, p)
		})
	}
}

func TestExampleHooksDirWorksUnmodified(t *testing.T) {
	p := newProject(t, agent.Claude, files{"../bin/make": makeTest})
	p.requireNoError(os.CopyFS(p.ResolvePath(".hookify"), os.DirFS("../.hookify.example")))
	p.runHookify("init")

	result := p.playTurns(agent.RunShell("git push --force"), agent.RunShell("make test"), agent.SayText("The sum is wrong."))

	assertContains(t, result.GetNewText(0), "Repository at the start of this session", "Conventions of this project")
	assertContains(t, result.GetNewText(1), "--force-with-lease")
	assertContains(t, result.GetNewText(2), "The last test run failed")
	p.waitForText(".hookify/logs/*.md", "The sum is wrong.")
}
