package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/fsutil"
	"hookify/internal/worktree"
)

// A branchSwitch is a command that changes the branch of a checkout. The switches of a command line form a list.
type branchSwitch struct {
	directory string // in the checkout
	branch    string // "" if HEAD is detached or the branch is unknown; "-" for the previous branch
	previous  *branchSwitch

	createsCheckout bool // directory is the top level of a new checkout, unless it already is one
	mayBePath       bool // branch is the operand of git checkout, which is a path if that exists
}

// applyGitSwitch records the branch change of a git command.
func (v *invocation) applyGitSwitch() {
	if !strings.HasPrefix(v.syntax.Name, "g") || v.scope.remote {
		return
	}
	if option := v.findOwnOption("--git-dir"); option != nil {
		v.command.repository = v.workingDirectory.changeTo(option.Value, v.scope.dialect).path
	}
	change := branchSwitch{directory: v.command.repository, previous: v.switches}
	operands := v.positional
	getName := func(options string, fallback []Word) string {
		if option := v.command.FindOption(options); option != nil && option.OperandIndex > 0 {
			return option.Value.Text
		}
		if len(fallback) == 0 || v.command.HasOption("-d --detach") {
			return ""
		}
		return fallback[0].Text
	}
	switch v.syntax.Name {
	case "git switch", "git checkout":
		const createOptions = "-b -B -c -C --create --force-create --orphan"
		creates := getName(createOptions, nil) != ""
		if !creates && (len(operands) != 1 || v.separatorIndex == 0 || operands[0].Text == "HEAD") && !v.command.HasOption("--detach") {
			return
		}
		change.branch = getName(createOptions, operands)
		change.mayBePath = !creates && v.syntax.Name == "git checkout"
		if !creates && v.command.HasOption("-t --track") {
			_, change.branch, _ = strings.Cut(change.branch, "/")
		}
	case "git branch":
		if !v.command.HasOption("-m -M --move") || len(operands) != 1 {
			return
		}
		change.branch = operands[0].Text
	case "git rebase":
		if len(operands) != 2 {
			return
		}
		change.branch = operands[1].Text
	case "git stash branch":
		change.branch = getName("", operands)
	case "gh pr checkout":
		change.branch = getName("-b --branch", nil)
	case "git worktree add", "git init", "git clone":
		path := Word{Text: "."}
		index := 0
		if v.syntax.Name == "git clone" {
			index = 1 // the first operand is the repository
		}
		if index < len(operands) {
			path = operands[index]
		} else if len(operands) > 0 {
			path.Text = strings.TrimSuffix(filepath.Base(operands[0].Text), ".git")
		}
		fallback := []Word(nil)
		if v.syntax.Name == "git worktree add" {
			fallback = slices.Concat(operands[min(1, len(operands)):], []Word{{Text: filepath.Base(path.Text)}})
		}
		if path.Unknown {
			return
		}
		change.directory = v.workingDirectory.changeTo(path, v.scope.dialect).path
		change.branch = getName("-b -B --branch --initial-branch", fallback)
		change.createsCheckout = true
	default:
		return
	}
	v.switches = &change
}

// GetBranch returns the branch of the repository in which the command runs, after the branch changes earlier in the
// command line. It returns "" if there is no repository or HEAD is detached.
func (c *Command) GetBranch() string {
	if c.Remote || c.repository == "" {
		return ""
	}
	c.expander.mutex.Lock()
	defer c.expander.mutex.Unlock()
	return c.expander.findBranch(c.repository, c.switches)
}

// findBranch returns the branch in directory after the list of switches that ends in last.
func (e *expander) findBranch(directory string, last *branchSwitch) string {
	const maxSwitchCount = 64
	skipCount := 0
	for count, change := 0, last; change != nil && count < maxSwitchCount; count, change = count+1, change.previous {
		switch {
		case !e.isAffected(directory, change):
		case change.branch == "-":
			skipCount++
		case skipCount%2 == 1:
			skipCount--
		case strings.ContainsAny(change.branch, "~^"):
			return ""
		default:
			return change.branch
		}
	}
	if skipCount%2 == 1 {
		return ""
	}
	return e.branches.getOrCompute(directory, worktree.GetBranch)
}

// isAffected reports whether change applies to the checkout that contains directory.
func (e *expander) isAffected(directory string, change *branchSwitch) bool {
	findTopLevel := func(path string) string { return e.topLevels.getOrCompute(path, worktree.FindTopLevel) }
	if change.createsCheckout {
		return fsutil.ContainsPath(change.directory, directory) && findTopLevel(change.directory) != change.directory
	}
	if change.mayBePath && change.branch != "" && (hasWildcard(change.branch) || fsutil.PathExists(filepath.Join(change.directory, change.branch))) {
		return false
	}
	return findTopLevel(directory) == findTopLevel(change.directory)
}
