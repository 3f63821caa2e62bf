package hook

import (
	"errors"
	"fmt"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/filter/pattern"
	"hookify/internal/rawjson"
)

// A Declaration is what a declarative hook does: one action, and optionally text for the model or the user.
type Declaration struct {
	Deny    Template     `key:"deny" doc:"Block, with this reason."`
	Ask     Template     `key:"ask" doc:"Ask the user, with this reason."`
	Allow   Template     `key:"allow" doc:"Skip the permission prompt, with this reason."`
	Context Template     `key:"context" doc:"Text for the model."`
	Message Template     `key:"message" doc:"Text for the user."`
	Rewrite Rewrites     `key:"rewrite" doc:"Leading words of a command, each with its replacement."`
	Redact  filter.Globs `key:"redact" doc:"Globs of secret files. Their values, and recognizable tokens, are masked in a tool's result."`

	Run   Command `key:"run" doc:"A command line or an argument list, run as a script."`
	Check Command `key:"check" doc:"Like run, but any non-zero exit code blocks, with the end of the output as the reason."`

	URL        string            `key:"url" doc:"POST the event to this URL, and parse the response as a script's output."`
	Body       Template          `key:"body" doc:"JSON to send to url instead of the event. Fields are masked and escaped for a JSON string."`
	Headers    map[string]string `key:"headers" doc:"Headers for url. Variables in allowed_env are expanded in them."`
	AllowedEnv []string          `key:"allowed_env" doc:"The variables that are expanded in url and headers."`

	Judge Template `key:"judge" doc:"A question for a model; a negative answer blocks. $ARGUMENTS is the event."`
	Tools []string `key:"tools" doc:"The tools that the judge may use."`
	Model string   `key:"model" doc:"The judge's model. The default is the host's small model."`
}

// File is the content of a declarative hook's file.
type File struct {
	Settings
	Declaration
}

// ListActions returns the keys of the actions that are set, except context and message.
func (d *Declaration) ListActions() []string {
	keys := [...]string{"deny", "ask", "allow", "rewrite", "redact", "run", "check", "url", "judge"}
	var set []string
	for i, ok := range [...]bool{
		d.Deny != nil, d.Ask != nil, d.Allow != nil, d.Rewrite != nil, d.Redact != nil, d.Run.IsSet(), d.Check.IsSet(), d.URL != "", d.Judge != nil,
	} {
		if ok {
			set = append(set, keys[i])
		}
	}
	return set
}

// ValidateActions returns an error, and the key that causes it, if d is invalid for the event name.
func (d *Declaration) ValidateActions(name event.Name) (key string, err error) {
	actions := d.ListActions()
	switch {
	case len(actions) > 1:
		return actions[1], fmt.Errorf("a hook has one action, but this has %s; split it into two hooks", strings.Join(actions, " and "))
	case len(actions) == 0 && d.Context == nil && d.Message == nil:
		return "", errors.New("the hook does nothing; add deny, ask, allow, context, message, rewrite, redact, run, check, url or judge")
	case (d.Ask != nil || d.Allow != nil) && !name.GetSpec().HasFlag(event.AcceptsDecision):
		return actions[0], fmt.Errorf("%s has no effect in %s; move the hook to pre_tool_use", actions[0], name)
	case d.Rewrite != nil && name != event.PreToolUse:
		return "rewrite", fmt.Errorf("rewrite has no effect in %s; move the hook to pre_tool_use", name)
	case d.Redact != nil && name != event.PostToolUse:
		return "redact", fmt.Errorf("redact has no effect in %s; move the hook to post_tool_use", name)
	case d.Body != nil && d.URL == "":
		return "body", errors.New("body requires url")
	case d.URL != "" && !strings.HasPrefix(strings.ToLower(d.URL), "http") && (d.URL[0] != '$' || d.AllowedEnv == nil):
		return "url", errors.New("url must start with http:// or https://, or with a variable of allowed_env")
	case d.URL == "" && len(d.Headers)+len(d.AllowedEnv) > 0:
		return "headers", errors.New("headers and allowed_env require url")
	case d.Judge == nil && (d.Model != "" || d.Tools != nil):
		return "tools", errors.New("tools and model require judge; to choose which tools a hook is for, use match")
	case d.Body != nil:
		if _, err := rawjson.ExpandTemplate(d.Body, func(string) string { return "" }); err != nil {
			return "body", fmt.Errorf("body: %w", err)
		}
	}
	return "", nil
}

// Rewrites is a table of leading words and their replacements.
type Rewrites []analysis.Replacement

// UnmarshalNode implements decode.Unmarshaler.
func (r *Rewrites) UnmarshalNode(node *decode.Node) error {
	if node.Kind != decode.Table || len(node.Items) == 0 {
		return node.Errorf(`rewrite is a table, as in rewrite = { "pip install" = "uv add" }`)
	}
	for _, item := range node.Items {
		if _, err := pattern.Compile(item.Key); err != nil {
			return item.Errorf("%v", err)
		}
		if err := item.RequireKind(decode.String); err != nil {
			return err
		}
		*r = append(*r, analysis.Replacement{From: item.Key, To: item.Text})
	}
	return nil
}

// A Command is a command line, or a program with its arguments.
type Command struct {
	Line string
	Argv []string
}

// UnmarshalNode implements decode.Unmarshaler.
func (c *Command) UnmarshalNode(node *decode.Node) (err error) {
	*c = Command{}
	if node.Kind == decode.List {
		err = node.DecodeInto(&c.Argv)
	} else {
		err = node.DecodeInto(&c.Line)
	}
	if err == nil && strings.TrimSpace(c.String()) == "" {
		return node.Errorf("%s is empty", node.Key)
	}
	for _, field := range event.FieldNames {
		if strings.Contains(c.String(), "{{"+field+"}}") {
			return node.Errorf(`{{%s}} does not expand in a command; use a variable such as "$HOOKIFY_FILE", or "$(hookify get %[1]s)"`, field)
		}
	}
	return err
}

// IsSet reports whether c is not empty.
func (c Command) IsSet() bool { return c.Line != "" || len(c.Argv) > 0 }

func (c Command) String() string { return c.Line + strings.Join(c.Argv, " ") }
