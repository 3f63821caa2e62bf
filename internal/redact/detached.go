package redact

import "strings"

// maskDetachedValue masks a value that is on a later line than name, which ends at s.index, or in the next argument of a
// call. It reports whether the text has one of those forms.
func (s *scanner) maskDetachedValue(class nameClass, previous, name string) bool {
	before, rest := s.text[:s.index-len(name)], s.text[s.index:]
	valueStart := 0
	switch {
	case hasAnySuffix(before, `("`, "('") && hasAnyPrefix(rest, `",`, "',") && name == strings.ToUpper(name): // define('DB_PASS', '…')
		valueStart = skipBlanks(s.text, s.index+len(`",`))
		if !hasAnyPrefix(s.text[valueStart:], `"`, "'") {
			return false
		}
	case previous == "name" && hasAnyPrefix(strings.TrimLeft(rest, `"'`), "\n", "\r\n"): // an environment variable in Kubernetes
		keyStart := skipBlanks(s.text, findAny(s.text, s.index, "\n")+1)
		if !strings.HasPrefix(s.text[keyStart:], "value: ") {
			return false
		}
		valueStart = skipBlanks(s.text, keyStart+len("value: "))
	default:
		return rest[0] == ':' && s.maskIndentedScalar(class, before)
	}
	start, end, syntax := findValue(s.text, valueStart, attached, len(s.text))
	if isSecretValue(class, s.text[start:end], syntax) {
		s.maskRange(start, end)
	}
	return true
}

// maskIndentedScalar masks the YAML scalar on the lines below the key that follows before and ends at s.index. It reports
// whether there is one.
func (s *scanner) maskIndentedScalar(class nameClass, before string) bool {
	linePrefix := strings.TrimRight(before, " -")
	if linePrefix != "" && !strings.HasSuffix(linePrefix, "\n") {
		return false
	}
	lineEnd := findAny(s.text, s.index, "\n")
	indicator := strings.TrimSpace(s.text[s.index+1 : lineEnd])
	isBlock := indicator != "" && strings.Trim(indicator, "|>+-") == ""
	if indicator != "" && !isBlock {
		return false
	}
	indentation := strings.Repeat(" ", len(before)-len(linePrefix)+1)
	start := skipBlanks(s.text, min(lineEnd+1, len(s.text)))
	end := lineEnd
	for strings.HasPrefix(s.text[end:], "\n"+indentation) && (isBlock || end == lineEnd) {
		end = findAny(s.text, end+1, "\n")
	}
	if end <= start {
		return false
	}
	scalar := strings.TrimRight(s.text[start:end], " \r")
	isNested := !isBlock && (strings.Contains(scalar+" ", ": ") || hasAnyPrefix(scalar, "- ", "#"))
	if isNested || !isSecretValue(class, scalar, attached) {
		return false
	}
	s.maskRange(start, start+len(scalar))
	return true
}
