package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"hookify/internal/event"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hookify": main}) }

// TestScripts runs testdata/script/*.txtar. In each, $WORK is the project, and $HOME is a temporary directory outside it.
func TestScripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts' hooks are written for a Unix shell")
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			home, err := os.MkdirTemp("", "hookify-home-")
			env.Defer(func() { _ = os.RemoveAll(home) })
			env.Setenv("HOME", home)
			env.Setenv("TMPDIR", home)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": assertExitCode, "send": sendEvent, "wait_until": waitUntil},
	})
}

// assertExitCode CODE PROGRAM ARGS... runs a program that must exit with CODE.
func assertExitCode(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, expected %s", code, args[0])
	}
}

// sendEvent CODE EVENT [KEY=VALUE...] calls hookify as a project's registration in Claude Code does. The keys are those of a test
// case, or dotted paths into the payload. $ENTRY replaces the registration's flags.
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	sample := event.Sample{Event: args[1]}
	fields := map[string]*string{
		"command": &sample.Command, "file": &sample.File, "content": &sample.Content, "tool": &sample.Tool, "prompt": &sample.Prompt,
		"message": &sample.Message, "output": &sample.Output,
	}
	var paths [][2]string
	for _, pair := range args[2:] {
		if key, value, _ := strings.Cut(pair, "="); fields[key] != nil {
			*fields[key] = value
		} else if key == "failed" {
			sample.Failed = true
		} else {
			paths = append(paths, [2]string{key, value})
		}
	}
	payload, err := sample.BuildPayload(ts.MkAbs("."))
	ts.Check(err)
	for _, pair := range paths {
		payload = event.SetPayloadPath(payload, pair[0], pair[1])
	}
	file := filepath.Join(ts.Getenv("HOME"), "event.json")
	ts.Check(os.WriteFile(file, []byte(payload.FormatJSON()+"\n"), 0o600))
	const line = `CLAUDE_PROJECT_DIR=${CLAUDE_PROJECT_DIR:-$PWD} exec hookify run ${ENTRY---scope project --timeout 660} <"$0"`
	assertExitCode(ts, false, []string{args[0], "sh", "-c", line, file})
}

// waitUntil LINE waits until the command line LINE exits 0.
func waitUntil(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); ts.Exec("sh", "-c", args[0]) != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("timed out waiting for: %s", args[0])
		}
	}
}
