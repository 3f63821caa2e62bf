package main

import "time"

func listSections() []section {
	newSection := func(name, title string, rows []row) section { return section{name, title, "Time", "Peak memory", rows} }
	return []section{
		{"client", "Added to a tool call in Claude Code", "Added time", "Idle memory", listClientRows()},
		newSection("event", "One event", listEventRows()),
		newSection("changes", "Change detection", []row{newChangeRow("1,000", 1000, 100), newChangeRow("100,000", 100_000, 20)}),
		newSection("peers", "Compared with other tools", listPeerRows()),
		newSection("large", "Large inputs", listLargeRows()),
		newSection("commands", "Commands", listCommandRows()),
	}
}

func newVariant(name string, setup setupFunc) variant { return variant{name: name, setup: setup} }

func newRow(roundCount int, name string, setup setupFunc, others ...variant) row {
	return row{roundCount: roundCount, variants: append([]variant{newVariant(name, setup)}, others...)}
}

// newClientRow pairs each of variants with a session that has no hooks.
func newClientRow(roundCount int, pause time.Duration, variants ...variant) row {
	for index := range variants {
		variants[index].subtractsBaseline = true
	}
	baseline := variant{name: "the whole call with no hooks", setup: setUpClient(clientHooks{}), isBaseline: true}
	return row{roundCount: roundCount, pause: pause, variants: append(variants, baseline)}
}

func listClientRows() []row {
	newScriptRow := func(name string, language scriptLanguage, count int, others ...variant) row {
		return newClientRow(60, 200*time.Millisecond, append([]variant{
			newVariant(name, setUpClient(newDroppedInHooks(language, count, ""))),
			newVariant("registered natively", setUpClient(newNativeHooks(language, count))),
		}, others...)...)
	}
	return []row{
		newClientRow(150, 15*time.Millisecond,
			newVariant("10 rules", setUpClient(newRuleHooks())), newVariant("an empty Go program at PreToolUse", setUpClient(newEmptyHooks()))),
		newScriptRow("1 Python script", pythonScript, 1, newVariant("imported", setUpClient(newImportedHooks(pythonScript, 1)))),
		newScriptRow("5 Python scripts", pythonScript, 5,
			newVariant("with `prestart = false`", setUpClient(newDroppedInHooks(pythonScript, 5, "prestart = false\n")))),
		newScriptRow("3 Node scripts", nodeScript, 3),
		newScriptRow("10 bash and jq scripts", bashScript, 10),
	}
}

func listEventRows() []row {
	empty, tenRules := newVariant("an empty Go program", setUpEmptyProgram), newVariant("10 rules", setUpRules(claude, 10))
	async := newRow(100, "Queueing an async hook", setUpAsyncHook, empty)
	async.pause = 10 * time.Millisecond
	return []row{
		newRow(400, "10 rules", setUpRules(claude, 10), empty),
		newRow(200, "No hooks", setUpNoHooks, empty),
		newRow(200, "10 scripts that their filters skip", setUpSkippedScripts, empty),
		newRow(200, "100 rules", setUpRules(claude, 100), tenRules),
		newRow(60, "1,000 rules", setUpRules(claude, 1000), tenRules),
		newRow(300, "All guard recipes", setUpGuardRecipes, tenRules),
		newRow(200, "500 nested packages", setUpPackages(500), newVariant("1 package", setUpPackages(1))),
		newRow(200, "A workflow of 20 states", setUpWorkflow, empty),
		async,
		newRow(200, "10 rules and a full journal", withFullJournal(setUpRules(claude, 10)), tenRules),
		newRow(200, "10 rules and 1,000 old sessions", withOldSessions(setUpRules(claude, 10)), tenRules),
		newRow(200, "10 rules under Claude Code", setUpRules(claude, 10), newVariant("under Codex", setUpRules(codex, 10)),
			newVariant("under Gemini CLI", setUpRules(gemini, 10)), newVariant("under Copilot CLI", setUpRules(copilot, 10))),
	}
}

func newChangeRow(label string, fileCount, roundCount int) row {
	return row{roundCount: roundCount, variants: []variant{
		{name: "Added to a call, " + label + " files", setup: setUpChangeDetection(fileCount), subtractsBaseline: true},
		{name: "`git status`", setup: setUpGitStatus, sharesProject: true},
		{name: "the call's two events without detection", setup: setUpCallWithoutDetection, isBaseline: true},
	}}
}

func listPeerRows() []row {
	return []row{
		newRow(40, "10 rules", setUpRules(claude, 10), newVariant("cc-safety-net with its own rules", setUpSafetyNet)),
		newRow(80, "10 trivial scripts in parallel", setUpScripts(true),
			newVariant("run-parts", setUpRunParts), newVariant("lefthook", setUpLefthook(true)), newVariant("prek", setUpPrek)),
		newRow(80, "10 trivial scripts in sequence", setUpScripts(false),
			newVariant("run-parts", setUpRunParts), newVariant("lefthook", setUpLefthook(false))),
	}
}

func listLargeRows() []row {
	return []row{
		newRow(20, "A 10 MB event, 10 rules", setUpLargeWrite("data/stock.csv", dataLine, 10*megabyte)),
		newRow(2, "A 60 MB event, 10 rules", setUpLargeWrite("data/stock.csv", dataLine, 60*megabyte)),
		newRow(10, "A 10 MB event that a rule's regex searches", setUpLargeWrite("src/totals.ts", sourceLine, 10*megabyte)),
		newRow(5, "A 10 MB here-document, 10 rules", setUpLargeCommand("cat > stock.csv <<'EOF'\n", dataLine, "EOF", 10*megabyte)),
		newRow(5, "A line of 5,000 commands, 10 rules", setUpLargeCommand("", "echo done; ", "", 5000*len("echo done; "))),
		newRow(5, "A hook that prints 15 MB", setUpLargeStdout),
		newRow(10, "A Codex patch of 500 files, 10 rules", setUpLargePatch(500)),
		newRow(5, "A `transcript` rule on 50 MB", setUpLargeTranscript),
		newRow(5, "`mask` on 1 MB of keyword-dense text", setUpMasking),
	}
}

func listCommandRows() []row {
	return []row{
		newRow(10, "`status`, 200 hooks, a full journal", setUpCommand("status", "rule-199")),
		newRow(10, "`doctor`, the same", setUpCommand("doctor", "")),
		newRow(10, "`log`, the same", setUpCommand("log", "pre_tool_use")),
		newRow(10, "`replay last`, the same", setUpCommand("replay last", "pre_tool_use")),
		newRow(10, "`import --dry-run`, 10 handlers", setUpImport(10)),
		newRow(3, "`import --dry-run`, 2,000 handlers", setUpImport(2000)),
	}
}
