package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/e2e/scratch"
)

// A scriptLanguage is a typical Claude Code guard script in one language.
type scriptLanguage struct {
	extension string
	template  string // its operands are a field of tool_input, a regex and the deny reason
}

var (
	pythonScript = scriptLanguage{".py", `#!/usr/bin/env python3
import json
import os
import re
import sys

event = json.load(sys.stdin)
with open(os.environ["HOME"] + "/marks", "a") as marks:
    marks.write("\n")
if re.search(r"%[2]s", event["tool_input"].get("%[1]s", "")):
    print("%[3]s", file=sys.stderr)
    sys.exit(2)
`}
	nodeScript = scriptLanguage{".js", `#!/usr/bin/env node
const fs = require("fs");
const event = JSON.parse(fs.readFileSync(0, "utf8"));
fs.appendFileSync(process.env.HOME + "/marks", "\n");
if (new RegExp(%[2]q).test(event.tool_input.%[1]s ?? "")) {
  console.error("%[3]s");
  process.exit(2);
}
`}
	bashScript = scriptLanguage{".sh", `#!/bin/bash
value=$(jq -r '.tool_input.%[1]s // empty') || exit
` + markCommand + `
if echo "$value" | grep -qE '%[2]s'; then
  echo '%[3]s' >&2
  exit 2
fi
`}
)

// writeGuardScripts writes the first count of commonGuards into dir, and returns their paths.
func writeGuardScripts(p *scratch.Project, dir string, language scriptLanguage, count int) ([]string, error) {
	jq, err := findPeer("jq/bin/jq")
	if err != nil {
		return nil, err
	}
	if err := os.Symlink(jq, filepath.Join(p.Bin, "jq")); err != nil {
		return nil, err
	}
	files := scratch.Files{}
	for index, guard := range commonGuards[:count] {
		files[fmt.Sprintf("%s/guard-%d%s", dir, index, language.extension)] = fmt.Sprintf(language.template, guard.field, guard.regex, denyReason)
	}
	return slices.Sorted(maps.Keys(files)), p.WriteFiles(files)
}

func writeNativeSettings(p *scratch.Project, handlers ...string) error {
	return p.WriteFiles(scratch.Files{".claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [` + strings.Join(handlers, ", ") + `]}]}}`})
}

func newRuleHooks() clientHooks {
	return clientHooks{isGuard: true, install: func(p *scratch.Project) error { return installRules(p, claude, len(commonGuards)) }}
}

// newEmptyHooks uses the exec form, which is the fastest way to register a program.
func newEmptyHooks() clientHooks {
	return clientHooks{install: func(p *scratch.Project) error {
		return writeNativeSettings(p, `{"type": "command", "command": "empty", "args": []}`)
	}}
}

func newDroppedInHooks(language scriptLanguage, count int, config string) clientHooks {
	return clientHooks{scriptCount: count, isGuard: true, install: func(p *scratch.Project) error {
		if _, err := writeGuardScripts(p, ".hookify/pre_tool_use", language, count); err != nil {
			return err
		}
		return installHooks(p, claude, scratch.Files{".hookify/config.toml": config})
	}}
}

// newNativeHooks registers each script in the shell form that Claude Code's documentation shows.
func newNativeHooks(language scriptLanguage, count int) clientHooks {
	return clientHooks{scriptCount: count, isGuard: true, install: func(p *scratch.Project) error {
		paths, err := writeGuardScripts(p, ".claude/hooks", language, count)
		if err != nil {
			return err
		}
		var handlers []string
		for _, path := range paths {
			handlers = append(handlers, fmt.Sprintf(`{"type": "command", "command": %q}`, `"$CLAUDE_PROJECT_DIR"/`+path))
		}
		return writeNativeSettings(p, handlers...)
	}}
}

func newImportedHooks(language scriptLanguage, count int) clientHooks {
	hooks := newNativeHooks(language, count)
	installNatively := hooks.install
	hooks.install = func(p *scratch.Project) error {
		if err := installNatively(p); err != nil {
			return err
		}
		_, err := p.RunProgram("hookify", "import")
		return err
	}
	return hooks
}
