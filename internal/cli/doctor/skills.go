package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// checkSkills reports skills that the host does not load, or that have no name or description.
func (c *checker) checkSkills() {
	for _, directory := range claudesettings.ListSkillDirs(c.workspace.Root.Dir) {
		if singular := strings.TrimSuffix(directory, "s"); isDirectory(singular) {
			c.addDiagnostic(diagnostic.Diagnostic{
				Code: codeInvalidSkill, Path: singular, Message: "the host loads skills from " + filepath.Base(directory) + "/",
				Hint: "rename the directory", Fix: newMergeFix(singular, directory),
			})
		}
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			path, name := filepath.Join(directory, entry.Name()), strings.ToLower(entry.Name())
			if isDirectory(path) {
				c.checkSkillDirectory(path)
			} else if filepath.Ext(name) == ".md" && !strings.HasPrefix(name, "readme") {
				c.checkTopLevelMarkdown(path)
			}
		}
	}
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkTopLevelMarkdown reports the Markdown file at path, which is directly in a skills directory.
func (c *checker) checkTopLevelMarkdown(path string) {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	d := diagnostic.Diagnostic{
		Code: codeInvalidSkill, Path: path, Message: "the host does not load this file: a skill is a directory that contains " + claudesettings.SkillFile,
		Hint: "move it to " + name + "/" + claudesettings.SkillFile,
	}
	_, hasFrontMatter := readFrontMatter(readTextFile(path))
	info, err := os.Lstat(path)
	switch {
	case strings.EqualFold(filepath.Base(path), claudesettings.SkillFile):
		d.Hint = "move it into a directory with the skill's name"
	case !hasFrontMatter && strings.ToLower(name) != name:
		return // documentation, such as CONTRIBUTING.md
	case err == nil && info.Mode().IsRegular(): // moving a relative symlink would break it
		d.Fix = newRenameFix(path, filepath.Join(filepath.Dir(path), name, claudesettings.SkillFile))
	}
	c.addDiagnostic(d)
}

func (c *checker) checkSkillDirectory(directory string) {
	entries, _ := os.ReadDir(directory)
	skillPath := filepath.Join(directory, claudesettings.SkillFile)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == claudesettings.SkillFile }) {
		c.checkSkillFile(skillPath)
		return
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), claudesettings.SkillFile) || entry.Name() == filepath.Base(directory)+".md" {
			path := filepath.Join(directory, entry.Name())
			c.addDiagnostic(diagnostic.Diagnostic{
				Code: codeInvalidSkill, Path: path, Message: "the host does not load this file: a skill's file is called " + claudesettings.SkillFile,
				Hint: "rename it", Fix: newRenameFix(path, skillPath),
			})
		}
	}
}

func (c *checker) checkSkillFile(path string) {
	c.SkillCount++
	report := func(message, hint string, fix func() error) {
		c.addDiagnostic(diagnostic.Diagnostic{Code: codeInvalidSkill, Path: path, Line: 1, Message: message, Hint: hint, Fix: fix})
	}
	file := readTextFile(path)
	header, hasFrontMatter := readFrontMatter(file)
	if !hasFrontMatter {
		report("the skill has no front matter", "start the file with a --- line, then name: and description:, then ---", nil)
		return
	}
	var keys []string
	for line := range strings.Lines(header) {
		keys = append(keys, c.patterns.yamlKey.FindString(line))
	}
	if name := filepath.Base(filepath.Dir(path)); !slices.Contains(keys, "name") {
		var fix func() error
		if c.patterns.yamlKey.FindString(name) == name {
			fix = newEditFix(file.replaceInLine(1, `\n()`, "name: "+name+file.getLineEnding()))
		}
		report("the skill has no name", "add `name: "+name+"` to its front matter", fix)
	}
	if !slices.Contains(keys, "description") {
		report("the skill has no description", "add `description:` with what the skill does and when to use it", nil)
	}
}

// readFrontMatter returns the YAML front matter of file, which must start at the first line.
func readFrontMatter(file textFile) (header string, found bool) {
	frontMatter := decode.SplitFrontMatter(fsutil.NormalizeText(file.getContent()), "---")
	return frontMatter.Header, frontMatter.Line == 1 && frontMatter.IsClosed
}
