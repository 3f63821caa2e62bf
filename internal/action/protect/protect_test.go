package protect

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
)

const registeredSettings = `{"model": "a", "hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"command": "hookify run"}]}]}}`

// A project is a temporary directory that a Guard protects.
type project struct {
	*testing.T
	guard Guard
	root  string
}

func newProject(t *testing.T) *project {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and a Unix shell")
	}
	root := fsutil.ResolvePath(t.TempDir())
	t.Setenv("HOME", fsutil.ResolvePath(t.TempDir()))
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	if err := os.Symlink(".hookify/pre_tool_use", filepath.Join(root, "guards")); err != nil {
		t.Fatal(err)
	}
	return &project{t, NewGuard(filepath.Join(root, ".hookify")), root}
}

// newRepository returns a git repository whose hooks directory and registration are untracked.
func newRepository(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	p.runShell(`git init -q && git config user.name test && git config user.email test@example.invalid &&
		mkdir -p src build .hookify/pre_tool_use .hookify/logs .claude packages/api/.hookify packages/web && touch src/a build/b packages/web/a &&
		git add src && git commit -qm first && echo deny >.hookify/pre_tool_use/guard.toml && touch packages/api/.hookify/config.toml &&
		echo '` + registeredSettings + `' >.claude/settings.json && echo '{"model": "a"}' >.claude/settings.local.json`)
	return p
}

