package main

import (
	"fmt"

	"hookify/e2e/scratch"
)

// commonGuards are ten typical guards, each as a hookify filter and as the field and regex that a script would test.
var commonGuards = []struct{ filter, field, regex string }{
	{`commands = ["git push -f|--force"]`, "command", `git +push.* (-f|--force)`},
	{`commands = ["git reset --hard"]`, "command", `git +reset.* --hard`},
	{`commands = ["git commit -n|--no-verify"]`, "command", `git +commit.* (-n|--no-verify)`},
	{`commands = ["rm -r|-R|--recursive"]`, "command", `rm +(-[a-z]*[rR]|--recursive)`},
	{`commands = ["pip|pip3 install"]`, "command", `pip3? +install`},
	{`commands = ["npm publish", "cargo publish"]`, "command", `(npm|cargo) +publish`},
	{`commands = ["terraform apply|destroy"]`, "command", `terraform +(apply|destroy)`},
	{`when = { command = '(?i)drop\s+table' }`, "command", `(drop|DROP) +(table|TABLE)`},
	{`paths = [".env*", "secrets/**"]`, "file_path", `/\.env|/secrets/`},
	{`when = { file = '\.ts$', content = 'console\.log' }`, "content", `console\.log`},
}

// forcePush matches the first of commonGuards.
const forcePush = "git push --force"

// filterTemplates generate any number of distinct guards of about the same kinds.
var filterTemplates = []string{
	`commands = ["tool%d deploy|destroy"]`,
	`commands = ["git push remote%d"]`,
	`commands = ["kubectl delete service%d -f|--force"]`,
	`when = { command = 'drop\s+table\s+t%d\b' }`,
	`paths = ["generated/part%d/**"]`,
}

const denyReason = "This is not allowed here."

func generateRuleFiles(count int) scratch.Files {
	files := scratch.Files{}
	for i := range count {
		filter := fmt.Sprintf(filterTemplates[i%len(filterTemplates)], i)
		if i < len(commonGuards) {
			filter = commonGuards[i].filter
		}
		files[fmt.Sprintf(".hookify/pre_tool_use/rule-%d.toml", i)] = fmt.Sprintf("%s\ndeny = %q\n", filter, denyReason)
	}
	return files
}

// scriptCount is the number of trivial scripts in a row.
const scriptCount = 10

const trivialScript = "#!/bin/sh\n" + markCommand + "\n"

// generateScriptFiles returns scriptCount copies of trivialScript. Their names have no dot, or run-parts would skip them.
func generateScriptFiles(dir string) scratch.Files {
	files := scratch.Files{}
	for i := range scriptCount {
		files[fmt.Sprintf("%s/script-%d", dir, i)] = trivialScript
	}
	return files
}
