package translate

import (
	"strings"

	"hookify/internal/rawjson"
)

// An Alias pairs a host's name for an event, tool, field or value with Claude Code's.
type Alias struct {
	Native, Claude string
	Fields         Aliases // of a tool's input
}

// Aliases is a lookup table. A name that it does not list translates to itself.
type Aliases []Alias

func (a Aliases) findByNative(name string) Alias {
	for _, alias := range a {
		if alias.Native == name {
			return alias
		}
	}
	return Alias{Native: name, Claude: name}
}

// ToClaude returns Claude Code's equivalent of the host's name.
func (a Aliases) ToClaude(name string) string { return a.findByNative(name).Claude }

// ToNative returns the host's equivalent of Claude Code's name.
func (a Aliases) ToNative(name string) string {
	for _, alias := range a {
		if alias.Claude == name {
			return alias.Native
		}
	}
	return name
}

// RenameKeys returns a copy of object whose native keys have Claude Code's names.
func (a Aliases) RenameKeys(object rawjson.Members) rawjson.Members {
	for _, alias := range a {
		object = object.RenameKey(alias.Native, alias.Claude)
	}
	return object
}

// FormatNativeInput translates a rewritten input of Claude Code's tool name to the host's fields. An empty input stays
// empty.
func (a Aliases) FormatNativeInput(name, input string) string {
	for _, tool := range a {
		if tool.Claude == name && input != "" {
			members := rawjson.ParseMembers(input)
			for _, field := range tool.Fields {
				members = members.RenameKey(field.Claude, field.Native)
			}
			return members.FormatJSON()
		}
	}
	return input
}

// FormatMCPName returns Claude Code's name for a tool of an MCP server.
func FormatMCPName(server, tool string) string { return "mcp__" + server + "__" + tool }

func isMCPTool(name string) bool { return strings.HasPrefix(name, "mcp__") }
