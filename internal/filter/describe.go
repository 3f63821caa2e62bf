package filter

import (
	"fmt"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/filter/pattern"
)

// DescribeConditions returns the filter's conditions at the event with that name in English, or "" if it has none.
func (f *Filter) DescribeConditions(name event.Name) string {
	parts := f.listDescriptions(name)
	if len(f.Access) > 0 {
		parts = append(parts, "access is "+joinFormatted(f.Access, " or ", analysis.Operation.String))
	}
	if f.Recursive {
		parts = append(parts, "target is a whole directory")
	}
	if len(f.Location) > 0 {
		parts = append(parts, "location is "+joinFormatted(f.Location, " or ", func(location Location) string { return string(location) }))
	}
	if f.If.Text != "" {
		parts = append(parts, "the call is "+f.If.Text)
	}
	description := strings.Join(parts, " and ")
	if exclusions := f.Unless.listDescriptions(name); len(exclusions) > 0 {
		description = strings.TrimPrefix(description+", unless "+strings.Join(exclusions, " or "), ", ")
	}
	return description
}

func (c *Conditions) listDescriptions(name event.Name) (parts []string) {
	matcherField := strings.TrimSuffix(name.GetSpec().MatcherField, "_name")
	if c.Match.regex != nil {
		parts = append(parts, matcherField+" matches /"+c.Match.Text+"/")
	} else if c.Match.Text != "" {
		parts = append(parts, matcherField+" is "+strings.Join(c.Match.Names, " or "))
	}
	fileFormat, commandFormat := "file is %s", "command is %s"
	if name == event.PostRequest {
		fileFormat, commandFormat = "%s was edited", "%s has succeeded since"
	}
	if len(c.Paths) > 0 {
		globs := joinFormatted(c.Paths, " or ", func(glob Glob) string { return glob.Text })
		parts = append(parts, fmt.Sprintf(fileFormat, strings.ReplaceAll(globs, " or !", " but not ")))
	}
	if len(c.Commands) > 0 {
		patterns := joinFormatted(c.Commands, " or ", func(command *pattern.Pattern) string { return "`" + command.Text + "`" })
		parts = append(parts, fmt.Sprintf(commandFormat, strings.ReplaceAll(patterns, " or `!", " but not `")))
	}
	var fields []string
	for _, field := range c.When {
		for _, regex := range field.Regexes {
			fields = append(fields, field.Name+" matches /"+regex.Text+"/")
		}
	}
	if fields != nil {
		parts = append(parts, strings.Join(fields, " and "))
	}
	return parts
}

func joinFormatted[T any](items []T, separator string, formatItem func(T) string) string {
	texts := make([]string, len(items))
	for index, item := range items {
		texts[index] = formatItem(item)
	}
	return strings.Join(texts, separator)
}
