package install

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/fsutil"
	"hookify/layout"
)

// planGitIgnore plans the .gitignore of the hooks directory dir, which excludes local hooks and archived conversations.
// An existing file gets the patterns that it neither lists nor negates, and is converted from UTF-16, which git cannot read.
func planGitIgnore(dir string) (changeset.Plan, error) {
	change, err := changeset.PlanEdit(filepath.Join(dir, ".gitignore"))
	if err != nil {
		return nil, err
	}
	var existing []string
	for line := range strings.Lines(fsutil.NormalizeText(change.Old)) {
		existing = append(existing, strings.Trim(strings.TrimSuffix(strings.TrimSpace(line), "/*"), "!/"))
	}
	for line := range strings.Lines(layout.GitIgnore) {
		if !slices.Contains(existing, strings.Trim(line, "/\n")) {
			change.AppendLines(line)
		}
	}
	if change.New == change.Old {
		return nil, nil
	}
	if change.Exists {
		change.Verb = "extended"
	}
	return changeset.Plan{change}, nil
}

// WriteGitIgnore creates or extends the .gitignore of the hooks directory dir.
func WriteGitIgnore(dir string) error {
	plan, err := planGitIgnore(dir)
	if err == nil {
		_, err = plan.ApplyChanges()
	}
	return err
}
