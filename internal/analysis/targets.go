package analysis

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

// addFileTargets adds the targets that the roles of the arguments describe.
func (v *invocation) addFileTargets() {
	if first := v.command.Words[0]; !v.syntax.IsKnown() && strings.Contains(first.Text, "/") && !strings.HasPrefix(first.Text, "/") {
		v.addTargets(first, Target{Operation: Read, Uncertain: true, mustExist: true})
	}
	v.filter = v.buildFilter()
	v.isLiteralPath = v.syntax.Has(program.Cmdlet) && v.command.HasOption("-LiteralPath")
	var sources []Target
	var destinations []argument
	hasFileOperand := false
	for _, value := range v.values {
		if v.syntax.Has(program.HostPaths) && isRemotePath(value.Text) {
			sources = append(sources, Target{lexicalPath: value.Text[strings.IndexByte(value.Text, ':')+1:], remote: true})
			continue
		}
		switch value.role {
		case program.Target, program.Into:
			destinations = append(destinations, value)
		case program.Read, program.Move, program.Path:
			targets := v.addRoleTargets(value)
			if !value.isOption || v.syntax.Has(program.Cmdlet) {
				sources = append(sources, targets...)
			}
		default:
			v.addRoleTargets(value)
		}
		hasFileOperand = hasFileOperand || !value.isOption && value.role != program.Text
	}
	if len(destinations) > 0 {
		v.addDestination(destinations[len(destinations)-1], sources)
	}
	if len(v.positional) <= len(v.roles.Leading) && !hasFileOperand {
		v.addImplicitOperand()
	}
}

// addImplicitOperand adds the operand of a command that has no file operand: the working directory, or in PowerShell
// the items from the pipeline.
func (v *invocation) addImplicitOperand() {
	role := v.roles.Repeated
	if role == "" && len(v.roles.Leading) > 0 {
		role = v.roles.Leading[0]
	}
	input := v.scope.stdin
	switch {
	case v.syntax.Has(program.Cmdlet) && input.search != nil && len(v.command.targets) == 0:
		if v.syntax.Name != "Set-Content" && v.syntax.Name != "Out-File" {
			v.addRoleTargets(argument{Word: newNonEmptyField("$_", &stream{search: input.search}).buildWord(), role: role})
		}
	case v.syntax.Has(program.DefaultsToDot) && v.isRecursive() && (!input.connected || v.hasEffect(program.Recurse)):
		v.addRoleTargets(argument{Word: Word{Text: "."}, role: role})
	}
}

func (v *invocation) isRecursive() bool {
	return v.syntax.Has(program.Recursive) || v.hasEffect(program.Recurse)
}

// isRemotePath reports whether text has the form HOST:PATH.
func isRemotePath(text string) bool {
	host, _, found := strings.Cut(text, ":")
	return found && len(host) > 1 && !strings.Contains(host, "/")
}

func (v *invocation) buildFilter() (filter nameFilter) {
	for glob := range strings.FieldsSeq(v.syntax.Files) {
		filter.addGlob(glob)
	}
	for _, glob := range v.listValues(program.Include) {
		filter.addGlob(glob.Text)
	}
	for _, glob := range v.listValues(program.Exclude) {
		filter.addGlob("!" + glob.Text)
	}
	return filter
}

// buildTargets returns template with the path that word names in the working directory of the command.
func (v *invocation) buildTargets(word Word, template Target) []Target {
	if v.syntax.Has(program.ExpandsGlobs) || v.scope.dialect == PowerShell && !v.isLiteralPath {
		word = word.withActiveWildcards(v.scope.dialect)
	}
	if word.origin != nil && word.origin.search != nil && !v.spendWords(len(word.origin.search.roots)) {
		return nil
	}
	if template.Recursive {
		template.filter = v.filter
		template.Filtered = template.Filtered || len(v.filter.includes) > 0
	}
	return v.workingDirectory.buildTargets(word, v.scope.dialect, template)
}

// addTargets adds and returns the result of buildTargets. With the effect DryRun, a write is omitted.
func (v *invocation) addTargets(word Word, template Target) []Target {
	targets := v.buildTargets(word, template)
	if template.Operation.IsWrite() && v.hasEffect(program.DryRun) {
		return targets
	}
	v.mayWrite = v.mayWrite || template.Operation.IsWrite() && word.Text != "-" && !isStandardDevice(word.Text)
	v.command.targets = append(v.command.targets, targets...)
	return targets
}

