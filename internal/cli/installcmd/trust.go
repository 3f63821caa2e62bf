package installcmd

import (
	"fmt"
	"strings"

	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/store/trust"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
)

// RunTrust lists the hooks of the current project and trusts it.
func RunTrust() error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	if w.Project == nil {
		return project.NewNoHooksDirError(false)
	}
	printProjectHooks(p, w)
	return grantTrust(p, w)
}

// RunUntrust revokes the trust of the current project, and names the hosts that run its hooks regardless.
func RunUntrust() error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	if err := trust.RevokeTrust(w.Root.Main); err != nil {
		return fmt.Errorf("cannot store trust: %w", err)
	}
	p.PrintChange("untrusted", w.Root.Main)
	for _, status := range install.InspectHosts(w, w.LoadInventory()) {
		if status.Project {
			p.Printf("%s still runs the hooks through the project's own settings; `hookify uninstall` removes that registration.", status.Title)
		}
	}
	return nil
}

// printProjectHooks lists the hooks that trusting w enables. w.Project must not be nil.
func printProjectHooks(p *output.Printer, w *workspace.Workspace) {
	projectOnly := *w
	projectOnly.User = nil
	names := projectOnly.LoadInventory().ListNames()
	p.Printf("%s has %s, which run with your permissions:", output.FormatPath(w.Project.Path), strutil.FormatCount(len(names), "hook"))
	p.PrintBlock(output.Cell{Text: "  "}, output.Plain, strings.Join(names, "\n"), 0)
}

// grantTrust trusts the project of w and reports it.
func grantTrust(p *output.Printer, w *workspace.Workspace) error {
	if err := trust.GrantTrust(w.Root.Main); err != nil {
		return fmt.Errorf("cannot store trust: %w", err)
	}
	p.PrintChange("trusted", w.Root.Main)
	return nil
}
