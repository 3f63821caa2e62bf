package recipe

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"hookify/examples"
	"hookify/internal/cli/sample"
	"hookify/internal/decode"
	"hookify/runner"
)

// delimiter encloses a placeholder.
const delimiter = "@@"

// RenderFiles returns the recipe's files. suffix, such as ".local", is inserted before the extension of each name.
func (r *Recipe) RenderFiles(suffix string) (files []File, err error) {
	templates, _ := fs.Glob(examples.Files, r.Name+"/*/*")
	var renames []string // the files refer to each other by name, so those references are renamed too
	for _, template := range templates {
		name := strings.TrimPrefix(template, r.Name+"/")
		renames = append(renames, name, addSuffix(r.listDestinations(name)[0], suffix))
	}
	for _, template := range templates {
		name := strings.TrimPrefix(template, r.Name+"/")
		content, err := readTemplate(template)
		if err == nil {
			content, err = r.expandTemplate(name, strings.NewReplacer(renames...).Replace(content))
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(r.Params, func(p *Param) bool { return len(p.value) == 0 && slices.Contains(p.Enables, name) }) {
			content = ""
		}
		for _, destination := range r.listDestinations(name) {
			files = append(files, File{addSuffix(destination, suffix), content})
			content = ""
		}
	}
	for _, name := range r.Replaces {
		files = append(files, File{Name: addSuffix(name, suffix)})
	}
	return files, nil
}

// listDestinations returns the path of the file with that name, followed by its paths for other parameter values.
func (r *Recipe) listDestinations(name string) []string {
	for _, param := range r.Params {
		if param.Kind != Event || path.Dir(name) != param.Default[0] {
			continue
		}
		destinations := []string{path.Join(param.value[0], path.Base(name))}
		for _, eventName := range param.Choices {
			if eventName != param.value[0] {
				destinations = append(destinations, path.Join(eventName, path.Base(name)))
			}
		}
		return destinations
	}
	return []string{name}
}

func addSuffix(name, suffix string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + suffix + path.Ext(name)
}

// expandTemplate replaces the placeholders in content. Substituted values are not scanned for placeholders.
func (r *Recipe) expandTemplate(name, content string) (string, error) {
	var expanded strings.Builder
	for line := range strings.Lines(content) {
		if paramNames, ok := parseDirective(line, "defaults"); ok {
			if r.hasCustomValue(strings.Fields(paramNames)) {
				break
			}
			continue
		}
		line, err := r.expandLine(line, detectLanguage(name, line))
		if err != nil {
			return "", fmt.Errorf("%s/%s: %w", r.Name, name, err)
		}
		expanded.WriteString(line)
	}
	return strings.TrimRight(expanded.String(), "\n") + "\n", nil
}

func (r *Recipe) hasCustomValue(paramNames []string) bool {
	return slices.ContainsFunc(r.Params, func(p *Param) bool {
		return slices.Contains(paramNames, p.Name) && !slices.Equal(p.value, p.Default)
	})
}

func (r *Recipe) expandLine(line string, syntax language) (string, error) {
	parts := strings.Split(line, delimiter)
	for index := 1; index < len(parts); index += 2 {
		name, form, _ := strings.Cut(parts[index], ".")
		param, err := r.findParam(name)
		switch {
		case err != nil:
			return "", err
		case len(param.value) == 0 && syntax == toml:
			return "", nil
		case form == "bare":
			parts[index] = param.value[0]
		case form == "sample" && param.Kind == Commands:
			parts[index] = syntax.quoteValue(sample.GenerateCommand(param.value[0]))
		case form == "sample":
			parts[index] = syntax.quoteValue(sample.GeneratePath(param.value[0]))
		case param.Kind == NameList:
			parts[index] = syntax.quoteValue("^(" + strings.ReplaceAll(strings.Join(param.value, "|"), "*", ".*") + ")$")
		case param.isList():
			parts[index] = formatList(param.value, strings.HasPrefix(line, headerPrefix))
		default:
			parts[index] = syntax.quoteValue(strings.Join(param.value, ""))
		}
	}
	return strings.Join(parts, ""), nil
}

// A language is the syntax around a placeholder.
type language int

const (
	plainText language = iota
	toml
	shell
)

// headerPrefix starts a line of TOML in a script.
const headerPrefix = "# hookify:"

func detectLanguage(name, line string) language {
	switch {
	case path.Ext(name) == ".toml" || strings.HasPrefix(line, headerPrefix):
		return toml
	case path.Ext(name) == ".sh":
		return shell
	}
	return plainText
}

func (l language) quoteValue(value string) string {
	switch l {
	case toml:
		return decode.QuoteTOML(value)
	case shell:
		return runner.QuoteShellWord(value)
	default:
		return value
	}
}

// formatList returns items as a TOML array. Unless singleLine is set, a long array has one line for each item.
func formatList(items []string, singleLine bool) string {
	const maxWidth = 100
	list := decode.QuoteTOMLList(items)
	if singleLine || len(list) <= maxWidth {
		return list
	}
	list = "[\n"
	for _, item := range items {
		list += "  " + decode.QuoteTOML(item) + ",\n"
	}
	return list + "]"
}
