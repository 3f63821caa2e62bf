package redact

import (
	"slices"
	"strings"
	"unicode"
)

// A nameClass is what a variable name, key or option implies about its value.
type nameClass uint8

const (
	ordinaryName  nameClass = iota
	ambiguousName           // "key", "auth": the value is secret if it looks random
	tokenName               // "API_KEY", "client_secret"
	passwordName            // "DB_PASS": the value may be short, numeric or contain spaces
)

const maxNameLength = 96

// classifyName classifies name by its last segment, ignoring qualifiers such as "_BASE" and "_PROD".
func classifyName(name string) nameClass {
	if len(name) < 3 || len(name) > maxNameLength {
		return ordinaryName
	}
	var buffer [8]string
	segments := splitSegments(buffer[:0], name)
	for len(segments) > 1 && isQualifier(segments[len(segments)-1]) {
		segments = segments[:len(segments)-1]
	}
	if len(segments) == 0 {
		return ordinaryName
	}
	last, previous := segments[len(segments)-1], ""
	if len(segments) > 1 {
		previous = segments[len(segments)-2]
	}
	switch previous {
	case "no", "ask", "with", "use", "show", "skip", "has", "is", "public", "pub", "page", "first", "second", "last", "next", "render":
		return ordinaryName
	}
	switch last {
	case "pass", "pwd", "pw", "sshpass", "dbpass", "requirepass", "storepass", "keypass", "passphrase", "passcode":
		return passwordName
	case "credential", "credentials":
		return tokenName
	case "auth", "sig", "signature", "salt", "pat", "cookie", "sessionid":
		return ambiguousName
	case "key":
		return classifyKeyName(previous, name == strings.ToUpper(name))
	}
	switch {
	case hasAnySuffix(last, "password", "passwd"):
		return passwordName
	case hasAnySuffix(last, "secret", "token", "apikey", "accesskey", "privatekey", "secretkey"):
		return tokenName
	case slices.Contains(segments, "password") || slices.Contains(segments, "secret") || slices.Contains(segments, "token"):
		return classifyCompoundName(last, name == strings.ToUpper(name))
	}
	return ordinaryName
}

// classifyCompoundName classifies a name in which "password", "secret" or "token" precedes the segment last.
func classifyCompoundName(last string, isUpperCase bool) nameClass {
	switch last {
	case "file", "path", "dir", "url", "uri", "endpoint", "name", "id", "arn", "type", "ttl", "expiry", "header", "command", "user", "backend":
		return ordinaryName
	}
	if isUpperCase {
		return tokenName
	}
	return ambiguousName
}

// classifyKeyName classifies a name whose last two segments are previous and "key".
func classifyKeyName(previous string, isUpperCase bool) nameClass {
	switch previous {
	case "api", "access", "private", "secret", "signing", "encryption", "master", "license", "auth", "account", "subscription":
		return tokenName
	case "primary", "foreign", "sort", "cache", "partition", "object", "s3", "storage", "project", "issue", "idempotency", "routing":
		return ordinaryName
	}
	if isUpperCase && previous != "" {
		return tokenName
	}
	return ambiguousName
}

