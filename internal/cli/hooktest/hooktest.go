// Package hooktest loads, runs and writes the test cases in a hooks directory, and implements `hookify test`.
package hooktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"hookify/internal/cli/output"
	"hookify/internal/cli/replay"
	"hookify/internal/fsutil"
	"hookify/internal/store/journal"
	"hookify/internal/workspace"
	"hookify/layout"
)

// File is the top-level table of a test file.
type File struct {
	Cases []*Case `key:"case" doc:"The test cases. Each runs in its own session."`
}

// A Case is one event, or a sequence of events in one session.
type Case struct {
	Name string `key:"name" doc:"What the case verifies."`
	Fixture
	Step
	Commands []string `key:"commands" doc:"Several command lines, instead of command. Each is replayed in its own session, with the same expectations."`
	Steps    []Step   `key:"step" doc:"A sequence of events, instead of one."`

	Line int

	steps  []Step // the result of listSteps
	path   string // of the test file
	origin string // the Origin of its hooks directory; "" selects the top-level one
}

// A Step is an event and its expected result.
type Step struct {
	replay.Input
	Expect string   `key:"expect" enum:"deny,ask,allow,defer,none,fail" doc:"The expected decision, or fail if a hook must fail."`
	Says   []string `key:"says" doc:"Text that the reason, context, message, rewrite or failure must contain."`
	Omits  []string `key:"omits" doc:"Text that none of them may contain."`
	Before string   `key:"before" doc:"A command line that runs in the root before the event."`
	Check  string   `key:"check" doc:"A command line that must succeed in the root after the event."`
}

// LoadCases reads and validates the test file at path.
func LoadCases(path string) ([]*Case, error) {
	table, err := layout.ReadTable(path)
	if err != nil {
		return nil, err
	}
	var file File
	if err := table.DecodeInto(&file); err != nil {
		return nil, err
	}
	for i, c := range file.Cases {
		node := table.GetChild("case").ListItems()[i]
		c.path = path
		c.steps = c.listSteps()
		c.Line = node.GetLine()
		c.Name = cmp.Or(c.Name, fmt.Sprintf("case %d", i+1))
		if caseErr := c.validateCase(); caseErr != nil {
			err = errors.Join(err, node.Errorf("%v", caseErr))
		}
	}
	return file.Cases, err
}

func (s Step) hasAssertion() bool { return s.Expect+s.Check != "" || s.Says != nil || s.Omits != nil }

func (c *Case) validateCase() error {
	switch {
	case c.Steps != nil && (c.Event+c.Payload+c.Before != "" || c.hasAssertion()):
		return errors.New("a case with steps has its event, before, expect, says and check in each step")
	case c.Commands != nil && (c.Steps != nil || c.Command+c.Payload != ""):
		return errors.New("commands cannot be combined with command, payload or step")
	case c.Commands != nil && len(c.Commands) == 0:
		return errors.New("commands is empty; add a command line")
	case slices.ContainsFunc(c.steps, func(s Step) bool { return s.Event+s.Payload == "" }):
		return errors.New(`the case or one of its steps has no event, such as event = "pre_tool_use"`)
	case !slices.ContainsFunc(c.steps, Step.hasAssertion):
		return errors.New("the case checks nothing; add expect or says")
	}
	return c.validateFixture()
}

// listSteps returns the steps of c, which inherit its host, hook and cwd.
func (c *Case) listSteps() []Step {
	if c.Steps == nil {
		return []Step{c.Step}
	}
	steps := slices.Clone(c.Steps)
	for i := range steps {
		steps[i].Host = cmp.Or(steps[i].Host, c.Host)
		steps[i].Cwd = cmp.Or(steps[i].Cwd, c.Cwd)
		steps[i].Hook = cmp.Or(steps[i].Hook, c.Hook)
	}
	return steps
}

// A Mismatch describes the failure of a case.
type Mismatch struct {
	Step     int              `json:"step,omitempty"` // starts at 1; 0 if the case has no steps
	Expected string           `json:"expected"`
	Actual   string           `json:"actual"`
	Records  []journal.Record `json:"records,omitempty"`
}

