package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"hookify/e2e/scratch"
)

const (
	// generatorCommand is a command for which the analysis cannot determine the written files.
	generatorCommand = "python3 generate.py"
	generatedFile    = "src/package0/file0.go"
)

// newGeneratorCall returns the two events of a call that modifies generatedFile. The second must print expectedOutput.
func newGeneratorCall(p *scratch.Project, expectedOutput string) processWorkload {
	version := 0
	post := newPostShellCall(p, generatorCommand).withCheck(expectOutput(expectedOutput))
	post.prepare = func() error {
		version++
		return p.WriteFiles(scratch.Files{generatedFile: "package main // " + strconv.Itoa(version) + "\n"})
	}
	return newWorkload(p, claude.newPreShellCall(p, generatorCommand), post)
}

func setUpChangeDetection(fileCount int) setupFunc {
	return func(p *scratch.Project, _ int) (workload, error) {
		files := scratch.Files{".hookify/post_tool_use/changed.toml": "paths = '*.go'\ncontext = 'changed {{file}}'\n"}
		for index := range fileCount {
			files[fmt.Sprintf("src/package%d/file%d.go", index/100, index%100)] = "package main\n"
		}
		err := installHooks(p, claude, files)
		time.Sleep(time.Second) // git rereads a file that is as new as the index
		prompt := claude.newEventCall(p, "UserPromptSubmit", `"prompt":"Generate the code"`)
		return newGeneratorCall(p, generatedFile), errors.Join(err, runCalls(p, newCommitCall(), prompt))
	}
}

func setUpCallWithoutDetection(p *scratch.Project, _ int) (workload, error) {
	return newGeneratorCall(p, "finished"), installHooks(p, claude, scratch.Files{".hookify/post_tool_use/note.toml": "context = 'finished'\n"})
}

func setUpGitStatus(p *scratch.Project, _ int) (workload, error) {
	return newWorkload(p, newCommandCall("git status --porcelain", "")), nil
}
