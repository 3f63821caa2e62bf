package analysis

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hookify/internal/analysis/program"
)

// A fileSearch describes the files whose names a command such as find, ls or grep -l prints.
type fileSearch struct {
	roots       []searchRoot
	minDepth    int
	maxDepth    int  // -1 if there is no limit
	filterCount int  // calls of withFilter
	filtered    bool // it selects by more than depth and file type

	// visit reports whether the search selects entry, and whether it descends into it.
	visit func(e *expander, entry walkEntry) (selects, descends bool)
	// gitArguments, if not nil, are the arguments of git ls-files, which then replaces the walk.
	gitArguments []string
}

// A searchRoot is a path at which a search starts.
type searchRoot struct {
	target Target
	text   string // as the command names it, which is the prefix of the printed names
}

func (v *invocation) newSearch(roots []Word) *fileSearch {
	search := &fileSearch{maxDepth: -1}
	if len(roots) == 0 {
		roots = []Word{{Text: "."}}
	}
	for _, root := range roots {
		for _, target := range v.buildTargets(root, Target{}) {
			search.roots = append(search.roots, searchRoot{target, root.Text})
		}
	}
	return search
}

// withFilter returns s restricted to the entries for which selects is true. If selects is nil, the condition is unknown.
// s may be nil.
func (s *fileSearch) withFilter(selects func(*expander, walkEntry) bool) *fileSearch {
	const maxFilterCount = 16
	if s == nil {
		return nil
	}
	filtered := *s
	filtered.filtered = true
	filtered.filterCount++
	if selects != nil && filtered.filterCount <= maxFilterCount {
		filtered.visit = func(e *expander, entry walkEntry) (bool, bool) {
			isSelected, descends := s.visit(e, entry)
			return isSelected && e.spendEntries(&e.findNodeCount, maxFindNodes, 1) && selects(e, entry), descends
		}
	}
	return &filtered
}

// listEntries returns the entries that s selects below root. Their relativePath is the name that the search prints.
func (s *fileSearch) listEntries(e *expander, root searchRoot) (entries []walkEntry) {
	for _, path := range e.listSourcePaths(root.target) {
		visit := func(entry walkEntry) bool {
			entry.relativePath = strings.TrimSuffix(strings.TrimSuffix(root.text, "/")+"/"+entry.relativePath, "/")
			selects, descends := s.visit(e, entry)
			if selects && (entry.depth >= s.minDepth || !entry.isDirectory && entry.depth == 0) {
				entries = append(entries, entry)
			}
			return descends && entry.depth != s.maxDepth
		}
		isRootDirectory := isDirectory(path)
		if s.gitArguments != nil && isRootDirectory {
			for _, name := range e.runGitListing(path, s.gitArguments) {
				if e.spendEntries(&e.walkEntryCount, maxTotalWalkEntries, 1) {
					visit(walkEntry{path: filepath.Join(path, name), relativePath: name, name: filepath.Base(name), depth: 1})
				}
			}
		} else if visit(walkEntry{path: path, name: filepath.Base(path), isDirectory: isRootDirectory}) && isRootDirectory {
			e.walkDirectory(path, visit)
		}
	}
	return entries
}

// buildTargets returns one target for each root, where the unknown part of word is a result of the search.
func (s *fileSearch) buildTargets(word Word, directory location, template Target) (targets []Target) {
	const maxRootCount = 256
	for _, root := range s.roots[:min(len(s.roots), maxRootCount)] {
		target := template
		target.Path = root.target.Path
		target.lexicalPath = root.target.lexicalPath
		target.Uncertain = template.Uncertain || root.target.Uncertain
		target.Filtered = template.Filtered || s.filtered || root.target.Filtered || word.Prefix+word.Suffix != ""
		target.Contents = !target.Filtered
		target.Recursive = template.Recursive || s.maxDepth != 1
		target.resolve = func(e *expander) (files []FileAccess) {
			for _, entry := range s.listEntries(e, root) {
				path := entry.path + word.Suffix
				if word.Prefix != "" {
					path = directory.resolvePath(word.Prefix+entry.relativePath+word.Suffix, Bash)
				}
				files = e.appendPath(files, path, template)
			}
			for i := range files {
				files[i].Certain = false
			}
			return files
		}
		targets = append(targets, target)
	}
	return targets
}

// buildListing returns the search that describes the output of a command that lists files, or nil.
func (v *invocation) buildListing() *fileSearch {
	search := v.newSearch(v.listValues(program.Path))
	skipsHidden := false
	switch v.syntax.Name {
	case "Get-Item":
		search.maxDepth = 0
	case "ls", "Get-ChildItem":
		search.minDepth = 1
		if !v.hasEffect(program.Recurse) && !v.command.HasOption("-R") {
			search.maxDepth = 1
		}
		if v.command.HasOption("-d") {
			search.minDepth = 0
			search.maxDepth = 0
		}
		skipsHidden = v.syntax.Name == "ls" && !v.command.HasOption("-a -A --all --almost-all")
	case "git ls-files":
		search = v.newSearch(nil)
		search.filtered = len(v.positional) > 0 || v.command.HasOption("-o --others -i --ignored -d --deleted -m --modified -u --unmerged")
		search.gitArguments = []string{}
		for _, option := range v.command.Options {
			if containsField("-o --others -i --ignored --exclude-standard -d --deleted", option.Name) {
				search.gitArguments = append(search.gitArguments, option.Name)
			}
		}
		search.gitArguments = slices.Concat(search.gitArguments, []string{"--"}, listTexts(v.positional))
	default:
		if !v.command.HasOption("--files") {
			return v.buildGrepListing()
		}
		skipsHidden = !v.command.HasOption("--hidden -u")
	}
	search.setNameFilter(v.filter, skipsHidden)
	return search
}

