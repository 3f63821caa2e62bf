//go:build manpage

package main

import (
	"fmt"
	"os"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

// With the manpage build tag, hookify prints its man page and exits. The normal binary does not link the renderer.
func init() {
	root := newRootCommand()
	page := "% HOOKIFY 1\n\n# NAME\n\nhookify - run a coding agent's hooks\n\n# SYNOPSIS\n\n`hookify COMMAND [flags] [arguments]`\n\n# COMMANDS\n"
	fmt.Printf("%s", md2man.Render([]byte(page+root.FormatMarkdown())))
	os.Exit(0)
}
