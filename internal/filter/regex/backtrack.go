package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A program is a translation compiled by package regexp/syntax, for execution by backtracking.
type program struct {
	*syntax.Prog
	groups     []group   // by capture index
	firstBytes [256]bool // the bytes at which a match may start
	anchored   bool      // a match can only start at offset 0
}

// compileProgram compiles source, which has been parsed successfully before.
func compileProgram(source string) *program {
	tree, _ := syntax.Parse(source, syntax.Perl)
	compiled := &program{}
	for _, name := range tree.CapNames() {
		compiled.groups = append(compiled.groups, parseGroupName(name))
	}
	reverseLookbehinds(tree, false)
	compiled.Prog, _ = syntax.Compile(tree.Simplify())
	compiled.anchored = tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText
	compiled.markFirstBytes(uint32(compiled.Start), make([]bool, len(compiled.Inst)))
	return compiled
}

// markFirstBytes adds the bytes that the instructions from pc on can consume first to p.firstBytes.
func (p *program) markFirstBytes(pc uint32, visited []bool) {
	if visited[pc] {
		return
	}
	visited[pc] = true
	inst := &p.Inst[pc]
	var named group
	if inst.Op == syntax.InstCapture {
		named = p.groups[inst.Arg/2]
	}
	switch {
	case inst.Op == syntax.InstFail:
	case inst.Op >= syntax.InstRune, inst.Op == syntax.InstMatch, named.kind == backreference, named.kind == foldedReference:
		for char := range rune(len(p.firstBytes)) {
			mayStart := char >= utf8.RuneSelf || inst.Op < syntax.InstRune || inst.MatchRune(char)
			p.firstBytes[char] = p.firstBytes[char] || mayStart && utf8.RuneStart(byte(char))
		}
	case named.isLookahead() || named.isLookbehind():
		p.markFirstBytes(p.findInstructionAfter(pc, inst.Arg+1), visited)
	case inst.Op == syntax.InstAlt || inst.Op == syntax.InstAltMatch:
		p.markFirstBytes(inst.Arg, visited)
		p.markFirstBytes(inst.Out, visited)
	default:
		p.markFirstBytes(inst.Out, visited)
	}
}

// reverseLookbehinds reverses the sequences inside each lookbehind, which is matched from right to left.
func reverseLookbehinds(tree *syntax.Regexp, backward bool) {
	named := parseGroupName(tree.Name)
	backward = named.isLookbehind() || backward && !named.isLookahead()
	if backward && tree.Op == syntax.OpLiteral {
		slices.Reverse(tree.Rune)
	}
	if backward && tree.Op == syntax.OpConcat {
		slices.Reverse(tree.Sub)
	}
	for _, sub := range tree.Sub {
		reverseLookbehinds(sub, backward)
	}
}

// A frame on the backtracking stack is an untried branch (target is its instruction, value its text offset) or the
// previous value of a register (target is the bitwise complement of its index).
type frame struct{ target, value int32 }

// A search is the state of one execution of a program.
type search struct {
	*program
	text     string
	deadline time.Time
	// registers holds the bounds of each capture group of the user, and from loopBase on the offset at which each
	// branch instruction was last reached. An unset register is -1.
	registers []int
	loopBase  int
	stack     []frame
	stepCount int
	timedOut  bool
}

// failed is the offset that stands for no match.
const failed = -1

func (p *program) searchText(text string, deadline time.Time) (bool, error) {
	s := search{program: p, text: text, deadline: deadline, loopBase: 2 * len(p.groups)}
	s.registers = slices.Repeat([]int{-1}, s.loopBase+len(p.Inst))
	for start := 0; start <= len(text); start++ {
		for start < len(text) && !p.firstBytes[text[start]] {
			start++
		}
		end, _ := s.runFrom(uint32(p.Start), start, false, 0)
		if s.timedOut {
			return false, ErrTimeout
		}
		if end != failed || p.anchored {
			return end != failed, nil
		}
	}
	return false, nil
}

// runFrom executes instructions from pc at offset until the program matches or the capture instruction with the
// argument closing is reached. It returns the offset there, or failed, and the next instruction. On success no branch
// inside remains on the stack, so the match is atomic.
func (s *search) runFrom(pc uint32, offset int, backward bool, closing uint32) (end int, next uint32) {
	const stepsPerClockRead = 1 << 16
	base := len(s.stack)
	for !s.timedOut {
		s.stepCount++
		if s.stepCount%stepsPerClockRead == 0 {
			s.timedOut = time.Now().After(s.deadline)
		}
		inst := &s.Inst[pc]
		next = inst.Out
		switch {
		case inst.Op == syntax.InstMatch, inst.Op == syntax.InstCapture && inst.Arg == closing:
			s.dropBranches(base)
			return offset, next
		case inst.Op == syntax.InstCapture:
			offset, next = s.runCapture(inst, offset, backward)
		default:
			offset = s.runInstruction(pc, offset, backward)
		}
		for pc = next; offset == failed; {
			if len(s.stack) == base {
				return failed, 0
			}
			pc, offset = s.popFrame()
		}
	}
	return failed, 0
}

