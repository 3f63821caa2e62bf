package approve

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/engine"
	"hookify/internal/host/registry"
	"hookify/internal/workspace"
)

// detectAgent returns evidence that an agent or a hook started this process, or "". The engine denies a tool call that
// names `hookify approve`; this check covers an indirect call, as from a script.
func detectAgent(mainRoot string) string {
	if name := engine.FindAgentVariable(); name != "" {
		return name + " is set"
	}
	if os.Getenv(scriptio.SessionDirVar) != "" {
		return "a hook started it"
	}
	return findAgentAncestor(mainRoot)
}

// findAgentAncestor describes the nearest ancestor process that is a host working in the project at mainRoot, or returns
// "". It reads /proc, so it finds none on other systems than Linux.
func findAgentAncestor(mainRoot string) string {
	for pid := os.Getppid(); pid > 1; pid = readParentID(pid) {
		dir := "/proc/" + strconv.Itoa(pid)
		commandLine, _ := os.ReadFile(dir + "/cmdline")
		name := findHostName(strings.Split(string(commandLine), "\x00"))
		if name == "" {
			continue
		}
		if cwd, err := os.Readlink(dir + "/cwd"); err == nil && workspace.LocateWorkspace(cwd).Root.Main == mainRoot {
			return "process " + strconv.Itoa(pid) + " is " + name
		}
	}
	return ""
}

// findHostName returns the name of the host that argv runs, directly or as a Node.js script, or "".
func findHostName(argv []string) string {
	program := argv[0]
	if filepath.Base(program) == "node" {
		if index := slices.IndexFunc(argv[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") }); index >= 0 {
			program = argv[1+index]
		}
	}
	name, _, _ := strings.Cut(filepath.Base(program), ".")
	if _, err := registry.LookupHost(name); err != nil || name == "cursor" { // Cursor is an editor, with terminals for the user
		return ""
	}
	return name
}

// readParentID returns the parent of the process pid, or 0 if it is unknown.
func readParentID(pid int) int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	value, _, _ := strings.Cut(rest, "\n")
	parentID, _ := strconv.Atoi(value)
	return parentID
}
