// Package runcmd implements `hookify run`: it passes a host's event to the engine and writes the response.
package runcmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registry"
)

// Options are the flags of `hookify run`, not yet validated.
type Options struct {
	Host, Scope, Event string
	TimeoutSeconds     float64
}

// parseRegistration validates o. The result has a Host even if the error is not nil.
func (o Options) parseRegistration() (engine.Registration, error) {
	registration := engine.Registration{
		Host: registry.GetDefaultHost(), Scope: host.Scope(o.Scope), Event: o.Event,
		Timeout: time.Duration(o.TimeoutSeconds * float64(time.Second)),
	}
	named, err := registry.LookupHost(o.Host)
	if err != nil {
		return registration, err
	}
	registration.Host = named
	if !slices.Contains([]host.Scope{host.User, host.Project, host.Plugin}, registration.Scope) {
		return registration, fmt.Errorf("unknown scope %q", o.Scope)
	}
	return registration, nil
}

// HandleEvent reads the event from stdin, writes the response and returns the exit code. If usageErr is not nil, or
// options are invalid, the response is that of an execution error.
func HandleEvent(ctx context.Context, options Options, usageErr error) int {
	if output.IsInteractive() {
		fmt.Fprintln(os.Stderr, "hookify: run reads an event from the agent. To try one manually:\n"+
			`  hookify replay pre_tool_use --command "git push --force"`)
		return 1
	}
	hostStdout := openHostStdout()
	var response host.Response
	registration, err := options.parseRegistration()
	err = cmp.Or(err, usageErr)
	if err == nil {
		response = engine.HandleCall(ctx, registration, os.Stdin)
	} else {
		payload, _ := event.ReadPayload(os.Stdin)
		err = fmt.Errorf("invalid hookify registration in the host's settings: %w; run `hookify install`", err)
		response = engine.BuildErrorResponse(registration.Host, host.ParsePartialEvent(registration.Host, payload, registration.Event), err)
	}
	// Stderr is written first: if stdout is closed, the exit code and stderr still block.
	if response.Stderr != "" {
		fmt.Fprint(os.Stderr, response.Stderr)
	}
	if response.ReleasesHost {
		_, _ = hostStdout.WriteString(response.Stdout) // without it, the host waits for the exit
	} else if response.Stdout != "" {
		signal.Ignore(syscall.SIGPIPE) // a closed stdout would terminate the process and lose the exit code
		fmt.Print(response.Stdout)
	}
	return response.ExitCode
}
