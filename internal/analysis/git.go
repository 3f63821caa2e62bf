package analysis

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hookify/internal/worktree"
)

// applyGitAlias starts the command of an alias that the invocation itself defines.
func (v *invocation) applyGitAlias() {
	if len(v.positional) == 0 {
		return
	}
	name := v.positional[0]
	aliases := v.listGitAliases()
	definition, isAlias := aliases[strings.ToLower(name.Text)]
	if !isAlias {
		return
	}
	for range aliases { // an alias can start with another
		first, rest, _ := strings.Cut(definition, " ")
		if inner, ok := aliases[strings.ToLower(first)]; ok && v.spendBytes(len(inner)+len(rest)) {
			definition = inner + " " + rest
		}
	}
	script, isShellAlias := strings.CutPrefix(definition, "!")
	if !isShellAlias {
		script = "git " + script
	}
	v.variables.setArguments(v.command.Words[slices.IndexFunc(v.command.Words, func(word Word) bool { return word.Text == name.Text })+1:])
	v.variables.setVariable(gitConfigCount) // git detects an alias that runs itself
	v.runScript(Word{Text: script + ` "$@"`}, Bash)
}

const gitConfigCount = "GIT_CONFIG_COUNT"

// listGitAliases returns the aliases of GIT_CONFIG_KEY_n, -c and --config-env by their lower-case names.
func (v *invocation) listGitAliases() map[string]string {
	const maxVariableCount = 64
	aliases := map[string]string{}
	addSetting := func(key, text string) {
		if name, isAlias := strings.CutPrefix(strings.ToLower(key), "alias."); isAlias {
			aliases[name] = text
		}
	}
	getText := func(variable string) string {
		if alternatives := v.variables.alternatives[variable]; len(alternatives) > 0 && len(alternatives[0]) > 0 {
			return alternatives[0][0].formatText()
		}
		return ""
	}
	count, _ := strconv.Atoi(getText(gitConfigCount))
	for index := range min(count, maxVariableCount) {
		addSetting(getText("GIT_CONFIG_KEY_"+strconv.Itoa(index)), getText("GIT_CONFIG_VALUE_"+strconv.Itoa(index)))
	}
	for _, option := range v.command.Options {
		switch key, text, _ := strings.Cut(option.Value.Text, "="); option.Name {
		case "-c":
			addSetting(key, text)
		case "--config-env":
			addSetting(key, getText(text))
		}
	}
	return aliases
}

// applyGitPathspecs adds the writes of the git commands that overwrite or delete files in the working tree.
func (v *invocation) applyGitPathspecs() {
	pathspecs := v.positional
	switch v.syntax.Name {
	case "git checkout":
		if v.separatorIndex >= 0 {
			v.addTrackedFiles(pathspecs[v.separatorIndex:], Write, false)
		} else if len(pathspecs) > 0 && !v.command.HasOption("-b -B --orphan --detach -t --track") {
			v.addTrackedFiles(pathspecs[:1], Write, !strings.HasSuffix(pathspecs[0].Text, "/"))
			v.addTrackedFiles(pathspecs[1:], Write, false)
		}
	case "git restore":
		if !v.command.HasOption("-S --staged") || v.command.HasOption("-W --worktree") {
			v.addTrackedFiles(pathspecs, Write, false)
		}
	case "git rm":
		v.addTrackedFiles(pathspecs, Delete, false)
	case "git clean":
		v.applyGitClean()
	default:
		v.applyGitStash()
	}
}

// addTrackedFiles adds operation on the tracked files that pathspecs select. If mayBeRevision is set, a pathspec that
// selects none is not a file.
func (v *invocation) addTrackedFiles(pathspecs []Word, operation Operation, mayBeRevision bool) {
	directory := v.workingDirectory
	inclusions, exclusions := partitionPathspecs(pathspecs)
	for _, pathspec := range inclusions {
		template := Target{Operation: operation, Recursive: true, Filtered: true, Uncertain: mayBeRevision}
		if pathspec.Unknown {
			v.addTargets(pathspec, Target{Operation: operation, mustExist: mayBeRevision})
			continue
		}
		path := directory.resolvePath(pathspec.Text, v.scope.dialect)
		template.resolve = func(e *expander) []FileAccess {
			isPlain := !hasWildcard(pathspec.Text) && !strings.HasPrefix(pathspec.Text, ":")
			kind := getFileType(path)
			if kind == nonDirectory {
				return []FileAccess{{Path: path, Operation: operation, Certain: true}}
			}
			files := e.listGitFiles(directory.path, operation, slices.Concat([]string{"--cached", "--", pathspec.Text}, exclusions))
			if isPlain && len(files) == 0 && !mayBeRevision {
				files = append(files, FileAccess{Path: path, Operation: operation, Certain: true}) // it may exist in another revision
			}
			return files
		}
		v.addTargets(v.resolvePathspec(pathspec), template)
	}
}

