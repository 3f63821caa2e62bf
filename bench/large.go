package main

import (
	"fmt"
	"strings"

	"hookify/e2e/scratch"
)

const (
	megabyte = 1_000_000

	dataLine   = "1042,\"Widget, large\",19.99,in stock,2027-01-04\n"
	sourceLine = "export const total = items.reduce((sum, item) => sum + item.cost, 0);\n"
)

func repeatToSize(line string, size int) string { return strings.Repeat(line, size/len(line)) }

// setUpTenRules returns a tool call with fields, which none of commonGuards may deny.
func setUpTenRules(p *scratch.Project, h host, fields string) (workload, error) {
	return newWorkload(p, h.newEventCall(p, h.preToolEvent, fields)), installRules(p, h, len(commonGuards))
}

// setUpLargeWrite returns a Write call. A rule searches the content if name ends in .ts.
func setUpLargeWrite(name, line string, size int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		return setUpTenRules(p, claude, fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q,"content":%q}`,
			p.ResolvePath(name), repeatToSize(line, size)))
	}
}

// setUpLargeCommand returns a shell call whose command line is prefix, size bytes of repeated part, and suffix.
func setUpLargeCommand(prefix, part, suffix string, size int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		return setUpTenRules(p, claude, claude.formatShellFields(prefix+repeatToSize(part, size)+suffix))
	}
}

func setUpLargeStdout(p *scratch.Project, _ int) (workload, error) {
	return newOrdinaryEvent(p, claude, 1), installHooks(p, claude, scratch.Files{
		".hookify/pre_tool_use/large-output.sh": "#!/bin/sh\n# hookify: stdout = 'log'\nyes | head -c 15000000\n" + markCommand,
	})
}

func setUpLargePatch(fileCount int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		var patch strings.Builder
		for i := range fileCount {
			fmt.Fprintf(&patch, "*** Add File: src/part%d/index.ts\n%s", i, strings.Repeat("+"+sourceLine, 20))
		}
		return setUpTenRules(p, codex, fmt.Sprintf(`"tool_name":"apply_patch","tool_input":{"command":%q}`,
			"*** Begin Patch\n"+patch.String()+"*** End Patch"))
	}
}

// setUpImport uses a dry run, which is repeatable.
func setUpImport(handlerCount int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		groups := make([]string, handlerCount)
		for i := range groups {
			groups[i] = fmt.Sprintf(`{"matcher": "Bash", "hooks": [{"type": "command", "command": "./check-%d.sh"}]}`, i)
		}
		// One event may have at most 1,000 hooks.
		settings := fmt.Sprintf(`{"hooks": {"PreToolUse": [%s], "PostToolUse": [%s]}}`,
			strings.Join(groups[:handlerCount/2], ",\n"), strings.Join(groups[handlerCount/2:], ",\n"))
		plan := newCommandCall("hookify import --dry-run", fmt.Sprintf("check-%d.toml", handlerCount-1))
		return newWorkload(p, plan), p.WriteFiles(scratch.Files{".claude/settings.json": settings})
	}
}

func setUpLargeTranscript(p *scratch.Project, _ int) (workload, error) {
	line := fmt.Sprintf(`{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%q}]}}`+"\n", repeatToSize(sourceLine, 2000))
	stop := claude.newEventCall(p, "Stop", `"stop_hook_active":false`)
	return newWorkload(p, stop), installHooks(p, claude, scratch.Files{
		".hookify/post_request/tested.toml":     "unless.when.transcript = '(npm|go) test'\ndeny = 'Run the tests.'\n",
		"~/transcripts/" + sessionID + ".jsonl": repeatToSize(line, 50*megabyte) + strings.Replace(line, "export", "go test", 1),
	})
}

func setUpMasking(p *scratch.Project, _ int) (workload, error) {
	text := repeatToSize("the token and password of the api key, secret auth credential\n", megabyte) + "DB_PASSWORD=hunter2hunter2\n"
	isMasked := func(output string, exitCode int) bool {
		return exitCode == 0 && strings.Contains(output, "DB_PASSWORD") && !strings.Contains(output, "hunter2")
	}
	return newWorkload(p, call{argv: []string{"hookify", "mask"}, stdin: text, check: isMasked}), nil
}
