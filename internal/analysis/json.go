package analysis

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"path/filepath"
)

// A Summary is the form of a Call that scripts and `hookify replay` receive.
type Summary struct {
	Commands []CommandSummary `json:"commands"`
	Reads    []string         `json:"reads"`
	Writes   []string         `json:"writes"`
	ReadOnly bool             `json:"read_only"`
	Complete bool             `json:"complete"`
}

// A CommandSummary is one element of Summary.Commands.
type CommandSummary struct {
	Text      string          `json:"text"`
	Program   string          `json:"program"`
	Arguments []string        `json:"arguments"`
	Options   []OptionSummary `json:"options"`
	Operands  []string        `json:"operands"`
	Directory string          `json:"directory"`
	Branch    string          `json:"branch"`
	Reads     []string        `json:"reads"`
	Writes    []string        `json:"writes"`
	Remote    bool            `json:"remote"`
	Certain   bool            `json:"certain"`
}

// An OptionSummary is one element of CommandSummary.Options.
type OptionSummary struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// BuildSummary returns the commands and files of the call. Paths are absolute, clean and unique.
func (c *Call) BuildSummary() Summary {
	summary := Summary{ReadOnly: c.IsReadOnly(), Complete: c.HasCompleteFiles()}
	summary.Reads, summary.Writes = partitionPaths(c.ListFiles())
	for _, command := range c.Commands {
		if len(command.Words) > 0 {
			summary.Commands = append(summary.Commands, command.buildSummary())
		}
	}
	return summary
}

// FormatJSON returns BuildSummary as one line of JSON.
func (c *Call) FormatJSON() string {
	encoded, _ := json.Marshal(c.BuildSummary(), jsontext.AllowInvalidUTF8(true)) // strings and booleans cannot fail
	return string(encoded)
}

func (c *Command) buildSummary() CommandSummary {
	summary := CommandSummary{
		Text: c.Text, Program: c.GetName(), Arguments: listTexts(c.Words[1:]), Operands: listTexts(c.Operands),
		Directory: c.Directory, Branch: c.GetBranch(), Remote: c.Remote, Certain: !c.Guessed && !HasUnknownWord(c.Words),
	}
	summary.Reads, summary.Writes = partitionPaths(c.ListFiles())
	for _, option := range c.Options {
		summary.Options = append(summary.Options, OptionSummary{option.Name, option.Value.Text})
	}
	return summary
}

// partitionPaths returns the clean paths of the reads and of the writes in files, each without duplicates.
func partitionPaths(files []FileAccess) (reads, writes []string) {
	isRead, isWritten := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		path := filepath.Clean(file.Path)
		if file.Operation.IsWrite() && !isWritten[path] {
			isWritten[path] = true
			writes = append(writes, path)
		} else if !file.Operation.IsWrite() && !isRead[path] {
			isRead[path] = true
			reads = append(reads, path)
		}
	}
	return reads, writes
}
