package main

import (
	"context"
	"errors"
	"strconv"

	"hookify/internal/cli/cmdline"
	"hookify/internal/cli/log"
)

func newLogCommand() *cmdline.Command {
	var options log.Options
	setLimit := func(value string) error {
		limit, err := strconv.ParseUint(value, 10, 31)
		if err != nil {
			return errors.New("expected a number of events")
		}
		options.Limit = new(int(limit))
		return nil
	}
	return &cmdline.Command{
		Name: "log", Category: categoryInspection, Summary: "search the journal, or show one record in full", Arguments: "[ID | last]",
		Description: "TIME is a duration before now (2h, 7d), a date with an optional time, today, yesterday or a weekday. Secrets are masked.",
		Examples: []string{
			"hookify log -f", "hookify log last", "hookify log --since 7d --decision deny",
			"hookify log --archive --since tuesday --until tuesday --path billing", "hookify log --stats",
		},
		Flags: []cmdline.Flag{
			cmdline.NewFlag("follow", &options.Follow, "keep printing new events and running hooks").WithAlias("f"),
			cmdline.NewFlag("all", &options.All, "include events at which no hook ran"),
			cmdline.NewFlag("since", &options.Since, "only events from `TIME` on"),
			cmdline.NewFlag("until", &options.Until, "only events up to `TIME`; a day is included whole"),
			cmdline.NewFlag("session", &options.Session, "only sessions whose ID starts with `ID`"),
			cmdline.NewFlag("path", &options.Path, "only events with a file or working directory at or below `PATH`, which may be a glob"),
			cmdline.NewFlag("decision", &options.Decision, "only events with a `DECISION`: allow, ask, defer, deny, halt, none or audit, separated by commas"),
			cmdline.NewFlag("grep", &options.Grep, "only events whose text matches `REGEX`, ignoring case"),
			cmdline.NewFlag("failed", &options.Failed, "only events at which a hook failed"),
			cmdline.NewFlag("hook", &options.Hook, "only events at which this `HOOK` ran"),
			cmdline.NewFlag("archive", &options.Archive, "search the archive recipe's files instead of the journal"),
			cmdline.NewFlag("stats", &options.Stats, "show the time and context that each hook has used"),
			cmdline.NewFuncFlag("limit", "show the newest `N` events; the default is 30, or all with --since", setLimit).WithAlias("n"),
			newJSONFlag(&options.JSON),
		},
		Run: func(ctx context.Context, args cmdline.Args) error {
			options.ID = args.GetAt(0)
			return log.RunCommand(ctx, options)
		},
	}
}
