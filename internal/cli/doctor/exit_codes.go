package doctor

import (
	"slices"
	"strings"

	"hookify/internal/event"
)

// checkExitCodes reports, in any language, a block that uses exit code 1, or that is at an event that cannot be blocked.
func (c *checker) checkExitCodes(s *source) {
	if s.blocksOnFailure || !strings.Contains(s.text, "xit") {
		return
	}
	p := c.patterns
	lines := strings.Split(s.text, "\n")
	exitCodes := make([]string, len(lines))
	for i, line := range lines {
		if isComment(line) {
			lines[i] = ""
		} else if strings.Contains(line, "xit") && p.exitCall.MatchString(line) {
			exitCodes[i] = p.exitCall.FindStringSubmatch(line)[1]
		}
	}
	hasValidBlock := slices.Contains(exitCodes, "2") || p.jsonDecision.MatchString(s.text)
	isGuard := (s.spec.Name.IsPermissionEvent() || s.spec.BlockEffect == event.DropsPrompt) && p.inputAccess.MatchString(s.text)
	canBlock := s.spec.BlockEffect != event.CannotBlock
	// A script that serves several events is assumed to exit 2 only at those that can be blocked.
	servesSeveralEvents := strings.Contains(s.text, "hook_event_name") || strings.Contains(s.text, "HOOKIFY_EVENT")
	start := 0
	for i, exitCode := range exitCodes {
		if exitCode == "" {
			continue
		}
		const contextLineCount = 4
		context := strings.Join(lines[max(start, i-contextLineCount):i+1], "\n")
		start = i + 1
		printsDenial := p.denialText.MatchString(strings.ReplaceAll(strings.ToLower(context), "permission denied", ""))
		testsInput := isGuard && !hasValidBlock && p.comparison.MatchString(context)
		switch {
		case p.usageText.MatchString(context):
		case exitCode == "1" && canBlock && (printsDenial || testsInput) && !p.jsonDecision.MatchString(context):
			c.addDiagnostic(s.newDiagnostic(codeExitCodeOne, i+1, "exit 1 does not block: it reports that the hook failed",
				"exit 2, with the reason on stderr"))
		case exitCode == "2" && !canBlock && (printsDenial || s.runByHookify) && !servesSeveralEvents:
			c.addDiagnostic(s.newDiagnostic(codeCannotBlock, i+1, "exit 2 is a block, but "+s.getEventName()+" cannot be blocked",
				"move the hook to an event that can be blocked, or exit 1 to report a failure"))
		}
	}
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}
