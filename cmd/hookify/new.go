package main

import (
	"context"
	"slices"
	"strings"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/wizard"
)

func newNewCommand() *cmdline.Command {
	var options wizard.Options
	draft := &options.Draft
	filterFlags := []cmdline.Flag{
		cmdline.NewFlag("commands", &draft.Commands, "match commands by this `PATTERN`"),
		cmdline.NewFlag("paths", &draft.Paths, "match files by this `GLOB`"),
		cmdline.NewFlag("match", &draft.Match, "match these `TOOLS`, or other values of the event's matcher"),
		cmdline.NewFlag("when", &draft.When, "match a field, as `FIELD=REGEX`"),
		cmdline.NewFlag("unless-commands", &draft.UnlessCommands, "exclude commands that match this `PATTERN`"),
		cmdline.NewFlag("unless-paths", &draft.UnlessPaths, "exclude files that match this `GLOB`"),
	}
	var actionFlags []cmdline.Flag
	for _, action := range wizard.ListActions() {
		description, valueName := action.DescribeAction()
		actionFlags = append(actionFlags, cmdline.NewFuncFlag(string(action), description+", with this `"+strings.ToUpper(valueName)+"`",
			func(value string) error { return draft.SetAction(action, value) }))
	}
	return &cmdline.Command{
		Name: "new", Category: categoryAuthoring, Summary: "create a hook and its test case, from flags or prompts", Arguments: "[EVENT]",
		Description: "In a terminal it prompts for missing values. It then replays the test case, which runs the hook.\n" +
			"A script's LANGUAGE is one of " + strings.Join(wizard.ListLanguages(), ", ") + ".",
		Examples: []string{
			"hookify new",
			`hookify new pre_tool_use --commands "npm publish" --deny "Releases come from CI."`,
			`hookify new post_tool_use --paths "*.go" --run 'gofmt -w "$HOOKIFY_FILE"' --example main.go`,
		},
		Flags: slices.Concat(filterFlags, actionFlags,
			newScopeFlags(&draft.Scope, "create a user-level hook, for every project", "create a local hook, which git ignores"),
			[]cmdline.Flag{
				cmdline.NewFlag("async", &draft.Async, "run the hook in the background, where it cannot block"),
				cmdline.NewFlag("name", &draft.Name, "the hook's `NAME`"),
				cmdline.NewFlag("example", &draft.Example, "the command, `FILE` or prompt of the test case"),
				cmdline.NewFlag("force", &options.Force, "create the hook even if an equivalent one exists"),
				cmdline.NewFlag("dry-run", &options.DryRun, "print the files without writing or running them"),
			}),
		Run: func(ctx context.Context, args cmdline.Args) error {
			return wizard.RunCommand(ctx, args.GetAt(0), options)
		},
	}
}
