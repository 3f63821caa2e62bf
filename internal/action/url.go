package action

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
	"hookify/internal/redact"
	"hookify/internal/strutil"
	"hookify/runner"
)

// postEvent sends the event with curl, because linking net/http would slow down every start. curl reads the URL and
// headers from stdin and the body from a private file, so none of them appears in its arguments.
func (r *Runtime) postEvent(ctx context.Context, call *hook.Invocation) hook.Result {
	input := scriptio.NewBareInput(call.Event)
	if !call.Hook.Native && !r.DryRun {
		input = r.getSharedInput(call.Event).input.AddString("event", scriptio.GetEventName(call.Hook))
	}
	chunks := input.GetChunks()
	if call.Hook.Body != nil {
		// The template was validated when it was loaded.
		body, _ := rawjson.ExpandTemplate(call.Hook.Body, func(name string) string { return redact.MaskSecrets(getTemplateField(call, name)) })
		chunks = []string{body}
	}
	body, err := runner.WriteTempFile(chunks...)
	if err != nil {
		return hook.NewErrorResult("could not send the event: %v", err)
	}
	defer os.Remove(body)
	config, err := formatCurlConfig(call.Hook, body)
	if err != nil && !r.DryRun {
		return hook.NewErrorResult("could not send the event: %v", err)
	}
	argv := []string{"curl", "--disable", "--config", "-"}
	result := r.runProcess(ctx, call, runner.Command{Argv: argv, Stdin: []string{config}})
	process := result.Process
	if process == nil || result.Failure != nil {
		return result
	}
	responseBody, status, _ := strings.CutLast(process.Stdout, "\n") // write-out appends the status
	process.Stdout = responseBody
	switch {
	case process.ExitCode == 7:
		result = hook.NewErrorResult("the connection was refused: %s", strings.TrimSpace(process.Stderr))
	case process.ExitCode != 0:
		result = hook.NewErrorResult("could not reach the server: %s", strings.TrimSpace(process.Stderr))
	case strings.HasPrefix(status, "3"):
		result = hook.NewErrorResult("the server responded with %s, a redirect, which is not followed; set url to the final address", status)
	case !strings.HasPrefix(status, "2"):
		result = hook.NewErrorResult("the server responded with %s %s", status, strutil.TruncateText(strings.TrimSpace(process.Stdout), 200))
	case call.Hook.Native && !strings.HasPrefix(strings.TrimSpace(process.Stdout), "{"): // the host drops plain text
	case strings.HasPrefix(strings.TrimSpace(fsutil.NormalizeText(process.Stdout)), "<"): // a login page or a proxy's error page
		result = hook.NewErrorResult("the server responded with HTML instead of a hook response: %s", strutil.TruncateText(process.Stdout, 100))
	default:
		return scriptio.ParseOutput(call, argv, process)
	}
	result.Process = process
	return result
}

func formatCurlConfig(h *hook.Hook, bodyFile string) (config string, err error) {
	addOption := func(name, value string) {
		if strings.ContainsAny(value, "\r\n\x00") {
			err = fmt.Errorf("the %s contains a line break", name)
		}
		config += name + ` = "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + "\"\n"
	}
	variable := regexp.MustCompile(`\$(\w+|\{\w+\})`)
	expandVariables := func(value string) string {
		return variable.ReplaceAllStringFunc(value, func(reference string) string {
			name := strings.Trim(reference, "${}")
			switch isAllowed := slices.Contains(h.AllowedEnv, name); {
			case isAllowed && os.Getenv(name) == "" && !h.Native:
				err = fmt.Errorf("$%s is not set", name)
			case isAllowed:
				return os.Getenv(name)
			case !h.Native:
				return reference
			}
			return ""
		})
	}
	config = "silent\nshow-error\ngloboff\nproto = \"=http,https\"\nwrite-out = \"\\n%{http_code}\"\nheader = \"Expect:\"\n"
	addOption("url", expandVariables(h.URL))
	addOption("data-binary", "@"+bodyFile)
	if noProxy := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")); noProxy != "*" {
		addOption("noproxy", "localhost,127.0.0.1,127.0.0.0/8,::1,"+noProxy) // an event for this machine never goes through a proxy
	}
	names := slices.Sorted(maps.Keys(h.Headers))
	for _, name := range names {
		addOption("header", name+": "+expandVariables(h.Headers[name]))
	}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "Content-Type") }) {
		addOption("header", "Content-Type: application/json")
	}
	return config, err
}
