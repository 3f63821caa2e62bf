package decode

import "strings"

// FrontMatter is a document split at its delimiter lines.
type FrontMatter struct {
	Header   string // the lines between the delimiters, preceded by empty lines so that line numbers are unchanged
	Body     string // the text after the closing delimiter; the whole document unless IsClosed
	Line     int    // the line number of the opening delimiter, or 0 if the document has no front matter
	IsClosed bool
}

// SplitFrontMatter splits content at the lines that consist of delimiter, such as "+++" or "---". Only blank lines may
// precede the opening one. Pass content through fsutil.NormalizeText first.
func SplitFrontMatter(content, delimiter string) FrontMatter {
	result := FrontMatter{Body: content}
	lineNumber, headerStart, offset := 0, 0, 0
	for line := range strings.Lines(content) {
		lineNumber++
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == delimiter && result.Line > 0:
			result.Header = strings.Repeat("\n", result.Line) + content[headerStart:offset]
			result.Body = content[offset+len(line):]
			result.IsClosed = true
			return result
		case trimmed == delimiter:
			result.Line = lineNumber
			headerStart = offset + len(line)
		case trimmed != "" && result.Line == 0:
			return result
		}
		offset += len(line)
	}
	return result
}
