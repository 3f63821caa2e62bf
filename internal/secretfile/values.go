package secretfile

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/redact"
)

const (
	maxFileSize    = 1 << 20 // bytes that are read of each file
	minValueLength = 6       // a shorter value occurs in unrelated text too often
)

// LoadValues returns the secret values in the files that match globs and that the tool call of ev may have read.
func LoadValues(ev *event.Event, globs filter.Globs) []string {
	return ReadValues(FindFiles(ev, globs), ev.Root)
}

// ReadValues returns the secret values in the files at paths. A value that is part of the path root, or that also
// appears in the file's .example sibling, is public, and is omitted.
func ReadValues(paths []string, root string) (values []string) {
	for _, path := range paths {
		content, _, err := fsutil.ReadPrefix(path, maxFileSize)
		if err != nil {
			continue // the tool could not read it either
		}
		example, _, _ := fsutil.ReadPrefix(path+".example", maxFileSize)
		public := parseValues(example)
		values = append(values, slices.DeleteFunc(parseValues(content), func(value string) bool {
			return slices.Contains(public, value) || strings.Contains(root, value)
		})...)
	}
	return values
}

// parseValues returns the secret values in content, which is a dotenv, INI, YAML, JSON, netrc, pgpass or key file.
func parseValues(content string) (values []string) {
	content = fsutil.NormalizeText(content)
	if strings.ContainsRune(content, 0) {
		return nil
	}
	if strings.HasPrefix(strings.TrimSpace(content), "{") && jsontext.Value(content).IsValid() {
		return parseJSONValues(content)
	}
	for line := range strings.Lines(content) {
		values = append(values, parseLine(strings.TrimSpace(line))...)
	}
	return values
}

func parseJSONValues(content string) (values []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(content))
	name := ""
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return values
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch {
		case token.Kind() != '"':
		case container == '{' && length%2 == 1:
			name = token.String()
		default:
			values = append(values, selectSecrets(name, token.String())...)
		}
	}
}

func parseLine(line string) []string {
	isComment := strings.HasPrefix(line, "#")
	line = strings.TrimPrefix(strings.TrimLeft(line, "#- \t"), "export ")
	fields := strings.Fields(line)
	separator := strings.IndexByte(line, '=')
	if colon := strings.Index(line, ": "); colon >= 0 && (separator < 0 || colon < separator) {
		separator = colon
	}
	isAssignment := separator > 0 && strings.Trim(line[separator:], `="'`) != "" && !strings.Contains(strings.TrimSpace(line[:separator]), " ")
	passwordIndex := slices.Index(fields, "password")
	switch {
	case isAssignment:
		name := line[strings.LastIndexAny(line[:separator], ":/")+1 : separator] // //registry/:_authToken in .npmrc
		return selectSecrets(strings.Trim(name, ` "'`), unquoteValue(strings.TrimSpace(line[separator+1:])))
	case isComment || len(fields) == 0 || line[0] == '[' || strings.HasSuffix(line, ":"):
		return nil
	case passwordIndex >= 0 && passwordIndex+1 < len(fields): // .netrc
		return selectSecrets("password", fields[passwordIndex+1])
	case len(fields) > 1:
		return nil
	case strings.Count(line, ":") == 4 && !strings.Contains(line, "://"): // .pgpass
		return selectSecrets("password", line[strings.LastIndexByte(line, ':')+1:])
	case strings.HasSuffix(line, "=") && line == strings.ToUpper(line): // an empty variable
		return nil
	}
	return selectSecrets("", strings.Trim(line, `"'`))
}

// unquoteValue returns the value at the start of text, without its quotes and without a trailing comment.
func unquoteValue(text string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		value, _ := strconv.Unquote(quoted)
		return value
	}
	if text != "" && strings.IndexByte("\"'`", text[0]) >= 0 {
		value, _, _ := strings.Cut(text[1:], text[:1])
		return value
	}
	value, _, _ := strings.Cut(text, " #")
	return strings.TrimSpace(value)
}

// selectSecrets returns the parts of value to mask. Configuration such as NODE_ENV=development is not masked, since the
// model could then no longer read source code that contains the word.
func selectSecrets(name, value string) (secrets []string) {
	if strings.Contains(value, "\n") {
		return parseValues(value)
	}
	if _, rest, isURL := strings.Cut(value, "://"); isURL {
		if credentials, _, hasCredentials := strings.CutLast(rest, "@"); hasCredentials {
			_, password, _ := strings.Cut(credentials, ":")
			secrets = selectSecrets("password", password)
		}
		isSeparator := func(char rune) bool { return strings.ContainsRune("/?&=@:.", char) }
		for part := range strings.FieldsFuncSeq(rest, isSeparator) {
			if len(part) >= 20 && looksGenerated(part) {
				secrets = append(secrets, part)
			}
		}
		return secrets
	}
	assignment := name + "=" + strconv.Quote(value)
	switch {
	case len(value) < minValueLength || isPlaceholder(value):
	case redact.MaskSecrets(assignment) != assignment, !isConfigurationName(name) && looksGenerated(value):
		return []string{value}
	}
	return nil
}

// isPlaceholder reports whether value is a default that also occurs as an ordinary word, a path or a variable reference.
func isPlaceholder(value string) bool {
	const defaults = " password postgres secret changeme example default localhost development testing "
	return strings.Contains(defaults, " "+strings.ToLower(value)+" ") || strings.HasPrefix(value, "${") ||
		strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || value[0] == '/' && value == strings.ToLower(value)
}

// isConfigurationName reports whether the last word of name denotes a setting that is not secret.
func isConfigurationName(name string) bool {
	const words = " name names host hostname server address addr path dir directory file env environment region zone user username port " +
		"model version bucket email domain locale lang timezone tz image tag branch project database db context cluster namespace output type "
	lastWord := name[strings.LastIndexAny(name, "_-.")+1:]
	return strings.Contains(words, " "+strings.ToLower(lastWord)+" ")
}

// looksGenerated reports whether value is one word that is long, or that mixes letters and digits.
func looksGenerated(value string) bool {
	const minMixedLength, minLength = 8, 16
	isMixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	return !strings.Contains(value, " ") && (len(value) >= minLength || len(value) >= minMixedLength && isMixed)
}
