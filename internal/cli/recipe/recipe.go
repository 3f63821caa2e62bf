// Package recipe renders the directories of package examples into files for a hooks directory.
//
// A recipe's files may contain these placeholders:
//
//	@@NAME@@           a parameter's value, quoted for the surrounding TOML or shell
//	@@NAME.sample@@    a path, command line or name that matches the parameter's first item, quoted likewise
//	@@NAME.bare@@      a choice or a number, unquoted
//	@@include FILE@@   on its own line: that file of the shared directory
//	@@defaults A B@@   on its own line: the file ends here unless parameters A and B have their default values
//
// A line of TOML that uses an empty value is omitted.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"hookify/examples"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
)

const manifestName = "recipe.toml"

// ListGroups returns the headings under which recipes are listed, in order.
func ListGroups() []string {
	return []string{"Context", "Memory", "Guards", "After edits", "Notifications", "Judges"}
}

// A Recipe is a set of hooks with their test cases.
type Recipe struct {
	Name   string   `json:"name"`
	Group  string   `json:"group" key:"group"`
	About  string   `json:"about" key:"about"`
	Note   string   `json:"note,omitempty" key:"note"` // printed after the recipe is added
	Params []*Param `json:"parameters,omitempty" key:"param"`
	Update *Update  `json:"-" key:"update"`
	// Replaces names the files of earlier versions of the recipe, which a copy must not leave active.
	Replaces []string `json:"-" key:"replaces"`
}

// ListNames returns the names of the recipes.
func ListNames() (names []string) {
	manifests, _ := fs.Glob(examples.Files, "*/"+manifestName)
	for _, manifest := range manifests {
		names = append(names, path.Dir(manifest))
	}
	return names
}

// LoadRecipes returns the recipes, sorted by group and name.
func LoadRecipes() (recipes []*Recipe, err error) {
	for _, name := range ListNames() {
		r, err := LoadRecipe(name)
		if err != nil {
			return nil, err
		}
		recipes = append(recipes, r)
	}
	groups := ListGroups()
	slices.SortStableFunc(recipes, func(a, b *Recipe) int { return slices.Index(groups, a.Group) - slices.Index(groups, b.Group) })
	return recipes, nil
}

// LoadRecipe returns the recipe name, an element of ListNames. Its parameters have their default values.
func LoadRecipe(name string) (*Recipe, error) {
	manifest := path.Join(name, manifestName)
	content, err := readTemplate(manifest)
	if err != nil {
		return nil, err
	}
	table, err := decode.ParseTOML(manifest, content)
	if err != nil {
		return nil, err
	}
	r := &Recipe{Name: name}
	err = table.DecodeInto(r)
	for _, param := range r.Params {
		param.value = param.Default
	}
	return r, err
}

// SetParameters applies assignments of the form name=value. For a list, a repeated name appends items, and name+=value
// keeps the default items.
func (r *Recipe) SetParameters(assignments []string) (err error) {
	var assigned []*Param
	for _, assignment := range assignments {
		name, value, hasValue := strings.Cut(assignment, "=")
		if !hasValue {
			return fmt.Errorf("%q has no value; write --set name=value", assignment)
		}
		name, appends := strings.CutSuffix(name, "+")
		param, err := r.findParam(name)
		if err != nil {
			return err
		}
		if appends && !param.isList() {
			return fmt.Errorf("%s: the parameter is not a list; write %[1]s=value", name)
		}
		if !param.isList() || !appends && !slices.Contains(assigned, param) {
			param.value = nil
		}
		param.value = slices.Concat(param.value, param.splitItems(value))
		assigned = append(assigned, param)
	}
	for _, param := range r.Params {
		if invalid := diagnostic.SplitErrors(param.validateValue()); invalid != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", param.Name, invalid[0]))
		}
	}
	return err
}

func (r *Recipe) findParam(name string) (*Param, error) {
	var names []string
	for _, param := range r.Params {
		if param.Name == name {
			return param, nil
		}
		names = append(names, param.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("%s has no parameters; omit --set", r.Name)
	}
	return nil, fmt.Errorf("%s has no parameter %q%s", r.Name, name, diagnostic.FormatSuggestion(name, names))
}

// readTemplate reads the embedded file with that name and expands its include directives.
func readTemplate(name string) (string, error) {
	content, err := fs.ReadFile(examples.Files, name)
	if err != nil {
		return "", err
	}
	var expanded strings.Builder
	for line := range strings.Lines(string(content)) {
		if included, ok := parseDirective(line, "include"); ok {
			line, err = readTemplate(path.Join(examples.Shared, included))
		}
		if err != nil {
			return "", err
		}
		expanded.WriteString(line)
	}
	return expanded.String(), nil
}

// parseDirective returns the argument of line if it has the form "@@directive ARGUMENT@@".
func parseDirective(line, directive string) (string, bool) {
	rest, ok := strings.CutPrefix(line, delimiter+directive+" ")
	return strings.TrimSuffix(strings.TrimSpace(rest), delimiter), ok
}
