package recipe

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"hookify/internal/changeset"
)

// A File is one file of a rendered recipe. If Content is "", the file must not exist: only other parameter values
// create it.
type File struct {
	Name    string // relative to the hooks directory, with slashes
	Content string
}

// ReadFiles returns every file of fileSystem.
func ReadFiles(fileSystem fs.FS) (files []File, err error) {
	err = fs.WalkDir(fileSystem, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fileSystem, name)
		files = append(files, File{name, string(content)})
		return err
	})
	return files, err
}

// PlanFiles returns the changes after which directory contains files. Line endings are not compared.
func PlanFiles(directory string, files []File) (plan changeset.Plan, err error) {
	for _, file := range files {
		change, err := changeset.PlanWrite(filepath.Join(directory, filepath.FromSlash(file.Name)), file.Content)
		if err != nil {
			return nil, err
		}
		change.Remove = file.Content == ""
		change.Unlink = change.Remove
		if !change.IsNoOp() {
			plan = append(plan, change)
		}
	}
	return plan, nil
}

// PlanCopy plans a copy of the recipe in hooksDir. suffix is passed to RenderFiles.
func (r *Recipe) PlanCopy(hooksDir, suffix string) (changeset.Plan, error) {
	files, err := r.RenderFiles(suffix)
	if err != nil {
		return nil, err
	}
	return PlanFiles(hooksDir, files)
}

// PlanNumberedCopy plans an additional copy, with the lowest number in its file names that causes no conflict.
func (r *Recipe) PlanNumberedCopy(hooksDir, suffix string) (changeset.Plan, error) {
	for number := 2; ; number++ {
		plan, err := r.PlanCopy(hooksDir, "-"+strconv.Itoa(number)+suffix)
		if err != nil || len(plan.ListConflicts()) == 0 {
			return plan, err
		}
	}
}

// An Update corrects the copies of an earlier version of a recipe by replacing one line, which keeps the user's edits.
type Update struct {
	File    string `key:"file"`
	OldLine string `key:"old"`
	NewLine string `key:"new"`
	Reason  string `key:"reason"` // what is wrong with a copy that has OldLine
}

// PlanUpdate returns the changes that apply r.Update to the copies in hooksDir, including numbered and local ones.
func (r *Recipe) PlanUpdate(hooksDir string) (plan changeset.Plan, err error) {
	if r.Update == nil {
		return nil, nil
	}
	paths, _ := filepath.Glob(filepath.Join(escapeGlob(hooksDir), filepath.FromSlash(addSuffix(r.Update.File, "*"))))
	for _, path := range paths {
		change, err := changeset.PlanWrite(path, "")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(change.Old) {
			if strings.TrimSpace(line) == r.Update.OldLine {
				line = strings.Replace(line, r.Update.OldLine, r.Update.NewLine, 1)
			}
			change.New += line
		}
		if change.New != change.Old {
			change.Verb = "updated"
			plan = append(plan, change)
		}
	}
	return plan, nil
}

func escapeGlob(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}
