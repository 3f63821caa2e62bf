package status

import (
	"cmp"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
)

// RunList prints one line for each hook and workflow. Unlike RunStatus it reads neither the journal nor the hosts' settings.
func RunList(asJSON bool) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	hooks := listHookStatuses(w, w.LoadInventory())
	if asJSON {
		return p.PrintJSON(hooks)
	}
	if len(hooks) == 0 {
		p.Printf("There are no hooks. `hookify add` lists recipes, and `hookify new` creates a hook.")
	}
	var rows [][]output.Cell
	for _, h := range hooks {
		detail := output.Dim.NewCell(output.FormatOneLine(cmp.Or(h.Description, h.Filter), 200))
		switch {
		case h.SkipReason != "":
			detail = output.Yellow.NewCell(h.SkipReason)
		case h.Invalid:
			detail = output.Red.NewCell("invalid; see `hookify status`")
		}
		rows = append(rows, []output.Cell{{Text: h.Name}, h.formatActions(), detail})
	}
	p.PrintTable(rows)
	return nil
}
