package analysis

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A findNode is an operator, a test or an action in the expression of find.
type findNode struct {
	name       string // "-a", "-o", "!", or the name of a test or action
	value      Word
	command    []Word // of -exec
	isFiltered bool   // a test other than depth and type precedes this action
	children   []*findNode
	regex      func() (*regexp.Regexp, error)
}

// A findParser parses the expression of find.
type findParser struct {
	*invocation
	words     []Word
	search    *fileSearch
	actions   []*findNode
	nodeCount int
}

// applyFind describes the results of find, and adds the effects of its actions.
func (v *invocation) applyFind() {
	words := v.command.Words[1:]
	for len(words) > 0 && containsField("-H -L -P -E -X -s -x -O1 -O2 -O3 --", words[0].Text) {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word Word) bool { return strings.HasPrefix(word.Text, "-") || containsField("( !", word.Text) })
	if end < 0 {
		end = len(words)
	}
	p := findParser{invocation: v, words: words[end:], search: v.newSearch(words[:end])}
	root := &findNode{name: "-a"}
	for len(p.words) > 0 && !v.isExhausted() {
		root.children = append(root.children, p.parseAlternatives(0))
		p.words = p.words[min(1, len(p.words)):] // an unbalanced parenthesis
	}
	var printed *findNode
	for _, action := range p.actions {
		item := newNonEmptyField("{}", &stream{search: p.buildSearch(root, action)})
		switch action.name {
		case "-delete":
			v.addTargets(item.buildWord(), Target{Operation: Delete})
		case "-print", "-print0", "-printf":
			printed = action
		default:
			leave := v.enterSubshell()
			v.directory.unknown = v.directory.unknown || strings.HasSuffix(action.name, "dir")
			v.scope.placeholder = &placeholder{text: "{}", value: item}
			v.startCommand(action.command)
			leave()
		}
	}
	if printed != nil || len(p.actions) == 0 {
		v.output = stream{search: p.buildSearch(root, printed)}
	}
}

// buildSearch returns the search for the files at which the expression root reaches action or, if that is nil, is true.
func (p *findParser) buildSearch(root, action *findNode) *fileSearch {
	search := *p.search
	if action != nil {
		search.filtered = action.isFiltered
	}
	nodeCount := p.nodeCount
	search.visit = func(e *expander, entry walkEntry) (selects, descends bool) {
		if !e.spendEntries(&e.findNodeCount, maxFindNodes, nodeCount) {
			return true, false
		}
		evaluation := findEvaluation{entry: entry, action: action}
		mayBeTrue, _ := evaluation.evaluateNode(root)
		return evaluation.reachesAction || action == nil && mayBeTrue, !evaluation.prunes
	}
	return &search
}

func (p *findParser) isNext(operators string) bool {
	return len(p.words) > 0 && containsField(operators, p.words[0].Text)
}

func (p *findParser) parseAlternatives(depth int) *findNode {
	alternatives := &findNode{name: "-o"}
	for p.checkDepth(depth) {
		conjunction := &findNode{name: "-a"}
		for len(p.words) > 0 && !p.isNext("-o -or , )") && !p.isExhausted() {
			conjunction.children = append(conjunction.children, p.parsePrimary(depth))
		}
		alternatives.children = append(alternatives.children, conjunction)
		if !p.isNext("-o -or ,") {
			break
		}
		p.words = p.words[1:]
	}
	return alternatives
}

func (p *findParser) parsePrimary(depth int) *findNode {
	node := &findNode{name: p.words[0].Text}
	p.words = p.words[1:]
	p.nodeCount++
	if option, _ := p.syntax.LookupOption(node.name); option.ValueCount > 0 && len(p.words) > 0 {
		node.value = p.words[0]
		p.words = p.words[1:]
	}
	switch node.name {
	case "!", "-not":
		node.name = "!"
		if len(p.words) > 0 && p.checkDepth(depth) {
			node.children = []*findNode{p.parsePrimary(depth + 1)}
		}
	case "(":
		node = p.parseAlternatives(depth + 1)
		p.words = p.words[min(1, len(p.words)):]
	case "-exec", "-execdir", "-ok", "-okdir":
		end := slices.IndexFunc(p.words, func(word Word) bool { return word.Text == ";" || word.Text == "+" })
		if end < 0 {
			end = len(p.words)
		}
		node.command = p.words[:end]
		p.words = p.words[min(end+1, len(p.words)):]
		p.addAction(node)
		p.search.filtered = p.search.filtered || len(node.command) > 0 && containsField("grep test [", node.command[0].Text)
	case "-delete", "-print", "-print0", "-printf":
		p.addAction(node)
	case "-maxdepth":
		p.search.maxDepth, _ = strconv.Atoi(node.value.Text)
	case "-mindepth":
		p.search.minDepth, _ = strconv.Atoi(node.value.Text)
	case "-a", "-and", "-true", "-depth", "-d", "-xdev", "-mount", "-follow", "-regextype", "-prune":
	case "-type":
		p.search.filtered = p.search.filtered || !containsField("f d f,d", node.value.Text)
	case "-regex", "-iregex":
		node.regex = sync.OnceValues(func() (*regexp.Regexp, error) {
			return regexp.Compile("(?i)^(?:" + strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(node.value.Text) + ")$")
		})
		p.search.filtered = true
	default:
		p.search.filtered = p.search.filtered || node.value.Text != "*"
	}
	return node
}

