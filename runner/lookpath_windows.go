package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	defaultPath = `C:\Windows\System32`
	systemShell = "bash"
)

// listSearchDirs returns the directories in searchPath. For a shell it prefers Git for Windows and excludes the WSL
// launcher, which is also named bash.
func listSearchDirs(name, searchPath string) []string {
	dirs := filepath.SplitList(searchPath)
	if name != "bash" && name != "sh" {
		return dirs
	}
	var shells []string
	if bash := os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"); bash != "" {
		shells = append(shells, filepath.Dir(bash))
	}
	for _, dir := range dirs {
		if _, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
			shells = append(shells, filepath.Join(dir, `..\bin`), filepath.Join(dir, `..\..\bin`))
		}
	}
	shells = append(shells, filepath.Join(os.Getenv("ProgramFiles"), `Git\bin`))
	return append(shells, slices.DeleteFunc(dirs, func(dir string) bool {
		base := strings.ToLower(filepath.Base(dir))
		return base == "system32" || base == "windowsapps"
	})...)
}

// hasProgramExtension reports whether the extension of name makes the file executable.
func hasProgramExtension(name string) bool {
	return slices.Contains([]string{".exe", ".bat", ".cmd"}, getExtension(name))
}
