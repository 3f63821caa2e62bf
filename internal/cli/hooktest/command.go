package hooktest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/diagnostic"
	"hookify/internal/workspace"
	"hookify/layout"
)

// Options are the flags of `hookify test`.
type Options struct{ User, JSON bool }

// A testResult is the result of one case, or the error of a file that cannot be loaded.
type testResult struct {
	Location   string    `json:"location"`
	Name       string    `json:"name,omitempty"`
	Passed     bool      `json:"passed"`
	SkipReason string    `json:"skip_reason,omitempty"`
	Error      string    `json:"error,omitempty"`
	Mismatch   *Mismatch `json:"mismatch,omitempty"`

	origin string
}

// RunCommand runs the cases whose location or name contains one of names, or all cases if there are no names. It returns
// output.ExitError(1) if one fails.
func RunCommand(ctx context.Context, names []string, options Options) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	if options.User {
		w.Project = nil
		w.AcceptsPackage = func(*workspace.Package) bool { return false }
	} else {
		w.User = nil
	}
	if len(w.ListAllHooksDirs()) == 0 {
		return project.NewNoHooksDirError(options.User)
	}
	results := []testResult{}
	var failureCount, skipCount int
	runTestFiles(ctx, w, names, func(result testResult) {
		results = append(results, result)
		if !result.Passed {
			failureCount++
		} else if result.SkipReason != "" {
			skipCount++
		}
		if !options.JSON {
			result.printResult(p)
		}
	})
	switch {
	case len(results) == 0 && names != nil:
		return errors.New("no case has such a name")
	case options.JSON:
		if err := p.PrintJSON(results); err != nil {
			return err
		}
	case len(results) == 0:
		p.Printf("There are no cases. `hookify replay ... --save` creates one.")
	default:
		p.PrintLine()
		summary := output.Bold.FormatCell("%d passed, %d failed", len(results)-failureCount-skipCount, failureCount)
		if skipCount > 0 {
			summary.Text += fmt.Sprintf(", %d skipped", skipCount)
		}
		p.PrintLine(summary)
	}
	if failureCount > 0 {
		return output.ExitError(1)
	}
	return nil
}

// runTestFiles runs the cases serially, since their hooks may share files, and passes each result to report.
func runTestFiles(ctx context.Context, w *workspace.Workspace, names []string, report func(testResult)) {
	inventory := w.LoadInventory()
	for _, d := range inventory.Diagnostics {
		if d.Severity == diagnostic.Error && len(names) == 0 {
			report(testResult{Location: d.FormatLocation(), Error: d.FormatMessage()})
		}
	}
	for _, dir := range w.ListAllHooksDirs() {
		for _, path := range dir.ListTOMLFiles(layout.TestsDir) {
			cases, err := LoadCases(path)
			for _, d := range diagnostic.ConvertErrors(err) {
				d.Name = dir.GetNameOfPath(path)
				report(testResult{Location: d.FormatLocation(), Error: d.FormatMessage()})
				cases = nil
			}
			for _, c := range cases {
				location := fmt.Sprintf("%s:%d", dir.GetNameOfPath(path), c.Line)
				if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(location+" "+c.Name, name) }) {
					result := c.runInHooksDir(ctx, w, inventory, dir)
					result.Location = location
					report(result)
				}
			}
		}
	}
}

// runInHooksDir runs c, a case of dir. It skips an inherited case whose hook is disabled, since the project cannot edit it.
func (c *Case) runInHooksDir(ctx context.Context, w *workspace.Workspace, inventory *workspace.Inventory, dir *layout.HooksDir) testResult {
	result := testResult{Name: c.Name, Passed: true, origin: dir.Origin}
	if dir.Parent != nil {
		for _, h := range c.ListTestedHooks(inventory, dir) {
			if h.SkipReason != "" {
				result.SkipReason = h.Name + ": " + h.SkipReason
				return result
			}
		}
	}
	c.bindToHooksDir(inventory, dir)
	result.Mismatch = c.RunCase(ctx, w)
	result.Passed = result.Mismatch == nil
	return result
}

func (r testResult) printResult(p *output.Printer) {
	if r.SkipReason != "" {
		p.PrintLine(output.Dim.FormatCell("- %s  %s", r.Name, r.SkipReason))
		return
	}
	if r.Passed {
		location := output.Dim.NewCell("")
		if r.origin != "" {
			location.Text = "  " + r.Location
		}
		p.PrintLine(output.Green.NewCell("✓ "), output.Plain.NewCell(r.Name), location)
		return
	}
	p.PrintLine(output.Red.NewCell("✗ "), output.Plain.NewCell(strings.TrimSpace(r.Name+"  "+r.Location)))
	p.PrintBlock(output.Cell{Text: "    "}, output.Red, r.Error, 0)
	if m := r.Mismatch; m != nil {
		if m.Step > 0 {
			p.PrintLine(output.Dim.NewCell("    step      "), output.Plain.FormatCell("%d", m.Step))
		}
		p.PrintBlock(output.Dim.NewCell("    expected  "), output.Green, m.Expected, 0)
		p.PrintBlock(output.Dim.NewCell("    actual    "), output.Red, m.Actual, 0)
		p.AddIndent("    ").PrintRecords(m.Records, 8)
		p.PrintLine()
	}
}
