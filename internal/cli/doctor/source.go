package doctor

import (
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/runner"
)

// A callContext describes how source code is invoked.
type callContext struct {
	root                 string // the project root, or the package directory of a nested hook
	spec                 *event.Spec
	runByHookify         bool   // it is in a hooks directory, not in the host's settings
	blocksOnFailure      bool   // any non-zero exit code blocks
	runsInEveryProject   bool   // it is a user-level hook, so the files that it names may be absent from this project
	runsInAgentDirectory bool   // its working directory follows the agent's cd
	callerCommand        string // the command line that starts the script, which may set its variables
}

// getEventName returns the name of the event as the hook's author writes it.
func (c callContext) getEventName() string {
	if c.runByHookify {
		return string(c.spec.Name)
	}
	return c.spec.ClaudeName
}

// A source is a script, or a command line inside a settings or hook file.
type source struct {
	callContext
	path, text string
	shell      string // "" if text is in another language

	// The remaining fields are nil for a script. The last two are also nil for an argument list, and return nil if the
	// file cannot be edited.
	getCommandLine func() int                             // returns the line of path that contains text
	setCommand     func(text string) *changeset.Change    // replaces text
	quoteSpan      func(start, end int) *changeset.Change // puts text[start:end] in double quotes
}

func (s *source) isCommandLine() bool { return s.getCommandLine != nil }

// newDiagnostic returns a diagnostic at line of s.text.
func (s *source) newDiagnostic(code diagnostic.Code, line int, message, hint string) diagnostic.Diagnostic {
	if s.isCommandLine() {
		line = s.getCommandLine()
	}
	return diagnostic.Diagnostic{Code: code, Path: s.path, Line: line, Message: message, Hint: hint}
}

// checkScript checks the script at path. If interpreter is "", the shebang or the extension selects it.
func (c *checker) checkScript(path, interpreter string, context callContext) {
	content, err := fsutil.ReadText(path)
	if err != nil || strings.Contains(content, "\x00") {
		return
	}
	if selected := runner.SelectInterpreter(path, content); interpreter == "" && selected != nil {
		interpreter = selected[0]
	}
	s := source{callContext: context, path: path, text: content}
	if isPOSIXShell(interpreter) {
		s.shell = c.selectProbeProgram(interpreter)
	} else {
		c.checkForeignSyntax(&s, interpreter)
	}
	c.checkSource(&s)
}

// checkCommand checks argv or, if argv is nil, commandLine. s provides everything but the text.
func (c *checker) checkCommand(s source, commandLine string, argv []string) {
	s.text = commandLine
	if argv != nil {
		words := make([]string, len(argv))
		for i, arg := range argv {
			words[i], _ = syntax.Quote(arg, syntax.LangBash)
			if strings.HasPrefix(words[i], "'") {
				words[i] = c.patterns.hostPlaceholder.ReplaceAllString(words[i], `'"$0"'`)
			}
		}
		s.text = strings.Join(words, " ")
		s.shell = "bash"
		s.setCommand, s.quoteSpan = nil, nil
	}
	c.checkSource(&s)
}

func (c *checker) checkSource(s *source) {
	if s.shell == "" {
		c.checkVariables(s, c.patterns.listEnvironmentReads(s.text))
	} else if file := c.parseShell(s); file != nil {
		calls := summarizeCalls(file)
		c.checkVariables(s, listExpansions(file))
		c.checkPrograms(s, calls)
		c.checkRelativePaths(s, calls)
		c.checkQuoting(s, file)
	}
	c.checkExitCodes(s)
}

func isPOSIXShell(program string) bool {
	name := filepath.Base(program)
	return name == "sh" || name == "bash" || name == "dash"
}

// patterns holds the regular expressions of one checker. They are not package variables, which every event would
// initialize.
type patterns struct {
	exitCall, usageText, denialText, jsonDecision, inputAccess, comparison *regexp.Regexp
	getenvCall, endOfShellCode, hostPlaceholder, yamlKey                   *regexp.Regexp
	interpreterName, shellOptions, nodeSyntaxError                         *regexp.Regexp
}

func compilePatterns() *patterns {
	return &patterns{
		exitCall:  regexp.MustCompile(`\b(?:exit|SystemExit)(?: +|\( *|Code *= *)([12])\b`),
		usageText: regexp.MustCompile(`(?i)\busage\b|this help`),
		denialText: regexp.MustCompile(`(?i)\b(blocked|blocking|block:|denied|deny|forbidden|prohibited|not allowed|` +
			`refusing|dangerous|protected|use \S+( \S+)? instead)|禁止|阻止`),
		jsonDecision:    regexp.MustCompile(`permissionDecision|\bdecision\W+block|\bbehavior\W+deny`),
		inputAccess:     regexp.MustCompile(`tool_input|HOOKIFY_(COMMAND|FILE|PROMPT)|hookify get|\$\{?command\b`),
		comparison:      regexp.MustCompile(`\bgrep\b|=~|== *\*|\*\)|\bre\.(search|match)|\.(test|includes|startswith|startsWith)\(|["'] in \w`),
		getenvCall:      regexp.MustCompile(`(?:environ(?:\.get)?|getenv|\bENV(?:\.fetch)?|\benv)(?:[(\[] *["']|[.:])([A-Z][A-Z_]+)`),
		endOfShellCode:  regexp.MustCompile(`(?m)^(exec +[^<>\d ]|exit\b)`),
		hostPlaceholder: regexp.MustCompile(`\$\{CLAUDE_\w+\}`),
		yamlKey:         regexp.MustCompile(`^[\w-]+`),
		interpreterName: regexp.MustCompile(`^(sh|bash|dash|zsh|python[\d.]*|node|ruby|perl|tsx|bun|deno|uv)$`),
		shellOptions:    regexp.MustCompile(`^(-[abd-hj-zA-Z]+( pipefail| errexit| nounset)?( |$))+$`), // neither -c nor -i, which could run code
		nodeSyntaxError: regexp.MustCompile(`(?s)^[^\n]*:(\d+)\r?\n.*?\nSyntaxError: ([^\r\n]*)`),
	}
}
