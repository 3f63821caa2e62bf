package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"hookify/e2e/scratch"
)

// findPeer returns the path of a program: pattern is a glob below the directory of bench/install, or a name on PATH.
func findPeer(pattern string) (string, error) {
	if !strings.Contains(pattern, "/") {
		path, err := exec.LookPath(pattern)
		if err != nil {
			return "", fmt.Errorf("%w: %s is not on PATH", errNotRun, pattern)
		}
		return path, nil
	}
	matches, _ := filepath.Glob(filepath.Join(scratch.GetToolDir("HOOKIFY_PEERS", "hookify-peers"), pattern))
	if len(matches) == 0 {
		return "", fmt.Errorf("%w: it is missing; run bench/install", errNotRun)
	}
	return matches[0], nil
}

// setUpScriptRunner commits the trivial scripts and config, which the peer that matches pattern runs with args.
func setUpScriptRunner(p *scratch.Project, config scratch.Files, pattern string, args ...string) (workload, error) {
	program, err := findPeer(pattern)
	if err != nil {
		return nil, err
	}
	run := call{argv: append([]string{program}, args...), check: isNoDecision}
	err = errors.Join(p.WriteFiles(generateScriptFiles("scripts")), p.WriteFiles(config), runCalls(p, newCommitCall()))
	return processWorkload{project: p, calls: []call{run}, markCount: scriptCount}, err
}

func setUpRunParts(p *scratch.Project, _ int) (workload, error) {
	return setUpScriptRunner(p, nil, "run-parts", "scripts")
}

func setUpLefthook(parallel bool) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		config := fmt.Sprintf("no_auto_install: true\noutput: false\nbench:\n  parallel: %t\n  commands:\n", parallel)
		for i := range scriptCount {
			config += fmt.Sprintf("    script-%[1]d: {run: scripts/script-%[1]d}\n", i)
		}
		return setUpScriptRunner(p, scratch.Files{"lefthook.yml": config}, "node_modules/lefthook-*/bin/lefthook", "run", "bench")
	}
}

// setUpPrek gives all hooks one priority, so they run in parallel, and names a file, so prek does not query git.
func setUpPrek(p *scratch.Project, _ int) (workload, error) {
	config := "repos:\n- repo: local\n  hooks:\n"
	for i := range scriptCount {
		config += fmt.Sprintf("  - {id: script-%[1]d, name: script-%[1]d, entry: scripts/script-%[1]d, "+
			"language: script, always_run: true, pass_filenames: false, priority: 0}\n", i)
	}
	files := scratch.Files{".pre-commit-config.yaml": config}
	return setUpScriptRunner(p, files, "node_modules/@j178/prek-*/prek", "run", "--quiet", "--files", "README.md")
}

// setUpSafetyNet uses the built-in rules of cc-safety-net, which is a Node.js program.
func setUpSafetyNet(p *scratch.Project, _ int) (workload, error) {
	program, err := findPeer("node_modules/cc-safety-net/dist/bin/cc-safety-net.js")
	if err != nil {
		return nil, err
	}
	node, err := findPeer("node")
	if err != nil {
		return nil, err
	}
	allowed := claude.newPreShellCall(p, ordinaryCommand)
	allowed.argv = []string{node, program, "hook", "--claude-code"}
	denied := claude.newPreShellCall(p, forcePush).withCheck(expectDenial("force"))
	denied.argv = allowed.argv
	return newWorkload(p, allowed), runCalls(p, denied)
}

func setUpEmptyProgram(p *scratch.Project, _ int) (workload, error) {
	c := claude.newPreShellCall(p, ordinaryCommand)
	c.argv = []string{"empty"}
	return newWorkload(p, c), nil
}
