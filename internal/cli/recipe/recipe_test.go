package recipe

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hookify/internal/decode"
)

func loadRecipe(t *testing.T, name string) *Recipe {
	t.Helper()
	r, err := LoadRecipe(name)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachRecipeIsDescribed(t *testing.T) {
	for _, name := range ListNames() {
		r := loadRecipe(t, name)
		if !slices.Contains(ListGroups(), r.Group) || r.About == "" || r.SetParameters(nil) != nil {
			t.Errorf("%s needs a known group, an about and valid defaults: %v", name, r.SetParameters(nil))
		}
	}
}

func TestListIsReplacedOrExtended(t *testing.T) {
	for expected, assignments := range map[string][]string{
		"a ls *.[b,c] d": {"commands=a, ls *.[b,c]", "commands=d"},
		"git status git add !-f|--force|-e|--edit|--pathspec-from-file e": {"commands+=e"},
		"": {"commands="},
	} {
		r := loadRecipe(t, "auto-approve")
		if err := r.SetParameters(assignments); err != nil || strings.Join(r.Params[1].value, " ") != expected {
			t.Errorf("%q gives %q (%v), expected %q", assignments, r.Params[1].value, err, expected)
		}
	}
}

func TestInvalidValueIsRejected(t *testing.T) {
	for _, c := range []struct{ recipe, assignment, expected string }{
		{"snapshot", "commits", "has no value"},
		{"snapshot", "commits=1; touch x", "not an integer"},
		{"snapshot", "commits+=1", "not a list"},
		{"uv", "a=b", "no parameters"},
		{"destructive", "verdict=denny", `did you mean "deny"`},
		{"destructive", "commands=a && b", "one command"},
		{"protect-files", "paths=", "cannot be empty"},
		{"protect-files", "paths=^a$", "looks like a regex"},
		{"auto-approve", "tools=Bash(git *)", "not a name"},
		{"validate", "command=true\n# hookify: enabled = false", "line break"},
	} {
		if err := loadRecipe(t, c.recipe).SetParameters([]string{c.assignment}); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s with %q gives %v, expected %q", c.recipe, c.assignment, err, c.expected)
		}
	}
}

func TestValuesAreQuoted(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("sh is not installed")
	}
	values := rapid.StringOfN(rapid.RuneFrom([]rune("a '\"\\$`()#@{}é\n")), 1, 12, -1)
	for seed := range 100 {
		value := values.Example(seed)
		r := &Recipe{Params: []*Param{{Name: "v", value: []string{value}}}}
		line, _ := r.expandLine("v = @@v@@\n", toml)
		if table, err := decode.ParseTOML("", line); err != nil || table.GetChild("v").Text != value {
			t.Errorf("TOML does not read %s as %q: %v", line, value, err)
		}
		line, _ = r.expandLine("printf %s @@v@@\n", shell)
		if printed, err := exec.Command(sh, "-c", line).Output(); err != nil || string(printed) != value {
			t.Errorf("%s prints %q (%v), expected %q", line, printed, err, value)
		}
	}
}
