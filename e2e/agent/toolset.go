package agent

import (
	"maps"
	"strings"
)

// A toolset has the client's tool for each kind of turn.
type toolset map[turnKind]struct {
	name  string
	keys  string // the input keys for Turn.listArguments, separated by spaces
	fixed Input  // the other fields that the tool requires
}

// buildCall returns the tool and the input that perform turn.
func (t toolset) buildCall(turn Turn) (name string, input Input) {
	if turn.kind == call {
		return turn.text, turn.input
	}
	tool, input := t[turn.kind], Input{}
	for index, key := range strings.Fields(tool.keys) {
		input[key] = turn.listArguments()[index]
	}
	maps.Copy(input, tool.fixed)
	return tool.name, turn.extendInput(input)
}

// listArguments returns the values of t that a tool receives. A tool may take only the first few.
func (t Turn) listArguments() []string {
	switch t.kind {
	case shell:
		return []string{t.text}
	case delegation:
		return []string{subagentTask}
	case patch:
		return []string{t.formatPatch()}
	}
	return []string{t.getFile().Path, t.getFile().New, t.getFile().Old}
}
