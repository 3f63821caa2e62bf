package schema

import (
	"cmp"
	"flag"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"hookify/internal/cli/hooktest"
	"hookify/internal/cli/recipe"
	"hookify/internal/decode"
	"hookify/internal/hook"
	"hookify/internal/workflow"
	"hookify/layout"
)

var update = flag.Bool("update", false, "rewrite docs/schema")

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCommittedSchemasAreCurrent(t *testing.T) {
	for _, kind := range ListKinds() {
		file := filepath.Join("..", "..", "..", "docs", "schema", string(kind)+".json")
		expected, err := kind.GenerateJSON()
		if err == nil && *update {
			err = os.WriteFile(file, []byte(expected), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(file); string(got) != expected {
			t.Errorf("%s is out of date; run `go generate ./...`", file)
		}
	}
}

type customType string

func (*customType) UnmarshalNode(*decode.Node) error { return nil }

func TestUnmarshalerRequiresCustomSchema(t *testing.T) {
	var b builder
	b.buildValueSchema(reflect.TypeFor[[]*customType]())
	if len(b.unmapped) != 1 {
		t.Errorf("unmapped is %v", b.unmapped)
	}
}

// validateFile validates the document toml against the schema of kind, and decodes it as hookify does.
func validateFile(kind Kind, toml string) (schemaErr, decodeErr error) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:schema", requireValue(jsonschema.UnmarshalJSON(strings.NewReader(requireValue(kind.GenerateJSON()))))); err != nil {
		panic(err)
	}
	table := requireValue(decode.ParseTOML("file.toml", toml))
	schemaErr = compiler.MustCompile("mem:schema").Validate(requireValue(jsonschema.UnmarshalJSON(strings.NewReader(table.FormatJSON()))))
	switch kind {
	case Hook:
		return schemaErr, table.DecodeInto(new(hook.File))
	case Workflow:
		_, err := workflow.ParseWorkflow(&hook.Hook{}, table)
		return schemaErr, err
	case Test:
		return schemaErr, table.DecodeInto(new(hooktest.File))
	}
	return schemaErr, nil
}

func TestEveryRecipeIsValid(t *testing.T) {
	checked := map[Kind]int{}
	for _, r := range requireValue(recipe.LoadRecipes()) {
		for _, file := range requireValue(r.RenderFiles("")) {
			if path.Ext(file.Name) != ".toml" || file.Content == "" {
				continue
			}
			kind := cmp.Or(map[string]Kind{layout.WorkflowsDir: Workflow, layout.TestsDir: Test}[path.Dir(file.Name)], Hook)
			if err, _ := validateFile(kind, file.Content); err != nil {
				t.Errorf("%s/%s: %v", r.Name, file.Name, err)
			}
			checked[kind]++
		}
	}
	if checked[Hook] == 0 || checked[Workflow] == 0 || checked[Test] == 0 {
		t.Errorf("the recipes should have files of each kind, but have %v", checked)
	}
}

func TestSchemaAcceptsValidFiles(t *testing.T) {
	for kind, files := range map[Kind][]string{
		Hook: {
			`commands = "git push"`, `match = ["Edit", "Write"]`, `unless.paths = ["*.md"]`, `run = ["go", "vet"]`,
			`timeout = 1.5`, `timeout = "1h 30m"`, `timeout = "500ms"`, `every = "session"`, `every = "14d"`, `lock = true`,
			`when.tool_input.url = ["a", "b"]`, `when.stop_hook_active = false`, `rewrite = { pip = "uv pip" }`,
			`headers.Accept = "text/plain"`, `max_blocks = 0`,
		},
		Config: {
			"disabled_events = 'stop'\n[log]\nmax_size = '5 MiB'", "[event.PreToolUse]\ntimeout = 5",
			"[hook.'startup/a.sh']\nenabled = false",
			"extends = '../policy'\nmin_version = '0.2.0'\n[project.'/a'.hook.'startup/a.sh']\nenabled = false",
		},
		Workflow: {"start.when.skill = 'x'\n[[state]]\nname = 'a'\nonly.match = 'Read'\nnever = [{ commands = 'rm' }]"},
		Test:     {"[[case]]\nset.source = 'compact'\n[[case.step]]\nevent = 'startup'\nset = 'a=b'\nsays = 'x'"},
	} {
		for _, file := range files {
			if schemaErr, decodeErr := validateFile(kind, file); schemaErr != nil || decodeErr != nil {
				t.Errorf("%s %q: the schema says %v, and the decoder %v", kind, file, schemaErr, decodeErr)
			}
		}
	}
}

func TestSchemaRejectsInvalidFiles(t *testing.T) {
	for kind, files := range map[Kind][]string{
		Hook: {
			`comands = "x"`, `commands = []`, `commands = [1]`, `deny = true`, `timeout = "5 minutes"`, `timeout = 0`,
			`on_error = "block"`, `every = "often"`, `lock = 1`, `unless.deny = "x"`, `when = "x"`, `max_blocks = -1`,
			`rewrite = "x"`,
		},
		Config: {
			`parallel = "no"`, `disabled_events = ["start"]`, "[event.pre_tool]", "[event.startup]\ndeny = 'x'",
			"[hook.'a/b']\nenable = false", "log.max_size = 'big'",
		},
		Workflow: {`about = "no states"`, "[[state]]\nabout = 'no name'", "[[state]]\nname = 'a'\nenter.command = 'x'"},
		Test:     {"[[case]]\nexpect = 'block'", "[[case]]\nevent = 'pre_tool'", "[[cases]]"},
	} {
		for _, file := range files {
			if err, _ := validateFile(kind, file); err == nil {
				t.Errorf("%s %q passes", kind, file)
			}
		}
	}
}