// splitSegments appends the lower-case segments of a snake_case, kebab-case or camelCase name, without its digits at the end.
func splitSegments(segments []string, name string) []string {
	name = strings.TrimRight(name, "0123456789")
	lower, start := strings.ToLower(name), 0
	if len(lower) != len(name) {
		return segments
	}
	for i := 0; i <= len(name); i++ {
		isSeparator := i == len(name) || !isAlphanumeric(name[i])
		if !isSeparator && (i == 0 || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if i > start {
			segments = append(segments, lower[start:i])
		}
		start = i
		if isSeparator {
			start++
		}
	}
	return segments
}

func isQualifier(segment string) bool {
	switch segment {
	case "base", "value", "hex", "b", "data", "prod", "production", "dev", "staging", "test", "live", "old", "new", "confirmation":
		return true
	}
	return false
}

// A valueSyntax is how a value follows its name.
type valueSyntax uint8

const (
	quoted   valueSyntax = iota // NAME="value", "name": "value"
	attached                    // NAME=value, --name value
	spaced                      // name: value, name = value; this is also source code
	adjacent                    // name value; this is also prose and any command line
)

// isSecretValue reports whether value, written with syntax after a name of that class, must be masked.
func isSecretValue(class nameClass, value string, syntax valueSyntax) bool {
	switch {
	case class == ordinaryName || !strings.ContainsFunc(value, unicode.IsLetter) && len(value) < 4 || isReference(value, syntax) || isKeyword(value):
		return false
	case class == ambiguousName:
		return syntax != adjacent && len(value) >= 10 && isRandom(value) && !isIdentifier(value)
	case syntax == adjacent:
		return len(value) >= 7 && isRandom(value) && (class == passwordName || !isIdentifier(value))
	case syntax == spaced && isExpression(value):
		return false
	case class == passwordName:
		return syntax != spaced || len(value) >= 3
	}
	isCount := len(value) < 12 && strings.Trim(value, "0123456789") == ""
	return !isCount && (syntax != spaced || len(value) >= 6 || isRandom(value))
}

// isReference reports whether value is a variable, template, pattern or path, and thus not itself a secret.
func isReference(value string, syntax valueSyntax) bool {
	switch {
	case hasAnyPrefix(value, Placeholder, "${", "$(", "{{", "`", "***", "...", "./", "../", "~/"):
		return true
	case value[0] == '$':
		return syntax != quoted || strings.IndexFunc(value[1:], func(r rune) bool { return r != '_' && !isLetter(byte(r)) }) < 0
	case value[0] == '/':
		return strings.Contains(value, ".") || !isRandom(value[1:])
	case syntax == quoted:
		return value[0] == '<' && strings.HasSuffix(value, ">")
	}
	return strings.IndexByte(`<[{(\`, value[0]) >= 0 || value[0] == '%' && strings.HasSuffix(value, "%")
}

// isKeyword reports whether value is a literal, a type name or a common first word of a sentence.
func isKeyword(value string) bool {
	if len(value) > len("undefined") {
		return false
	}
	switch strings.TrimSuffix(strings.ToLower(value), ".") {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "off", "required", "optional", "missing", "invalid", "expired",
		"str", "string", "int", "bool", "boolean", "number", "bytes", "any", "new", "await", "include", "omit",
		"the", "must", "not", "then", "and", "use", "add", "fix", "see":
		return true
	}
	return false
}

// isExpression reports whether value is a call, an index or a member access in source code.
func isExpression(value string) bool {
	end := 0
	for end < len(value) && (isLetter(value[end]) || value[end] == '_' || value[end] == '.') {
		end++
	}
	if end < len(value) {
		return value[end] == '(' || value[end] == '['
	}
	return strings.Contains(strings.Trim(value, "."), ".")
}

// isRandom reports whether value mixes digits and letters, or often changes case, and is not a file name or a phrase.
func isRandom(value string) bool {
	digits, letters, caseChanges := 0, 0, 0
	for i := range len(value) {
		switch char := value[i]; {
		case char == '.' || char == ' ':
			return false
		case isLetter(char):
			letters++
			if i > 0 && isUpper(char) && isLower(value[i-1]) {
				caseChanges++
			}
		case isAlphanumeric(char):
			digits++
		}
	}
	if strings.Contains(value, "/") && caseChanges < 2 {
		return false
	}
	return digits > 0 && letters > 0 || len(value) >= 16 && caseChanges >= 3
}

func isUpper(char byte) bool        { return 'A' <= char && char <= 'Z' }
func isLower(char byte) bool        { return 'a' <= char && char <= 'z' }
func isLetter(char byte) bool       { return isLower(char | 0x20) }
func isAlphanumeric(char byte) bool { return isLetter(char) || '0' <= char && char <= '9' }
func isWordByte(char byte) bool     { return isAlphanumeric(char) || char == '_' || char == '-' }

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
