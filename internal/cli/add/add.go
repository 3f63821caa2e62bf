// Package add implements `hookify add`, which copies a recipe or the hook-creator skill.
package add

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/recipe"
	"hookify/internal/diagnostic"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/plugin"
)

// skillName is the argument that selects the hook-creator skill instead of a recipe.
const skillName = "skill"

// The values of Options.Existing.
const (
	keepCopy    = "keep"
	replaceCopy = "replace"
	besideCopy  = "beside"
	updateCopy  = "update"
)

// Options are the flags of the command.
type Options struct {
	Scope    host.Scope
	Set      []string // parameter assignments
	Existing string   // what to do with a copy that differs; "" asks in a terminal and otherwise keeps it
	DryRun   bool
	JSON     bool
}

type command struct {
	Options
	printer   *output.Printer
	workspace *workspace.Workspace
}

// RunCommand adds the recipe name, or lists the recipes if name is "".
func RunCommand(name string, options Options) error {
	c := command{options, output.NewStdoutPrinter(), project.OpenWritableWorkspace()}
	choices := []string{keepCopy, replaceCopy, besideCopy, updateCopy}
	names := append(recipe.ListNames(), skillName)
	switch {
	case c.Existing != "" && !slices.Contains(choices, c.Existing):
		return fmt.Errorf("--existing cannot be %q%s", c.Existing, diagnostic.FormatSuggestion(c.Existing, choices))
	case name == "" && len(c.Set) > 0:
		return errors.New("--set needs a recipe; `hookify add` lists them")
	case name == "":
		return c.printRecipes()
	case !slices.Contains(names, name):
		return fmt.Errorf("unknown recipe %q%s", name, diagnostic.FormatSuggestion(name, names))
	case c.JSON:
		return errors.New("--json applies only to the list of recipes; write `hookify add --json`")
	case c.Existing == updateCopy && len(c.Set) > 0:
		return errors.New("--existing update keeps the parameters of the copy; omit --set")
	case name == skillName:
		return c.addSkill()
	}
	return c.addRecipe(name)
}

func (c command) addRecipe(name string) error {
	r, err := recipe.LoadRecipe(name)
	if err != nil {
		return err
	}
	if err := r.SetParameters(c.Set); err != nil {
		return err
	}
	hooksDir, err := project.SelectHooksDir(c.workspace, c.Scope)
	if err != nil {
		return err
	}
	if c.DryRun {
		c.printParameters(r)
	}
	plan, err := c.planRecipe(r, hooksDir.Path)
	if err == nil {
		err = c.printer.ApplyOrPreviewPlan(plan, c.DryRun)
	}
	if err != nil || c.DryRun || len(plan) == 0 {
		return err
	}
	if err := install.WriteGitIgnore(hooksDir.Path); err != nil {
		return err
	}
	if c.Scope != host.User {
		c.workspace = workspace.OpenWorkspace(c.workspace.Root.Dir)
	}
	c.printNextSteps(r)
	return nil
}

// planRecipe returns the changes to make. If there are none, it has printed why.
func (c command) planRecipe(r *recipe.Recipe, hooksDir string) (changeset.Plan, error) {
	update, err := r.PlanUpdate(hooksDir)
	if err != nil {
		return nil, err
	}
	if len(update) > 0 && len(c.Set) == 0 && (c.Existing == "" || c.Existing == updateCopy) {
		return c.offerUpdate(r, update), nil
	}
	suffix := ""
	if c.Scope == host.Local {
		suffix = ".local"
	}
	plan, err := r.PlanCopy(hooksDir, suffix)
	if err != nil {
		return nil, err
	}
	return c.resolveConflicts(r.Name, plan, func() (changeset.Plan, error) { return r.PlanNumberedCopy(hooksDir, suffix) })
}

