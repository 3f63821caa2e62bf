package analysis

import (
	"slices"

	"hookify/internal/analysis/program"
)

// applyFileProgram adds the targets of a program whose effects the roles in the table cannot express.
func (v *invocation) applyFileProgram() {
	switch v.syntax.Name {
	case "tar":
		v.applyTar()
	case "unzip":
		directories := v.listValues(program.Extract)
		for _, member := range v.positional[min(1, len(v.positional)):] {
			v.addArchiveMember(directories, member)
		}
	case "gzip", "gunzip":
		v.applyCompressor()
	case "sed", "perl", "ruby":
		v.addBackupFiles()
	case "yq", "yq e":
		if count := len(v.positional); count > 1 && !v.hasEffect(program.Skip) {
			v.values[len(v.values)-count].role = program.Text // the expression, which a single operand need not be
		}
	case "awk":
		if option := v.command.FindOption("-i --include"); option != nil && option.Value.Text == "inplace" {
			v.effects |= program.InPlace
		}
	case "patch", "git apply", "git am", "apply_patch":
		v.applyPatch()
	case "git checkout", "git restore", "git rm", "git clean", "git stash", "git stash push", "git stash save":
		v.applyGitPathspecs()
	case "Rename-Item", "New-Item":
		v.applyItemName()
	}
}

// addBackupFiles adds the writes of the copies that -i.SUFFIX leaves.
func (v *invocation) addBackupFiles() {
	option := v.command.FindOption("-i --in-place")
	if option == nil || option.Value.Text == "" || !v.hasEffect(program.InPlace) {
		return
	}
	for _, operand := range slices.Concat(v.listValues(program.Read), v.listValues(program.Auto)) {
		v.addDerivedFiles(operand, func(path string) string { return path + option.Value.Text })
	}
}

// addDerivedFiles adds a write of derive(path) for each path that operand names.
func (v *invocation) addDerivedFiles(operand Word, derive func(path string) string) {
	for _, source := range v.buildTargets(operand, Target{}) {
		resolve := func(e *expander) (files []FileAccess) {
			for _, path := range e.listSourcePaths(source) {
				files = append(files, FileAccess{Path: derive(path), Operation: Write, Certain: true})
			}
			return files
		}
		v.addTargets(Word{Text: derive(source.Path)}, Target{Operation: Write, Uncertain: source.Uncertain, resolve: resolve})
	}
}
