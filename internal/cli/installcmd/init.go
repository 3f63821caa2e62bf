package installcmd

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/cli/importer"
	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/recipe"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/layout"
)

// The recipes of a new hooks directory. The optional guards interrupt more calls, so they require consent.
var (
	starterRecipes = [...]string{"snapshot", "no-force-push"}
	optionalGuards = [...]string{"destructive", "protect-secrets"}
)

// RunInit creates the project's hooks directory if it has none, registers hookify with its hosts and trusts it. If
// acceptGuards is set, it adds the optional guards without prompting.
func RunInit(acceptGuards bool) error {
	p, w := output.NewStdoutPrinter(), project.OpenWritableWorkspace()
	hosts := install.DetectHosts(w)
	// Invalid settings must fail the command before it creates anything.
	if _, err := install.PlanInstall(w, hosts, host.Project); err != nil {
		return err
	}
	var declined []string
	if w.Project == nil {
		var err error
		declined, err = createHooksDir(p, filepath.Join(w.Root.Dir, layout.HooksDirName), acceptGuards)
		if err != nil {
			return err
		}
		w = workspace.OpenWorkspace(w.Root.Dir)
	} else {
		printProjectHooks(p, w)
	}
	plan, err := install.PlanInstall(w, hosts, host.Project)
	if err != nil {
		return err
	}
	if err := applyInstallation(p, w, plan); err != nil {
		return err
	}
	if err := grantTrust(p, w); err != nil {
		return err
	}
	p.PrintHints(append(declined, importer.ListHints(w)...)...)
	p.PrintNextCommand(`hookify replay pre_tool_use --command "git push --force"`)
	return nil
}

// createHooksDir copies the starter recipes and the accepted guards to dir. It returns a hint for each other guard.
func createHooksDir(p *output.Printer, dir string, acceptGuards bool) (hints []string, err error) {
	var recipes []*recipe.Recipe
	for _, name := range slices.Concat(starterRecipes[:], optionalGuards[:]) {
		loaded, err := recipe.LoadRecipe(name)
		if err != nil {
			return nil, err
		}
		isAccepted := slices.Contains(starterRecipes[:], name) || acceptGuards || output.IsInteractive() && output.PromptConfirmation(loaded.About+" ("+name+")?")
		if isAccepted {
			recipes = append(recipes, loaded)
		} else {
			hints = append(hints, loaded.About+": `hookify add "+name+"`")
		}
	}
	var names []string
	for _, selected := range recipes {
		plan, err := selected.PlanCopy(dir, "")
		if err == nil && slices.Contains(starterRecipes[:], selected.Name) {
			err = p.ApplyPlan(plan)
		} else if err == nil { // a guard has a file for each category, too many to list
			_, err = plan.ApplyChanges()
		}
		if err != nil {
			return nil, err
		}
		names = append(names, selected.Name)
	}
	p.PrintLabeled(output.Green, "installed", strings.Join(names, ", "))
	return hints, install.WriteGitIgnore(dir)
}