// addRoleTargets adds the targets of one argument, and returns those that a destination receives.
func (v *invocation) addRoleTargets(value argument) []Target {
	isRecursive := v.isRecursive()
	isInPlace := v.hasEffect(program.InPlace) && (!value.isOption || v.syntax.Name == "json")
	if v.syntax.Language == program.Awk && strings.Contains(value.Text, "=") && !strings.Contains(value.Text, "/") {
		return nil // a variable assignment
	}
	role := value.role
	if strings.HasPrefix(value.Text, "+") && (role == program.Read || role == program.Edit) {
		role = program.Auto // a command for a pager or an editor, as in less +G
	}
	switch role {
	case program.Path:
		return v.buildTargets(value.Word, Target{})
	case program.Auto:
		if isInPlace {
			v.addTargets(value.Word, Target{Operation: Write, mustExist: v.roles.Repeated != program.Auto})
		}
		if !strings.Contains(value.Text, "\n") {
			v.addTargets(value.Word, Target{Operation: Read, Uncertain: true, mustExist: true})
		}
	case program.Read, program.Edit, program.Source:
		if role == program.Edit || role == program.Read && isInPlace {
			v.addTargets(value.Word, Target{Operation: Write, Recursive: isRecursive})
		}
		return v.addTargets(value.Word, Target{Operation: Read, Recursive: isRecursive})
	case program.Write:
		v.addTargets(value.Word, Target{Operation: Write})
	case program.Delete:
		v.addTargets(value.Word, Target{Operation: Delete, Recursive: isRecursive})
	case program.Move:
		return v.addTargets(value.Word, Target{Operation: Move, Recursive: isRecursive})
	case program.Mode:
		v.addTargets(value.Word, Target{Operation: ChangeMode, Recursive: isRecursive})
	case program.Extract:
		v.addExtraction(value.Word)
	case program.Tracked:
		v.addTrackedFiles([]Word{value.Word}, Write, false)
	case program.Patch:
		v.addTargets(value.Word, Target{Operation: Read})
	case program.Object:
		v.addObject(value.Word)
	case program.Upload:
		v.addUpload(value.Word)
	case program.URL:
		v.addURL(value.Word)
	case program.Query:
		v.command.queries = append(v.command.queries, value.Text)
	}
	return nil
}

// addDestination adds the writes of a copy or a move of sources to destination.
func (v *invocation) addDestination(destination argument, sources []Target) {
	start := len(v.command.targets)
	v.addTargets(destination.Word, Target{Operation: Write})
	transfer := transfer{
		sources: sources, filter: v.filter, mirrors: v.hasEffect(program.Mirror),
		intoDirectory: destination.role == program.Into || len(sources) > 1 || strings.HasSuffix(destination.Text, "/"),
		toPath:        v.hasEffect(program.NoDirectory), copiesContents: v.syntax.Name == "rsync",
	}
	added := v.command.targets[start:]
	for i, target := range added {
		if target.resolve == nil {
			added[i].resolve = func(e *expander) []FileAccess { return transfer.listWrites(e, target) }
		}
	}
	if !transfer.mirrors {
		return
	}
	for _, source := range sources {
		word := destination.Word
		if !transfer.isContentsSource(source) {
			word = append(word.getField(), segment{text: "/" + filepath.Base(source.lexicalPath)}).buildWord()
		}
		v.addTargets(word, Target{Operation: Delete, Recursive: true, Contents: true})
	}
}

// A transfer is a copy or a move.
type transfer struct {
	sources        []Target
	filter         nameFilter
	intoDirectory  bool // the destination is a directory even if it does not exist yet
	toPath         bool // the destination is the new path even if it is a directory
	copiesContents bool // a source that ends in a slash stands for its contents
	mirrors        bool
}

func (t *transfer) isContentsSource(source Target) bool {
	path := filepath.ToSlash(source.lexicalPath)
	return source.resolve == nil && (strings.HasSuffix(path, "/.") || t.copiesContents && strings.HasSuffix(path, "/"))
}

