package native

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// A Checker decides which handlers of one settings file behave the same under hookify. It reads scripts, and runs none.
type Checker struct {
	root          string
	scope         host.Scope
	restrictsHTTP bool
	scriptErrors  map[string]error // caches checkScript by word

	nonPortableRegex, headerVariable, hookifyCall, asyncResponse, parentProcessID *regexp.Regexp
}

// NewChecker returns a Checker for the settings of scope in the project at root. restrictsHTTP is set if the host's
// settings restrict HTTP hooks, which hookify does not enforce.
func NewChecker(root string, scope host.Scope, restrictsHTTP bool) *Checker {
	return &Checker{
		root: root, scope: scope, restrictsHTTP: restrictsHTTP, scriptErrors: map[string]error{},
		nonPortableRegex: regexp.MustCompile(`\(\?([^:=!<]|$)|\[:|-\[|\\[AGPZaepz<>]|\{,|^/.*/[a-z]*$`),
		headerVariable:   regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}|\$[A-Z_][A-Z0-9_]*\b`),
		hookifyCall:      regexp.MustCompile(`\bhookify(\.exe)?["']? +run\b`),
		asyncResponse:    regexp.MustCompile(`(["']async\\?["']|\{\s*async)\s*:\s*[tT]rue`),
		parentProcessID:  regexp.MustCompile(`\$\{?PPID\b|getppid|process\.ppid`),
	}
}

// CheckCompatibility returns why handler would behave differently under hookify, or nil.
func (c *Checker) CheckCompatibility(handler claudesettings.Handler) error {
	spec := event.LookupSpec(handler.Event)
	if spec == nil {
		return fmt.Errorf("%q is an unknown event, which Claude Code ignores", handler.Event)
	}
	if err := handler.Validate(); err != nil {
		return fmt.Errorf("the handler is malformed, so Claude Code does not run it: %w", err)
	}
	switch {
	case spec.ClaudeName == "FileChanged":
		return errors.New("the matcher also tells Claude Code which files to watch")
	case strings.HasPrefix(spec.ClaudeName, "Worktree"):
		return errors.New("the handler replaces git's handling of worktrees, which would break wherever hookify is missing")
	}
	fields := handler.GetFields()
	var typeError error
	switch handlerType := fields.GetString("type"); handlerType {
	case "command":
		typeError = c.checkCommand(handler)
	case "http":
		typeError = c.checkHTTP(spec, fields)
	default:
		typeError = errors.New("only Claude Code can run a hook of type " + handlerType)
	}
	return cmp.Or(typeError, c.checkOptions(spec, fields), c.checkMatcher(spec, handler.GetMatcher()))
}

func (c *Checker) checkOptions(spec *event.Spec, fields rawjson.Members) error {
	const maxSessionEndSeconds = 60
	timeout := gjson.Parse(fields.GetRaw("timeout")).Num
	isAsync := fields.GetRaw("async") == "true"
	ignoresOnFailure := spec.Name == event.PostRequest || spec.Name == event.Startup
	switch {
	case fields.GetRaw("asyncRewake") == "true":
		return errors.New("asyncRewake wakes an idle session, which only Claude Code can do")
	case fields.GetString("if") != "" && spec.MatcherField != "tool_name":
		return errors.New(`a handler with an "if" never runs on ` + spec.ClaudeName)
	case c.scope == host.User && strings.Contains(fields.GetString("if"), "(/"):
		return errors.New(`the pattern of "if" is relative to the directory of the settings file`)
	case fields.GetString("onFailure") == "block" && !ignoresOnFailure && (isAsync || !supportsOnFailure(spec)):
		return errors.New("the effect of onFailure on such a handler is unknown")
	case isAsync:
	case timeout > hook.LongTimeout.Seconds(), timeout > maxSessionEndSeconds && spec.Name == event.SessionEnd:
		return fmt.Errorf("the timeout of %v seconds (not milliseconds) is longer than hookify can wait; lower it and import again", timeout)
	}
	return nil
}

