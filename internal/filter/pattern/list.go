package pattern

import "hookify/internal/analysis"

// A List is a sequence of patterns in which a negated pattern removes the matches of the earlier ones.
type List []*Pattern

// MatchCommand returns the best level of the patterns for command. A pattern that matches a wrapper also matches the
// command that it starts, if it names that program ("sudo git status"), a package runner provides it ("uv run"), or
// it is a module of the interpreter ("python -m").
func (l List) MatchCommand(command *analysis.Command) Level { return l.matchCommand(command, false) }

// MatchUnmanagedCommand is like MatchCommand, but a pattern that is only a program name does not match a program that a
// package runner provides. A rule against "python" therefore passes "uv run python".
func (l List) MatchUnmanagedCommand(command *analysis.Command) Level {
	return l.matchCommand(command, true)
}

func (l List) matchCommand(command *analysis.Command, skipManaged bool) Level {
	level := NoMatch
	for _, pattern := range l {
		switch {
		case !pattern.Negated:
			level = max(level, pattern.matchCommandOrWrapper(command, skipManaged))
		case level == NoMatch || command.Arbitrary:
		case pattern.excludesCommand(command):
			level = NoMatch
		case analysis.HasUnknownWord(command.Words):
			level = min(level, EquivalentMatch)
		}
	}
	return level
}

// isPartOfWrapper reports whether a match of command's parent extends to command.
func (p *Pattern) isPartOfWrapper(command *analysis.Command) bool {
	return command.Parent != nil && len(command.Words) > 0 && (command.Managed || command.Module || p.namesProgram(command))
}

func (p *Pattern) matchCommandOrWrapper(command *analysis.Command, skipManaged bool) Level {
	level := p.MatchCommand(command)
	if level != NoMatch && skipManaged && command.Managed && p.getTerms().isEmpty() {
		level = NoMatch
	}
	if level == ExactMatch || command.Parent == nil {
		return level
	}
	parentLevel := p.matchCommandOrWrapper(command.Parent, skipManaged)
	if parentLevel > level && p.isPartOfWrapper(command) {
		return min(parentLevel, getMaxLevel(command))
	}
	return level
}

func (p *Pattern) excludesCommand(command *analysis.Command) bool {
	return p.matchWords(command, true) >= EquivalentMatch ||
		command.Parent != nil && p.excludesCommand(command.Parent) && p.isPartOfWrapper(command)
}
