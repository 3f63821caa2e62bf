// Package scratch creates temporary projects for the end-to-end tests and the benchmark. Each has its own home directory
// and environment, so that no file of the real user is read or changed.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Project is a git repository with one commit, and its user's home directory.
type Project struct {
	Root string
	Home string
	Bin  string // first on PATH
}

// Files maps paths to contents. A path is relative to the project's root, or to the home directory if it starts with "~/".
type Files map[string]string

// NewProject creates a project in a new directory under parent.
func NewProject(parent string) (*Project, error) {
	dir, err := os.MkdirTemp(parent, "p")
	if err != nil {
		return nil, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{
		Root: filepath.Join(dir, "project"),
		Home: filepath.Join(dir, "home"),
		Bin:  filepath.Join(dir, "bin"),
	}
	err = errors.Join(os.Mkdir(p.Bin, 0o755), os.MkdirAll(p.GetTempDir(), 0o700), p.WriteFiles(Files{
		"README.md":    "# Scratch\n",
		"~/.gitconfig": "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
	}))
	if err != nil {
		return nil, err
	}
	_, err = p.RunProgram("sh", "-c", "git init -q && git add . && git commit -qm 'Start the project'")
	return p, err
}

// ResolvePath resolves a path as written in Files. An absolute path is returned unchanged.
func (p *Project) ResolvePath(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(p.Home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Root, name)
}

// GetTempDir returns the user's TMPDIR.
func (p *Project) GetTempDir() string { return p.ResolvePath("~/tmp") }

// WriteFiles creates files and their directories. A file that starts with a shebang is executable.
func (p *Project) WriteFiles(files Files) error {
	for name, content := range files {
		path, mode := p.ResolvePath(name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}

// LinkProgram puts a program on the project's PATH. It creates a hard link, so that removing it also invalidates
// the program's os.Executable path.
func (p *Project) LinkProgram(program string) error {
	return os.Link(program, filepath.Join(p.Bin, filepath.Base(program)))
}

// GetEnv returns the complete environment of processes in the project.
func (p *Project) GetEnv() []string {
	return []string{
		"HOME=" + p.Home,
		"TMPDIR=" + p.GetTempDir(),
		"PATH=" + p.Bin + ":/usr/bin:/bin",
		"SHELL=/bin/bash",
		"LANG=C.UTF-8",
		"NO_COLOR=1",
	}
}

// NewCommand returns a command that runs program in p.Root. p.Bin is searched before PATH.
func (p *Project) NewCommand(program string, args ...string) *exec.Cmd {
	if provided, err := exec.LookPath(filepath.Join(p.Bin, program)); err == nil {
		program = provided
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.Root, p.GetEnv()
	return cmd
}

// RunProgram runs program and returns its combined output, even if it fails.
func (p *Project) RunProgram(program string, args ...string) (string, error) {
	output, err := p.NewCommand(program, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output), err
}

// InstallPackages builds packages into dir with a plain `go install`.
func InstallPackages(dir string, packages ...string) error {
	cmd := exec.Command("go", append([]string{"install"}, packages...)...)
	cmd.Env = append(os.Environ(), "GOBIN="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go install: %w\n%s", err, output)
	}
	return nil
}

// GetToolDir returns the directory of an install script's programs: the value of variable, or ~/.cache/name.
func GetToolDir(variable, name string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	return filepath.Join(os.Getenv("HOME"), ".cache", name)
}
