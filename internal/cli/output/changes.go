package output

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"hookify/internal/changeset"
)

// PrintLabeled prints each text beside label, in the column layout of PrintChange.
func (p *Printer) PrintLabeled(style Style, label string, texts ...string) {
	for _, text := range texts {
		p.PrintBlock(style.FormatCell("%-10s ", label), Plain, text, 0)
	}
}

// PrintChange reports one completed change, such as "created    .hookify/config.toml".
func (p *Printer) PrintChange(verb, path string) {
	p.PrintLine(Green.FormatCell("%-10s ", verb), Cell{Plain, FormatPath(path)})
}

// ApplyPlan applies plan and reports each applied change.
func (p *Printer) ApplyPlan(plan changeset.Plan) error {
	applied, err := plan.ApplyChanges()
	for _, change := range applied {
		p.PrintChange(change.GetVerb(), change.Path)
	}
	return err
}

// ApplyOrPreviewPlan calls PrintDiffs if dryRun is set, and otherwise ApplyPlan.
func (p *Printer) ApplyOrPreviewPlan(plan changeset.Plan, dryRun bool) error {
	if dryRun {
		p.PrintDiffs(plan)
		return nil
	}
	return p.ApplyPlan(plan)
}

// PrintDiffs prints each change in plan as a unified diff.
func (p *Printer) PrintDiffs(plan changeset.Plan) {
	styles := map[byte]Style{'+': Green, '-': Red, '@': Cyan}
	for _, change := range plan {
		name := FormatPath(change.Path)
		for line := range strings.Lines(string(diff.Diff(name, []byte(change.Old), name, []byte(change.New)))) {
			p.PrintLine(Cell{styles[line[0]], strings.TrimRight(line, "\r\n")})
		}
	}
}

// PrintRequiredActions prints the steps that the user must still take, each labeled "to do".
func (p *Printer) PrintRequiredActions(actions ...string) {
	p.PrintLabeled(Yellow, "to do", actions...)
}

// PrintHints prints each hint as a paragraph.
func (p *Printer) PrintHints(hints ...string) {
	for _, hint := range hints {
		p.PrintLine()
		p.PrintBlock(Cell{}, Plain, hint, 0)
	}
}

// PrintNextCommand suggests commandLine as the next command to run.
func (p *Printer) PrintNextCommand(commandLine string) {
	p.PrintLine()
	p.PrintLine(Cell{Plain, "Try it:  "}, Cell{Bold, commandLine})
}
