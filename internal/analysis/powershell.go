package analysis

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis/powershell"
	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
)

// walkPowerShell walks s.source as PowerShell.
func (a *analyzer) walkPowerShell(s scope) (stream, error) {
	script, isSimple, err := powershell.Parse(s.source)
	if err != nil {
		return stream{}, err
	}
	if !isSimple {
		a.markPartial()
	}
	return a.walkPipelines(script, s), nil
}

func (a *analyzer) walkPipelines(script powershell.Script, s scope) stream {
	s.depth++
	firstProven := len(script) - 1
	for firstProven > 0 && script[firstProven].AfterAnd {
		firstProven--
	}
	output := stream{exact: true}
	for i, pipeline := range script {
		if !a.spendWords(1) || !a.checkDepth(s.depth) {
			break
		}
		a.hasBackgroundJob = a.hasBackgroundJob || pipeline.Background
		inner := s
		inner.proven = s.proven && i >= firstProven && !pipeline.AfterOr && !pipeline.Background
		output = a.concatenateStreams(output, a.walkPowerShellPipeline(pipeline, inner), s)
	}
	return output
}

func (a *analyzer) walkPowerShellPipeline(pipeline powershell.Pipeline, s scope) stream {
	s.captured = s.captured || pipeline.Variable != ""
	output := walkStages(len(pipeline.Commands), false, s, func(index int, inner scope) stream {
		return a.walkPowerShellCommand(pipeline.Commands[index], inner)
	})
	if pipeline.Variable == "" {
		return output
	}
	a.variables.setVariable(strings.TrimPrefix(pipeline.Variable, "env:"), a.listObjects(output, "$"+pipeline.Variable))
	return stream{exact: true}
}

// listObjects returns the objects in output. If they are unknown, it returns one unknown element written as text.
func (a *analyzer) listObjects(output stream, text string) value {
	switch {
	case output.exact:
		return a.splitField(output.content, "\n")
	case output.search != nil:
		return value{newNonEmptyField(text, &stream{search: output.search})}
	}
	return value{newUnknownField(text)}
}

func (a *analyzer) walkPowerShellCommand(node powershell.Command, s scope) stream {
	var redirected redirections
	for _, redirect := range node.Redirects {
		for _, word := range a.expandPowerShellWords([]powershell.Word{redirect.Target}, s) {
			a.redirectToFile(&redirected, word, redirect.IsStdout, redirect.Appends, &s)
		}
	}
	text := s.source[node.Start:node.End]
	if node.Kind == powershell.Keyword && a.walkForeach(node.Words, s) {
		return stream{}
	}
	words := a.expandPowerShellWords(node.Words, s)
	if len(words) > 0 && node.Kind == powershell.Method {
		words[0].Text = strings.Replace(strings.ToLower(words[0].Text), "[system.", "[", 1)
		for i := range words {
			words[i].continuesList = false
		}
	}
	if len(words) > 0 && (node.Kind == powershell.Invocation || node.Kind == powershell.Method) {
		command := &Command{Words: words, Text: text, Outputs: redirected.outputs, targets: a.buildRedirectionTargets(redirected, s)}
		s.nested = true // the words are PowerShell's, also below a wrapper
		return a.redirectOutput(a.runCommand(command, s), redirected)
	}
	a.addRedirections(text, redirected, s)
	a.call.readOnly = a.call.readOnly && node.Kind == powershell.Keyword
	return a.redirectOutput(evaluateExpression(words), redirected)
}

// evaluateExpression returns the value of a list of values, which + may concatenate.
func evaluateExpression(words []Word) stream {
	if len(words) == 1 && words[0].origin != nil {
		return *words[0].origin
	}
	var content field
	for i, word := range words {
		switch {
		case word.Text == "+":
			continue
		case word.continuesList:
			content = append(content, segment{text: "\n"})
		case i > 0 && words[i-1].Text != "+":
			return stream{}
		}
		content = append(content, word.getField()...)
	}
	return newLineStream(content)
}

// walkForeach unrolls words if they have the form foreach ($name in ITEMS) {...}, and reports whether they do.
func (a *analyzer) walkForeach(words []powershell.Word, s scope) bool {
	if len(words) != 3 || !strings.EqualFold(words[0].GetBareText(), "foreach") || len(words[1].Parts) != 1 || len(words[2].Parts) != 1 {
		return false
	}
	header := slices.Clone(words[1].Parts[0].Script)
	if len(header) != 1 || len(header[0].Commands[0].Words) < 3 || len(header[0].Commands[0].Words[0].Parts) != 1 {
		return false
	}
	header[0].Commands = slices.Clone(header[0].Commands)
	first := &header[0].Commands[0]
	name := first.Words[0].Parts[0].Text
	first.Words = first.Words[2:]
	if first.Words[0].GetBareText() != "" {
		first.Kind = powershell.Invocation
	}
	s.proven = false
	captured := s
	captured.captured = true
	items := a.listObjects(a.walkPipelines(header, captured), "$"+name)
	a.unrollLoop(name, items, s, func(inner scope) stream { return a.walkPipelines(words[2].Parts[0].Script, inner) })
	return true
}

