package hooktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
	"hookify/layout"
	"hookify/runner"
)

// A Fixture is the environment of a case. The zero Fixture is the unmodified project.
type Fixture struct {
	Scratch  bool              `key:"scratch" doc:"Run in a temporary directory that contains only a copy of the hooks directory, as .hookify."`
	Files    map[string]string `key:"files" doc:"Files to create in that directory, each with its content. Implies scratch."`
	Programs map[string]string `key:"programs" doc:"Stub programs that come first on PATH, each with its sh script. Implies scratch."`
	Env      map[string]string `key:"env" doc:"Environment variables for the hooks."`
}

func (f *Fixture) validateFixture() error {
	for name := range f.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the file %q is outside the scratch directory; give a relative path below it", name)
		}
	}
	for name := range f.Programs {
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return fmt.Errorf("%q is not the name of a program; omit its directory", name)
		}
	}
	return nil
}

// setUpFixture returns the workspace in which a case of the hooks directory with origin runs, and modifies the process environment, which hooks inherit.
// The caller must call tearDown, even after an error.
func (f *Fixture) setUpFixture(w *workspace.Workspace, origin string) (_ *workspace.Workspace, tearDown func(), err error) {
	originalEnv, dir := os.Environ(), ""
	tearDown = func() {
		os.Clearenv()
		for _, entry := range originalEnv {
			name, value, _ := strings.Cut(entry, "=")
			_ = os.Setenv(name, value)
		}
		_ = os.RemoveAll(dir)
	}
	if f.Scratch || len(f.Files)+len(f.Programs) > 0 {
		dir, err = os.MkdirTemp("", "hookify-case-")
		if err == nil {
			w, err = f.writeFixtureFiles(fsutil.ResolvePath(dir), w, origin)
		}
	}
	for name, value := range f.Env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return w, tearDown, err
}

// writeFixtureFiles creates the scratch project in dir, and returns its workspace.
func (f *Fixture) writeFixtureFiles(dir string, original *workspace.Workspace, origin string) (*workspace.Workspace, error) {
	top := cmp.Or(original.Project, original.User, &layout.HooksDir{Path: filepath.Join(original.Root.Dir, layout.HooksDirName), Source: hook.Project})
	sources := original.ListHooksDirs()
	if _, isNested := layout.ParsePackagePath(origin); isNested {
		sources = slices.DeleteFunc(original.ListAllHooksDirs(), func(source *layout.HooksDir) bool {
			return !strings.HasPrefix(origin, source.GetOwner().Origin)
		})
	}
	root, bin := filepath.Join(dir, "project"), filepath.Join(dir, "bin")
	if len(sources) > 1 { // leaves room for the ".." of a relative path in extends
		root = filepath.Join(dir, strings.Repeat("_/", strings.Count(top.Path, string(filepath.Separator))), "project")
	}
	copied := filepath.Join(root, layout.HooksDirName)
	var err error
	for _, source := range slices.Backward(sources) {
		relativePath, relErr := filepath.Rel(top.Path, source.Path)
		if target := filepath.Join(copied, relativePath); relErr == nil && source.Path != "" && !fsutil.PathExists(target) {
			err = errors.Join(err, copyDirectory(target, source.Path, layout.IsOutputDir))
		}
	}
	for name, content := range f.Files {
		err = errors.Join(err, fsutil.WriteFile(filepath.Join(getBaseDir(root, origin), name), content, 0o644))
	}
	for name, script := range f.Programs {
		err = errors.Join(err, fsutil.WriteFile(filepath.Join(bin, name), "#!/bin/sh\n"+script+"\n", 0o755))
	}
	// Inside a git hook, GIT_DIR and related variables would point git to the real repository.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	err = errors.Join(err, os.Setenv("GIT_CEILING_DIRECTORIES", dir), os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull),
		os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))

	w := workspace.OpenEmptyWorkspace(root)
	w.User = nil
	if top.Source == hook.User {
		w.User = layout.OpenHooksDir(copied, hook.User)
	} else {
		w.Root = layout.InspectDir(root, root)
		w.Project = w.Root.OpenHooksDir()
	}
	return w, err
}

// copyDirectory copies from into to, and dereferences symbolic links so that the copy cannot modify the original. It omits
// hidden directories, special files, and the top-level names for which skip returns true.
func copyDirectory(to, from string, skip func(name string) bool) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch info, statErr := os.Stat(source); {
		case statErr != nil || skip(entry.Name()):
		case info.Mode().IsRegular():
			content, readErr := os.ReadFile(source)
			err = errors.Join(err, readErr, fsutil.WriteFile(target, string(content), info.Mode().Perm()))
		case info.IsDir() && entry.Name()[0] != '.':
			if !fsutil.ContainsPath(fsutil.ResolvePath(source), fsutil.ResolvePath(from)) {
				err = errors.Join(err, copyDirectory(target, source, func(string) bool { return false }))
			}
		}
	}
	return err
}

// runCommandLine runs a step's `before` or `check` in root, and returns nil if line is empty or exits 0.
func runCommandLine(ctx context.Context, line, root string) *Mismatch {
	if line == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, hook.DefaultTimeout)
	defer cancel()
	process := runner.NewBashCommand(line)
	process.Dir, process.Env = root, scriptio.GetInheritedEnv()
	result, err := runner.RunCommand(ctx, process)
	actual := fmt.Sprintf("exit %d", result.ExitCode)
	switch {
	case err != nil:
		actual = err.Error()
	case result.Canceled || result.Signal != "":
		actual = "terminated"
	case result.ExitCode == 0:
		return nil
	}
	return &Mismatch{Expected: "success of: " + line, Actual: actual + "\n" + strutil.GetTail(result.Stdout+result.Stderr, 10, 1000)}
}
