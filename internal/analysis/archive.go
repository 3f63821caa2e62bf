package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

// applyTar adds the accesses of tar, which depend on its mode.
func (v *invocation) applyTar() {
	if words := v.command.Words; len(words) > 1 && !strings.HasPrefix(words[1].Text, "-") && !words[1].Unknown {
		v.parseTraditionalTarOptions()
	}
	directories := v.listValues(program.Path)
	isCreate := v.command.HasOption("-c --create -r --append -u --update -A --concatenate --delete")
	if archive := v.command.FindOption("-f --file"); archive != nil && isCreate {
		v.addTargets(archive.Value, Target{Operation: Write})
	} else if archive != nil {
		v.addTargets(archive.Value, Target{Operation: Read})
	}
	v.filter = v.buildFilter()
	isExtract := v.command.HasOption("-x --extract --get") && !v.command.HasOption("-O --to-stdout")
	removesFiles := v.command.HasOption("--remove-files")
	for _, member := range v.positional {
		switch {
		case isExtract:
			v.addArchiveMember(directories, member)
		case isCreate && removesFiles:
			v.addTargets(joinPath(directories, member), Target{Operation: Move, Recursive: true})
		case isCreate:
			v.addTargets(joinPath(directories, member), Target{Operation: Read, Recursive: true})
		}
	}
	if isExtract && len(v.positional) == 0 {
		v.addExtraction(joinPath(directories, Word{Text: "."}))
	}
	v.isImpure = isExtract
}

// parseTraditionalTarOptions parses the command again with "xfC a b" converted to "-x -f a -C b".
func (v *invocation) parseTraditionalTarOptions() {
	words := v.command.Words
	converted := []Word{words[0]}
	rest := words[2:]
	for _, letter := range words[1].Text[:min(len(words[1].Text), 32)] {
		converted = append(converted, Word{Text: "-" + string(letter)})
		if option, _ := v.syntax.LookupOption("-" + string(letter)); option.ValueCount > 0 && len(rest) > 0 {
			converted = append(converted, rest[0])
			rest = rest[1:]
		}
	}
	parsed := &Command{Words: append(converted, rest...)}
	v.arguments = v.parseArguments(parsed, v.syntax)
	v.command.Options = parsed.Options
}

func (v *invocation) addArchiveMember(directories []Word, member Word) {
	v.addTargets(joinPath(directories, member), Target{Operation: Write, Recursive: true})
}

// joinPath returns name relative to the last of directories, if there is one.
func joinPath(directories []Word, name Word) Word {
	if len(directories) == 0 || filepath.IsAbs(name.Text) {
		return name
	}
	return slices.Concat(directories[len(directories)-1].getField(), newLiteralField("/"), name.getField()).buildWord()
}

// applyCompressor adds the writes of gzip and similar programs, which replace each operand with a file whose name
// differs by a suffix.
func (v *invocation) applyCompressor() {
	suffix := ".gz"
	switch name := v.command.GetName(); {
	case strings.Contains(name, "bzip"):
		suffix = ".bz2"
	case strings.Contains(name, "xz"):
		suffix = ".xz"
	}
	derive := func(path string) string { return path + suffix }
	if v.syntax.Name == "gunzip" || v.command.HasOption("-d --decompress") {
		derive = func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
	}
	keepsOperands := v.command.HasOption("-k --keep")
	for _, operand := range v.positional {
		if !keepsOperands {
			v.addTargets(operand, Target{Operation: Move, Recursive: v.isRecursive()})
		}
		v.addDerivedFiles(operand, derive)
	}
	v.mayWrite = v.mayWrite || len(v.positional) > 0 && !v.hasEffect(program.DryRun)
}
