package wizard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
	"hookify/layout"
)

// promptForMissing prompts for each value that d lacks.
func (d *Draft) promptForMissing(t *terminal, w *workspace.Workspace) error {
	d.promptForEvent(t)
	if t.Err != nil {
		return t.Err
	}
	// No later response can correct an invalid flag.
	if err := cmp.Or(checkName(d.Name), d.checkSettings()); err != nil {
		return err
	}
	d.promptForFilter(t)
	d.promptForAction(t)
	d.promptForScope(t)
	d.promptForName(t, w)
	d.promptForExample(t, w)
	return t.Err
}

func (d *Draft) promptForEvent(t *terminal) {
	const other = "other"
	if d.Event != "" {
		return
	}
	d.Event = event.Name(t.promptChoice("When should it run?", []choice{
		{string(event.PreToolUse), "before a command, an edit or another tool"},
		{string(event.PostToolUse), "after one"},
		{string(event.UserPromptSubmit), "when you send a prompt"},
		{string(event.PostRequest), "when the agent has finished its response"},
		{string(event.Startup), "when a session starts"},
		{"notification", "when the agent waits for you"},
		{other, "at another event"},
	}))
	if d.Event == other {
		t.promptText("Which event?", "", func(name string) error {
			parsed, ok := event.ParseName(name)
			if !ok {
				return newUnknownEventError(name)
			}
			d.Event = parsed
			return nil
		})
	}
}

// A condition is a kind of filter on the menu, with the prompt for its value.
type condition struct {
	choice
	question string
	set      func(response string)
}

func (d *Draft) listConditions() []condition {
	setCommands := func(response string) { d.Commands = strutil.SplitList(response) }
	setPaths := func(response string) { d.Paths = strutil.SplitList(response) }
	setMatch := func(response string) { d.Match = response }
	const whichFiles = "Which files? (such as: *.go, .env*, docs/)"
	switch spec := d.Event.GetSpec(); {
	case isToolEvent(d.Event):
		return []condition{
			{choice{"commands", "some shell commands"}, "Which commands? (such as: git push --force, npm install|i)", setCommands},
			{choice{"edits", "changes to some files"}, whichFiles, func(response string) { setPaths(response); setMatch("Edit|Write") }},
			{choice{"files", "any use of some files, reading too"}, whichFiles, setPaths},
			{choice{"tools", "some tools"}, "Which tools? (such as: WebFetch|WebSearch)", setMatch},
		}
	case d.Event == event.PostRequest:
		return []condition{{choice{"edits", "if some files were edited in this turn"}, whichFiles, setPaths}}
	case spec.BlockEffect == event.DropsPrompt:
		return []condition{{choice{"prompts", "some prompts"}, "Which? (a regex, such as: (?i)deploy)",
			func(response string) { d.When = []string{"prompt=" + response} }}}
	case spec.MatcherField != "":
		return []condition{{choice{"some", "depending on its " + spec.MatcherField}, "Which values? (joined by |)", setMatch}}
	}
	return nil
}

func (d *Draft) promptForFilter(t *terminal) {
	conditions := d.listConditions()
	if d.hasFilter() || conditions == nil {
		return
	}
	var choices []choice
	for _, c := range conditions {
		choices = append(choices, c.choice)
	}
	chosen := t.promptChoice("On what?", append(choices, choice{"all", "every time"}))
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.name == chosen }); i >= 0 {
		t.promptText(conditions[i].question, "", func(response string) error {
			conditions[i].set(response)
			return d.checkSettings()
		})
	}
}

func (d *Draft) checkSettings() error {
	toml, err := d.formatSettings()
	if err == nil {
		_, err = d.buildHook(&layout.HooksDir{}, hook.Script, toml.Text)
	}
	return err
}

func (d *Draft) promptForAction(t *terminal) {
	if d.Action != "" {
		return
	}
	var choices []choice
	for _, action := range ListActions() {
		if description, _ := action.DescribeAction(); action != actionCheck && d.checkAction(action) == nil {
			choices = append(choices, choice{string(action), description})
		}
	}
	d.Action = Action(t.promptChoice("What should it do?", choices))
	question, defaultValue := "With which text? ({{command}} and {{file}} are filled in)", ""
	switch d.Action {
	case actionRun:
		question = `Which command? (the file is "$HOOKIFY_FILE")`
	case actionScript:
		question = "In which language? (" + strings.Join(ListLanguages(), ", ") + ")"
		defaultValue = ListLanguages()[0]
	}
	t.promptText(question, defaultValue, func(response string) error {
		d.Text = response
		_, _, err := d.compileHook(&layout.HooksDir{})
		return err
	})
	if (d.Action == actionRun || d.Action == actionScript) && !d.Async {
		d.promptForBlocking(t)
	}
}

func (d *Draft) promptForBlocking(t *terminal) {
	choices := []choice{{"wait", "no, but the agent waits for it"}, {"background", "no, and it runs in the background"}}
	if actionCheck.isSupportedAt(d.Event) {
		if d.Action == actionScript { // a script can always block
			choices = choices[1:]
		}
		choices = slices.Insert(choices, 0, choice{"block", "yes; a block " + d.Event.GetSpec().BlockEffect.String()})
	}
	chosen := t.promptChoice("Should it block when it finds a problem?", choices)
	d.Async = chosen == "background"
	if chosen == "block" && d.Action == actionRun {
		d.Action = actionCheck
	}
}

func (d *Draft) promptForScope(t *terminal) {
	if d.Scope == host.Project {
		d.Scope = host.Scope(t.promptChoice("Who is it for?", []choice{
			{string(host.Project), "everyone who works on this project"},
			{string(host.Local), "you, in this project"},
			{string(host.User), "you, in every project"},
		}))
	}
}

func (d *Draft) promptForName(t *terminal, w *workspace.Workspace) {
	if d.Name != "" {
		return
	}
	t.promptText("What is its name?", d.formatDefaultName(), func(response string) error {
		d.Name = response
		if plan, err := d.buildPlan(w); err == nil && fsutil.PathExists(plan.hook.Path) {
			return fmt.Errorf("%s already exists; choose another name", plan.hook.Name)
		}
		return checkName(response)
	})
}

// promptForExample prompts for the input on which the replay runs the user's command.
func (d *Draft) promptForExample(t *terminal, w *workspace.Workspace) {
	plan, err := d.buildPlan(w)
	if err != nil || plan.testCase == nil || d.Example != "" || d.Action != actionRun && d.Action != actionCheck {
		return
	}
	if defaultValue := *getMatchTarget(&plan.testCase.Input); defaultValue != "" {
		t.promptText("It will now be run once. On which example?", defaultValue, func(response string) error {
			d.Example = response
			_, err := d.buildPlan(w)
			return err
		})
	}
}
