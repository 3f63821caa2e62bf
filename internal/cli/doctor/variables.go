package doctor

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/action/scriptio"
	"hookify/internal/analysis"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
)

// A variableRead is one use of an environment variable.
type variableRead struct {
	name       string
	line       int
	hasDefault bool
}

// listExpansions returns the variables that file reads, including those in a single-quoted argument of `sh -c`.
func listExpansions(file *syntax.File) (reads []variableRead) {
	defaultOperators := []syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnsetOrNull}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.ParamExp:
			hasDefault := node.Exp != nil && node.Exp.Word != nil && slices.Contains(defaultOperators, node.Exp.Op)
			reads = append(reads, variableRead{getParameterName(node), int(node.Pos().Line()), hasDefault})
		case *syntax.CallExpr:
			if len(node.Args) < 3 || !analysis.IsShell(node.Args[0].Lit()) || node.Args[1].Lit() != "-c" {
				continue
			}
			if quoted, ok := node.Args[2].Parts[0].(*syntax.SglQuoted); ok && analysis.CheckSyntax(quoted.Value) == nil {
				nested, _ := syntax.NewParser().Parse(strings.NewReader(quoted.Value), "")
				for _, read := range listExpansions(nested) {
					read.line += int(quoted.Pos().Line()) - 1
					reads = append(reads, read)
				}
			}
		}
	}
	return reads
}

// listEnvironmentReads returns the variables that script, which is not shell code, reads.
func (p *patterns) listEnvironmentReads(script string) (reads []variableRead) {
	for i, line := range strings.Split(script, "\n") {
		if !strings.Contains(strings.ToLower(line), "env") || isComment(line) {
			continue
		}
		hasFallback := strings.Contains(line, " or ") || strings.Contains(line, "||") || strings.Contains(line, "??")
		hasDefault := hasFallback && !strings.Contains(line, `""`) && !strings.Contains(line, `''`)
		for _, match := range p.getenvCall.FindAllStringSubmatch(line, -1) {
			reads = append(reads, variableRead{match[1], i + 1, hasDefault})
		}
	}
	return reads
}

// checkVariables reports the first read of each variable that will be unset and has no default in any of reads.
func (c *checker) checkVariables(s *source, reads []variableRead) {
	skipped := map[string]bool{}
	for _, read := range reads {
		skipped[read.name] = skipped[read.name] || read.hasDefault
	}
	for _, read := range reads {
		if skipped[read.name] {
			continue
		}
		skipped[read.name] = true
		if message, hint := explainUnsetVariable(s, read.name); message != "" && !c.maySetVariable(s, read.name) {
			c.addDiagnostic(s.newDiagnostic(codeUnsetVariable, read.line, message, hint))
		}
	}
}

// explainUnsetVariable returns why neither the host nor hookify sets the variable name for s. message is "" if one may.
func explainUnsetVariable(s *source, name string) (message, hint string) {
	field, isNeverSet := claudesettings.LookupUnsetVariable(name)
	isHookifyVariable := strings.HasPrefix(name, "HOOKIFY_")
	switch {
	case isNeverSet && strings.Contains(name, "_PLUGIN_"):
		return "$" + name + " is set only for the hooks of a plugin", `start the path with "$` + scriptio.ProjectDirVar + `"`
	case isNeverSet && field == "":
		return "no host sets $" + name, "read the event from stdin"
	case isNeverSet && s.runByHookify:
		return "no host sets $" + name, `use "$(hookify get ` + field + `)", or read that field from stdin`
	case isNeverSet:
		return "no host sets $" + name, "read the event from stdin, as with `jq -r ." + field + "`"
	case isHookifyVariable && !slices.Contains(scriptio.ListVarNames(), name):
		hint = "read the event with `hookify get`"
		if suggestion := diagnostic.FindNearest(name, scriptio.ListVarNames()); suggestion != "" {
			hint = "did you mean $" + suggestion + "?"
		}
		return "hookify does not set $" + name, hint
	case isHookifyVariable && !s.runByHookify:
		return "$" + name + " is set only for hooks in a hooks directory", "read the event from stdin, or run `hookify import`"
	case name == scriptio.EnvFileVar && !s.spec.HasFlag(event.HasEnvFile) && strings.Count(s.text, name) == 1:
		return "$" + name + " is not set at " + s.getEventName(), "write to it when the session starts or the working directory changes"
	}
	return "", ""
}

// maySetVariable reports whether s, its caller, the host's settings or the environment may assign the variable name.
func (c *checker) maySetVariable(s *source, name string) bool {
	assignment := regexp.MustCompile(`\b` + name + `(\+?=|["']\] *= )|\b(read|for|local|declare|export|mapfile|printf -v)\b[^\n;$]* ` + name + `\b`)
	// A sourced file may assign anything, but is assumed not to use the prefixes of the host and of hookify.
	sourcesFile := regexp.MustCompile(`(?m)^\s*(\.|source|eval) `).MatchString(s.text)
	return os.Getenv(name) != "" || assignment.MatchString(s.callerCommand+"\n"+s.text) ||
		sourcesFile && !strings.HasPrefix(name, "CLAUDE_") && !strings.HasPrefix(name, "HOOKIFY_") ||
		slices.ContainsFunc(c.settingsFiles, func(file claudesettings.File) bool { return file.GetEnv().GetRaw(name) != "" })
}
