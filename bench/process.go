package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"hookify/e2e/scratch"
)

// markCommand records that a script ran by appending one byte to a file.
const markCommand = `echo >> "$HOME/marks"`

// A processWorkload runs processes in sequence.
type processWorkload struct {
	project   *scratch.Project
	calls     []call
	markCount int  // the number of scripts that must run for each sample
	isAsync   bool // the scripts run after the last call has exited
}

// A call is one process and its expected result.
type call struct {
	argv, env []string
	stdin     string
	check     func(output string, exitCode int) bool
	prepare   func() error // if not nil, it is called before the process starts
}

func newWorkload(p *scratch.Project, calls ...call) processWorkload {
	return processWorkload{project: p, calls: calls}
}

// newCommandCall returns a call of the words of commandLine, which must succeed and print expectedOutput.
func newCommandCall(commandLine, expectedOutput string) call {
	return call{argv: strings.Fields(commandLine), check: expectOutput(expectedOutput)}
}

// newCommitCall returns a call that commits all files of the project.
func newCommitCall() call {
	return call{argv: []string{"sh", "-c", "git add . && git -c gc.auto=0 commit -qm 'Add the files'"}, check: expectOutput("")}
}

// isNoDecision reports whether every host treats the response as no decision.
func isNoDecision(output string, exitCode int) bool {
	output = strings.TrimSpace(output)
	return exitCode == 0 && (output == "" || output == "{}")
}

// expectDenial returns a check for a block with reason, in any host's format.
func expectDenial(reason string) func(string, int) bool {
	return func(output string, exitCode int) bool {
		blocked := exitCode == 2 || strings.Contains(output, `"deny"`) || strings.Contains(output, `"block"`)
		return blocked && strings.Contains(output, reason)
	}
}

func expectOutput(text string) func(string, int) bool {
	return func(output string, exitCode int) bool { return exitCode == 0 && strings.Contains(output, text) }
}

func (w processWorkload) takeSample() (total sample, err error) {
	for _, c := range w.calls {
		s, err := c.runProcess(w.project)
		if err != nil {
			return total, err
		}
		total.elapsed += s.elapsed
		total.cpu += s.cpu
	}
	return total, w.checkScriptRuns(w.markCount)
}

// checkScriptRuns is consumeMarks, after waiting for async scripts and briefly for their job to exit.
func (w processWorkload) checkScriptRuns(expected int) error {
	if w.isAsync {
		const pause = 5 * time.Millisecond
		for deadline := time.Now().Add(10 * time.Second); countMarks(w.project) < expected && time.Now().Before(deadline); {
			time.Sleep(pause)
		}
		time.Sleep(pause)
	}
	return consumeMarks(w.project, expected)
}

// finishRun returns the peak memory of the largest process over a few more runs.
func (w processWorkload) finishRun() (int, error) {
	const runCount = 2
	file, maxPeak := w.project.ResolvePath("~/peak"), 0
	for range runCount {
		for _, c := range w.calls {
			program := w.project.NewCommand(c.argv[0]).Path
			c.argv = append([]string{"peak", file, program}, c.argv[1:]...)
			if _, err := c.runProcess(w.project); err != nil {
				return 0, err
			}
			text, readErr := os.ReadFile(file)
			peak, err := strconv.Atoi(string(text))
			if err != nil {
				return 0, errors.Join(readErr, err)
			}
			maxPeak = max(maxPeak, peak)
		}
	}
	return maxPeak, w.checkScriptRuns(runCount * w.markCount)
}

// runCalls runs calls in order until one fails.
func runCalls(p *scratch.Project, calls ...call) error {
	for _, c := range calls {
		if _, err := c.runProcess(p); err != nil {
			return err
		}
	}
	return nil
}

// runProcess measures the process from start to exit. As under a host, its stdin is a pipe. Nothing else is timed,
// because a fixed overhead would bring every ratio closer to 1.
func (c call) runProcess(p *scratch.Project) (sample, error) {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return sample{}, err
		}
	}
	stdin, err := openInputPipe(c.stdin)
	if err != nil {
		return sample{}, err
	}
	defer stdin.Close()
	outputFile, err := os.CreateTemp(p.GetTempDir(), "output")
	if err != nil {
		return sample{}, err
	}
	defer os.Remove(outputFile.Name())
	defer outputFile.Close()

	cmd := p.NewCommand(c.argv[0], c.argv[1:]...)
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, outputFile, outputFile
	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return sample{}, err
	}

	output, err := os.ReadFile(outputFile.Name())
	if exitCode := cmd.ProcessState.ExitCode(); err == nil && !c.check(string(output), exitCode) {
		err = fmt.Errorf("wrong result from %s: exit %d, output %.400q", strings.Join(c.argv, " "), exitCode, output)
	}
	return sample{elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, err
}

// openInputPipe returns a pipe that yields text. A short text is written before the process starts.
func openInputPipe(text string) (*os.File, error) {
	const minPipeCapacity = 4096
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	writeInput := func() {
		_, _ = io.WriteString(writer, text) // a program may leave its input unread
		_ = writer.Close()
	}
	if len(text) <= minPipeCapacity {
		writeInput()
	} else {
		go writeInput()
	}
	return reader, nil
}

func countMarks(p *scratch.Project) int {
	info, err := os.Stat(p.ResolvePath("~/marks"))
	if err != nil {
		return 0
	}
	return int(info.Size())
}

// consumeMarks checks that the expected number of scripts has run since its previous call.
func consumeMarks(p *scratch.Project, expected int) error {
	if actual := countMarks(p); actual != expected {
		return fmt.Errorf("%d scripts ran, expected %d", actual, expected)
	}
	if expected == 0 {
		return nil
	}
	return os.Truncate(p.ResolvePath("~/marks"), 0)
}
