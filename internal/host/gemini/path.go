package gemini

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hookify/internal/fsutil"
)

// Gemini CLI corrects a tool's path after the hooks have run. This file predicts the result, so that guards check the
// file that the tool opens.

// resolveToolPath returns the absolute path that a file tool opens for path in the workspace cwd.
func resolveToolPath(cwd, path string) string {
	return decodePercentEscapes(joinPath(cwd, trimMention(cwd, path)))
}

// joinPath resolves path against dir and removes ".." lexically, as Node.js does.
func joinPath(dir, path string) string {
	if dir == "" {
		return filepath.Clean(path)
	}
	return filepath.Clean(fsutil.MakeAbsolute(dir, path))
}

// trimMention removes NUL characters, and a leading "@" unless the first path segment exists with it.
func trimMention(cwd, path string) string {
	path = strings.ReplaceAll(path, "\x00", "")
	rest, isMention := strings.CutPrefix(path, "@")
	trimmed := strings.TrimLeft(rest, `/\`)
	if !isMention || trimmed == "" || fsutil.PathExists(joinPath(cwd, path)) {
		return path
	}
	firstSegment, _, _ := strings.Cut(strings.ReplaceAll(trimmed, `\`, "/"), "/")
	if trimmed == rest && fsutil.PathExists(joinPath(cwd, "@"+firstSegment)) {
		return path
	}
	return trimmed
}

// decodePercentEscapes applies JavaScript's decodeURIComponent to path. If that fails, path is unchanged.
func decodePercentEscapes(path string) string {
	segments := strings.Split(path, "%")
	for i := 1; i < len(segments); i++ {
		decoded, err := hex.DecodeString(segments[i][:min(2, len(segments[i]))])
		if err != nil || len(decoded) != 1 {
			return path
		}
		segments[i] = string(decoded) + segments[i][2:]
	}
	decoded := strings.Join(segments, "")
	if !utf8.ValidString(decoded) {
		return path
	}
	return filepath.Clean(decoded)
}

// listEditTargets returns the files that the tool replace may modify for path. If a relative path does not exist, Gemini
// CLI searches the workspace for a file whose path ends with it.
func listEditTargets(cwd, path string) []string {
	target := resolveToolPath(cwd, path)
	if filepath.IsAbs(path) || cwd == "" {
		return []string{target}
	}
	matches := []string{target}
	if !fsutil.PathExists(target) {
		matches = findFilesBySuffix(cwd, strings.ReplaceAll(trimMention(cwd, path), `\`, "/"))
	}
	if matches == nil {
		return []string{target}
	}
	for i, match := range matches {
		matches[i] = decodePercentEscapes(match) // an existing path is decoded once more
	}
	return matches
}

// findFilesBySuffix searches root breadth-first for files with the base name of suffix whose path ends with suffix.
// Gemini CLI visits 50 directories but skips those that git ignores, so the limit here is much higher.
func findFilesBySuffix(root, suffix string) (matches []string) {
	const maxDirs, maxMatches = 20_000, 50
	queue := []string{root}
	for i := 0; i < len(queue) && i < maxDirs && len(matches) < maxMatches; i++ {
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			path := filepath.Join(queue[i], entry.Name())
			if entry.Type().IsDir() && entry.Name() != ".git" {
				queue = append(queue, path)
			} else if entry.Name() == filepath.Base(suffix) && strings.HasSuffix(filepath.ToSlash(path), suffix) {
				matches = append(matches, path)
			}
		}
	}
	return matches
}
