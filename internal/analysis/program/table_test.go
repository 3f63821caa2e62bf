package program

import (
	"slices"
	"strings"
	"testing"
)

func isValidRole(role Role) bool {
	return role.ConsumesRest() || slices.Contains([]Role{
		Text, Auto, Path, Read, Write, Edit, Delete, Move, Mode, Target, Into, Extract, Tracked, Object, Patch, Upload, URL, Include,
		Exclude, Directory, Query, Script, Code, Source,
	}, role)
}

func checkOperands(t *testing.T, entry *Program, operands string) {
	t.Helper()
	for field := range strings.FieldsSeq(operands) {
		role := Role(strings.TrimSuffix(field, "..."))
		if !isValidRole(role) || strings.Count(operands, "...") > 1 || (role == Code || role == Source) && entry.Language == "" {
			t.Errorf("%s: invalid operands %q", entry.Names, operands)
		}
	}
}

func TestEntriesAreWellFormed(t *testing.T) {
	entries := slices.Collect(iterateTable())
	for i := range cmdlets {
		entries = append(entries, &cmdlets[i])
	}
	for _, entry := range entries {
		checkOperands(t, entry, entry.Operands)
		for element := range strings.FieldsSeq(entry.Options) {
			option := parseOption(element)
			checkOperands(t, entry, option.Operands)
			_, effects, _ := strings.Cut(element, ":")
			isInvalidEffect := func(name string) bool { return name != "" && name[0] != '(' && parseEffect(name) == 0 }
			if option.Role != "" && !isValidRole(option.Role) || slices.ContainsFunc(strings.Split(effects, "+"), isInvalidEffect) {
				t.Errorf("%s: invalid option %q", entry.Names, element)
			}
		}
	}
}

// TestEveryEntryIsReachable fails for an entry whose parent is missing, and for an alias that an earlier entry has.
func TestEveryEntryIsReachable(t *testing.T) {
	for entry := range iterateTable() {
		words := strings.Fields(strings.ReplaceAll(entry.Names, "#", ""))
		parent := Syntax{}
		for _, aliases := range words[:len(words)-1] {
			first, _, _ := strings.Cut(aliases, "|")
			parent, _ = parent.LookupSubcommand(first)
		}
		for alias := range strings.SplitSeq(words[len(words)-1], "|") {
			if found, _ := parent.LookupSubcommand(alias); found.Names != entry.Names {
				t.Errorf("%s: %s selects the entry %q", entry.Names, alias, found.Names)
			}
		}
	}
}

func TestLookupVersionedName(t *testing.T) {
	for name, expected := range map[string]string{"python3.13": "python", "pip3": "pip", "base64": "base64", "base": "", "cat2": "", "": ""} {
		if syntax, _ := Lookup(name); syntax.Name != expected {
			t.Errorf("%q: got %q, expected %q", name, syntax.Name, expected)
		}
	}
}
