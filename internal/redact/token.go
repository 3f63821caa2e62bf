package redact

import "strings"

// ellipsis ends truncated text. The remaining prefix of a secret before it is masked too.
const ellipsis = "…"

// getTokenPrefixLength returns the length of the vendor prefix that word starts with, or 0.
func getTokenPrefixLength(word string) int {
	end := strings.IndexAny(word[:min(len(word), 12)], "-_") + 1
	switch word[:end] {
	case "sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "glpat-", "glrt-", "gldt-", "xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-",
		"xapp-", "npm_", "hf_", "pypi-", "whsec_", "shpat_", "shpss_", "gsk_", "xai-", "pplx-", "r8_", "sbp_", "GOCSPX-":
		return end
	case "sk_", "rk_", "github_", "dop_", "dckr_", "lin_", "AGE-":
		if hasAnyPrefix(word[end:], "live_", "test_", "pat_", "v1_", "api_", "SECRET-KEY-") {
			return end
		}
	}
	if strings.HasPrefix(word, "AIza") {
		return len("AIza")
	}
	return 0
}

// findTokenEnd returns the end of the token that starts with the word text[start:end], or 0 if it is no token.
func findTokenEnd(text string, start, end int) int {
	word, isTruncated := text[start:end], strings.HasPrefix(text[end:], ellipsis)
	if len(word) < 16 && !isTruncated && (end == len(text) || text[end] != '.') {
		return 0
	}
	switch {
	case hasAnyPrefix(word, "AKIA", "ASIA") && (len(word) == 20 || isTruncated) && word == strings.ToUpper(word):
		return end
	case strings.HasPrefix(word, "eyJ") && len(word) > 10, word == "SG", word == "ya29", word == "hvs": // JWT, SendGrid, Google, Vault
		dotted := end
		for range 2 {
			if dotted+1 < len(text) && text[dotted] == '.' && isWordByte(text[dotted+1]) {
				dotted = skipWord(text, dotted+1)
			}
		}
		if dotted-end > 16 || isTruncated {
			return dotted
		}
	}
	prefixLength := getTokenPrefixLength(word)
	if body := word[prefixLength:]; prefixLength > 0 && (isTruncated || len(body) >= 16 && !isIdentifier(body)) {
		return end
	}
	return 0
}

// isIdentifier reports whether text is short lower-case words, as in "sk-learn-integration-tests" and "npm_config_registry".
func isIdentifier(text string) bool {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 16 || len(part) >= 10 && isRandom(part) || part != strings.ToLower(part) && part != strings.ToUpper(part) {
			return false
		}
	}
	return true
}

func skipWord(text string, index int) int {
	for index < len(text) && isWordByte(text[index]) {
		index++
	}
	return index
}

// maskPrivateKey masks the body of a PEM private key if s.index follows the "-----BEGIN" of its header.
func (s *scanner) maskPrivateKey() {
	label, _, found := strings.Cut(s.text[s.index:min(len(s.text), s.index+48)], "-----")
	if !found || !strings.Contains(label, "PRIVATE KEY") {
		return
	}
	start := s.index + len(label) + len("-----")
	end := start
	for end < len(s.text) && !strings.HasPrefix(s.text[end:], "--") {
		switch char := s.text[end]; {
		case hasAnyPrefix(s.text[end:], `\n`, `\r`):
			end += 2
		case strings.HasPrefix(s.text[end:], "→"): // separates line numbers in a Read tool's output
			end += len("→")
		case isAlphanumeric(char) || strings.IndexByte("+/=:,- \t\r\n", char) >= 0:
			end++
		default:
			s.maskRange(start, end)
			return
		}
	}
	s.maskRange(start, end)
}

// maskURL masks the password, or the path of a chat webhook, in the URL whose "://" is at s.index.
func (s *scanner) maskURL() {
	start := s.index + len("://")
	end := findAny(s.text, start, "/ \t\r\n\"'`\\<>")
	authority := s.text[start:end]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 && strings.HasSuffix(authority, ellipsis) {
		at = len(authority) - len(ellipsis)
	}
	if at < 0 && hasInvalidPort(authority) { // the authority continues after an unescaped slash in the password
		rest := s.text[start:min(len(s.text), start+maxUserInfoLength)]
		if index := findAny(rest, 0, "@ \t\r\n\"'`\\<>"); strings.HasPrefix(rest[index:], "@") {
			authority, at = rest, index
		}
	}
	if user, password, _ := strings.Cut(authority[:max(at, 0)], ":"); password != "" && !isReference(password, attached) {
		s.maskRange(start+len(user)+1, start+at)
		return
	}
	if user := authority[:max(at, 0)]; len(user) >= 20 && isRandom(user) && !isIdentifier(user) { // a token in place of the user
		s.maskRange(start, start+at)
		return
	}
	for _, prefix := range [...]string{"/services/", "/triggers/", "/api/webhooks/"} {
		if strings.HasPrefix(s.text[end:], prefix) && (authority == "hooks.slack.com" || prefix == "/api/webhooks/") {
			pathEnd := end
			for pathEnd < len(s.text) && s.text[pathEnd] == '/' {
				pathEnd = skipWord(s.text, pathEnd+1)
			}
			if pathEnd-end-len(prefix) >= 16 {
				s.maskRange(end+len(prefix), pathEnd)
			}
		}
	}
}

// maxUserInfoLength bounds the search for the "@" after a password that contains a slash.
const maxUserInfoLength = 256

// hasInvalidPort reports whether the text after the colon in authority is neither a port number nor a placeholder for one.
func hasInvalidPort(authority string) bool {
	host, port, _ := strings.Cut(authority, ":")
	return strings.Trim(port, "0123456789") != "" && !strings.EqualFold(port, "port") && !strings.ContainsAny(host, "[${")
}

// findAny returns the index of the first of chars in text at or after start, or len(text).
func findAny(text string, start int, chars string) int {
	if offset := strings.IndexAny(text[start:], chars); offset >= 0 {
		return start + offset
	}
	return len(text)
}
