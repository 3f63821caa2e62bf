package agent

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// A Turn is one response of the scripted model. Each driver encodes it as a call of the client's equivalent tool.
// Paths are relative to the project's root.
type Turn struct {
	kind  turnKind
	text  string // the message, the command line, or the tool's name
	files []Change
	input Input

	mention *regexp.Regexp // finds the file in what the model has received
}

type turnKind int

const (
	say turnKind = iota
	shell
	read
	write
	edit
	patch
	call
	delegation
	judgement
)

// A Change replaces the whole lines Old with New in a file. Without Old it creates the file.
type Change struct{ Path, Old, New string }

// Input is a tool's arguments.
type Input = map[string]any

// SayText responds with text, which ends the agent's turn.
func SayText(text string) Turn { return Turn{kind: say, text: text} }

// RunShell runs a command line.
func RunShell(line string) Turn { return Turn{kind: shell, text: line} }

// ReadFile reads a file. Claude Code changes no file that the model has not read.
func ReadFile(path string) Turn { return Turn{kind: read, files: []Change{{Path: path}}} }

// ReadMentionedFile reads the file whose path is the pattern's first group in what the model has received.
func ReadMentionedFile(pattern *regexp.Regexp) Turn { return Turn{kind: read, mention: pattern} }

// WriteFile creates a file. Not every client creates its directory.
func WriteFile(path, content string) Turn {
	return Turn{kind: write, files: []Change{{Path: path, New: content}}}
}

// EditFile replaces whole lines of a file.
func EditFile(path, old, replacement string) Turn {
	return Turn{kind: edit, files: []Change{{path, old, replacement}}}
}

// ApplyPatch changes several files in one call, under a client with SupportsPatches. Copilot's model then has no Write or Edit.
func ApplyPatch(changes ...Change) Turn { return Turn{kind: patch, files: changes} }

// CallTool calls a tool by the client's own name for it.
func CallTool(tool string, input Input) Turn { return Turn{kind: call, text: tool, input: input} }

// subagentTask is a subagent's prompt, by which the model identifies its requests.
const subagentTask = "Do the delegated part."

// StartSubagent starts a subagent, which runs the session's Subagent script. The input adds to the tool's own.
func StartSubagent(input Input) Turn { return Turn{kind: delegation, input: input} }

// extendInput returns input extended by t.input.
func (t Turn) extendInput(input Input) Input {
	maps.Copy(input, t.input)
	return input
}

// JudgeApproves is a judge's positive response.
func JudgeApproves() Turn { return newJudgeTurn(Input{"ok": true}) }

// JudgeRejects is a judge's negative response.
func JudgeRejects(reason string) Turn { return newJudgeTurn(Input{"ok": false, "reason": reason}) }

func newJudgeTurn(answer Input) Turn {
	return Turn{kind: judgement, text: formatJSON(answer), input: answer}
}

func (t Turn) isText() bool { return t.kind == say || t.kind == judgement }

func (t Turn) getFile() Change { return t.files[0] }

// formatPatch gives the turn's changes in the format of the apply_patch tool.
func (t Turn) formatPatch() string {
	var text strings.Builder
	writeLines := func(mark, lines string) {
		for line := range strings.Lines(lines) {
			fmt.Fprintln(&text, mark+strings.TrimSuffix(line, "\n"))
		}
	}
	text.WriteString("*** Begin Patch\n")
	for _, change := range t.files {
		if change.Old == "" {
			fmt.Fprintf(&text, "*** Add File: %s\n", change.Path)
		} else {
			fmt.Fprintf(&text, "*** Update File: %s\n@@\n", change.Path)
		}
		writeLines("-", change.Old)
		writeLines("+", change.New)
	}
	return text.String() + "*** End Patch\n"
}
