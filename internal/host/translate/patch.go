package translate

import (
	"strings"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

// A patchAction is the operation of a patch on one file. Scripts read it as patch.action.
type patchAction string

const (
	addFile    patchAction = "add"
	updateFile patchAction = "update"
	deleteFile patchAction = "delete" // also the source of a move
	moveFile   patchAction = "move"   // the destination of a move
)

// A fileEdit is the part of a patch for one file: the changed lines, without context lines.
type fileEdit struct {
	action         patchAction
	path           string
	removed, added []string
}

// SplitPatch sets t.Parts to one Edit or Write call for each file in patch, which has the "*** Begin Patch" format.
func (t *Translation) SplitPatch(patch string) {
	edits := parsePatch(patch)
	for _, edit := range edits {
		if edit.path != "" {
			edit.path = t.MakeAbsolute(edit.path)
		}
		call := edit.buildCall()
		summary := rawjson.NewObject().AddString("action", string(edit.action)).AddInt("files", int64(len(edits)))
		call.extraFields = call.extraFields.SetRaw("patch", summary.FormatJSON())
		t.Parts = append(t.Parts, call)
	}
}

// parsePatch returns the edits in patch. Text without a file header yields one edit without a path, so that guards still
// receive it.
func parsePatch(patch string) []fileEdit {
	var edits []fileEdit
	// Inside an update, an indented header may also be a context line. The lines after it then belong to both files.
	enclosingIndex := -1
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		lastIndex := len(edits) - 1
		action, path := parseFileHeader(line)
		if action == "" {
			if lastIndex >= 0 {
				edits[lastIndex].addLine(line)
			}
			if enclosingIndex >= 0 {
				edits[enclosingIndex].addLine(line)
			}
			continue
		}
		switch {
		case line[0] != ' ':
			enclosingIndex = -1
		case enclosingIndex < 0 && lastIndex >= 0 && edits[lastIndex].modifiesContent():
			enclosingIndex = lastIndex
		}
		if action == moveFile && lastIndex >= 0 && len(edits[lastIndex].removed)+len(edits[lastIndex].added) == 0 {
			edits[lastIndex].action = deleteFile
		}
		edits = append(edits, fileEdit{action: action, path: path})
	}
	if edits == nil {
		return []fileEdit{{action: updateFile, added: []string{patch}}}
	}
	return edits
}

// parseFileHeader returns the action and path of a header line, or "" for any other line.
func parseFileHeader(line string) (patchAction, string) {
	line, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	verb, path, _ := strings.Cut(line, ":")
	path = strings.TrimSpace(path)
	if isHeader && path != "" {
		switch verb {
		case "Add File":
			return addFile, path
		case "Update File":
			return updateFile, path
		case "Delete File":
			return deleteFile, path
		case "Move to":
			return moveFile, path
		}
	}
	return "", ""
}

// ParseUnifiedDiff returns the Edit call that applies diff to the file at path.
func ParseUnifiedDiff(path, diff string) Call {
	edit := fileEdit{action: updateFile, path: path}
	_, hunks, _ := strings.Cut(diff, "\n@@")
	for line := range strings.Lines(hunks) {
		edit.addLine(strings.TrimRight(line, "\r\n"))
	}
	return edit.buildCall()
}

func (e *fileEdit) addLine(line string) {
	if text, ok := strings.CutPrefix(line, "+"); ok {
		e.added = append(e.added, text)
	} else if text, ok := strings.CutPrefix(line, "-"); ok {
		e.removed = append(e.removed, text)
	}
}

func (e *fileEdit) modifiesContent() bool { return e.action == updateFile || e.action == moveFile }

// buildCall returns the closest call of Claude Code. A deletion is a Write with empty content.
func (e *fileEdit) buildCall() Call {
	input := rawjson.Members{}.SetString("file_path", e.path)
	content := strings.Join(e.added, "\n")
	if e.modifiesContent() {
		return Call{Tool: "Edit", Input: input.SetString("old_string", strings.Join(e.removed, "\n")).SetString("new_string", content)}
	}
	if len(e.added) > 0 {
		content += "\n"
	}
	return Call{Tool: "Write", Input: input.SetString("content", content)}
}

// IsWholeCall reports whether ev describes every effect of the host's call, so that an allow approves nothing else.
func IsWholeCall(ev *event.Event) bool {
	patch := rawjson.ParseMembers(ev.Payload.GetRaw("patch"))
	return patch == nil || patch.GetRaw("files") == "1" && patchAction(patch.GetString("action")) != deleteFile && ev.GetPath() != ""
}