// listWrites returns the files that the transfer creates or replaces at destination.
func (t *transfer) listWrites(e *expander, destination Target) (files []FileAccess) {
	for i, path := range e.listPaths(destination) {
		if i > 0 && !e.spendEntries(&e.globEntryCount, maxGlobEntries, len(t.sources)) {
			break
		}
		isParentDirectory := !t.toPath && (t.intoDirectory || isDirectory(path))
		sourceCount := 0
		for _, source := range t.sources {
			for _, sourcePath := range e.listSourcePaths(source) {
				sourceCount++
				written := path
				copiesDirectory := source.Recursive && isDirectory(sourcePath)
				if (isParentDirectory || copiesDirectory && t.copiesContents) && !t.isContentsSource(source) {
					written = filepath.Join(path, filepath.Base(sourcePath))
				}
				if t.filter.excludesEntry(walkEntry{name: filepath.Base(sourcePath)}) {
					continue
				}
				files = append(files, FileAccess{Path: written, Operation: Write, Certain: !source.Uncertain})
				if copiesDirectory {
					files = e.appendContents(files, sourcePath, written, Target{Operation: Write, filter: t.filter})
				}
			}
		}
		if sourceCount == 0 {
			if isParentDirectory {
				path = filepath.Join(path, nonEmptyText)
			}
			files = append(files, FileAccess{Path: path, Operation: Write, Certain: !isParentDirectory})
		}
	}
	return files
}

// listSourcePaths returns the paths that source names, without the contents of directories.
func (e *expander) listSourcePaths(source Target) (paths []string) {
	switch {
	case source.remote:
		return []string{source.lexicalPath}
	case source.resolve == nil:
		return e.listPaths(source)
	}
	for _, file := range source.resolve(e) {
		if !file.Implied {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// addExtraction adds a write of files with unknown names to the directory that word names. It covers the existing
// contents only below the call's working directory, as unpacking an archive there or in /tmp rarely replaces a file.
func (v *invocation) addExtraction(word Word) {
	directory := v.workingDirectory.changeTo(word, v.scope.dialect)
	isBelow := !directory.unknown && strings.HasPrefix(directory.path, v.origin+string(filepath.Separator))
	v.addTargets(word, Target{Operation: Write, Recursive: isBelow, Uncertain: true})
}

// addObject adds the read of a git object of the form REVISION:PATH, or of an existing file.
func (v *invocation) addObject(word Word) {
	if colon := strings.LastIndexByte(word.getKnownText(), ':'); colon >= 0 {
		v.addTargets(Word{Text: word.getKnownText()[colon+1:]}, Target{Operation: Read, Uncertain: true})
		return
	}
	v.addRoleTargets(argument{Word: word, role: program.Auto})
}

// addUpload adds the read in @FILE, NAME@FILE, NAME=@FILE or NAME=<FILE.
func (v *invocation) addUpload(word Word) {
	text := word.getKnownPrefix()
	marker := strings.IndexAny(text, "@<")
	if marker < 0 || strings.ContainsAny(strings.TrimSuffix(strings.TrimSuffix(text[:marker], "="), ":"), `=:{" /`) {
		return
	}
	file := word.cutPrefix(marker + 1)
	if name, _, hasParameters := strings.Cut(file.Text, ";"); hasParameters && !file.Unknown {
		file.Text = name
	}
	v.addTargets(file, Target{Operation: Read})
}

// addURL adds the read of a file: URL, and the write of a download that is named after the URL.
func (v *invocation) addURL(word Word) {
	if strings.HasPrefix(word.getKnownPrefix(), "file://") {
		v.addTargets(word.cutPrefix(len("file://")), Target{Operation: Read})
	}
	if !v.spendBytes(len(v.command.Options)) || !v.hasEffect(program.SaveURL) && (v.syntax.Name != "wget" || v.command.HasOption("-O --output-document")) {
		return
	}
	address, _, _ := strings.Cut(word.getKnownText(), "?")
	name := Word{Text: path.Base(address)}
	if option := v.command.FindOption("--output-dir --directory-prefix -P"); option != nil {
		name = slices.Concat(option.Value.getField(), newLiteralField("/"+name.Text)).buildWord()
	}
	v.addTargets(name, Target{Operation: Write, Uncertain: word.Unknown})
}