// addAction records an action. Only the tests that precede it restrict its files.
func (p *findParser) addAction(node *findNode) {
	node.isFiltered = p.search.filtered
	p.actions = append(p.actions, node)
}

// A findEvaluation evaluates an expression for one file, in three-valued logic.
type findEvaluation struct {
	entry         walkEntry
	action        *findNode
	reachesAction bool
	prunes        bool
}

func (f *findEvaluation) evaluateNode(node *findNode) (mayBeTrue, mayBeFalse bool) {
	f.reachesAction = f.reachesAction || node == f.action
	switch node.name {
	case "-a", "-and":
		for _, child := range node.children {
			childTrue, childFalse := f.evaluateNode(child)
			mayBeFalse = mayBeFalse || childFalse
			if !childTrue {
				return false, true
			}
		}
		return true, mayBeFalse
	case "-o":
		for _, child := range node.children {
			childTrue, childFalse := f.evaluateNode(child)
			mayBeTrue = mayBeTrue || childTrue
			if !childFalse {
				return true, false
			}
		}
		return mayBeTrue, true
	case "!":
		if len(node.children) > 0 {
			mayBeFalse, mayBeTrue = f.evaluateNode(node.children[0])
			return mayBeTrue, mayBeFalse
		}
	case "-prune":
		f.prunes = true
		return true, false
	}
	if matches, isKnown := f.evaluateTest(node); isKnown {
		return matches, !matches
	}
	return true, true
}

func (f *findEvaluation) evaluateTest(node *findNode) (matches, isKnown bool) {
	const maxPatternLength = 256
	pattern := node.value.Text
	if node.value.Unknown || len(pattern) > maxPatternLength {
		return false, false
	}
	switch node.name {
	case "-name":
		return matchText(pattern, f.entry.name), true
	case "-iname":
		return matchText(strings.ToLower(pattern), strings.ToLower(f.entry.name)), true
	case "-path", "-wholename":
		return matchText(pattern, f.entry.relativePath), true
	case "-ipath", "-iwholename":
		return matchText(strings.ToLower(pattern), strings.ToLower(f.entry.relativePath)), true
	case "-regex", "-iregex":
		compiled, err := node.regex()
		return err == nil && compiled.MatchString(f.entry.relativePath), err == nil
	case "-type":
		return strings.Contains(pattern, getTypeLetter(f.entry)), true
	case "-xtype", "-lname", "-ilname":
		return false, !f.entry.isLink && (pattern == "l" || node.name != "-xtype")
	case "-mtime", "-mmin", "-size":
		return evaluateNumericTest(node.name, pattern, f.entry.path)
	case "-empty":
		return isEmptyFile(f.entry), true
	}
	return true, containsField("-true -maxdepth -mindepth -depth -d -xdev -mount -follow -regextype -print -print0 -printf -delete", node.name)
}

// evaluateNumericTest evaluates -mtime, -mmin or -size, with an argument such as +7 or -10k, for the file at path.
func evaluateNumericTest(name, argument, path string) (matches, isKnown bool) {
	expected, err := strconv.ParseInt(strings.Trim(argument, "+-ckMG"), 10, 64)
	info, statErr := os.Lstat(path)
	if err != nil || statErr != nil {
		return false, false
	}
	age := time.Since(info.ModTime())
	actual := int64(age / (24 * time.Hour))
	switch name {
	case "-mmin":
		actual = int64(age / time.Minute)
	case "-size":
		unit := int64(512)
		if index := strings.IndexByte("ckMG", argument[len(argument)-1]); index >= 0 {
			unit = 1 << (10 * index)
		}
		actual = (info.Size() + unit - 1) / unit
	}
	switch argument[0] {
	case '+':
		return actual > expected, true
	case '-':
		return actual < expected, true
	}
	return actual == expected, true
}

// getTypeLetter returns the letter that find -type uses for entry.
func getTypeLetter(entry walkEntry) string {
	switch {
	case entry.isDirectory:
		return "d"
	case entry.isLink:
		return "l"
	}
	return "f"
}

func isEmptyFile(entry walkEntry) bool {
	if entry.isDirectory {
		children, err := os.ReadDir(entry.path)
		return err == nil && len(children) == 0
	}
	info, err := os.Lstat(entry.path)
	return err == nil && info.Size() == 0
}
