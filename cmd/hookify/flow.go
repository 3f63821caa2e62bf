package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/flow"
)

func newFlowCommand() *cmdline.Command {
	var options flow.Options
	bindAction := func(action func(flow.Selection) error) func(context.Context, cmdline.Args) error {
		return func(_ context.Context, args cmdline.Args) error {
			return flow.RunCommand(args.GetAt(0), options, action)
		}
	}
	return &cmdline.Command{
		Name: "flow", Category: categoryInspection, Summary: "show workflows and change their state", Arguments: "[WORKFLOW]",
		Description: "It uses the session of the agent that runs it, or else the most recently updated session.",
		Examples:    []string{"hookify flow", "hookify flow graph release", "hookify flow next reviewed"},
		Flags:       []cmdline.Flag{cmdline.NewFlag("session", &options.SessionID, "use the session with this `ID`"), newJSONFlag(&options.JSON)},
		Run:         bindAction(flow.Selection.PrintStates),
		Subcommands: []*cmdline.Command{
			{Name: "show", Summary: "list the states and mark the current one", Arguments: "[WORKFLOW]", Run: bindAction(flow.Selection.PrintStates)},
			{Name: "graph", Summary: "print a Mermaid diagram", Arguments: "[WORKFLOW]", Run: bindAction(flow.Selection.PrintGraphs)},
			{Name: "start", Summary: "start a workflow", Arguments: "[WORKFLOW]", Run: bindAction(flow.Selection.StartWorkflow)},
			{
				Name: "next", Summary: "enter a state that has no `enter` condition", Arguments: "STATE [WORKFLOW]",
				Run: func(ctx context.Context, args cmdline.Args) error {
					return flow.RunCommand(args.GetAt(1), options, func(s flow.Selection) error { return s.EnterState(ctx, args[0]) })
				},
			},
			{Name: "reset", Summary: "delete the session's workflow state", Arguments: "[WORKFLOW]", Run: bindAction(flow.Selection.ResetWorkflows)},
		},
	}
}
