package e2e

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hookify/e2e/agent"
	"hookify/e2e/scratch"
	"hookify/internal/host/claude"
	"hookify/plugin"
)

// newMarketplaceProject has hooks that count their runs, at the session's start too, and a copy of the marketplace.
func newMarketplaceProject(t *testing.T) *project {
	t.Helper()
	content := maps.Clone(countingHooks)
	content[".hookify/startup/count.sh"] = "echo run >> project-starts"
	content["~/.config/hookify/startup/count.sh"] = `echo run >> "$HOME/user-starts"`
	p := newProject(t, agent.Claude, content)
	for _, dir := range []string{"plugin", ".claude-plugin"} {
		p.requireNoError(os.CopyFS(p.ResolvePath("~/marketplace/"+dir), os.DirFS(filepath.Join("..", dir))))
	}
	return p
}

// runPluginCommand runs `claude plugin`, which must succeed.
func (p *project) runPluginCommand(args ...string) string {
	p.t.Helper()
	p.requireNoError(p.client.CheckInstalled())
	node, err := exec.LookPath("node")
	p.requireNoError(err)
	program := filepath.Join(scratch.GetToolDir("HOOKIFY_HOSTS", "hookify-hosts"), "claude", "node_modules", ".bin", "claude")
	cmd := p.NewCommand(program, append([]string{"plugin"}, args...)...)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(node)+":/usr/bin:/bin", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("claude plugin %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (p *project) installPlugin(flags ...string) {
	p.t.Helper()
	p.runPluginCommand("marketplace", "add", p.ResolvePath("~/marketplace"))
	p.runPluginCommand(append([]string{"install", claude.PluginID}, flags...)...)
}

func TestThePluginAndItsMarketplaceAreValid(t *testing.T) {
	p := newMarketplaceProject(t)
	assertContains(t, p.runPluginCommand("validate", p.ResolvePath("~/marketplace")), "Validation passed")
	assertContains(t, p.runPluginCommand("validate", p.ResolvePath("~/marketplace/plugin")), "Validation passed", "hookify:hook-creator")
}

func TestThePluginRunsEachHookOnce(t *testing.T) {
	t.Parallel()
	buildSettings := func(isEnabled string) files {
		return files{".claude/settings.json": `{"enabledPlugins": {"` + claude.PluginID + `": ` + isEnabled + `}}`}
	}
	for name, setUp := range map[string]func(*project){
		"alone":                func(p *project) { p.installPlugin(); p.runHookify("trust") },
		"with a project entry": func(p *project) { p.installPlugin(); p.installHookify() },
		"with a user entry":    func(p *project) { p.installPlugin(); p.installHookify("--user"); p.runHookify("trust") },
		"installed for the project, with its entry": func(p *project) {
			p.installPlugin("--scope", "project")
			p.installHookify()
			p.runHookify("trust")
		},
		"disabled by the project": func(p *project) {
			p.installPlugin()
			p.requireNoError(p.WriteFiles(buildSettings("false")))
			p.installHookify()
		},
		"only claimed by the project": func(p *project) { p.requireNoError(p.WriteFiles(buildSettings("true"))); p.installHookify() },
		"claimed by the project, and installed for another": func(p *project) {
			other := &project{&scratch.Project{Root: p.ResolvePath("~/other"), Home: p.Home, Bin: p.Bin}, p.t, p.client}
			p.requireNoError(errors.Join(os.Mkdir(other.Root, 0o755), p.WriteFiles(buildSettings("true"))))
			other.installPlugin("--scope", "project")
			p.installHookify()
		},
		"installed from git, with a project entry": func(p *project) {
			const url = "https://plugins.invalid/hookify.git" // git reads it from the directory
			_, err := p.RunProgram("sh", "-ec", `cd ~/marketplace; git init -q; git add .; git commit -qm Start
				git config --global "url.file://$PWD.insteadOf" `+url)
			p.requireNoError(err)
			p.runPluginCommand("marketplace", "add", url)
			p.runPluginCommand("install", claude.PluginID)
			p.installHookify()
		},
		"with a marketplace that the project declares, and that lacks it": func(p *project) {
			p.requireNoError(os.Rename(p.ResolvePath("~/marketplace"), p.ResolvePath("own")))
			p.requireNoError(p.WriteFiles(files{"own/.claude-plugin/marketplace.json": `{"name": "hookify", "owner": {"name": "x"}, "plugins": []}`}))
			p.requireNoError(p.WriteFiles(buildSettings("true")))
			p.runPluginCommand("marketplace", "add", p.ResolvePath("own"), "--scope", "project")
			p.installHookify()
		},
		"after its marketplace is gone": func(p *project) {
			p.installPlugin()
			p.requireNoError(os.RemoveAll(p.ResolvePath("~/marketplace")))
			p.installHookify()
		},
		"claimed by the project, from a known marketplace": func(p *project) {
			p.runPluginCommand("marketplace", "add", p.ResolvePath("~/marketplace"))
			p.requireNoError(p.WriteFiles(buildSettings("true")))
			p.installHookify()
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newMarketplaceProject(t)
			setUp(p)
			p.assertEachHookRanOnce()
			p.assertFile("project-starts", "run\n")
			p.assertFile("~/user-starts", "run\n")
		})
	}
}

func TestThePluginRunsNoUntrustedHooks(t *testing.T) {
	p := newMarketplaceProject(t)
	p.installPlugin()

	result := p.playTurns(agent.RunShell("true"))

	p.assertNoFile("project-runs")
	p.assertNoFile("project-starts")
	assertNotContains(t, result.GetLastRequestText(), "juniper")
	p.assertFile("~/user-runs", "run\n")
	assertCount(t, result.DisplayedText, "hookify trust", 1)
	assertContains(t, p.runHookify("status"), "registered")
}

// The skill's examples run in order in a new project, and each must succeed.
func TestTheSkillsExamplesRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for a Unix shell")
	}
	t.Parallel()
	created, err := scratch.NewProject(workDir)
	p := &project{Project: created, t: t}
	p.requireNoError(err)
	p.requireNoError(errors.Join(registerSourcesOnce(), p.LinkProgram(filepath.Join(workDir, "hookify"))))
	p.runHookify("init")
	skill, err := fs.ReadFile(plugin.Skills, "skills/hook-creator/SKILL.md")
	p.requireNoError(err)

	var output strings.Builder
	for _, rest := range strings.Split(string(skill), "```sh\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		printed, err := p.RunProgram("sh", "-ec", block)
		p.requireNoError(err)
		output.WriteString(printed)
	}
	assertContains(t, output.String(), "Use pnpm add, not npm i left-pad.", " passed, 0 failed")
}
