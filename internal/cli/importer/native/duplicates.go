package native

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/rawjson"
)

// FormatCanonical returns a text that is equal for handlers that differ only in serialization, such as the order of keys
// or 30.0 for 30.
func FormatCanonical(handler claudesettings.Handler) string {
	fields := handler.GetFields()
	if timeout := gjson.Parse(fields.GetRaw("timeout")); timeout.Type == gjson.Number {
		fields = fields.SetRaw("timeout", strconv.FormatFloat(timeout.Num, 'f', -1, 64))
	}
	return handler.Event + rawjson.CanonicalizeValue(rawjson.JoinArray(handler.Group.FormatJSON(), fields.FormatJSON()))
}

func isEquivalent(a, b claudesettings.Handler) bool { return FormatCanonical(a) == FormatCanonical(b) }

// GroupDuplicates returns a group number for each of handlers. Two handlers are in the same group if they have the same
// identity and their matchers overlap, directly or through other handlers; the host runs only one of such a pair.
func GroupDuplicates(handlers []claudesettings.Handler) []int {
	groups := make(disjointSets, len(handlers))
	indexesByIdentity := map[string][]int{}
	for index, handler := range handlers {
		groups[index] = index
		identity := handler.GetIdentity()
		indexesByIdentity[identity] = append(indexesByIdentity[identity], index)
	}
	for _, indexes := range indexesByIdentity {
		if len(indexes) > 1 {
			groups.mergeOverlapping(handlers, indexes)
		}
	}
	for index := range groups {
		groups[index] = groups.findRoot(index)
	}
	return groups
}

// disjointSets is a union-find structure. Each element is the index of its parent.
type disjointSets []int

func (s disjointSets) findRoot(index int) int {
	for s[index] != index {
		s[index] = s[s[index]]
		index = s[index]
	}
	return index
}

func (s disjointSets) mergeSets(a, b int) { s[s.findRoot(a)] = s.findRoot(b) }

// mergeOverlapping merges those of the handlers at indexes, which have one identity, whose matchers may match the same
// value. Any two matchers that are not lists of names are assumed to overlap.
func (s disjointSets) mergeOverlapping(handlers []claudesettings.Handler, indexes []int) {
	spec := event.LookupSpec(handlers[indexes[0]].Event)
	indexByName := map[string]int{}
	patterns := map[string]*filter.Matcher{}
	patternIndex := -1
	for _, index := range indexes {
		var matcher filter.Matcher
		if spec != nil && spec.MatcherField != "" {
			matcher, _ = filter.CompileMatcher(handlers[index].GetMatcher())
		}
		if matcher.Names == nil {
			if patternIndex < 0 {
				patternIndex = index
			}
			patterns[matcher.Text] = &matcher
			s.mergeSets(index, patternIndex)
		}
		names := matcher.Names
		if slices.Contains(names, "Task") { // the former name of Agent
			names = append(names, "Agent")
		}
		for _, name := range names {
			if other, ok := indexByName[name]; ok {
				s.mergeSets(index, other)
			}
			indexByName[name] = index
		}
	}
	for name, index := range indexByName {
		for _, pattern := range patterns {
			if matched, _ := pattern.MatchesValue(name); matched {
				s.mergeSets(index, patternIndex)
				break
			}
		}
	}
}

// CanMerge reports whether handlers can become one hook: they differ only in their matchers, which are lists of names.
func CanMerge(handlers []claudesettings.Handler) bool {
	removeMatcher := func(handler claudesettings.Handler) claudesettings.Handler {
		handler.Group = handler.Group.SetRaw("matcher", "")
		return handler
	}
	return len(handlers) == 1 || !slices.ContainsFunc(handlers, func(handler claudesettings.Handler) bool {
		matcher, _ := filter.CompileMatcher(handler.GetMatcher())
		return matcher.Names == nil || event.LookupSpec(handler.Event).MatcherField == "" ||
			!isEquivalent(removeMatcher(handler), removeMatcher(handlers[0]))
	})
}
