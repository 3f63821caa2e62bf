package main

import (
	"context"
	"os"

	"hookify/internal/cli/cmdline"
	"hookify/internal/redact"
)

func newMaskCommand() *cmdline.Command {
	return &cmdline.Command{
		Name: "mask", Category: categoryScripting, Summary: "copy stdin to stdout with secrets masked",
		Examples: []string{"make test 2>&1 | hookify mask >> .hookify/logs/tests.log"},
		Run:      func(context.Context, cmdline.Args) error { return redact.CopyMasked(os.Stdout, os.Stdin) },
	}
}
