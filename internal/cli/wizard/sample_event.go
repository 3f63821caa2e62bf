package wizard

import (
	"cmp"
	"slices"
	"strings"

	"hookify/internal/cli/replay"
	"hookify/internal/cli/sample"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
)

// buildSampleInputs returns one event for each command pattern or glob of h, and at least one.
func buildSampleInputs(h *hook.Hook) (inputs []replay.Input) {
	var files []string
	for _, glob := range h.Paths {
		if !glob.Negated {
			files = append(files, sample.GeneratePath(glob.Text))
		}
	}
	for _, pattern := range h.Commands {
		if !pattern.Negated {
			inputs = append(inputs, replay.Input{File: cmp.Or(files...), Command: sample.GenerateCommand(pattern.Text)})
		}
	}
	if inputs == nil {
		inputs = make([]replay.Input, max(1, len(files)))
		for i, file := range files {
			inputs[i].File = file
		}
	}
	for i := range inputs {
		inputs[i].Event = string(h.Event)
		satisfyFields(&inputs[i], h.When)
		satisfyMatcher(&inputs[i], h)
	}
	return inputs
}

func satisfyFields(input *replay.Input, fields filter.Fields) {
	targets := map[string]*string{
		"command": &input.Command, "file": &input.File, "content": &input.Content, "prompt": &input.Prompt,
		"message": &input.Message, "output": &input.Output, "host": &input.Host,
	}
	for _, field := range fields {
		text := sample.GenerateRegexMatch(field.Regexes[0].Text)
		switch target := targets[field.Name]; {
		case target != nil:
			if ok, _ := field.Regexes[0].MatchesText(*target); !ok {
				*target = strings.TrimSpace(*target + " " + text)
			}
		case field.Name == "skill":
			input.Tool = "Skill"
			input.Set = append(input.Set, "tool_input.skill="+text)
		case field.Name == "old_content":
			input.Tool = "Edit"
			input.Set = append(input.Set, "tool_input.old_string="+text)
		case !slices.Contains(event.FieldNames, field.Name):
			input.Set = append(input.Set, field.Name+"="+text)
		}
	}
}

// satisfyMatcher sets the field of input that the matcher of h tests, and the command or file that its tool requires.
func satisfyMatcher(input *replay.Input, h *hook.Hook) {
	value := strings.ReplaceAll(sample.GenerateRegexMatch(h.Match.Text), " ", sample.WildcardText)
	if h.Match.Names != nil {
		value = h.Match.Names[0]
	}
	if field := h.Event.GetSpec().MatcherField; !isToolEvent(h.Event) {
		if value != "" {
			input.Set = append(input.Set, field+"="+value)
		}
		return
	}
	defaultTool := "Bash"
	if input.Command == "" && input.File+input.Content != "" {
		defaultTool = "Edit"
	}
	if ok, _ := h.Match.MatchesValue(defaultTool); !ok {
		input.Tool = value
	}
	switch cmp.Or(input.Tool, defaultTool) {
	case "Bash":
		input.Command = cmp.Or(input.Command, "ls")
	case "Edit", "Write", "Read":
		input.File = cmp.Or(input.File, sample.WildcardText+".txt")
	}
}

func isToolEvent(name event.Name) bool { return name.GetSpec().MatcherField == "tool_name" }

// getMatchTarget returns the field of input that Draft.Example replaces.
func getMatchTarget(input *replay.Input) *string {
	switch block := event.Name(input.Event).GetSpec().BlockEffect; {
	case input.Content != "":
		return &input.Content
	case input.File != "":
		return &input.File
	case input.Command != "":
		return &input.Command
	case block == event.DropsPrompt:
		return &input.Prompt
	default:
		return &input.Message
	}
}