// runInstruction executes an instruction other than a capture, and returns the new offset or failed.
func (s *search) runInstruction(pc uint32, offset int, backward bool) int {
	inst := &s.Inst[pc]
	switch inst.Op {
	case syntax.InstNop:
		return offset
	case syntax.InstFail:
		return failed
	case syntax.InstAlt, syntax.InstAltMatch:
		if s.registers[s.loopBase+int(pc)] == offset { // a loop iteration that consumed nothing
			return failed
		}
		if body := &s.Inst[inst.Out]; body.Op < syntax.InstRune || body.Out != pc { // a loop over one rune always consumes
			s.setRegister(s.loopBase+int(pc), offset)
		}
		s.stack = append(s.stack, frame{int32(inst.Arg), int32(offset)})
		return offset
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^s.getEmptyContext(offset) != 0 {
			return failed
		}
		return offset
	default:
		char, size := s.decodeRune(offset, backward)
		if size == 0 || !inst.MatchRune(char) {
			return failed
		}
		return offset + size
	}
}

// decodeRune returns the rune after offset or, if backward, before it, and its signed size. At either end of the text
// it returns -1 and 0.
func (s *search) decodeRune(offset int, backward bool) (char rune, size int) {
	if backward {
		char, size = utf8.DecodeLastRuneInString(s.text[:offset])
		size = -size
	} else {
		char, size = utf8.DecodeRuneInString(s.text[offset:])
	}
	if size == 0 {
		return -1, 0
	}
	return char, size
}

func (s *search) getEmptyContext(offset int) syntax.EmptyOp {
	before, _ := s.decodeRune(offset, true)
	after, _ := s.decodeRune(offset, false)
	context := syntax.EmptyOpContext(before, after) &^ (syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary)
	if isWordCharacter(before) != isWordCharacter(after) {
		return context | syntax.EmptyWordBoundary
	}
	return context | syntax.EmptyNoWordBoundary
}

func isWordCharacter(char rune) bool {
	return syntax.IsWordChar(char) || char >= utf8.RuneSelf && unicode.In(char, unicode.L, unicode.Mn, unicode.Nd, unicode.Pc)
}

// runCapture executes a capture instruction according to its groupKind. It returns the new offset, or failed, and the
// next instruction.
func (s *search) runCapture(inst *syntax.Inst, offset int, backward bool) (int, uint32) {
	named := s.groups[inst.Arg/2]
	start, end := s.registers[2*named.number], s.registers[2*named.number+1]
	captured := start >= 0 && end >= 0
	matched := true
	next := inst.Out
	switch {
	case named.kind == captureGroup:
		s.setRegister(2*named.number+int(inst.Arg%2), offset)
	case inst.Arg%2 == 1: // the end of a backreference or condition
	case named.kind == atomicGroup:
		return s.runFrom(next, offset, backward, inst.Arg+1)
	case named.isLookahead() || named.isLookbehind():
		end, _ = s.runFrom(next, offset, named.isLookbehind(), inst.Arg+1)
		matched = (end == failed) == named.isNegated()
		next = s.findInstructionAfter(next, inst.Arg+1)
	case named.kind == ifCaptured || named.kind == ifNotCaptured:
		matched = captured == (named.kind == ifCaptured)
	case captured:
		return s.matchReference(s.text[min(start, end):max(start, end)], offset, backward, named.kind == foldedReference), next
	default:
		matched = false
	}
	if !matched {
		return failed, next
	}
	return offset, next
}

// findInstructionAfter returns the successor of the first capture instruction from pc on with the argument closing.
// The instructions of a group are emitted between its two capture instructions.
func (p *program) findInstructionAfter(pc, closing uint32) uint32 {
	for p.Inst[pc].Op != syntax.InstCapture || p.Inst[pc].Arg != closing {
		pc++
	}
	return p.Inst[pc].Out
}

func (s *search) matchReference(expected string, offset int, backward, foldCase bool) int {
	end := offset + len(expected)
	if backward {
		end = offset - len(expected)
	}
	if end < 0 || end > len(s.text) {
		return failed
	}
	actual := s.text[min(offset, end):max(offset, end)]
	if actual == expected || foldCase && strings.EqualFold(actual, expected) {
		return end
	}
	return failed
}

func (s *search) setRegister(index, value int) {
	s.stack = append(s.stack, frame{^int32(index), int32(s.registers[index])})
	s.registers[index] = value
}

// popFrame returns the branch on top of the stack, or restores a register and returns failed.
func (s *search) popFrame() (pc uint32, offset int) {
	top := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	if top.target >= 0 {
		return uint32(top.target), int(top.value)
	}
	s.registers[^top.target] = int(top.value)
	return 0, failed
}

// dropBranches removes the untried branches above base and resets their loop registers. Captures are kept.
func (s *search) dropBranches(base int) {
	for _, entry := range slices.Backward(s.stack[base:]) {
		if int(^entry.target) >= s.loopBase {
			s.registers[^entry.target] = int(entry.value)
		}
	}
	kept := slices.DeleteFunc(s.stack[base:], func(entry frame) bool { return entry.target >= 0 || int(^entry.target) >= s.loopBase })
	s.stack = s.stack[:base+len(kept)]
}