func (p *project) runShell(script string) {
	p.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir = p.root
	if output, err := command.CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (p *project) newEvent(tool, input string) *event.Event {
	p.Helper()
	ev, err := event.ParseEvent(`{"hook_event_name":"PreToolUse","cwd":` + rawjson.QuoteString(p.root) + `,"tool_name":"` + tool + `","tool_input":` + input + `}`)
	if err != nil {
		p.Fatal(err)
	}
	ev.Root = p.root
	return ev
}

func (p *project) newShellEvent(line string) *event.Event {
	return p.newEvent("Bash", `{"command":`+rawjson.QuoteString(line)+`}`)
}

// assertCommands checks whether the guard asks about each of lines.
func (p *project) assertCommands(expected bool, lines ...string) {
	p.Helper()
	for _, line := range lines {
		if actual := p.guard.findChange(p.Context(), p.newShellEvent(line)) != ""; actual != expected {
			p.Errorf("%q: got %v", line, actual)
		}
	}
}

// assertToolCalls checks whether the guard asks about each of calls, which are a tool name, a space and the input.
func (p *project) assertToolCalls(expected bool, calls ...string) {
	p.Helper()
	for _, call := range calls {
		tool, input, _ := strings.Cut(call, " ")
		if actual := p.guard.findChange(p.Context(), p.newEvent(tool, input)) != ""; actual != expected {
			p.Errorf("%s: got %v", call, actual)
		}
	}
}

func TestWriteToProtectedDirectory(t *testing.T) {
	p := newProject(t)
	p.guard = p.guard.WithDirectories(func() []string { return []string{"", filepath.Join(p.root, "policy")} })
	for file, expected := range map[string]bool{
		".hookify/config.toml": true, "sub/.hookify/startup/a.sh": true, ".HOOKIFY/x": true, "guards/new.sh": true,
		"~/.config/hookify/startup/a.sh": true, "~/.local/state/hookify/trust/values.jsonl": true, "policy/startup/a.sh": true,
		".hookify/logs/../config.toml": true, ".hookify/logs/a.md": false, ".hookify/context/a.md": false,
		".hookify.example/config.toml": false, "hookify/main.go": false,
	} {
		p.assertToolCalls(expected, `Edit {"file_path":"`+file+`"}`, `mcp__fs__write_file {"path":"`+file+`"}`)
	}
}

func TestCommandsThatChangeHooks(t *testing.T) {
	p := newProject(t)
	p.assertCommands(true,
		"rm -rf .hookify", "rm -r .hook*", "echo x >> .hookify/config.toml", "cd .hookify && rm -r startup", "mv .hookify /tmp/x",
		"cp a.sh .hookify/startup/", "sed -i s/a/b/ .hookify/config.toml", "chmod 000 .hookify/pre_tool_use",
		"git rm .hookify/startup/a.sh", "git checkout old -- .hookify", "sudo sh -c 'touch $HOME/.config/hookify/x'",
		"find .hookify -delete", "dd of=.hookify/config.toml", `python3 -c "open('.hookify/config.toml', 'w')"`,
		"tee .hookify/startup/a.sh <<END\nx\nEND", "python3 - <<END\nopen('.hookify/config.toml', 'w')\nEND",
		"curl -o.hookify/startup/a.sh x", "tar xf a.tar --directory=.hookify", "ls .hookify/startup/* | xargs rm",
		"some-editor .hookify/config.toml", "D=.hook; rm -r ${D}ify", "echo x > guards/new.sh",
		"hookify disable guard", "~/go/bin/hookify trust", "hookify add format", "hookify doctor --fix", "hookify flow reset",
		"hookify uninstall", "hookify state set a b", "hookify replay last --save", "npx hookify update", "claude plugin disable hookify@hookify",
		`cd "$X" && rm -r .h*`, `rm -r "$X"/.h*`, "rm -r .hookify/startup/.*", "rm -r guards/.*", "mkdir -p new/.hookify",
	)
	p.assertCommands(false,
		"cat .hookify/config.toml", "grep -r x .hookify", "git add .hookify", "cp .hookify/config.toml /tmp",
		"git commit -m 'rm -rf .hookify'", "gh pr create --body 'see .hookify/config.toml'", "bash .hookify/lib/x.sh",
		"rm .hookify/logs/old.md", "go build -o hookify .", "rm *.html", "hookify status", "hookify add", "hookify import --dry-run",
		"hookify flow next done", "hookify replay pre_tool_use --command 'rm -r .hookify'", "hookify trust --help", "hookify test",
		"git diff .hookify | tee /tmp/out", "hookify update --check", "hookify list", "ssh host rm -r .hookify",
		"rm -rf dist/.*", "rm -rf dist/* dist/.[!.]*", "cd dist && rm -rf .??*",
		strings.Repeat("ls src | xargs touch a/.hookifyx;", 300),
	)
}

func TestRemovalOfUntrackedHooks(t *testing.T) {
	p := newRepository(t)
	p.assertCommands(true,
		"git stash -u", "git stash push --include-untracked", "git stash --all", "cd src && git stash save -u message", "git clean -fd",
		"git clean -xdf", "git clean -fd .claude", "git clean -fd -e .hookify -e packages", `rm -rf "$PWD"`, "mv $PWD /tmp/old", "rm -rf .[a-z]*",
		"rm -r packages/api", "find . -name '*.toml' -delete", "rsync -a --delete /none/ .", "git ls-files -o | xargs rm",
	)
	p.assertCommands(false,
		"git stash", "git stash -u -- src", "git clean -n", "git clean -f", "git clean -fd build", "cd build && git clean -fd",
		"git clean -fdX", "git clean -fd -e .hookify -e .claude", "git reset --hard", "git checkout .", "rm -rf build packages/web",
		"find . -name '*.pyc' -delete", "chmod -R u+w .", "prettier --write .", "tar xf a.tar", "cp -r .hookify /tmp/copy",
		`rm -rf "$DIR"/*`, "find . -mtime +7 -delete", "grep -rl absent . | xargs sed -i s/a/b/",
	)
}

func TestRestoringCommittedHooks(t *testing.T) {
	p := newRepository(t)
	p.runShell("git add -A && git commit -qm hooks && echo x >src/a && touch .hookify/logs/a")
	restoring := []string{"git stash", "git reset --hard", "git checkout .", "git restore .", "git checkout HEAD -- ."}
	p.assertCommands(false, append(restoring, "git stash -u", "git clean -fd")...)
	p.assertCommands(true, "git reset --hard HEAD~1", "git restore --source HEAD~1 .")

	p.runShell("echo changed >.hookify/pre_tool_use/guard.toml")
	p.assertCommands(true, restoring...)
	p.assertCommands(false, "git restore src", "git restore --staged .", "git stash list", "git checkout -b topic")
}

func TestChangesToRegistration(t *testing.T) {
	p := newRepository(t)
	p.assertCommands(true,
		"rm .claude/settings.json", "rm -rf .claude", "mv .claude/settings.json a", "echo {} > .claude/settings.json",
		"jq 'del(.hooks)' .claude/settings.json > a && mv a .claude/settings.json", "rm .claude/*.json",
		`echo '{"disableAllHooks": true}' > .claude/settings.local.json`, `echo '{"disableAllHooks": true}' | tee ~/.claude/settings.json`,
		"printf '[features]\\nhooks = false' >> ~/.codex/config.toml",
	)
	p.assertCommands(false,
		"cat .claude/settings.json", "rm .claude/settings.local.json", "echo {} > .claude/settings.local.json", "mkdir -p .claude/commands",
		`echo '{"disableAllHooks": true}' > testdata/.claude/settings.json`, "grep -r disableAllHooks . > matches",
	)
	formatWrite := func(path, content string) string {
		return `Write {"file_path":"` + path + `","content":` + rawjson.QuoteString(content) + `}`
	}
	p.assertToolCalls(true,
		formatWrite(".claude/settings.json", "{}"), formatWrite(".claude/settings.local.json", `{"disableAllHooks": true}`),
		formatWrite(".claude/settings.local.json", `{"env": {"HOOKIFY": "0"}}`), formatWrite(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`),
		`Edit {"file_path":".claude/settings.json","old_string":"\"*\"","new_string":"\"Read\""}`,
		`Edit {"file_path":".claude/settings.local.json","old_string":"\"a\"","new_string":"\"a\", \"disableAllHooks\": true"}`,
		`mcp__fs__delete_file {"path":".claude/settings.json"}`,
	)
	p.assertToolCalls(false,
		formatWrite(".claude/settings.json", strings.ReplaceAll(strings.Replace(registeredSettings, `"a"`, `"b"`, 1), ", ", ",\n")),
		formatWrite(".claude/settings.local.json", `{"disableAllHooks": false}`), formatWrite("docs/a.md", `{"disableAllHooks": true}`),
		`Edit {"file_path":".claude/settings.json","old_string":"\"a\"","new_string":"\"b\""}`,
	)
}

func TestIsReadOnlyAccess(t *testing.T) {
	p := newProject(t)
	for line, expected := range map[string]bool{
		"cat .hookify/config.toml": true, "ls -R .hookify | head -n 20": true, "grep -rn timeout .hookify": true,
		"hookify status": true, "hookify doctor": true,
		"ls": false, "cat .env": false, "cat .hookify/../.env": false, "cat .hookify/x; rm y": false, "cat .hookify/x > y": false,
		"cat .hookify/$(rm y)": false, "./cat .hookify/x": false, "hookify doctor --fix": false, "hookify test": false,
		"grep -f .env .hookify/x .env": false, "cat .hookify/x; cat < .env": false, "> x": false, "cat .hookify/x; grep -r key": false,
	} {
		if actual := p.guard.IsReadOnlyAccess(p.newShellEvent(line)); actual != expected {
			t.Errorf("%q: got %v", line, actual)
		}
	}
}

func TestChangesToSettingsOfQwenAndOpenCode(t *testing.T) {
	p := newRepository(t)
	t.Setenv("QWEN_HOME", filepath.Join(p.root, "qwen"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(p.root, "xdg"))
	p.runShell(`mkdir -p qwen xdg/opencode/plugins && cp .claude/settings.json qwen && echo 'hookify run' >xdg/opencode/plugins/hookify.js`)
	p.assertCommands(true, "rm qwen/settings.json", "rm xdg/opencode/plugins/hookify.js")
	p.assertCommands(false, "rm qwen/other.json", "rm xdg/opencode/plugins/other.js")
	p.assertToolCalls(true, `Write {"file_path":".qwen/settings.json","content":"{\"hooks\":{\"disabled\":[\"hookify\"]}}"}`)
	p.assertToolCalls(false, `Write {"file_path":".qwen/settings.json","content":"{\"hooks\":{\"disabled\":[\"other\"]}}"}`)
}