// setNameFilter makes s select the entries that pass filter.
func (s *fileSearch) setNameFilter(filter nameFilter, skipsHidden bool) {
	s.filtered = s.filtered || len(filter.includes) > 0
	s.visit = func(_ *expander, entry walkEntry) (selects, descends bool) {
		if entry.depth == 0 {
			return len(filter.includes) == 0 || !entry.isDirectory, true
		}
		if filter.excludesEntry(entry) || skipsHidden && strings.HasPrefix(entry.name, ".") {
			return false, false
		}
		return filter.includesEntry(entry), true
	}
}

// buildGrepListing returns the search for grep -l, or for grep as a filter of file names.
func (v *invocation) buildGrepListing() *fileSearch {
	matches := v.buildGrepMatcher()
	files := slices.Concat(v.listValues(program.Read), v.listValues(program.Auto))
	if !v.command.HasOption("-l --files-with-matches --name-only") {
		if len(files) > 0 {
			return nil
		}
		isInverted := v.command.HasOption("-v --invert-match")
		return v.scope.stdin.search.withFilter(func(_ *expander, entry walkEntry) bool {
			// Only find prints the leading "./", which matters to an anchored pattern.
			return matches(entry.relativePath) || !isInverted && matches(strings.TrimPrefix(entry.relativePath, "./"))
		})
	}
	search := v.newSearch(files)
	search.setNameFilter(v.filter, v.syntax.Name != "grep" && !v.command.HasOption("--hidden -u"))
	return search.withFilter(func(e *expander, entry walkEntry) bool {
		return !entry.isDirectory && (matches(e.readContent(entry.path)) || e.contentByteCount >= maxContentBytes)
	})
}

// buildGrepMatcher returns a function that reports whether the pattern of the command may match in text.
func (v *invocation) buildGrepMatcher() func(text string) bool {
	const maxPatternLength = 256
	pattern := Word{Unknown: true}
	if option := v.command.FindOption("-e --regexp"); option != nil {
		pattern = option.Value
	} else if len(v.positional) > 0 && !v.hasEffect(program.Skip) {
		pattern = v.positional[0]
	}
	expression := pattern.Text
	switch name := v.command.GetName(); {
	case name == "fgrep" || v.command.HasOption("-F --fixed-strings"):
		expression = regexp.QuoteMeta(expression)
	case strings.Contains(v.syntax.Name, "grep") && name != "egrep" && !v.command.HasOption("-E -P --extended-regexp --perl-regexp"):
		expression = strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", `\+`, "+", `\?`, "?", `\{`, "{", `\}`, "}",
			"|", `\|`, "(", `\(`, ")", `\)`, "+", `\+`, "?", `\?`, "{", `\{`, "}", `\}`).Replace(expression)
	}
	if v.command.HasOption("-i --ignore-case") {
		expression = "(?i)" + expression
	}
	isInverted := v.command.HasOption("-v --invert-match")
	compile := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile("(?m)" + expression) })
	return func(text string) bool {
		if pattern.Unknown || len(expression) > maxPatternLength {
			return true
		}
		compiled, err := compile()
		return err != nil || compiled.MatchString(text) != isInverted
	}
}

// applyFd describes the results of fd, and starts the command of --exec with them.
func (v *invocation) applyFd() {
	search := v.newSearch(v.listValues(program.Path))
	search.minDepth = 1
	if option := v.command.FindOption("--max-depth"); option != nil {
		search.maxDepth, _ = strconv.Atoi(option.Value.Text)
	}
	var filter nameFilter
	for _, option := range v.command.Options {
		switch {
		case option.OperandIndex > len(v.positional):
		case option.Name == "-e" || option.Name == "--extension":
			filter.addGlob("*." + option.Value.Text)
		case option.Name == "-E" || option.Name == "--exclude":
			filter.addGlob("!" + option.Value.Text)
		}
	}
	search.setNameFilter(filter, !v.command.HasOption("-H --hidden -u"))
	if len(v.positional) > 0 && v.positional[0].Text != "." && v.positional[0].Text != "" {
		pattern := v.positional[0].Text
		matches := v.buildGrepMatcher()
		if v.command.HasOption("-g --glob") {
			matches = func(name string) bool { return matchText(pattern, name) }
		} else if v.command.HasOption("-e") {
			matches = func(name string) bool { return strings.Contains(name, strings.Trim(pattern, `^$\`)) }
		}
		search = search.withFilter(func(_ *expander, entry walkEntry) bool { return matches(entry.name) })
	}
	v.output = stream{search: search}
	words := v.rest
	if end := slices.IndexFunc(words, func(word Word) bool { return word.Text == ";" }); end >= 0 {
		words = words[:end]
	}
	text := v.formatWords(words)
	if len(words) > 0 && !slices.ContainsFunc(words, func(word Word) bool { return strings.Contains(word.Text, "{") }) {
		words = append(slices.Clip(words), Word{Text: "{}"})
	}
	v.scope.placeholder = &placeholder{text: "{}", value: newNonEmptyField("{}", &stream{search: search})}
	v.startCommandWithText(words, text)
}
