package diagnostic

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"hookify/internal/strutil"
)

// FindNearest returns the element of candidates of which word is most likely a typo or an abbreviation, or "".
func FindNearest(word string, candidates []string) string {
	word = strutil.NormalizeName(strutil.TruncateText(word, 100))
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		folded := strutil.NormalizeName(candidate)
		distance := levenshtein.ComputeDistance(word, folded)
		if len(word) > 2 && len(folded) > 2 && (strings.HasPrefix(folded, word) || strings.HasPrefix(word, folded)) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(folded) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// FormatSuggestion returns the suffix for a message about the unknown word: the nearest of candidates, or else all of them.
func FormatSuggestion(word string, candidates []string) string {
	if nearest := FindNearest(word, candidates); nearest != "" {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	if len(candidates) == 0 {
		return ""
	}
	return "; expected one of " + strings.Join(candidates, ", ")
}