// RunCase returns nil if c passes. It modifies the process environment, so calls must not overlap.
func (c *Case) RunCase(ctx context.Context, w *workspace.Workspace) *Mismatch {
	w, tearDown, err := c.setUpFixture(w, c.origin)
	defer tearDown()
	if err != nil {
		return &Mismatch{Expected: "the case's files and variables", Actual: err.Error()}
	}
	w = isolateSource(w, c.origin)
	if c.Commands != nil {
		return c.runCommands(ctx, w)
	}
	return c.runSteps(ctx, w, c.steps)
}

// runCommands returns the first mismatch of c.Commands, with one line in Actual for each command line that fails.
func (c *Case) runCommands(ctx context.Context, w *workspace.Workspace) (first *Mismatch) {
	var failures []string
	for _, command := range c.Commands {
		step := c.steps[0]
		step.Command = command
		if mismatch := c.runSteps(ctx, w, []Step{step}); mismatch != nil {
			first = cmp.Or(first, mismatch)
			failures = append(failures, mismatch.Actual+" for: "+command)
		}
	}
	if first == nil {
		return nil
	}
	return &Mismatch{Expected: first.Expected, Actual: strings.Join(failures, "\n"), Records: first.Records}
}

// runSteps runs steps in one new session, up to the first mismatch.
func (c *Case) runSteps(ctx context.Context, w *workspace.Workspace, steps []Step) *Mismatch {
	session, err := replay.NewSession(w)
	if err != nil {
		return &Mismatch{Expected: "a session", Actual: err.Error()}
	}
	defer session.Close()
	baseDir := getBaseDir(w.Root.Dir, c.origin)
	for i, step := range steps {
		step.Cwd = fsutil.MakeAbsolute(baseDir, step.Cwd)
		if mismatch := step.runStep(ctx, session, baseDir); mismatch != nil {
			if c.Steps != nil {
				mismatch.Step = i + 1
			}
			return mismatch
		}
	}
	return nil
}

func (s Step) runStep(ctx context.Context, session *replay.Session, root string) *Mismatch {
	if mismatch := runCommandLine(ctx, s.Before, root); mismatch != nil {
		return mismatch
	}
	result, err := session.ReplayInput(ctx, s.Input)
	if err != nil {
		return &Mismatch{Expected: "an event that can be replayed", Actual: err.Error()}
	}
	mismatch := s.checkResult(result)
	if mismatch == nil {
		mismatch = runCommandLine(ctx, s.Check, root)
	}
	if mismatch != nil {
		mismatch.Records = result.Records
	}
	return mismatch
}

func (s Step) checkResult(result *replay.Result) *Mismatch {
	outcome, text := result.GetOutcome(), norm.NFC.String(collectOutput(result.Records))
	if outcome != cmp.Or(s.Expect, outcome) && !hasAuditedDecision(result, s.Expect) || s.Expect == "" && outcome == replay.OutcomeFail {
		return &Mismatch{Expected: cmp.Or(s.Expect, "no failure"), Actual: outcome}
	}
	for _, expected := range s.Says {
		if !strings.Contains(text, norm.NFC.String(expected)) {
			return &Mismatch{Expected: fmt.Sprintf("says %q", expected), Actual: fmt.Sprintf("says %q", text)}
		}
	}
	for _, forbidden := range s.Omits {
		if strings.Contains(text, norm.NFC.String(forbidden)) {
			return &Mismatch{Expected: fmt.Sprintf("omits %q", forbidden), Actual: fmt.Sprintf("says %q", text)}
		}
	}
	return nil
}

// hasAuditedDecision reports whether a hook in audit mode made decision, so that its cases pass during a rollout.
func hasAuditedDecision(result *replay.Result, decision string) bool {
	return result.GetOutcome() != replay.OutcomeFail && slices.ContainsFunc(result.GetMergedRecord().Hooks, func(run journal.HookRecord) bool {
		return run.IsAuditedBlock() && run.Verdict == decision
	})
}

// collectOutput joins the reasons, context, messages, rewrites and failures in records.
func collectOutput(records []journal.Record) string {
	var parts []string
	for _, record := range records {
		parts = append(parts, record.Reason, record.Context, record.Messages, output.FormatRewrite(&record))
		for _, run := range record.Hooks {
			parts = append(parts, run.Failure)
			if run.IsAuditedBlock() {
				parts = append(parts, run.Reason)
			}
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
