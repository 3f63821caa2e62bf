package analysis

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
)

// applyPatch adds the writes to the files that a patch names. The patch is read when the files are first needed.
func (v *invocation) applyPatch() {
	if v.syntax.Name == "patch" && (len(v.positional) > 0 || v.command.HasOption("-o --output")) {
		return // the operand or the option names the only file that is written
	}
	var inputs []stream
	for _, file := range v.listValues(program.Patch) {
		if file.Text != "-" {
			inputs = append(inputs, v.openStream(file, v.workingDirectory, v.scope))
		}
	}
	if v.syntax.Name == "apply_patch" && len(v.positional) > 0 {
		inputs = append(inputs, stream{content: v.positional[0].getField()})
	}
	if len(inputs) == 0 {
		inputs = append(inputs, v.scope.stdin)
	}
	stripCount := 1
	if v.syntax.Name == "patch" {
		stripCount = -1
	}
	if option := v.command.FindOption("-p --strip"); option != nil {
		stripCount, _ = strconv.Atoi(option.Value.Text)
	}
	directory := v.workingDirectory
	if option := v.command.FindOption("--directory"); option != nil && v.syntax.Name != "patch" {
		directory = directory.changeTo(option.Value, Bash)
	}
	filter := v.buildFilter()
	v.isImpure = true // the patch may be unavailable
	v.addTargets(Word{Text: "."}, Target{Operation: Write, Filtered: true, resolve: func(e *expander) (files []FileAccess) {
		for _, input := range inputs {
			if e.contentByteCount >= maxContentBytes {
				break
			}
			patch := input.content.formatText()
			e.spendEntries(&e.contentByteCount, maxContentBytes, len(patch))
			files = append(files, listPatchWrites(cmp.Or(patch, e.readContent(input.file)), directory, stripCount, filter)...)
		}
		for _, written := range files {
			if getFileType(written.Path) == nonDirectory {
				written.Operation = Read
				files = append(files, written)
			}
		}
		return files
	}})
}

// readContent returns the content of the regular file at path, as far as maxContentBytes allows.
func (e *expander) readContent(path string) string {
	if path == "" || e.contentByteCount >= maxContentBytes {
		return ""
	}
	content, _, _ := fsutil.ReadPrefix(path, maxContentBytes-e.contentByteCount)
	e.spendEntries(&e.contentByteCount, maxContentBytes-1, len(content)+1024)
	return content
}

// listPatchWrites returns the files that patch changes in directory. It accepts unified, context and git diffs, and the
// format of apply_patch. stripCount is the value of -p; if it is negative, only base names are used.
func listPatchWrites(patch string, directory location, stripCount int, filter nameFilter) (files []FileAccess) {
	add := func(name string, stripCount int) {
		name = stripComponents(name, stripCount)
		entry := walkEntry{name: path.Base(name), relativePath: name}
		file := FileAccess{Path: filepath.Clean(directory.resolvePath(name, Bash)), Operation: Write, Certain: true}
		if name != "" && !filter.excludesEntry(entry) && filter.includesEntry(entry) && !slices.Contains(files[max(0, len(files)-2):], file) {
			files = append(files, file)
		}
	}
	previous := ""
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		marker, name, hasName := strings.Cut(line, ": ")
		switch {
		case hasName && slices.Contains([]string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}, marker):
			add(strings.TrimSpace(name), 0)
		case strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- "),
			strings.HasPrefix(line, "--- ") && strings.HasPrefix(previous, "*** ") && !strings.HasSuffix(previous, "****"):
			add(parseDiffName(previous[4:]), stripCount)
			add(parseDiffName(line[4:]), stripCount)
		case strings.HasPrefix(line, "diff --git ") && strings.Count(line, " ") == 3:
			for name := range strings.FieldsSeq(line[len("diff --git "):]) {
				add(parseDiffName(name), stripCount)
			}
		}
		previous = line
	}
	return files
}

// parseDiffName returns the file name in the header of a diff, or "" for /dev/null.
func parseDiffName(header string) string {
	name, _, _ := strings.Cut(header, "\t")
	if decoded, err := strconv.Unquote(name); err == nil {
		name = decoded
	}
	if name == "/dev/null" {
		return ""
	}
	return name
}

func stripComponents(name string, count int) string {
	if count < 0 {
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	for ; count > 0 && strings.Contains(name, "/"); count-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}
