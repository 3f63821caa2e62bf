package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hookify/internal/cli/getcmd"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/strutil"
)

// A Kind is the type of a parameter's value.
type Kind string

// The kinds of parameter.
const (
	Line     Kind = "line"
	Prose    Kind = "prose" // may have several lines
	JSON     Kind = "json"  // a JSON template with {{field}} placeholders; may have several lines
	Number   Kind = "number"
	Choice   Kind = "choice"
	Event    Kind = "event" // a choice of the event directory for the recipe's hook
	List     Kind = "list"
	Paths    Kind = "paths"
	Commands Kind = "commands"
	NameList Kind = "names" // tool or skill names, with * for any text; they are rendered as one regex
)

// A Param is a parameter of a recipe.
type Param struct {
	Name    string   `json:"name" key:"name"`
	Kind    Kind     `json:"kind" key:"kind" enum:"line,prose,json,number,choice,event,list,paths,commands,names"`
	About   string   `json:"about" key:"about"`
	Default []string `json:"default,omitempty" key:"default"`
	Choices []string `json:"choices,omitempty" key:"choices"`
	// Enables names the files that are omitted if the value is empty.
	Enables []string `json:"-" key:"enables"`

	value []string
}

func (p *Param) isList() bool {
	return slices.Contains([]Kind{List, Paths, Commands, NameList}, p.Kind)
}

// splitItems returns the non-empty items of value, which has at most one unless p is a list.
func (p *Param) splitItems(value string) []string {
	value = strings.TrimSpace(fsutil.NormalizeText(value))
	if p.isList() || value == "" {
		return strutil.SplitList(value)
	}
	return []string{value}
}

func (p *Param) validateValue() error {
	if len(p.value) == 0 && len(p.Default) > 0 && p.Enables == nil {
		return errors.New("the value cannot be empty; its default is " + strings.Join(p.Default, ", "))
	}
	for _, item := range p.value {
		if err := p.validateItem(item); err != nil {
			return err
		}
	}
	if len(p.value) > 0 && (p.Kind == Paths || p.Kind == Commands) { // compiled as in the rendered hook
		return decode.UnmarshalLiteral(p.Name, "{"+string(p.Kind)+" = "+decode.QuoteTOMLList(p.value)+"}", new(filter.Conditions))
	}
	return nil
}

func (p *Param) validateItem(item string) error {
	isControl := func(char rune) bool {
		return unicode.IsControl(char) && char != '\t' && (char != '\n' || p.Kind != Prose && p.Kind != JSON)
	}
	isInvalidInName := func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune("_-:*", char)
	}
	_, numberErr := strconv.ParseUint(item, 10, 16)
	switch {
	case strings.ContainsFunc(item, isControl) || !utf8.ValidString(item):
		return fmt.Errorf("%q contains a line break, a control character or invalid UTF-8; remove it", item)
	case p.Choices != nil && !slices.Contains(p.Choices, item):
		return fmt.Errorf("%q is not a choice%s", item, diagnostic.FormatSuggestion(item, p.Choices))
	case p.Kind == Number && (numberErr != nil || item[0] == '0'):
		return fmt.Errorf("%q is not an integer from 1 to 65535", item)
	case p.Kind == NameList && strings.ContainsFunc(item, isInvalidInName):
		return fmt.Errorf("%q is not a name; separate names with commas, and write * for any text", item)
	case p.Kind == JSON: // the recipe passes it to `hookify get --template`
		_, err := getcmd.ExpandTemplate(p.Name, item, func(string) (string, bool) { return "", false })
		return err
	}
	return nil
}
