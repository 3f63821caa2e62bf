package wizard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/hooktest"
	"hookify/internal/cli/install"
	"hookify/internal/cli/project"
	"hookify/internal/cli/replay"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/layout"
)

// A hookPlan is a validated Draft with the content of its files.
type hookPlan struct {
	hook         *hook.Hook
	content      string
	hooksDirPath string
	duplicate    *hook.Hook // an existing hook with the same effect, or nil

	testCase       *hooktest.Case // nil if no sample event matches the filter
	casePath       string
	mismatchReason string // set if testCase is nil
}

// buildPlan validates d against w. It modifies no file of the project and runs no hook.
func (d *Draft) buildPlan(w *workspace.Workspace) (*hookPlan, error) {
	hooksDir, err := project.SelectHooksDir(w, d.Scope)
	if err != nil {
		return nil, err
	}
	h, content, err := d.compileHook(hooksDir)
	if err != nil {
		return nil, err
	}
	samples := buildSampleInputs(h)
	plan := &hookPlan{
		hook: h, content: content, duplicate: d.findDuplicate(w, h, samples), hooksDirPath: hooksDir.Path,
		casePath: filepath.Join(hooksDir.Path, layout.TestsDir, d.formatFileName("toml")),
	}
	input := samples[0]
	if d.Example != "" {
		*getMatchTarget(&input) = d.Example
	}
	match, err := replay.MatchHook(w, h, input)
	switch {
	case err != nil:
		return nil, err
	case match.Matched:
		plan.testCase = d.buildTestCase(h, input)
	case d.Example != "":
		return nil, fmt.Errorf("the example %q does not match the filter (%s); change one of them", d.Example, match.MismatchReason)
	default:
		plan.mismatchReason = match.MismatchReason
	}
	return plan, nil
}

// findDuplicate returns an enabled hook that has the effect of h on all samples, in at least the scope of d, or nil.
func (d *Draft) findDuplicate(w *workspace.Workspace, h *hook.Hook, samples []replay.Input) *hook.Hook {
	for _, other := range w.LoadInventory().Hooks {
		isUncommitted := other.Source == hook.User || layout.IsLocalFile(filepath.Base(other.Path))
		isNarrower := d.Scope == host.User && other.Source != hook.User || d.Scope == host.Project && isUncommitted || other.BaseDir != ""
		if other.Event != h.Event || other.Err != nil || other.SkipReason != "" || isNarrower || !hasSameEffect(h, other) {
			continue
		}
		isUnmatched := func(input replay.Input) bool {
			match, _ := replay.MatchHook(w, other, input)
			return !match.Matched
		}
		if other.DescribeConditions(h.Event) == h.DescribeConditions(h.Event) || !h.IsEmpty() && !slices.ContainsFunc(samples, isUnmatched) {
			return other
		}
	}
	return nil
}

// hasSameEffect compares the actions of h and other, ignoring reason texts. It is false for scripts.
func hasSameEffect(h, other *hook.Hook) bool {
	isEqual := func(a, b fmt.Stringer) bool {
		return a.String() != "" && strings.TrimSpace(a.String()) == strings.TrimSpace(b.String())
	}
	return h.Deny != nil && other.Deny != nil || h.Ask != nil && other.Ask != nil || h.Allow != nil && other.Allow != nil ||
		isEqual(h.Run, other.Run) || isEqual(h.Check, other.Check) || isEqual(h.Context, other.Context) || isEqual(h.Message, other.Message)
}

// buildTestCase expects the decision and the literal text of the action. A command or a script is expected to succeed.
func (d *Draft) buildTestCase(h *hook.Hook, input replay.Input) *hooktest.Case {
	input.Hook = h.Name
	step := hooktest.Step{Input: input, Expect: "none"}
	if d.Action.isDecision() {
		step.Expect = string(d.Action)
	} else if d.Action == actionContext && h.Event.GetSpec().BlockEffect == event.ResumesAgent {
		step.Expect = "" // at these events context continues the turn, as a block does
	}
	template := slices.Concat(h.Deny, h.Ask, h.Allow, h.Context, h.Message)
	for i := 0; i < len(template); i += 2 {
		if literal := strings.TrimSpace(template[i]); len(literal) > 1 {
			step.Says = append(step.Says, literal)
		}
	}
	if step.Says == nil {
		step.Expect = cmp.Or(step.Expect, "none")
	}
	name := cmp.Or(d.Name, d.formatDefaultName()) + ": " + cmp.Or(*getMatchTarget(&input), input.Tool, input.Event)
	return &hooktest.Case{Name: name, Step: step}
}

// writeFiles creates the hook's file, which must not exist, and appends the test case.
func (plan *hookPlan) writeFiles() error {
	if fsutil.PathExists(plan.hook.Path) {
		return fmt.Errorf("%s already exists; give the new hook another --name", plan.hook.Name)
	}
	changes := changeset.Plan{{Path: plan.hook.Path, New: plan.content}}
	if plan.hook.Type == hook.Script {
		changes[0].Mode = 0o755
	}
	if plan.testCase != nil {
		change, err := hooktest.PlanCaseAppend(plan.casePath, plan.testCase.Name, plan.testCase.Step)
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	_, err := changes.ApplyChanges()
	if err == nil && plan.hook.Source == hook.Project {
		err = install.WriteGitIgnore(plan.hooksDirPath)
	}
	return err
}
