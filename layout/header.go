package layout

import (
	"strings"
	"unicode/utf8"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
)

// A script's settings must be within its first headSize bytes, and before maxCodeLines lines of code.
const (
	headSize     = 16 << 10
	maxCodeLines = 30
)

// parseScriptHeader parses the `# hookify: key = value` lines of head as TOML, keeping their line numbers. It returns nil
// if there are none.
func parseScriptHeader(path, head string) (*decode.Node, error) {
	if strings.HasPrefix(head, "\x7fELF") {
		return nil, nil
	}
	var document strings.Builder
	hasSettings, codeLineCount := false, 0
	for line := range strings.Lines(fsutil.NormalizeText(head)) {
		line = strings.TrimSpace(line)
		comment := strings.TrimLeft(line, "#/")
		label, setting, hasLabel := strings.Cut(comment, ":")
		if len(comment) == len(line) && line != "" {
			codeLineCount++
		} else if hasLabel && strings.EqualFold(strings.TrimSpace(label), "hookify") && !isProse(setting) {
			hasSettings = true
			document.WriteString(setting)
		}
		if codeLineCount > maxCodeLines {
			break
		}
		document.WriteByte('\n')
	}
	if !hasSettings {
		return nil, nil
	}
	return decode.ParseTOML(path, document.String())
}

// isProse reports whether comment is a description, as in "hookify: guards the main branch", and not a possibly malformed
// setting.
func isProse(comment string) bool {
	words := strings.Fields(comment)
	return len(words) > 2 && !strings.ContainsAny(words[0], `=:"'[`) && !strings.ContainsAny(words[1][:1], `="'[`)
}

// parseTextHook splits content into the settings between its +++ lines, which are nil if it has none, and the body.
func parseTextHook(path, content string) (settings *decode.Node, body string, err error) {
	newError := func(line int, message, hint string) (*decode.Node, string, error) {
		return nil, "", &diagnostic.Diagnostic{Code: CodeInvalidText, Path: path, Line: line, Message: message, Hint: hint}
	}
	for index, line := range strings.Split(content, "\n") {
		if !utf8.ValidString(line) {
			return newError(index+1, "the text is not UTF-8", "save it in that encoding")
		}
	}
	for index, line := range strings.Split(decode.SplitFrontMatter(content, "---").Header, "\n") {
		if key := line[:max(0, strings.IndexAny(line, ":="))]; key != "" && hasKey[hook.Settings](strings.TrimSpace(key)) {
			return newError(index+1, "settings are TOML between +++ lines, not YAML between --- lines", "")
		}
	}
	frontMatter := decode.SplitFrontMatter(content, "+++")
	switch {
	case frontMatter.Line == 0:
		return nil, content, nil
	case !frontMatter.IsClosed:
		return newError(frontMatter.Line, "the settings that start with +++ have no closing +++ line", "")
	}
	settings, err = decode.ParseTOML(path, frontMatter.Header)
	return settings, frontMatter.Body, err
}
