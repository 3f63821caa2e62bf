package inline

import (
	"strings"

	"hookify/internal/analysis/program"
)

// scanSed returns the operations of the commands r, w and e in a sed script, and of the flags w and e of s.
func scanSed(code string) (operations []Operation) {
	l := lexer{rest: code}
	takeLine := func() string {
		line, rest, _ := strings.Cut(l.rest, "\n")
		l.rest = rest
		return strings.TrimSpace(line)
	}
	for l.rest != "" && len(operations) < maxOperationCount {
		switch command := l.takeBytes(1)[0]; command {
		case '/':
			l.scanUntil("/", false)
		case '\\', 's', 'y':
			if l.rest == "" {
				break
			}
			delimiter := l.takeBytes(1)
			l.scanUntil(delimiter, false)
			if command != '\\' {
				l.scanUntil(delimiter, true)
				l.rest = strings.TrimLeft(l.rest, "gpiImM0123456789")
			}
		case 'a', 'i', 'c', '#':
			for continues := true; continues; {
				continues = strings.HasSuffix(takeLine(), `\`)
			}
		case ':', 'b', 't', 'T':
			l.rest = strings.TrimLeft(l.rest, " ")
			l.takeBytes(getNameLength(l.rest)) // the label
		case 'r', 'R':
			operations = append(operations, newOperation(program.Read, takeLine()))
		case 'w', 'W':
			operations = append(operations, newOperation(program.Write, takeLine()))
		case 'e':
			operations = append(operations, newOperation(program.Script, takeLine()+" "+UnknownText))
		}
	}
	return operations
}
