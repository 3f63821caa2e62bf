package add

import (
	"fmt"
	"strings"

	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/recipe"
)

// printRecipes lists the recipes by group, and the copies for which an update is available.
func (c command) printRecipes() error {
	recipes, err := recipe.LoadRecipes()
	if err != nil {
		return err
	}
	if c.JSON {
		return c.printer.PrintJSON(recipes)
	}
	recipes = append(recipes, &recipe.Recipe{Name: skillName, Group: "For the agent", About: "Teach Claude Code to write, test and diagnose hooks"})
	var rows [][]output.Cell
	for _, r := range recipes {
		rows = append(rows, []output.Cell{output.Cyan.NewCell(r.Name), {Text: r.About}})
	}
	table := output.NewTable(rows)
	hints := []string{"`hookify add NAME` adds one. With --dry-run it shows the parameters and the files."}
	hooksDir, _ := project.SelectHooksDir(c.workspace, c.Scope) // the list needs no hooks directory
	for index, r := range recipes {
		if index == 0 || r.Group != recipes[index-1].Group {
			c.printer.PrintLine(output.Bold.NewCell(r.Group))
		}
		c.printer.PrintRow(table, rows[index])
		if update, _ := r.PlanUpdate(hooksDir.Path); len(update) > 0 {
			hints = append(hints, fmt.Sprintf("Your copy of %s is outdated: %s Run `%s`.", r.Name, r.Update.Reason, c.formatUpdateCommand(r)))
		}
	}
	c.printer.PrintHints(hints...)
	return nil
}

func (c command) printParameters(r *recipe.Recipe) {
	c.printer.PrintLine(output.Bold.NewCell(r.Name), output.Plain.NewCell("  "+r.About))
	var rows [][]output.Cell
	for _, param := range r.Params {
		about := param.About
		if param.Choices != nil {
			about += " (" + strings.Join(param.Choices, ", ") + ")"
		}
		rows = append(rows, []output.Cell{output.Cyan.NewCell(param.Name), {Text: about}})
		if param.Default != nil {
			rows = append(rows, []output.Cell{{}, output.Dim.NewCell("default: " + strings.Join(param.Default, ", "))})
		}
	}
	c.printer.PrintTable(rows)
	c.printer.PrintLine()
}

// printNextSteps prints the recipe's note, the actions without which it cannot run, and the command that tests it.
func (c command) printNextSteps(r *recipe.Recipe) {
	c.printer.PrintLabeled(output.Dim, "note", r.Note)
	c.printer.PrintRequiredActions(install.ListRequiredActions(c.workspace, c.Scope)...)
	c.printer.PrintNextCommand("hookify test " + c.formatScopeFlag() + r.Name)
}
