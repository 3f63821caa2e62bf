package protect

import (
	"context"
	"slices"
	"strings"
	"time"

	"hookify/internal/analysis"
	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
	"hookify/internal/worktree"
)

// isChangingCommand reports whether command changes the hooks or their registration.
func (c *checker) isChangingCommand(ctx context.Context, command *analysis.Command) bool {
	if command.IsReadOnly() {
		return false
	}
	if command.Arbitrary || modifiesHookConfig(command) || removesPlugin(command) || c.hasProtectedOperand(command) {
		return true
	}
	hasWrite, isFormatter := false, false
	for _, target := range command.ListTargets() {
		if target.Operation.IsWrite() && c.containsTarget(target.Path, !target.Uncertain) {
			return true
		}
		// "$DIR"/* is an ancestor of the hooks only if DIR is empty, which is for a guard against deletion to judge.
		hasWrite = hasWrite || target.Operation.IsWrite() && (!target.Uncertain || !target.Recursive || target.Filtered)
		isFormatter = isFormatter || target.Operation == analysis.Read && target.Recursive && target.Filtered
	}
	revision, restoresFiles := getRestoredRevision(command)
	if restoresFiles && c.differsFromRevision(ctx, command, revision) {
		return true
	}
	return hasWrite && slices.ContainsFunc(command.ListFiles(), func(file analysis.FileAccess) bool {
		// Formatting a whole directory, or restoring files that do not differ, leaves the hooks as they are.
		preservesHooks := file.Implied && file.Operation == analysis.Write && (isFormatter || restoresFiles)
		return !preservesHooks && c.isChangingAccess(file)
	})
}

// hasProtectedOperand reports whether a program that the table does not describe gets a path in a protected directory.
func (c *checker) hasProtectedOperand(command *analysis.Command) bool {
	isProtected := func(word analysis.Word) bool {
		return strings.Contains(strings.ToLower(word.Text), "hookify") && !strings.ContainsAny(word.Text, " \n") &&
			c.containsVariant(fsutil.MakeAbsolute(command.Directory, word.Text))
	}
	hasProtectedValue := func(option analysis.Option) bool { return isProtected(option.Value) }
	if command.Wrapper || !slices.ContainsFunc(command.Operands, isProtected) && !slices.ContainsFunc(command.Options, hasProtectedValue) {
		return false
	}
	_, isKnown := program.Lookup(command.GetName())
	_, isCmdlet := program.LookupCmdlet(command.GetName())
	return !isKnown && !isCmdlet
}

// hasFlag reports whether command enables one of the flags in names, which may have one or two dashes.
func hasFlag(command *analysis.Command, names ...string) bool {
	return slices.ContainsFunc(command.Words, func(word analysis.Word) bool {
		name, value, _ := strings.Cut(strings.TrimLeft(word.Text, "-"), "=")
		return strings.HasPrefix(word.Text, "-") && slices.Contains(names, name) && value != "false"
	})
}

// modifiesHookConfig reports whether command is a hookify command that adds, disables or trusts hooks, or writes their state.
func modifiesHookConfig(command *analysis.Command) bool {
	operands := command.Operands
	if command.GetName() != "hookify" || len(operands) == 0 || hasFlag(command, "help", "h", "dry-run") {
		return false
	}
	switch operands[0].Text {
	case "status", "list", "log", "test", "get", "mask", "version", "completion", "help":
		return false
	case "doctor", "replay", "schema":
		return hasFlag(command, "fix", "save", "write")
	case "update":
		return !hasFlag(command, "check")
	case "add":
		return len(operands) > 1
	case "flow", "state":
		return len(operands) > 1 && !slices.Contains([]string{"show", "graph", "start", "next", "get"}, operands[1].Text)
	}
	return true
}

// removesPlugin reports whether command disables or uninstalls the plugin that registers hookify.
func removesPlugin(command *analysis.Command) bool {
	operands := command.Operands
	return command.GetName() == "claude" && len(operands) > 2 && strings.HasPrefix(operands[0].Text, "plugin") &&
		slices.Contains([]string{"disable", "uninstall", "remove"}, operands[1].Text) && strings.HasPrefix(operands[2].Text, "hookify")
}

// getRestoredRevision reports whether command is a git command that overwrites uncommitted changes, and returns the
// revision whose content it restores; "" is the index.
func getRestoredRevision(command *analysis.Command) (revision string, restoresFiles bool) {
	if command.GetName() != "git" || len(command.Operands) == 0 {
		return "", false
	}
	arguments := command.Operands[1:]
	switch command.Operands[0].Text {
	case "stash":
		return "HEAD", len(arguments) == 0 || arguments[0].Text == "push" || arguments[0].Text == "save"
	case "reset":
		if len(arguments) > 0 {
			return arguments[0].Text, command.HasOption("--hard")
		}
		return "HEAD", command.HasOption("--hard")
	case "restore":
		if source := command.FindOption("-s --source"); source != nil {
			return source.Value.Text, true
		}
		if command.HasOption("-S --staged") {
			return "HEAD", true
		}
		return "", true
	case "checkout":
		if len(arguments) > 1 && !fsutil.PathExists(fsutil.MakeAbsolute(command.Directory, arguments[0].Text)) {
			return arguments[0].Text, true
		}
		return "", true
	}
	return "", false
}

// differsFromRevision reports whether command, which restores the content of revision, replaces a protected file of the
// project that has other content.
func (c *checker) differsFromRevision(ctx context.Context, command *analysis.Command, revision string) bool {
	const timeout, maxQueryCount = 2 * time.Second, 4
	root := c.event.Root
	targets := command.ListTargets()
	subcommand := command.Operands[0].Text
	affectsAll := subcommand == "reset" || subcommand == "stash" && !slices.ContainsFunc(targets, isWriteTarget)
	isAffected := func(path string) bool {
		return affectsAll || slices.ContainsFunc(targets, func(target analysis.Target) bool {
			return isWriteTarget(target) && fsutil.ContainsPath(fsutil.ResolvePath(target.Path), path)
		})
	}
	paths := slices.DeleteFunc(c.listProjectPaths(), func(path string) bool { return !isAffected(path) })
	if len(paths) == 0 || strings.HasPrefix(revision, "-") || c.gitQueryCount == maxQueryCount || command.Directory == "" ||
		worktree.FindTopLevel(fsutil.ResolvePath(command.Directory)) != worktree.FindTopLevel(root) {
		return false
	}
	c.gitQueryCount++
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	arguments := slices.Concat([]string{"diff", "--name-only", "--relative", "-z"}, strings.Fields(revision), []string{"--"}, paths)
	output, _ := worktree.RunGit(ctx, root, arguments...) // if it fails, so does command
	for name := range strings.SplitSeq(output, "\x00") {
		path := fsutil.MakeAbsolute(root, name)
		if name != "" && (c.containsPath(path) || c.losesRegistration(ctx, path, revision+":./"+name)) {
			return true
		}
	}
	return false
}

func isWriteTarget(target analysis.Target) bool { return target.Operation == analysis.Write }

// losesRegistration reports whether replacing the settings file at path with the git object disables hookify.
func (c *checker) losesRegistration(ctx context.Context, path, object string) bool {
	current, _ := fsutil.ReadText(path)
	restored, _ := worktree.RunGit(ctx, c.event.Root, "cat-file", "blob", object) // a missing object is an empty file
	return disablesHookify(current, restored)
}