func (c *Checker) checkMatcher(spec *event.Spec, text string) error {
	matcher, err := filter.CompileMatcher(text)
	matchesTask, _ := matcher.MatchesValue("Task")
	matchesAgent, _ := matcher.MatchesValue("Agent")
	switch {
	case matchesEverything(text):
	case slices.Contains([]string{"PreModelSwitch", "PostModelSwitch", "Interrupt", "PreSkillShellCommand"}, spec.ClaudeName):
		return errors.New("the field that a matcher tests on " + spec.ClaudeName + " is unknown")
	case spec.MatcherField == "":
	case err != nil || c.nonPortableRegex.MatchString(text):
		return errors.New("the matcher is not a JavaScript regex that hookify parses the same way; Claude Code never runs an invalid one")
	case spec.ClaudeName == "StopFailure" && strings.ContainsAny(text, ", -"):
		return errors.New("on StopFailure, Claude Code parses this matcher as a regex")
	case spec.MatcherField == "tool_name" && matchesTask && !matchesAgent:
		return errors.New("the matcher selects the Agent tool by its old name, Task; add Agent and import again")
	}
	return nil
}

func (c *Checker) checkHTTP(spec *event.Spec, fields rawjson.Members) error {
	switch {
	case spec.Name == event.Startup || spec.ClaudeName == "Setup":
		return errors.New("on " + spec.ClaudeName + ", Claude Code never calls an HTTP hook")
	case c.restrictsHTTP:
		return errors.New("the settings restrict HTTP hooks, which hookify would not enforce")
	case strings.Contains(fields.GetString("url")+c.headerVariable.ReplaceAllString(fields.GetRaw("headers"), ""), "$"):
		return errors.New("hookify would expand a $ in the URL or headers that Claude Code sends literally")
	}
	if _, err := exec.LookPath("curl"); err != nil {
		return errors.New("hookify sends requests with curl, which is not on PATH; install it and import again")
	}
	return nil
}

func (c *Checker) checkCommand(handler claudesettings.Handler) error {
	fields := handler.GetFields()
	commandLine := cmp.Or(strings.Join(handler.GetArgv(), " "), fields.GetString("command"))
	switch shell := fields.GetString("shell"); {
	case shell != "" && shell != "bash":
		return errors.New("hookify does not run hooks in " + shell)
	case strings.Contains(commandLine, "${CLAUDE_PLUGIN_ROOT}"), strings.Contains(commandLine, "${CLAUDE_PLUGIN_DATA}"):
		return errors.New("the command names a plugin's directory, so Claude Code does not run it outside a plugin")
	case c.hookifyCall.MatchString(commandLine):
		return errors.New("the command calls hookify itself")
	}
	err := c.checkSource(commandLine)
	for _, word := range slices.Concat(listCommands(handler)...) {
		if _, isCached := c.scriptErrors[word]; !isCached {
			c.scriptErrors[word] = c.checkScript(word)
		}
		err = cmp.Or(err, c.scriptErrors[word])
	}
	return err
}

// checkScript applies checkSource to the script that word of a command names, if there is one.
func (c *Checker) checkScript(word string) error {
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		word = "$HOME/" + rest
	}
	path := fsutil.MakeAbsolute(c.root, os.Expand(word, func(name string) string {
		if name == "HOME" {
			return fsutil.GetHomeDir()
		}
		return c.root // $CLAUDE_PROJECT_DIR, with or without a default
	}))
	content, _, err := fsutil.ReadPrefix(path, fsutil.MaxConfigSize)
	if isScript := err == nil && (hasScriptExtension(word) || strings.HasPrefix(content, "#!")); !isScript {
		return nil
	}
	return c.checkSource(content)
}

// checkSource fails if source, a command line or a script, depends on being a direct child of the host.
func (c *Checker) checkSource(source string) error {
	switch {
	case c.asyncResponse.MatchString(source):
		return errors.New(`the hook appears to print {"async": true}, which only Claude Code supports`)
	case c.parentProcessID.MatchString(source):
		return errors.New("the hook uses its parent process, which would be hookify instead of Claude Code")
	}
	return nil
}
