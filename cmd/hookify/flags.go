package main

import (
	"errors"
	"strconv"
	"strings"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/install"
	"hookify/internal/host"
)

func newJSONFlag(target *bool) cmdline.Flag { return cmdline.NewFlag("json", target, "print JSON") }

func newYesFlag(target *bool) cmdline.Flag {
	return cmdline.NewFlag("yes", target, "do not prompt for confirmation in a terminal").WithAlias("y")
}

// newScopeFlags returns the mutually exclusive flags --user and --local, which set scope. The default is host.Project.
func newScopeFlags(scope *host.Scope, userUsage, localUsage string) []cmdline.Flag {
	*scope = host.Project
	newScopeFlag := func(name string, selected host.Scope, usage string) cmdline.Flag {
		return cmdline.NewFuncFlag(name, usage, func(value string) error {
			enabled, err := strconv.ParseBool(value)
			switch {
			case !enabled:
				return err
			case *scope != host.Project && *scope != selected:
				return errors.New("give --user or --local, not both")
			}
			*scope = selected
			return nil
		})
	}
	return []cmdline.Flag{newScopeFlag("user", host.User, userUsage), newScopeFlag("local", host.Local, localUsage)}
}

// formatHostNames returns the values of --host, separated by commas.
func formatHostNames() string { return strings.Join(install.ListHostNames(), ", ") }