// partitionPathspecs returns the pathspecs that select files, and a bounded number of those that exclude files.
func partitionPathspecs(pathspecs []Word) (inclusions []Word, exclusions []string) {
	const maxExclusionCount = 64
	for _, pathspec := range pathspecs {
		if text := pathspec.Text; strings.HasPrefix(text, ":!") || strings.HasPrefix(text, ":^") || strings.HasPrefix(text, ":(exclude") {
			exclusions = append(exclusions, text)
		} else {
			inclusions = append(inclusions, pathspec)
		}
	}
	return inclusions, exclusions[:min(len(exclusions), maxExclusionCount)]
}

// resolvePathspec returns a word for the path that contains all matches of pathspec.
func (v *invocation) resolvePathspec(pathspec Word) Word {
	text := pathspec.Text
	if !strings.HasPrefix(text, ":") && !hasWildcard(text) {
		return pathspec
	}
	base := "."
	if strings.HasPrefix(text, ":/") || strings.HasPrefix(text, ":(top") {
		base = worktree.FindTopLevel(v.workingDirectory.path)
	} else if !strings.HasPrefix(text, ":") {
		base = filepath.Dir(text[:strings.IndexAny(text, "*?[")] + "_")
	}
	return Word{Text: base}
}

func (v *invocation) applyGitClean() {
	arguments := []string{"--others"}
	switch {
	case v.command.HasOption("-X"):
		arguments = append(arguments, "--ignored", "--exclude-standard")
	case !v.command.HasOption("-x"):
		arguments = append(arguments, "--exclude-standard")
	}
	for _, option := range v.command.Options {
		if option.Name == "-e" || option.Name == "--exclude" {
			arguments = append(arguments, "--exclude="+option.Value.Text)
		}
	}
	// git lists an untracked directory as one entry, which is exact unless ignored files in it survive.
	removesDirectories := v.command.HasOption("-d") || len(v.positional) > 0
	if !removesDirectories || v.command.HasOption("-x -X") && !v.command.HasOption("-e --exclude") {
		arguments = append(arguments, "--directory")
	}
	v.addUntrackedFiles(Delete, arguments, v.positional, removesDirectories)
}

func (v *invocation) applyGitStash() {
	pathspecs := v.positional
	if v.syntax.Name == "git stash save" || v.syntax.Name == "git stash" && v.separatorIndex < 0 {
		pathspecs = nil
	}
	v.addTrackedFiles(pathspecs, Write, true)
	if len(pathspecs) == 0 {
		pathspecs = []Word{{Text: ":/"}}
	}
	switch {
	case v.command.HasOption("-a --all"):
		v.addUntrackedFiles(Move, []string{"--others", "--directory"}, pathspecs, true)
	case v.command.HasOption("-u --include-untracked"):
		v.addUntrackedFiles(Move, []string{"--others", "--exclude-standard"}, pathspecs, true)
	}
}

// addUntrackedFiles adds operation on the files that git ls-files lists with arguments and pathspecs.
func (v *invocation) addUntrackedFiles(operation Operation, arguments []string, pathspecs []Word, includesDirectories bool) {
	directory := v.workingDirectory.path
	inclusions, exclusions := partitionPathspecs(pathspecs)
	if len(pathspecs) == len(exclusions) {
		inclusions = []Word{{Text: "."}}
	}
	for _, pathspec := range inclusions {
		resolve := func(e *expander) (files []FileAccess) {
			for _, file := range e.listGitFiles(directory, operation, slices.Concat(arguments, []string{"--", pathspec.getKnownText()}, exclusions)) {
				if file.Recursive && !includesDirectories {
					continue
				}
				files = append(files, file)
				if file.Recursive && !containsField(dependencyDirectories, filepath.Base(file.Path)) {
					files = e.appendContents(files, file.Path, file.Path, Target{Operation: operation})
				}
			}
			return files
		}
		v.addTargets(v.resolvePathspec(pathspec), Target{Operation: operation, Recursive: true, Filtered: true, resolve: resolve})
	}
}

// listGitFiles returns operation on each file that git ls-files lists in directory.
func (e *expander) listGitFiles(directory string, operation Operation, arguments []string) (files []FileAccess) {
	for _, name := range e.runGitListing(directory, arguments) {
		if !e.spendEntries(&e.globEntryCount, maxGlobEntries, 1) {
			break
		}
		files = append(files, FileAccess{
			Path: filepath.Join(directory, name), Operation: operation, Recursive: strings.HasSuffix(name, "/"), Implied: true, Certain: true,
		})
	}
	return files
}

// runGitListing returns the output of git ls-files. That command reads no file content, and with fsmonitor disabled it
// starts no program that the repository configures.
func (e *expander) runGitListing(directory string, arguments []string) []string {
	const timeout = 2 * time.Second
	key := directory + "\x00" + strings.Join(arguments, "\x00")
	if names, ok := e.gitOutputs[key]; ok || directory == "" {
		return names
	}
	if len(e.gitOutputs) == maxGitProcessCount {
		e.truncated = true
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	output, err := worktree.RunGit(ctx, directory, append([]string{"-c", "core.fsmonitor=false", "ls-files", "-z"}, arguments...)...)
	e.truncated = e.truncated || err != nil
	e.gitOutputs.setValue(key, strings.FieldsFunc(output, func(r rune) bool { return r == 0 }))
	return e.gitOutputs[key]
}
