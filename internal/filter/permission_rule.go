package filter

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
)

// A PermissionRule is the `if` of a Claude Code hook, in the forms whose meaning can be reproduced exactly: a tool, or a
// file tool with a pattern. The zero PermissionRule matches every event.
type PermissionRule struct {
	Text    string
	tool    string
	pattern string
	glob    Glob
}

// UnmarshalNode implements decode.Unmarshaler.
func (r *PermissionRule) UnmarshalNode(node *decode.Node) error {
	err := node.RequireKind(decode.String)
	if err != nil {
		return err
	}
	*r, err = compilePermissionRule(node.Text)
	return locateError(node, err)
}

func compilePermissionRule(text string) (rule PermissionRule, err error) {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	rule = PermissionRule{Text: text, tool: tool, pattern: pattern}
	name, unanchored := strings.CutPrefix(pattern, "**/")
	newError := func(message, hint string) error {
		return &diagnostic.Diagnostic{Code: CodeUnsupportedPermissionRule, Message: message, Hint: hint, Actual: text}
	}
	switch {
	case text != tool && text != tool+"("+pattern+")", !slices.Contains([]string{"Bash", "Read", "Edit", "Write"}, tool):
		return rule, newError(fmt.Sprintf("if takes one rule for Bash, Read, Edit or Write, not %q", text), "use match and when")
	case text == tool || pattern == "*":
		return rule, nil
	case tool == "Bash":
		return rule, newError("only Claude Code can evaluate a Bash pattern in if, since its result for an unparsable command is unspecified",
			"commands is the nearest filter")
	case strings.ContainsAny(pattern, `~!#?[]{}()\| `), strings.Contains(pattern, ".."), strings.Contains(pattern, "//"),
		strings.HasSuffix(pattern, "/"), strings.Contains(name, "/") && (unanchored || name[0] == '*'):
		return rule, newError(fmt.Sprintf("if takes a pattern such as *.ts, src/** or /src/**, not %q", pattern), "use paths")
	}
	rule.glob, err = compileGlob(strings.ToLower(strings.TrimPrefix(pattern, "./")))
	return rule, err
}

// matchesEvent treats the pattern as a case-insensitive line of a .gitignore in the agent's working directory or, with a
// leading slash, in the root. It also matches it against the absolute path, case-sensitively and with * matching slashes.
func (r *PermissionRule) matchesEvent(ev *event.Event) bool {
	if r.Text != "" && ev.Tool != r.tool {
		return false
	}
	if r.glob.Text == "" {
		return true
	}
	baseDirectory := ev.Cwd
	if r.glob.absolute {
		baseDirectory = ev.Root
	}
	variants := ev.GetPathVariants(ev.GetPath())
	return r.matchesFile(baseDirectory, variants.Lexical.Path) || r.matchesFile(fsutil.ResolvePath(baseDirectory), variants.Resolved.Path)
}

func (r *PermissionRule) matchesFile(baseDirectory, absolutePath string) bool {
	relativePath, inside := fsutil.GetRelativePath(baseDirectory, absolutePath)
	if inside && r.glob.matchesPathOrParent(strings.ToLower(relativePath), false) {
		return true
	}
	hideSlashes := strings.NewReplacer("/", "\x00").Replace
	matched, _ := path.Match(hideSlashes(r.pattern), hideSlashes(filepath.ToSlash(absolutePath)))
	return matched
}
