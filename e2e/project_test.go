package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hookify/e2e/agent"
	"hookify/e2e/scratch"
)

type (
	files  = scratch.Files
	script = []agent.Turn
)

// A project is a temporary project for one client. Its methods fail the test instead of returning errors.
type project struct {
	*scratch.Project
	t      *testing.T
	client *agent.Client
}

var registerSourcesOnce = sync.OnceValue(registerSourceDependencies)

// newProject returns a project with content, and with hookify on its PATH but not registered. It calls t.Parallel.
func newProject(t *testing.T, client *agent.Client, content files) *project {
	t.Helper()
	client.RequireInstalled(t)
	t.Parallel()
	created, err := scratch.NewProject(workDir)
	p := &project{created, t, client}
	p.requireNoError(err)
	p.requireNoError(errors.Join(registerSourcesOnce(), p.LinkProgram(filepath.Join(workDir, "hookify")), p.WriteFiles(content)))
	return p
}

// newInstalledProject is newProject, with hookify registered in the project's settings.
func newInstalledProject(t *testing.T, client *agent.Client, content files) *project {
	t.Helper()
	p := newProject(t, client, content)
	p.installHookify()
	return p
}

// runUnderEachHost runs a test once for each client.
func runUnderEachHost(t *testing.T, test func(*testing.T, *agent.Client)) {
	t.Parallel()
	for _, client := range agent.Clients {
		t.Run(client.Name, func(t *testing.T) { test(t, client) })
	}
}

func (p *project) requireNoError(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) installHookify(flags ...string) {
	p.t.Helper()
	p.runHookify(append([]string{"install", "--host", p.client.Name}, flags...)...)
}

// runHookify runs hookify with args, fails the test unless it exits 0, and returns its output.
func (p *project) runHookify(args ...string) string {
	p.t.Helper()
	output, err := p.RunProgram("hookify", args...)
	p.requireNoError(err)
	return output
}

// playTurns runs a session in which the model responds with turns.
func (p *project) playTurns(turns ...agent.Turn) *agent.Result {
	p.t.Helper()
	return p.runSession(agent.Session{Script: turns})
}

// runSession runs the client, which must exit 0. If the test fails, the transcript and the journal are logged.
func (p *project) runSession(s agent.Session) *agent.Result {
	p.t.Helper()
	result, err := p.client.RunSession(p.Project, s)
	p.requireNoError(err)
	p.t.Cleanup(func() {
		if p.t.Failed() {
			journal, _ := p.RunProgram("hookify", "log")
			p.t.Logf("\n%s=== hookify log\n%s", result, journal)
		}
	})
	if result.ExitCode != 0 {
		p.t.Errorf("%s exited %d", p.client.Name, result.ExitCode)
	}
	return result
}

func (p *project) hasFile(name string) bool {
	_, err := os.Stat(p.ResolvePath(name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (p *project) assertFile(name, expected string) {
	p.t.Helper()
	if actual, err := os.ReadFile(p.ResolvePath(name)); err != nil || string(actual) != expected {
		p.t.Errorf("%s contains %q (%v), expected %q", name, actual, err, expected)
	}
}

func (p *project) assertNoFile(name string) {
	p.t.Helper()
	if p.hasFile(name) {
		p.t.Errorf("%s exists", name)
	}
}

// waitForFile waits until the file name, which an async hook creates, exists.
func (p *project) waitForFile(name string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !p.hasFile(name); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s was not created within the timeout", name)
		}
	}
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %s", part, formatTail(text))
		}
	}
}

func assertNotContains(t *testing.T, text, part string) {
	t.Helper()
	assertCount(t, text, part, 0)
}

func assertCount(t *testing.T, text, part string, expected int) {
	t.Helper()
	if actual := strings.Count(text, part); actual != expected {
		t.Errorf("%q occurs %d times, expected %d, in %s", part, actual, expected, formatTail(text))
	}
}

func requireRequestCount(t *testing.T, requests []agent.Request, expected int) {
	t.Helper()
	if len(requests) != expected {
		t.Fatalf("the model received %d requests, expected %d", len(requests), expected)
	}
}

// formatTail returns the end of text, to keep a client's long system prompt out of a failure message.
func formatTail(text string) string {
	return "this text:\n" + text[max(0, len(text)-2000):]
}
