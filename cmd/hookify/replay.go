package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/replaycmd"
)

func newReplayCommand() *cmdline.Command {
	var options replaycmd.Options
	input := &options.Input
	return &cmdline.Command{
		Name: "replay", Category: categoryInspection, Summary: "run a sample or recorded event through the hooks, and show each result",
		Arguments: "[EVENT | FILE.json | ID | last]",
		Description: "The hooks run in a temporary session. Exits 2 if the event is blocked, and 1 if a hook failed.\n" +
			"With --since it is a backtest: it lists the recorded decisions that the current rules would change.",
		Examples: []string{
			`hookify replay pre_tool_use --command "git push --force"`,
			"hookify replay post_tool_use --file src/app.ts",
			"hookify replay last --save",
			"hookify replay --since 7d --hook no-npm",
		},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("command", &input.Command, "the shell command `LINE`; at post_request, one that has succeeded"),
			cmdline.NewFlag("file", &input.File, "the tool's `FILE`; at post_request, one that was edited"),
			cmdline.NewFlag("changed", &input.Changed, "a `FILE` that the call or the turn changed"),
			cmdline.NewFlag("content", &input.Content, "the `TEXT` that is written to the file"),
			cmdline.NewFlag("tool", &input.Tool, "the `TOOL`; the default is Bash, or Edit with --file"),
			cmdline.NewFlag("prompt", &input.Prompt, "the `TEXT` of the user's prompt"),
			cmdline.NewFlag("message", &input.Message, "the `TEXT` of the model's response or of the notification"),
			cmdline.NewFlag("output", &input.Output, "the `TEXT` of the tool's output"),
			cmdline.NewFlag("failed", &input.Failed, "mark the tool call as failed"),
			cmdline.NewFlag("set", (*[]string)(&input.Set), "set a field of the payload, as `PATH=VALUE`"),
			cmdline.NewFlag("host", &input.Host, "apply the capabilities of this `HOST`: "+formatHostNames()),
			cmdline.NewFlag("hook", &input.Hook, "run only this `HOOK`"),
			cmdline.NewFlag("since", &options.Since, "backtest against the events since this `TIME`: 7d, 2h, yesterday or a date"),
			cmdline.NewFlag("run", &options.StartProcesses, "in a backtest, also start scripts and other hook processes"),
			cmdline.NewFlag("dry-run", &options.DryRun, "start no process"),
			cmdline.NewFlag("save", &options.Save, "save the event and its decision as a test case"),
			cmdline.NewFlag("full", &options.Full, "do not truncate output"),
			newJSONFlag(&options.JSON),
		},
		Run: func(ctx context.Context, args cmdline.Args) error {
			return replaycmd.RunCommand(ctx, args.GetAt(0), options)
		},
	}
}
