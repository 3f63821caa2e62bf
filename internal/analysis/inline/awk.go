package inline

import (
	"strings"

	"hookify/internal/analysis/program"
)

// scanAwk returns the redirections, pipes and calls of system in an awk program.
func scanAwk(code string) (operations []Operation) {
	l := newLexer(program.Awk, code)
	getString := func(literal token) string {
		if literal.kind == stringToken {
			return literal.text
		}
		return UnknownText
	}
	var previous token
	statement := "" // "print" or "getline", while a redirection can follow
	depth := 0      // of parentheses in that statement
	for l.current.kind != endToken && len(operations) < maxOperationCount {
		current := l.readToken()
		if current.startsLine {
			statement = ""
		}
		switch text := current.text; {
		case current.kind == stringToken:
		case text == "print" || text == "printf" || text == "getline":
			statement = strings.TrimSuffix(text, "f")
			depth = 0
		case text == "system" && l.acceptPunctuation("("):
			operations = append(operations, newOperation(program.Script, getString(l.current)))
		case text == "(":
			depth++
		case text == ")":
			depth--
		case text == ";" || text == "}" || text == "{":
			statement = ""
		case text == "|" && l.current.text == "getline":
			operations = append(operations, newOperation(program.Script, getString(previous)))
		case text == "|":
			operations = append(operations, newOperation(program.Script, getString(l.current)))
			if previous.kind == stringToken && (l.current.text == "sh" || l.current.text == "bash") {
				operations = append(operations, newOperation(program.Script, previous.text))
			}
		case statement == "print" && depth == 0 && (text == ">" || text == ">>"):
			operations = append(operations, newOperation(program.Write, getString(l.current)))
		case statement == "getline" && depth == 0 && text == "<":
			operations = append(operations, newOperation(program.Read, getString(l.current)))
		}
		previous = current
	}
	return operations
}
