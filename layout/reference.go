package layout

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"hookify/internal/decode"
)

// Sources are the elements of extends from all config files, in order.
type Sources []*decode.Node

// UnmarshalNode implements decode.Unmarshaler. It appends to s, so that a local config adds to the committed list.
func (s *Sources) UnmarshalNode(node *decode.Node) (err error) {
	for _, item := range node.ListItems() {
		if item.Kind == decode.String {
			*s = append(*s, item)
		}
		err = errors.Join(err, item.RequireKind(decode.String))
	}
	return err
}

// A Reference is one element of extends: a git repository if URL is set, and otherwise a directory.
type Reference struct {
	Text string // as written
	URL  string
	Ref  string // a tag, branch or commit; "" for the repository's HEAD
}

// ParseReference parses text as URL, URL@ref or a path. A path is a git repository only if it ends in .git or .git@ref.
// It rejects a URL or ref that git could interpret as an option, a remote helper or a refspec.
func ParseReference(text string) (Reference, error) {
	reference := Reference{Text: text}
	host, pathStart := splitHost(text)
	switch {
	case strings.TrimSpace(text) == "" || strings.ContainsFunc(text, unicode.IsControl):
		return reference, errors.New("it is empty or contains a control character")
	case text[0] == '-' || strings.HasPrefix(host[strings.LastIndexByte(host, '@')+1:], "-") || strings.HasPrefix(host, "-"):
		return reference, errors.New("it looks like a command-line option")
	case strings.HasPrefix(text[pathStart:], ":"):
		return reference, errors.New("git remote helpers are not supported")
	}
	reference.URL = text
	separator := strings.Index(text[pathStart:], ".git@") + len(".git")
	if separator < len(".git") {
		if pathStart == 0 && !strings.HasSuffix(text, ".git") {
			return Reference{Text: text}, nil
		}
		separator = strings.LastIndexByte(text[pathStart:], '@')
	}
	if separator <= 0 || text[pathStart+separator-1] == '/' { // "/@scope/name" is part of the path
		return reference, nil
	}
	reference.URL, reference.Ref = text[:pathStart+separator], text[pathStart+separator+1:]
	switch {
	case strings.HasPrefix(reference.Ref, "-"):
		return reference, fmt.Errorf("the ref %q looks like a command-line option", reference.Ref)
	case reference.Ref == "" || reference.Ref[0] == '+' || strings.ContainsAny(reference.Ref, ` :*?[\^~`):
		return reference, fmt.Errorf("%q is not the name of a tag, branch or commit", reference.Ref)
	}
	return reference, nil
}

// splitHost returns the [user@]host of a URL or of an scp-style address, and the offset of the path that follows. The
// offset is 0 if text is a file path.
func splitHost(text string) (host string, pathStart int) {
	before, after, hasColon := strings.Cut(text, ":")
	switch {
	case !hasColon || strings.ContainsAny(before, `/\`) || len(before) == 1: // one letter is a Windows drive
		return "", 0
	case strings.HasPrefix(after, "//"):
		host, _, _ = strings.Cut(after[2:], "/")
		return host, len(before) + len("://") + len(host)
	}
	return before, len(before) + 1
}

// IsPath reports whether the reference is a file path, of a directory or of a git repository, and not a URL.
func (r Reference) IsPath() bool {
	_, pathStart := splitHost(r.Text)
	return pathStart == 0
}

// FormatSourceName returns the default name of the source at location, a URL or an absolute path: its last component.
func FormatSourceName(location string) string {
	location = strings.TrimRight(filepath.ToSlash(location), "/")
	location = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(location, "/"+HooksDirName), ".git"), "/")
	name := strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || char == '.' || char == '_' {
			return char
		}
		return '-'
	}, path.Base(strings.ReplaceAll(location, ":", "/")))
	if trimmed := strings.Trim(name, ".-"); trimmed != "" {
		return trimmed
	}
	return "source"
}
