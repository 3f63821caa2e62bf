package completion

import (
	"hookify/internal/cli/install"
	"hookify/internal/cli/project"
	"hookify/internal/cli/recipe"
	"hookify/internal/cli/wizard"
	"hookify/internal/event"
)

// listValues returns the values of a placeholder such as HOOK. It runs no hook.
func listValues(placeholder string) (values []string) {
	switch placeholder {
	case "EVENT":
		return event.ListNameStrings()
	case "HOST":
		return install.ListHostNames()
	case "LANGUAGE":
		return wizard.ListLanguages()
	case "HOOK":
		return project.OpenWorkspace().LoadInventory().ListNames()
	case "RECIPE":
		return append(recipe.ListNames(), "skill")
	case "WORKFLOW", "STATE":
		for _, flow := range project.OpenWorkspace().LoadInventory().Workflows {
			if flow.Workflow != nil && placeholder == "STATE" {
				values = append(values, flow.ListStateNames()...)
			} else if flow.Workflow != nil {
				values = append(values, flow.Name)
			}
		}
	}
	return values
}
