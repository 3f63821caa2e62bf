// Package schema derives JSON Schemas for the files of a hooks directory from the Go types that decode them.
package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"hookify/internal/cli/hooktest"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/hook"
	"hookify/internal/workflow"
	"hookify/layout"
)

//go:generate go test -run TestCommittedSchemasAreCurrent . -update

// A Kind is one kind of file.
type Kind string

// The kinds.
const (
	Config   Kind = "config"
	Hook     Kind = "hook"
	Workflow Kind = "workflow"
	Test     Kind = "test"
)

// ListKinds returns every Kind.
func ListKinds() []Kind { return []Kind{Config, Hook, Workflow, Test} }

// ListNames returns ListKinds as strings.
func ListNames() (names []string) {
	for _, kind := range ListKinds() {
		names = append(names, string(kind))
	}
	return names
}

// A node is a schema in draft 7, the newest that TOML editors all read.
type node struct {
	Schema               string                `json:"$schema,omitempty"`
	Title                string                `json:"title,omitempty"`
	Description          string                `json:"description,omitempty"`
	Ref                  string                `json:"$ref,omitempty"`
	Type                 string                `json:"type,omitempty"`
	Enum                 []string              `json:"enum,omitempty"`
	Pattern              string                `json:"pattern,omitempty"`
	Minimum              *int                  `json:"minimum,omitempty"`
	ExclusiveMinimum     *int                  `json:"exclusiveMinimum,omitempty"`
	Items                *node                 `json:"items,omitempty"`
	MinItems             int                   `json:"minItems,omitempty"`
	Required             []string              `json:"required,omitempty"`
	Properties           map[string]*node      `json:"properties,omitempty"`
	AdditionalProperties *additionalProperties `json:"additionalProperties,omitempty"`
	AnyOf                []*node               `json:"anyOf,omitempty"`
	Definitions          map[string]*node      `json:"definitions,omitempty"`
}

// additionalProperties is the schema of the keys that a table does not list. If schema is nil, they are not allowed.
type additionalProperties struct{ schema *node }

func (o additionalProperties) MarshalJSON() ([]byte, error) {
	if o.schema == nil {
		return []byte("false"), nil
	}
	return json.Marshal(o.schema)
}

// GenerateJSON returns the kind's schema.
func (k Kind) GenerateJSON() (string, error) {
	file, ok := map[Kind]reflect.Type{
		Config: reflect.TypeFor[layout.Config](), Hook: reflect.TypeFor[hook.File](),
		Workflow: reflect.TypeFor[workflow.File](), Test: reflect.TypeFor[hooktest.File](),
	}[k]
	if !ok {
		return "", fmt.Errorf("unknown kind of file %q%s", k, diagnostic.FormatSuggestion(string(k), ListNames()))
	}
	b := builder{definitions: map[string]*node{}}
	root := b.buildTableSchema(file)
	root.Schema, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", "Hookify "+string(k), b.definitions
	if b.unmapped != nil {
		return "", fmt.Errorf("no schema is known for %v", b.unmapped)
	}
	encoded, err := json.MarshalIndent(root, "", "  ")
	return string(encoded) + "\n", err
}

// A builder follows the rules of decode.Node.DecodeInto.
type builder struct {
	definitions map[string]*node
	unmapped    []reflect.Type // the Unmarshaler types that buildCustomSchema has no case for
}

func (b *builder) buildValueSchema(t reflect.Type) *node {
	if custom := b.buildCustomSchema(t); custom != nil {
		return custom
	}
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[decode.Unmarshaler]()) {
		switch t.Kind() {
		case reflect.String:
			return &node{Type: "string"}
		case reflect.Bool:
			return &node{Type: "boolean"}
		case reflect.Int:
			return &node{Type: "integer", Minimum: new(0)}
		case reflect.Pointer:
			return b.buildValueSchema(t.Elem())
		case reflect.Slice:
			return newValueOrList(b.buildValueSchema(t.Elem()), 0)
		case reflect.Map:
			return newTableSchema(b.buildValueSchema(t.Elem()))
		case reflect.Struct:
			return b.defineSchema(strings.ToLower(t.Name()), func() *node { return b.buildTableSchema(t) })
		}
	}
	b.unmapped = append(b.unmapped, t)
	return &node{}
}

func (b *builder) buildTableSchema(t reflect.Type) *node {
	table := &node{Type: "object", Required: listRequiredKeys(t), Properties: map[string]*node{}, AdditionalProperties: &additionalProperties{}}
	for _, field := range decode.ListFields(t) {
		value := b.buildFieldSchema(field)
		if value.Ref != "" { // draft 7 ignores the siblings of $ref
			value = newAnyOf(value)
		}
		value.Description, table.Properties[field.Key] = field.Tag.Get("doc"), value
	}
	return table
}

// defineSchema calls build once for each name, and returns a reference to the result.
func (b *builder) defineSchema(name string, build func() *node) *node {
	if _, ok := b.definitions[name]; !ok {
		b.definitions[name] = nil // it may refer to itself
		b.definitions[name] = build()
	}
	return &node{Ref: "#/definitions/" + name}
}

func newAnyOf(choices ...*node) *node { return &node{AnyOf: choices} }

func newTableSchema(value *node) *node {
	return &node{Type: "object", AdditionalProperties: &additionalProperties{value}}
}

func newValueOrList(item *node, minCount int) *node {
	return newAnyOf(&node{Type: "array", Items: item, MinItems: minCount}, item)
}