func (a *analyzer) expandPowerShellWords(nodes []powershell.Word, s scope) (words []Word) {
	for _, node := range nodes {
		builder := fieldBuilder{budget: &a.budget}
		for i, part := range node.Parts {
			for j, element := range a.expandPowerShellPart(part, i == 0, s) {
				if j > 0 {
					builder.endField()
				}
				builder.addSegments(element...)
			}
		}
		builder.endField()
		for i, element := range builder.fields {
			word := element.buildWord()
			word.continuesList = node.ContinuesList || i > 0
			word.source = s.getSourceRange(node.Start, node.End)
			if written := s.source[node.Start:node.End]; !word.Unknown && strings.ContainsAny(written, "$~(") {
				word.Written = strings.Trim(written, `"'`)
			}
			words = append(words, word)
		}
	}
	return words
}

func (a *analyzer) expandPowerShellPart(part powershell.Part, isFirst bool, s scope) value {
	inner := s.withoutProof()
	inner.stdin = stream{}
	switch part.Kind {
	case powershell.Bare, powershell.Quoted:
		if isFirst && (part.Text == "~" || strings.HasPrefix(part.Text, "~/") || strings.HasPrefix(part.Text, `~\`)) {
			return value{newLiteralField(fsutil.GetHomeDir() + part.Text[1:])}
		}
		return value{newLiteralField(part.Text)}
	case powershell.Variable:
		name := strings.TrimPrefix(part.Text, "env:")
		if name == "home" || name == "pwd" {
			name = strings.ToUpper(name)
		}
		if alternatives := a.lookupVariable(name); len(alternatives) > 0 {
			return alternatives[0]
		}
		if name == "true" || name == "false" {
			return value{newLiteralField("$" + name)}
		}
		return value{newUnknownField("$" + part.Text)}
	case powershell.Group:
		inner.captured = true
		return a.listObjects(a.walkPipelines(part.Script, inner), part.Text)
	case powershell.Block:
		a.unrollLoop("_", a.listObjects(s.stdin, "$_"), inner, func(inner scope) stream { return a.walkPipelines(part.Script, inner) })
	}
	return value{newNonEmptyField(part.Text, nil)}
}

// applyItemName adds the write of Rename-Item, whose new name is relative to the parent of the item, or of
// New-Item -Name.
func (v *invocation) applyItemName() {
	if v.syntax.Name == "New-Item" {
		if option := v.command.FindOption("-Name"); option != nil {
			v.addTargets(joinPath(v.listValues(program.Write), option.Value), Target{Operation: Write})
			v.values = nil
		}
		return
	}
	items, names := v.listValues(program.Move), v.listValues(program.Text)
	if option := v.command.FindOption("-NewName"); option != nil {
		names = []Word{option.Value}
	}
	if len(items) > 0 && len(names) > 0 {
		parent := filepath.Dir(strings.ReplaceAll(items[0].getKnownText(), `\`, "/"))
		v.addTargets(joinPath([]Word{{Text: parent}}, names[0]), Target{Operation: Write})
	}
}

// decodePowerShellCommand adds the value of -EncodedCommand, which is UTF-16LE in base64, as an argument with the role Code.
func (v *invocation) decodePowerShellCommand() {
	option := v.command.FindOption("-EncodedCommand")
	if option == nil {
		return
	}
	if decoded, err := base64.StdEncoding.DecodeString(option.Value.Text); err == nil {
		code := fsutil.NormalizeText("\xff\xfe" + string(decoded))
		v.values = append(v.values, argument{Word: Word{Text: code}, role: program.Code, isOption: true})
	}
}

// applyStartProcess starts the program of Start-Process with its argument list.
func (v *invocation) applyStartProcess() {
	var words []Word
	for _, word := range v.listValues(program.Path) {
		words = append(words, mapSlice(v.splitField(word.getField(), whitespace), field.buildWord)...)
	}
	if option := v.command.FindOption("-FilePath"); option == nil && len(v.positional) > 0 && v.command.HasOption("-ArgumentList") {
		words = append([]Word{v.positional[0]}, words[:max(0, len(words)-1)]...)
	}
	v.startCommand(words)
}

// applyCmd walks the command line of cmd /c as PowerShell, which has aliases for its file commands. /s becomes
// -Recurse, and other switches are dropped.
func (v *invocation) applyCmd() {
	start := slices.IndexFunc(v.positional, func(word Word) bool { return containsField("/c /k //c //k", strings.ToLower(word.Text)) })
	if start < 0 {
		v.command.Interactive = !v.scope.stdin.connected
		return
	}
	var converted []string
	for text := range strings.FieldsSeq(strings.Join(listTexts(v.positional[start+1:]), " ")) {
		switch {
		case strings.EqualFold(text, "/s"):
			converted = append(converted, "-Recurse")
		case len(text) != 2 || text[0] != '/':
			converted = append(converted, text)
		}
	}
	v.markPartial()
	v.runScript(Word{Text: strings.Join(converted, " ")}, PowerShell)
}
