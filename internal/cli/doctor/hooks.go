package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
)

// checkHooks checks the action of each enabled hook in the hooks directories.
func (c *checker) checkHooks() {
	for _, h := range c.inventory.Hooks {
		if h.SkipReason != "" || h.Err != nil {
			continue
		}
		context := callContext{
			root: cmp.Or(h.BaseDir, c.workspace.Root.Dir), spec: h.Event.GetSpec(), runByHookify: true, runsInEveryProject: h.Source == hook.User,
			blocksOnFailure:      h.OnError == hook.DenyOnError || h.OnError == hook.AskOnError,
			runsInAgentDirectory: h.Cwd == hook.InAgentDir,
		}
		if h.Type != hook.Script {
			c.checkDeclarativeHook(h, context)
		} else if d := c.validateScriptStart(h, context.root); d != nil {
			c.addDiagnostic(*d)
		} else {
			c.checkScript(h.Path, "", context)
		}
		if h.Event == event.PreToolUse && !h.IsAsync() && canDeny(h) {
			c.checkShellToolCoverage(&h.Match, h.Path, func() int { return readTextFile(h.Path).findSettingLine("match") })
		}
	}
}

func (c *checker) checkDeclarativeHook(h *hook.Hook, context callContext) {
	actions := h.ListActions()
	if actions == nil {
		return
	}
	key := actions[0]
	s := source{callContext: context, path: h.Path, shell: "bash"}
	if h.Native {
		s.shell = "sh"
	}
	s.getCommandLine = func() int { return readTextFile(h.Path).findSettingLine(key) }
	blocks := slices.Contains([]string{"deny", "check", "judge"}, key)
	switch {
	case blocks && context.spec.BlockEffect == event.CannotBlock:
		c.addDiagnostic(s.newDiagnostic(codeCannotBlock, 1, fmt.Sprintf("%s blocks, but %s cannot be blocked", key, h.Event),
			"move the hook to an event that can be blocked, such as pre_tool_use or post_request; or use run or message"))
	case (blocks || key == "ask" || key == "allow" || key == "rewrite") && h.IsAsync() && h.Event.IsPermissionEvent():
		c.addDiagnostic(s.newDiagnostic(codeCannotBlock, 1, key+" has no effect: an async hook starts after the decision", "remove async"))
	}
	command := h.Run
	switch key {
	case "check":
		command = h.Check
		s.blocksOnFailure = true
	case "url":
		command.Argv = []string{"curl"}
	}
	s.setCommand = func(text string) *changeset.Change { return readTextFile(h.Path).replaceTOMLString(command.Line, text) }
	s.quoteSpan = func(start, end int) *changeset.Change {
		return s.setCommand(command.Line[:start] + `"` + command.Line[start:end] + `"` + command.Line[end:])
	}
	if command.IsSet() {
		c.checkCommand(s, command.Line, command.Argv)
	}
}

// canDeny reports whether the action of h may deny a call or ask about it.
func canDeny(h *hook.Hook) bool {
	return h.Type == hook.Script || slices.ContainsFunc(h.ListActions(), func(key string) bool { return key != "allow" && key != "rewrite" })
}

// checkShellToolCoverage reports a guard whose matcher selects Bash but not Claude Code's other tools that run commands.
// It is a note, because the guard works as configured.
func (c *checker) checkShellToolCoverage(matcher *filter.Matcher, path string, getLine func() int) {
	matchesTool := func(tool string) bool {
		matched, _ := matcher.MatchesValue(tool)
		return matched
	}
	missingTools := slices.DeleteFunc([]string{"Monitor", "PowerShell"}, matchesTool)
	if matcher.Text == "" || !matchesTool("Bash") || len(missingTools) == 0 {
		return
	}
	c.addDiagnostic(diagnostic.Diagnostic{
		Code: codeUnguardedShellTool, Severity: diagnostic.Info, Path: path, Line: getLine(),
		Message: fmt.Sprintf("the matcher %q omits %s, so commands that Claude Code runs that way bypass this guard",
			matcher.Text, strings.Join(missingTools, " and ")),
		Hint: fmt.Sprintf("write %q, and remove any test for the tool name Bash from the script", matcher.Text+"|"+strings.Join(missingTools, "|")),
	})
}
