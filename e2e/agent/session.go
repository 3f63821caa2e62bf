package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/e2e/scratch"
)

// sessionTimeout is sufficient even on a machine that runs other tests in parallel.
const sessionTimeout = 3 * time.Minute

// A Session is one headless run of a client.
type Session struct {
	// Script has a turn for each request of the conversation, a request for a summary included. After the last one the
	// model responds "done".
	Script []Turn
	// Nested is the script of the clients that hooks start by name, as a judge does.
	Nested []Turn
	// Subagent is the script of the subagent that StartSubagent starts.
	Subagent []Turn
	// Prompts are sent one by one, each after the response to the previous one; "/compact" is one too. Only Claude Code
	// takes more than one. The default is "go".
	Prompts []string
	// Dir is where the client starts, relative to the project's root.
	Dir string
	// RequireApproval leaves the client's permission prompts on, so that a call which needs one is refused. Otherwise shell
	// commands and edits are approved in advance.
	RequireApproval bool
	// Continue resumes the project's last conversation.
	Continue bool
	// NoLogin gives a nested client only the environment that it inherits from the hook.
	NoLogin bool
	// Args are further flags for the client, and Env further variables.
	Args, Env []string
	// BeforeResponse, if set, is called for each request of the main conversation. The model responds when it returns.
	BeforeResponse func(Request)
}

// RunSession runs a session in the project. A non-zero exit code is not an error.
func (c *Client) RunSession(p *scratch.Project, s Session) (*Result, error) {
	if err := errors.Join(c.CheckInstalled(), c.checkSession(s)); err != nil {
		return nil, err
	}
	if len(s.Prompts) == 0 {
		s.Prompts = []string{"go"}
	}
	model := newModel(c.driver, p, s)
	server := httptest.NewServer(model)
	defer server.Close()

	launch := c.driver.buildLaunch(p, s, server.URL)
	if s.NoLogin {
		launch.login = nil
	}
	if err := errors.Join(p.WriteFiles(launch.files), c.addToPath(p, launch.login)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), sessionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.getProgramPath(), launch.args...)
	cmd.Dir = p.ResolvePath(s.Dir)
	cmd.Env = slices.Concat(p.GetEnv(), launch.env, s.Env, []string{c.keyVariable + "=" + mainKey})
	cmd.WaitDelay = time.Second
	killGroupOnCancel(cmd)

	shown, err := runToCompletion(cmd, launch)
	result := model.buildResult(shown, cmd.ProcessState.ExitCode())
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return nil, fmt.Errorf("%s did not finish: %w\n%s", c.Name, cmp.Or(ctx.Err(), err), result)
	}
	return result, nil
}

func (c *Client) checkSession(s Session) error {
	if c != Claude && len(s.Prompts) > 1 {
		return fmt.Errorf("a session of %s has one prompt", c.Name)
	}
	if !c.SupportsPatches && s.usesPatch() {
		return fmt.Errorf("%s has no tool for patches", c.Name)
	}
	return nil
}

func (s Session) usesPatch() bool {
	return slices.ContainsFunc(s.Script, func(turn Turn) bool { return turn.kind == patch })
}

// addToPath lets hooks start the client by name. The wrapper replaces an inherited API key by nestedKey,
// so that the model can distinguish the conversations, and sets the variables in login.
func (c *Client) addToPath(p *scratch.Project, login []string) error {
	node, err := exec.LookPath("node")
	if err != nil {
		return err
	}
	if err := os.Symlink(node, filepath.Join(p.Bin, "node")); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return p.WriteFiles(scratch.Files{filepath.Join(p.Bin, c.Name): fmt.Sprintf(
		"#!/bin/sh\n[ -z \"$%[1]s\" ] || %[1]s=%[2]s\nexec env %[3]s '%[4]s' \"$@\"\n",
		c.keyVariable, nestedKey, strings.Join(login, " "), strings.ReplaceAll(c.getProgramPath(), "'", `'\''`))})
}

// runToCompletion runs cmd until it exits and returns the displayed text.
func runToCompletion(cmd *exec.Cmd, launch launchConfig) (string, error) {
	if launch.interact == nil {
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	stdout, clientSide := io.Pipe()
	cmd.Stdout, cmd.Stderr = clientSide, &stderr
	shown := make(chan string)
	go func() { shown <- launch.interact(stdin, stdout) }()
	err = errors.Join(cmd.Run(), clientSide.Close())
	return <-shown + stderr.String(), err
}
