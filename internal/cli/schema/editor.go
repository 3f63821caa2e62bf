package schema

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/layout"
)

// Dir is the subdirectory of a hooks directory that holds the schemas. The loader ignores it because of the leading dot.
const Dir = ".schema"

// writeSchemas writes every schema into the hooks directory at hooksPath, and returns their directory.
func writeSchemas(hooksPath string) (dir string, err error) {
	for _, kind := range ListKinds() {
		content, err := kind.GenerateJSON()
		if err == nil {
			err = fsutil.WriteFile(filepath.Join(hooksPath, kind.getSchemaPath()), content, 0o644)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(hooksPath, Dir), nil
}

func (k Kind) getSchemaPath() string { return path.Join(Dir, string(k)+".json") }

// An Editor is a TOML language server. It finds a file's schema through a config file at the top of the open directory.
type Editor struct {
	Title      string
	Files      []string // the possible names of its config file; a new file gets the first
	ruleFormat string   // formats a schema's path and the globs that it applies to
}

// ListEditors returns the editors that hookify can configure.
func ListEditors() []Editor {
	return []Editor{
		{"Taplo (Even Better TOML)", []string{".taplo.toml", "taplo.toml"}, "[[rule]]\nschema.path = %s\ninclude = %s\n"},
		{"Tombi", []string{".tombi.toml", "tombi.toml"}, "[[schemas]]\npath = %s\ninclude = %s\n"},
	}
}

// FormatConfig returns the editor's config for hooksDir. prefix is the path of hooksDir relative to that config.
func (e Editor) FormatConfig(hooksDir *layout.HooksDir, prefix string) string {
	var rules []string
	for _, kind := range ListKinds() {
		globs := kind.listGlobs(hooksDir)
		for i := range globs {
			globs[i] = path.Join(prefix, globs[i])
		}
		rules = append(rules, fmt.Sprintf(e.ruleFormat, decode.QuoteTOML("./"+path.Join(prefix, kind.getSchemaPath())), decode.QuoteTOMLList(globs)))
	}
	return strings.Join(rules, "\n")
}

func (k Kind) listGlobs(hooksDir *layout.HooksDir) []string {
	switch k {
	case Config:
		return []string{layout.ConfigFile, layout.LocalConfig}
	case Workflow:
		return []string{layout.WorkflowsDir + "/*.toml"}
	case Test:
		return []string{layout.TestsDir + "/*.toml"}
	}
	globs := event.ListNameStrings()
	entries, _ := os.ReadDir(hooksDir.Path)
	for _, entry := range entries {
		if _, isEvent := hooksDir.ParseEventName(entry.Name()); isEvent && !slices.Contains(globs, entry.Name()) {
			globs = append(globs, entry.Name())
		}
	}
	for i := range globs {
		globs[i] += "/*.toml" // one glob each, as Tombi has no {a,b}
	}
	return globs
}
