package runner

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// A pathLookup is the search for the program name by a shell whose PATH is searchPath and whose directory is dir.
type pathLookup struct{ name, searchPath, dir string }

// programCache maps each successful pathLookup to its result, since the hooks of one event mostly share an interpreter.
var programCache sync.Map

// LookPath returns the absolute path of the program name, searching this process's PATH and working directory.
func LookPath(name string) (string, error) {
	return pathLookup{name: name, searchPath: os.Getenv("PATH")}.findProgram()
}

// FindProgram returns the absolute path of c.Argv[0], searching the PATH in c.Env. Relative paths start at c.Dir.
func (c Command) FindProgram() (string, error) {
	if len(c.Argv) == 0 {
		return "", &diagnostic.Diagnostic{Code: CodeEmptyCommand, Message: "the command is empty", Hint: "name a program"}
	}
	return pathLookup{c.Argv[0], c.GetEnv("PATH"), c.Dir}.findProgram()
}

// GetEnv returns the value of the variable name in c.Env, or "".
func (c Command) GetEnv(name string) string {
	for _, entry := range slices.Backward(c.Env) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (l pathLookup) findProgram() (string, error) {
	if program, ok := programCache.Load(l); ok {
		return program.(string), nil
	}
	program, err := l.searchProgram()
	if err == nil {
		programCache.Store(l, program)
	}
	return program, err
}

func (l pathLookup) searchProgram() (string, error) {
	failure := &diagnostic.Diagnostic{Code: CodeProgramNotFound, Actual: l.name, Message: l.name + " was not found"}
	if filepath.Base(l.name) != l.name {
		file := l.makeAbsolute(l.name)
		if program, err := exec.LookPath(file); err == nil {
			return program, nil
		}
		failure.Hint = "check the path"
		if fsutil.PathExists(file) {
			failure.Code = CodeNotExecutable
			failure.Message = l.name + " is not executable"
			failure.Hint = "run `chmod +x` on it, or put its interpreter before it"
		}
		return "", failure
	}
	for _, dir := range listSearchDirs(l.name, cmp.Or(l.searchPath, defaultPath)) {
		if program, err := exec.LookPath(l.makeAbsolute(filepath.Join(dir, l.name))); err == nil {
			return program, nil
		}
	}
	failure.Hint = "install it, or add its directory to PATH"
	return "", failure
}

func (l pathLookup) makeAbsolute(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	dir, _ := filepath.Abs(l.dir)
	return fsutil.MakeAbsolute(dir, file)
}
