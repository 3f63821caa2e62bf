// Hookify runs a coding agent's hooks: drop a script into .hookify/<event>/ and it runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/output"
	"hookify/internal/diagnostic"
	"hookify/internal/engine"
	"hookify/internal/version"
)

func main() {
	// A Go crash exits with 2, which a host treats as a block. With this setting it terminates by signal instead.
	debug.SetTraceback("crash")
	growStack(-1)
	os.Exit(runCommandLine(context.Background(), os.Args[1:]))
}

// runCommandLine returns the exit code. A host event bypasses the command table, which takes time to build.
func runCommandLine(ctx context.Context, args cmdline.Args) int {
	var err error
	switch {
	case args.GetAt(0) == "run" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h"):
		return handleHostEvent(ctx, args)
	case engine.IsInternalCommand(args.GetAt(0)):
		err = engine.RunInternalCommand(ctx, args, os.Stdin)
	default:
		err = newRootCommand().RunLine(ctx, args, os.Stdout)
	}
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[output.ExitError](err); ok {
		return int(code)
	}
	for _, cause := range diagnostic.SplitErrors(err) {
		output.NewPrinter(os.Stderr).PrintBlock(output.Red.FormatCell("hookify: "), output.Plain, cause.Error(), 0)
	}
	return 1
}

// The headings under which the root help lists commands.
const (
	categorySetup      = "Set up"
	categoryAuthoring  = "Write hooks"
	categoryInspection = "Inspect"
	categoryScripting  = "For scripts and hosts"
)

func newRootCommand() *cmdline.Command {
	var showVersion bool
	root := &cmdline.Command{
		Name:        "hookify",
		Summary:     "run a coding agent's hooks: drop a script into .hookify/<event>/ and it runs",
		Examples:    []string{"hookify init", `hookify replay pre_tool_use --command "git push --force"`, "hookify status"},
		Flags:       []cmdline.Flag{cmdline.NewFlag("version", &showVersion, "print the version").WithAlias("v")},
		Subcommands: listCommands(),
	}
	root.Run = func(context.Context, cmdline.Args) error {
		if showVersion {
			fmt.Println("hookify version", version.Number)
		} else {
			fmt.Print(cmdline.Path{root}.FormatHelp())
		}
		return nil
	}
	return root
}
