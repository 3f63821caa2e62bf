package main

import (
	"context"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/completion"
)

func newCompletionCommand() *cmdline.Command {
	var line string
	lineFlag := cmdline.NewFlag("line", &line, "print the completions of `LINE`; the scripts call this")
	lineFlag.Hidden = true
	return &cmdline.Command{
		Name: "completion", Category: categorySetup, Summary: "print a shell completion script", Arguments: "[bash | zsh | fish]",
		Examples: []string{
			"source <(hookify completion bash)    # in ~/.bashrc",
			"source <(hookify completion zsh)     # in ~/.zshrc, after compinit",
			"hookify completion fish > ~/.config/fish/completions/hookify.fish",
		},
		Flags: []cmdline.Flag{lineFlag},
		Run: func(_ context.Context, args cmdline.Args) error {
			return completion.RunCommand(newRootCommand(), args.GetAt(0), line)
		},
	}
}
