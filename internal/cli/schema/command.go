package schema

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/fsutil"
	"hookify/layout"
)

// Options are the flags of `hookify schema`.
type Options struct{ Write, User bool }

// RunCommand prints the schema of kind or, with options.Write, writes all schemas and configures the editors.
func RunCommand(kind Kind, options Options) error {
	if options.Write == (kind != "") {
		return fmt.Errorf("expected either --write or one of %s", strings.Join(ListNames(), ", "))
	}
	if !options.Write {
		content, err := kind.GenerateJSON()
		fmt.Print(content)
		return err
	}
	w := project.OpenWorkspace()
	hooksDir, prefix := w.Project, layout.HooksDirName
	if options.User {
		hooksDir, prefix = w.User, ""
	}
	if hooksDir == nil {
		return project.NewNoHooksDirError(options.User)
	}
	schemaDir, err := writeSchemas(hooksDir.Path)
	if err != nil {
		return err
	}
	printer := output.NewStdoutPrinter()
	printer.PrintChange("wrote", schemaDir)
	for _, editor := range ListEditors() {
		err = errors.Join(err, editor.writeConfig(printer, strings.TrimSuffix(hooksDir.Path, prefix), editor.FormatConfig(hooksDir, prefix)))
	}
	return err
}

// writeConfig writes rules to the editor's config file in dir. If that file exists, it prints them for the user to add.
func (e Editor) writeConfig(printer *output.Printer, dir, rules string) error {
	index := slices.IndexFunc(e.Files, func(name string) bool { return fsutil.PathExists(filepath.Join(dir, name)) })
	path := filepath.Join(dir, e.Files[max(index, 0)])
	if index < 0 {
		err := fsutil.WriteFile(path, rules, 0o644)
		if err == nil {
			printer.PrintChange("wrote", path)
		}
		return err
	}
	content, err := fsutil.ReadText(path)
	if err == nil && !strings.Contains(content, Dir+"/") {
		printer.PrintRequiredActions(fmt.Sprintf("for %s, add this to %s:", e.Title, output.FormatPath(path)))
		fmt.Print("\n", rules, "\n")
	}
	return err
}
