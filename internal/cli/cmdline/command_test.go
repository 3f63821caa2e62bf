package cmdline

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

// runLine returns what a small command table prints for line, or its error.
func runLine(t *testing.T, line string) string {
	t.Helper()
	var (
		stdout  strings.Builder
		project bool
		values  []string
	)
	limit := 30
	printArgs := func(_ context.Context, args Args) error {
		fmt.Fprintf(&stdout, "%q project=%v limit=%d set=%q", args, project, limit, values)
		return nil
	}
	root := &Command{Name: "tool", Summary: "test", Subcommands: []*Command{{
		Name: "state", Summary: "store values", Flags: []Flag{NewFlag("project", &project, "for the project")},
		Subcommands: []*Command{{
			Name: "add", Summary: "add a number", Arguments: "KEY [NUMBER]", Run: printArgs,
			Flags: []Flag{NewFlag("limit", &limit, "at most `N`").WithAlias("n"), NewFlag("set", &values, "a `PAIR`")},
		}},
	}}}
	if err := root.RunLine(t.Context(), strings.Fields(line), &stdout); err != nil {
		return "error: " + err.Error()
	}
	return stdout.String()
}

func TestRunLine(t *testing.T) {
	for line, expected := range map[string]string{
		"state add k":                          `["k"] project=false limit=30 set=[]`,
		"state --project add k -n 5 2":         `["k" "2"] project=true limit=5`,
		"state add -project -limit=5 k":        `["k"] project=true limit=5`,
		"state add --project=false k -1":       `["k" "-1"] project=false`,
		"state add --set a=1,2 --set=--help -": `["-"] project=false limit=30 set=["a=1,2" "--help"]`,
		"state add k --set --":                 `set=["--"]`,
		"state add -- --project --help":        `["--project" "--help"] project=false`,
		"state add help":                       `["help"]`,
		"state add":                            "error: missing argument in `tool state add KEY [NUMBER]`",
		"state add a b c":                      `error: unexpected argument "c"`,
		"state add k --limit":                  "error: --limit requires a value",
		"state add k --limit many":             `error: invalid value "many" for --limit`,
		"state add k --projct":                 `error: unknown flag --projct; did you mean "--project"?`,
		"stat":                                 `error: unknown command "stat"; did you mean`,
		"help stat":                            `error: unknown command "stat"`,
		"state":                                "Usage: tool state COMMAND [flags]",
		"help state add":                       "-n, --limit N   at most N (default: 30)",
		"state add --unknown -h":               "Usage: tool state add [flags] KEY [NUMBER]",
	} {
		if actual := runLine(t, line); !strings.Contains(actual, expected) {
			t.Errorf("%q printed %q, expected it to contain %q", line, actual, expected)
		}
	}
}
