package analysis

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// expandParameter returns the value of a parameter expansion at the current choice. isArray is set for "$@" and
// "${name[@]}".
func (e *evaluator) expandParameter(node *syntax.ParamExp) (elements value, isArray bool) {
	text := e.scope.getText(node)
	subscript, isSimple := getSubscript(node)
	if !isSimple {
		e.walkOnce(node)
		return value{newUnknownField(text)}, false
	}
	name := node.Param.Value
	if name == "IFS" {
		e.markPartial()
	}
	if alternatives := e.lookupVariable(name); len(alternatives) > 0 {
		e.substituted = true
		e.isAmbiguous = e.isAmbiguous || len(alternatives) > 1
		e.choiceCount = max(e.choiceCount, len(alternatives))
		elements = selectElements(alternatives[min(e.choice, len(alternatives)-1)], name, subscript)
		isArray = name == "@" || subscript == "@"
	} else if isNeverEmpty(name) {
		elements = value{newNonEmptyField(text, nil)}
	} else {
		elements = value{newUnknownField(text)}
	}
	switch {
	case node.Exp != nil:
		e.markPartial()
		return e.applyOperator(node.Exp, elements, text), isArray
	case node.Repl != nil:
		return value{e.applyReplacement(node.Repl, elements, text)}, false
	}
	return elements, isArray
}

// getSubscript returns the literal subscript of node, or "". isSimple is false if the expansion is not computed.
func getSubscript(node *syntax.ParamExp) (subscript string, isSimple bool) {
	if node.Param == nil || node.Excl || node.Length || node.Width || node.IsSet || node.Flags != nil || node.Slice != nil ||
		len(node.Modifiers)+len(node.Subscripts) > 0 {
		return "", false
	}
	if node.Index == nil {
		return "", true
	}
	word, ok := node.Index.(*syntax.Word)
	if !ok {
		return "", false
	}
	subscript = word.Lit()
	return subscript, subscript == "@" || subscript == "*" || isDecimal(subscript)
}

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func selectElements(elements value, name, subscript string) value {
	if name == "@" || name == "*" || subscript == "@" || subscript == "*" {
		return elements
	}
	index, _ := strconv.Atoi(subscript)
	if index >= len(elements) {
		return nil
	}
	return elements[index : index+1]
}

// applyOperator computes ${name:-word}, ${name%word} and the like, where elements is the value of name.
func (e *evaluator) applyOperator(operator *syntax.Expansion, elements value, text string) value {
	operand := e.expandScalar(operator.Word, unsplit)
	word := slices.Concat(elements...).buildWord()
	switch operator.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if word.getKnownText() != "" {
			return elements
		}
		if word.Unknown && e.choice == 0 {
			e.choiceCount = max(e.choiceCount, 2)
			return value{newNonEmptyField(text, nil)}
		}
		e.substituted = true
		return value{operand}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if word.Text == "" {
			return nil
		}
		e.isAmbiguous = e.isAmbiguous || word.Unknown
		return value{operand}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if word.getKnownText() == "" {
			return value{newNonEmptyField(text, nil)}
		}
		return elements
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if pattern, ok := operand.getLiteral(); ok && !word.Unknown && word.glob == "" && len(elements) == 1 {
			if trimmed, ok := trimPattern(word.Text, pattern, operator.Op); ok {
				return value{newLiteralField(trimmed)}
			}
		}
	}
	return value{deriveUnknownField(word, text)}
}

// deriveUnknownField returns the unknown result, written as text, of an operation on word.
func deriveUnknownField(word Word, text string) field {
	if word.getKnownText() == "" {
		return newUnknownField(text)
	}
	return newNonEmptyField(text, nil)
}

// trimPattern removes the prefix or suffix of text that matches pattern. It fails if text is too long for a search of
// quadratic cost.
func trimPattern(text, pattern string, operator syntax.ParExpOperator) (string, bool) {
	const maxLength = 256
	if len(text) > maxLength || len(pattern) > maxLength {
		return "", false
	}
	for step := range len(text) + 1 {
		length := step
		if operator == syntax.RemLargePrefix || operator == syntax.RemLargeSuffix {
			length = len(text) - step
		}
		removed, rest := text[:length], text[length:]
		if operator == syntax.RemSmallSuffix || operator == syntax.RemLargeSuffix {
			rest, removed = text[:len(text)-length], text[len(text)-length:]
		}
		if matchText(pattern, removed) {
			return rest, true
		}
	}
	return text, true
}

// applyReplacement computes ${name/old/new} for a literal old.
func (e *evaluator) applyReplacement(replacement *syntax.Replace, elements value, text string) field {
	old, isOldKnown := e.expandScalar(replacement.Orig, unsplit).getLiteral()
	with, isNewKnown := e.expandScalar(replacement.With, unsplit).getLiteral()
	word := slices.Concat(elements...).buildWord()
	if !isOldKnown || !isNewKnown || word.Unknown || word.glob != "" || old == "" || strings.ContainsAny(old, "*?[#%") ||
		!e.spendBytes(strings.Count(word.Text, old)*len(with)) {
		return deriveUnknownField(word, text)
	}
	if replacement.All {
		return newLiteralField(strings.ReplaceAll(word.Text, old, with))
	}
	return newLiteralField(strings.Replace(word.Text, old, with, 1))
}

// assignVariable performs an assignment.
func (a *analyzer) assignVariable(assignment *syntax.Assign, s scope) {
	a.markPartial()
	if assignment.Index != nil {
		a.walkDescendants(assignment.Index, s)
	}
	e := evaluator{analyzer: a, scope: s}
	var alternatives []value
	e.iterateChoices(func() {
		elements := value{}
		if assignment.Array == nil {
			elements = value{e.expandScalar(assignment.Value, unsplit)}
		} else {
			for _, element := range assignment.Array.Elems {
				if element.Value != nil {
					elements = append(elements, e.expandFields(element.Value)...)
				}
			}
		}
		alternatives = append(alternatives, elements)
	})
	if assignment.Name == nil || assignment.Naked {
		return
	}
	name := assignment.Name.Value
	if assignment.Append || assignment.Index != nil {
		previous := value{newUnknownField("$" + name)}
		if known := a.lookupVariable(name); len(known) > 0 {
			previous = known[0]
		}
		for i, elements := range alternatives {
			a.spendBytes((len(previous) + len(slices.Concat(previous...))) * bytesPerWord)
			alternatives[i] = slices.Concat(previous, elements)
			if assignment.Array == nil && assignment.Index == nil {
				alternatives[i] = value{slices.Concat(alternatives[i]...)}
			}
		}
	}
	a.variables.setVariable(name, alternatives...)
}
