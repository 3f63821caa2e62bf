package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/e2e/scratch"
)

// installHooks writes files, registers hookify with h and runs calls, which complete or verify the set-up.
func installHooks(p *scratch.Project, h host, files scratch.Files, calls ...call) error {
	if err := p.WriteFiles(files); err != nil {
		return err
	}
	return runCalls(p, slices.Insert(calls, 0, newCommandCall("hookify install --host "+h.name, ""))...)
}

func installRules(p *scratch.Project, h host, count int) error {
	return installHooks(p, h, generateRuleFiles(count), h.newPreShellCall(p, forcePush).withCheck(expectDenial(denyReason)))
}

// newOrdinaryEvent returns the pre_tool_use event for ordinaryCommand, at which markCount scripts must run.
func newOrdinaryEvent(p *scratch.Project, h host, markCount int) processWorkload {
	return processWorkload{project: p, calls: []call{h.newPreShellCall(p, ordinaryCommand)}, markCount: markCount}
}

// setUpNoHooks creates a hooks directory that has no hook for the event.
func setUpNoHooks(p *scratch.Project, _ int) (workload, error) {
	return newOrdinaryEvent(p, claude, 0), installHooks(p, claude, scratch.Files{".hookify/startup/note.md": "Be brief.\n"})
}

func setUpRules(h host, count int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		return newOrdinaryEvent(p, h, 0), installRules(p, h, count)
	}
}

func setUpSkippedScripts(p *scratch.Project, _ int) (workload, error) {
	files := scratch.Files{}
	for i, guard := range commonGuards {
		files[fmt.Sprintf(".hookify/pre_tool_use/guard-%d.sh", i)] = "#!/bin/sh\n# hookify: " + guard.filter + "\n" + markCommand
	}
	err := installHooks(p, claude, files, claude.newPreShellCall(p, forcePush))
	return newOrdinaryEvent(p, claude, 0), errors.Join(err, consumeMarks(p, 1))
}

// setUpWorkflow leaves the workflow in its second state.
func setUpWorkflow(p *scratch.Project, _ int) (workload, error) {
	const stateCount = 20
	var file strings.Builder
	for i := range stateCount {
		fmt.Fprintf(&file, "[[state]]\nname = 'step-%[1]d'\nenter.commands = ['make step-%[1]d']\n", i)
		if i+1 < stateCount {
			fmt.Fprintf(&file, "next = ['step-%d']\n\n", i+1)
		}
	}
	return newOrdinaryEvent(p, claude, 0), installHooks(p, claude, scratch.Files{".hookify/workflows/steps.toml": file.String()},
		claude.newPreShellCall(p, "make step-1").withCheck(expectOutput("")),
		newPostShellCall(p, "make step-1").withCheck(expectOutput("step-1")),
		claude.newPreShellCall(p, "make step-9").withCheck(expectDenial("step-2")),
	)
}

// setUpAsyncHook creates a hook that takes far longer than the event that queues it.
func setUpAsyncHook(p *scratch.Project, _ int) (workload, error) {
	files := scratch.Files{".hookify/post_tool_use/slow.sh": "#!/bin/sh\n# hookify: async = true\nsleep 0.02\n" + markCommand}
	return processWorkload{project: p, calls: []call{newPostShellCall(p, ordinaryCommand)}, markCount: 1, isAsync: true}, installHooks(p, claude, files)
}

func setUpScripts(parallel bool) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		files := generateScriptFiles(".hookify/pre_tool_use")
		if !parallel {
			files[".hookify/config.toml"] = "parallel = false\n"
		}
		return newOrdinaryEvent(p, claude, scriptCount), installHooks(p, claude, files)
	}
}

// setUpCommand runs hookify with args in a project with 200 hooks and a full journal. It must print output.
func setUpCommand(args, output string) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		_, err := withFullJournal(setUpRules(claude, 200))(p, 0)
		return newWorkload(p, newCommandCall("hookify "+args, output)), err
	}
}

func setUpGuardRecipes(p *scratch.Project, _ int) (workload, error) {
	var calls []call
	for recipe := range strings.FieldsSeq("destructive no-force-push protect-files protect-secrets release safe-commit") {
		calls = append(calls, newCommandCall("hookify add "+recipe, ""))
	}
	calls = append(calls, claude.newPreShellCall(p, forcePush).withCheck(expectDenial("no-force-push")))
	return newOrdinaryEvent(p, claude, 0), installHooks(p, claude, scratch.Files{".hookify/config.toml": ""}, calls...)
}

// setUpPackages creates a monorepo with ten rules at the root and one in each package. The call edits a file in a package.
func setUpPackages(count int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		files := generateRuleFiles(len(commonGuards))
		for index := range count {
			files[fmt.Sprintf("packages/package%d/.hookify/pre_tool_use/generated.toml", index)] = fmt.Sprintf("paths = 'generated/**'\ndeny = %q\n", denyReason)
		}
		newWriteCall := func(name string) call {
			return claude.newEventCall(p, claude.preToolEvent,
				fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q,"content":"package main"}`, p.ResolvePath("packages/package0/"+name)))
		}
		return newWorkload(p, newWriteCall("main.go")), installHooks(p, claude, files, newWriteCall("generated/a.go").withCheck(expectDenial(denyReason)))
	}
}
