package schema

import (
	"reflect"
	"slices"

	"hookify/internal/cli/replay"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
	"hookify/internal/workflow"
	"hookify/layout"
)

const (
	durationPattern = `^([0-9.]+ *([nuµmM]?[sS]|[mMhH]) *)+$|^[0-9.]+ *[dD]?$`
	sizePattern     = `^[0-9.]+ *([kKmMgG][iI]?[bB]|[bB])?$`
)

// buildCustomSchema returns the schema of an Unmarshaler type, or nil for any other t.
func (b *builder) buildCustomSchema(t reflect.Type) *node {
	text, boolean, positiveNumber := &node{Type: "string"}, &node{Type: "boolean"}, &node{Type: "number", ExclusiveMinimum: new(0)}
	duration := &node{Type: "string", Pattern: durationPattern}
	switch t {
	case reflect.TypeFor[*decode.Node]():
		return &node{}
	case reflect.TypeFor[decode.Duration]():
		return newAnyOf(duration, positiveNumber)
	case reflect.TypeFor[decode.Size]():
		return newAnyOf(&node{Type: "string", Pattern: sizePattern}, positiveNumber)
	case reflect.TypeFor[hook.Every]():
		return newAnyOf(&node{Type: "string", Enum: []string{"session"}}, duration, positiveNumber)
	case reflect.TypeFor[hook.Lock]():
		return newAnyOf(text, boolean)
	case reflect.TypeFor[hook.Template](), reflect.TypeFor[filter.PermissionRule](), reflect.TypeFor[decode.Time]():
		return text
	case reflect.TypeFor[hook.Rewrites]():
		return newTableSchema(text)
	case reflect.TypeFor[hook.Command](), reflect.TypeFor[filter.Matcher](), reflect.TypeFor[filter.Commands](),
		reflect.TypeFor[filter.Globs]():
		return newValueOrList(text, 1)
	case reflect.TypeFor[filter.Accesses]():
		return newValueOrList(&node{Type: "string", Enum: filter.ListAccessNames()}, 1)
	case reflect.TypeFor[filter.Locations]():
		return newValueOrList(&node{Type: "string", Enum: filter.ListLocationNames()}, 1)
	case reflect.TypeFor[filter.Fields]():
		return b.defineSchema("fields", b.buildWhenSchema)
	case reflect.TypeFor[replay.Assignments]():
		return newAnyOf(append(newValueOrList(text, 0).AnyOf, &node{Type: "object"})...)
	case reflect.TypeFor[layout.Sources]():
		return newValueOrList(text, 0)
	case reflect.TypeFor[layout.ProjectTables]():
		return newTableSchema(b.buildValueSchema(reflect.TypeFor[layout.ProjectOverrides]()))
	case reflect.TypeFor[layout.Tables]():
		return newTableSchema(b.buildValueSchema(reflect.TypeFor[hook.Settings]()))
	}
	return nil
}

// buildWhenSchema returns the schema of a when table. It lists event.FieldNames for completion; any other key is a payload path.
func (b *builder) buildWhenSchema() *node {
	regexes := newValueOrList(&node{Type: "string"}, 1)
	nested := b.buildValueSchema(reflect.TypeFor[filter.Fields]())
	table := newTableSchema(newAnyOf(slices.Concat(regexes.AnyOf, []*node{{Type: "boolean"}, {Type: "number"}, nested})...))
	table.Properties = map[string]*node{}
	for _, name := range event.FieldNames {
		table.Properties[name] = regexes
	}
	return table
}

// buildFieldSchema returns the schema of field, restricted to its allowed values if its type does not imply them.
func (b *builder) buildFieldSchema(field decode.Field) *node {
	events := &node{Type: "string", Enum: listEventNames()}
	switch isText := field.Type.Kind() == reflect.String; {
	case isText && field.GetEnumValues() != nil:
		return &node{Type: "string", Enum: field.GetEnumValues()}
	case isText && field.Key == "event":
		return b.defineSchema("event", func() *node { return events })
	case field.Key == "disabled_events":
		return newValueOrList(b.defineSchema("event", func() *node { return events }), 0)
	case field.Key == "event":
		table := &node{Type: "object", Properties: map[string]*node{}, AdditionalProperties: &additionalProperties{}}
		for _, name := range events.Enum {
			table.Properties[name] = b.buildValueSchema(reflect.TypeFor[hook.Settings]())
		}
		return table
	}
	return b.buildValueSchema(field.Type)
}

// listEventNames returns the directory names and Claude Code's names of all events.
func listEventNames() []string {
	names := append(event.ListNameStrings(), "session_start", "stop")
	for _, spec := range event.Specs {
		names = append(names, spec.ClaudeName)
	}
	return names
}

func listRequiredKeys(t reflect.Type) []string {
	switch t {
	case reflect.TypeFor[workflow.File]():
		return []string{"state"}
	case reflect.TypeFor[workflow.State]():
		return []string{"name"}
	}
	return nil
}