// offerUpdate returns update if the user accepts it, and otherwise nil.
func (c command) offerUpdate(r *recipe.Recipe, update changeset.Plan) changeset.Plan {
	choice := c.Existing
	if choice != updateCopy {
		c.printer.Printf("Your copy of %s differs and is outdated: %s", r.Name, r.Update.Reason)
		c.printer.PrintDiffs(update)
		if !c.DryRun && output.IsInteractive() {
			choice = readChoice("[K]eep it, or [u]pdate it? ", keepCopy, updateCopy)
		}
	}
	if choice == updateCopy {
		return update
	}
	c.printer.Printf("Nothing changed. `%s` applies this update and keeps your edits.", c.formatUpdateCommand(r))
	return nil
}

func (c command) formatUpdateCommand(r *recipe.Recipe) string {
	return "hookify add " + c.formatScopeFlag() + r.Name + " --existing update"
}

func (c command) formatScopeFlag() string {
	if c.Scope == host.User {
		return "--user "
	}
	return ""
}

func (c command) addSkill() error {
	directory := claudesettings.GetSkillHome(host.SettingsLocation{Scope: c.Scope, Root: c.workspace.Root.Dir})
	switch {
	case len(c.Set) > 0:
		return errors.New("the skill has no parameters; omit --set")
	case c.Scope == host.Local:
		return errors.New("a skill cannot be local; add it with --user")
	case !filepath.IsAbs(directory):
		return errors.New("the user's skills directory is unknown, as there is no home directory; set HOME")
	}
	files, err := recipe.ReadFiles(plugin.Skills)
	if err != nil {
		return err
	}
	plan, err := recipe.PlanFiles(directory, files)
	if err != nil {
		return err
	}
	plan, err = c.resolveConflicts("the skill", plan, func() (changeset.Plan, error) {
		return nil, errors.New("two skills cannot have the same name; keep or replace the existing one")
	})
	if err == nil {
		err = c.printer.ApplyOrPreviewPlan(plan, c.DryRun)
	}
	if err != nil || c.DryRun || len(plan) == 0 {
		return err
	}
	c.printer.PrintLine()
	c.printer.PrintLine(output.Plain.NewCell("Try it in a new Claude Code session:  "), output.Bold.NewCell("/hook-creator"))
	return nil
}

// resolveConflicts returns plan, the result of planBeside or nil, according to the user's choice for the files that
// exist. If the result is empty, it has printed why.
func (c command) resolveConflicts(name string, plan changeset.Plan, planBeside func() (changeset.Plan, error)) (_ changeset.Plan, err error) {
	conflicts := plan.ListConflicts()
	choice := c.Existing
	switch {
	case len(conflicts) == 0, choice == "" && c.DryRun:
		choice = replaceCopy
	case choice == "" && output.IsInteractive():
		c.printer.PrintDiffs(conflicts)
		choice = readChoice("Your copy differs. [K]eep it, [r]eplace it, or add this one [b]eside it? ", keepCopy, replaceCopy, besideCopy)
	}
	if choice != replaceCopy && choice != besideCopy {
		for _, change := range conflicts {
			c.printer.PrintLabeled(output.Yellow, "kept", output.FormatPath(change.Path))
		}
		c.printer.Printf("Your copy of %s differs, so nothing changed. Use --existing replace or --existing beside.", name)
		return nil, nil
	}
	if choice == besideCopy {
		plan, err = planBeside()
	}
	if len(plan) == 0 && err == nil {
		c.printer.Printf("Nothing changed: %s is already there.", name)
	}
	return plan, err
}

// readChoice prompts until the user types a prefix of one of choices. The first one is the default.
func readChoice(prompt string, choices ...string) string {
	scanner := bufio.NewScanner(os.Stdin)
	for {
		fmt.Print(prompt)
		if !scanner.Scan() {
			return choices[0]
		}
		for _, choice := range choices {
			if strings.HasPrefix(choice, strings.ToLower(strings.TrimSpace(scanner.Text()))) {
				return choice
			}
		}
	}
}
