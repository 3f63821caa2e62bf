//go:build unix

package prestart

import (
	_ "embed"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/runner"
)

var (
	//go:embed loader/sitecustomize.py
	pythonLoader string
	//go:embed loader/loader.cjs
	nodeLoader string
	//go:embed loader/loader.bash
	bashLoader string
)

// A language is a family of interpreters that can be prestarted.
type language string

const (
	python language = "python"
	node   language = "node"
	bash   language = "bash"
)

// A loader describes how to prestart a language.
type loader struct {
	fileName, source string
	variable         string // the environment variable that makes the interpreter load the file
	memoryMiB        int    // the approximate resident size of an idle process

	flags           string // the interpreter flags that affect neither the loader nor what runs before it
	conflictingVars string // the variables that disable the loader, or run or trace code before it
}

func (l language) getLoader() loader {
	switch l {
	case python:
		return loader{"sitecustomize.py", pythonLoader, "PYTHONPATH", 16, "-u -B -O", "PYTHONVERBOSE PYTHONPROFILEIMPORTTIME PYTHONINSPECT"}
	case node:
		return loader{"loader.cjs", nodeLoader, "NODE_OPTIONS", 48, "--no-warnings", "NODE_DEBUG"}
	}
	return loader{"loader.bash", bashLoader, "BASH_ENV", 4, "-e -u -eu -ue", "POSIXLY_CORRECT SHELLOPTS BASHOPTS"}
}

// detectLanguage returns the language of the interpreter at path, such as /usr/bin/python3.14, or "".
func detectLanguage(path string) language {
	name := language(strings.TrimRight(filepath.Base(path), "0123456789."))
	if name == python || name == node || name == bash {
		return name
	}
	return ""
}

// supportsInvocation reports whether the loader is certain to run first with these flags and the environment of command.
func (l language) supportsInvocation(flags []string, command runner.Command) bool {
	spec := l.getLoader()
	isSet := func(name string) bool { return command.GetEnv(name) != "" }
	isUnknownFlag := func(flag string) bool { return !slices.Contains(strings.Fields(spec.flags), flag) }
	isUnknownNodeOption := func(option string) bool {
		return isUnknownFlag(option) && !strings.HasPrefix(option, "--max-old-space-size=") && !strings.HasPrefix(option, "--use-")
	}
	return !isSet("BASH_ENV") && !slices.ContainsFunc(strings.Fields(spec.conflictingVars), isSet) &&
		!slices.ContainsFunc(flags, isUnknownFlag) &&
		(l != node || !slices.ContainsFunc(strings.Fields(command.GetEnv(spec.variable)), isUnknownNodeOption))
}

// formatLoaderEntry returns the environment entry that adds the loader in loaderDir to command.
func (l language) formatLoaderEntry(loaderDir string, command runner.Command) string {
	spec := l.getLoader()
	path, original := filepath.Join(loaderDir, spec.fileName), command.GetEnv(spec.variable)
	switch {
	case l == python && original == "":
		return spec.variable + "=" + loaderDir
	case l == python:
		return spec.variable + "=" + loaderDir + ":" + original
	case l == node:
		return spec.variable + "=--require " + strconv.Quote(path) + " " + original
	}
	return spec.variable + "=" + path
}

// encodeEntries returns the loader's input. Each of entries is NAME=VALUE to set a variable, or NAME to unset it. The
// input ends with a terminator, without which the loader exits.
func (l language) encodeEntries(entries []string) string {
	if l != bash {
		return strings.Join(append(entries, "=end"), "\x00")
	}
	var script strings.Builder
	for _, entry := range entries {
		if strings.Contains(entry, "=") {
			script.WriteString("builtin export " + runner.QuoteShellWord(entry) + "\n")
		} else {
			script.WriteString("builtin unset " + entry + "\n")
		}
	}
	return script.String() + "hookify_received=1\n"
}
