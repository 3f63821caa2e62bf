// Package changeset plans changes to files and applies each one atomically. Planning writes nothing.
package changeset

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/worktree"
)

// CodeConcurrentEdit reports a file whose content changed between planning and applying a Change.
const CodeConcurrentEdit diagnostic.Code = "concurrent_edit"

// A Change replaces the content of one file, or removes the file.
type Change struct {
	Path     string
	Old, New string      // Old is the exact content at planning time, and "" for a missing file
	Exists   bool        // the file existed at planning time; PlanWrite and PlanRemoval set it
	Mode     fs.FileMode // the permissions of a new file; 0 means 0o644
	Local    bool        // add Path to git's exclude file
	Remove   bool        // remove the file, and its directory if that becomes empty
	Unlink   bool        // with Remove: if Path is a symbolic link, remove the link and not its target
	Verb     string      // overrides the result of GetVerb, such as "registered"
}

// PlanWrite returns the Change that sets the content of the file at path.
func PlanWrite(path, content string) (Change, error) {
	return planChange(path, content, fsutil.MaxConfigSize)
}

func planChange(path, content string, maxSize int) (Change, error) {
	old, err := fsutil.ReadFile(path, maxSize)
	if err != nil && !fsutil.IsNotExist(err) {
		return Change{}, err
	}
	return Change{Path: path, Old: old, New: content, Exists: err == nil}, nil
}

// PlanEdit returns a Change whose New is the file's current text, for the caller to edit line by line. A file in UTF-16 or
// with CR line endings is converted to UTF-8 and LF.
func PlanEdit(path string) (Change, error) {
	change, err := PlanWrite(path, "")
	change.New = change.Old
	if !utf8.ValidString(change.Old) || strings.Contains(change.Old, "\r") && !strings.Contains(change.Old, "\n") {
		change.New = fsutil.NormalizeText(change.Old)
	}
	return change, err
}

// PlanRemoval returns the Change that removes the file or symbolic link at path.
func PlanRemoval(path string) (Change, error) {
	const maxSize = 256 << 20 // a hook may be a compiled program
	change, err := planChange(path, "", maxSize)
	change.Remove, change.Unlink = true, true
	return change, err
}

// AppendLines appends text to New, on a new line and with the line endings of New.
func (c *Change) AppendLines(text string) {
	if c.New != "" && !strings.HasSuffix(c.New, "\n") {
		text = "\n" + text
	}
	c.New += strings.ReplaceAll(text, "\n", DetectLineEnding(c.New))
}

// DetectLineEnding returns CRLF if text contains one, and otherwise LF.
func DetectLineEnding(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// IsNoOp reports whether the file already is as planned, ignoring line endings and a byte order mark. It requires Exists.
func (c Change) IsNoOp() bool {
	if c.Remove {
		return !c.Exists
	}
	return c.Exists && fsutil.NormalizeText(c.Old) == fsutil.NormalizeText(c.New)
}

// GetVerb describes the change in the past tense: Verb, or else "removed", "replaced" or "created".
func (c Change) GetVerb() string {
	switch {
	case c.Verb != "":
		return c.Verb
	case c.Remove:
		return "removed"
	case c.Exists || c.Old != "":
		return "replaced"
	}
	return "created"
}

// ApplyChange makes the change atomically. It fails with CodeConcurrentEdit if the file's content is no longer Old.
func (c Change) ApplyChange() error {
	current, err := fsutil.ReadFile(c.Path, len(c.Old)+fsutil.MaxConfigSize)
	switch {
	case err != nil && !fsutil.IsNotExist(err):
		return err
	case current != c.Old:
		return &diagnostic.Diagnostic{
			Code: CodeConcurrentEdit, Path: c.Path, Message: "the file was changed by something else after hookify read it", Hint: "rerun the command",
		}
	case c.Remove:
		return c.removeFile()
	case c.Local:
		if err := worktree.ExcludePath(c.Path); err != nil {
			return err
		}
	}
	return fsutil.WriteFile(c.Path, c.New, cmp.Or(c.Mode, 0o644))
}

// removeFile also removes the parent directory if it is empty, and then an empty .github or .opencode above "hooks" or "plugins".
func (c Change) removeFile() error {
	path := c.Path
	if !c.Unlink {
		path = fsutil.ResolvePath(path)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := filepath.Dir(c.Path)
	if err := syscall.Rmdir(dir); err == nil && slices.Contains([]string{"hooks", "plugins"}, filepath.Base(dir)) {
		_ = syscall.Rmdir(filepath.Dir(dir))
	}
	return nil
}

// A Plan is a list of changes in the order in which they are applied.
type Plan []Change

// ApplyChanges applies the changes in order until one fails, and returns those that were applied.
func (p Plan) ApplyChanges() (applied Plan, err error) {
	for i, change := range p {
		if err := change.ApplyChange(); err != nil {
			return p[:i], err
		}
	}
	return p, nil
}

// ListConflicts returns the changes that overwrite or remove an existing file.
func (p Plan) ListConflicts() Plan {
	return slices.DeleteFunc(slices.Clone(p), func(change Change) bool { return !change.Exists })
}
