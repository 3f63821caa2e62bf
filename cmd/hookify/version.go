package main

import (
	"context"
	"fmt"
	"runtime"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/output"
	"hookify/internal/version"
)

func newVersionCommand() *cmdline.Command {
	var asJSON bool
	return &cmdline.Command{
		Name: "version", Category: categoryInspection, Summary: "print the version",
		Examples: []string{"hookify version"},
		Flags:    []cmdline.Flag{newJSONFlag(&asJSON)},
		Run:      func(context.Context, cmdline.Args) error { return printVersion(asJSON) },
	}
}

func printVersion(asJSON bool) error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if asJSON {
		return output.NewStdoutPrinter().PrintJSON(map[string]string{"version": version.Number, "go": runtime.Version(), "platform": platform})
	}
	_, err := fmt.Printf("hookify %s (%s, %s)\n", version.Number, runtime.Version(), platform)
	return err
}
