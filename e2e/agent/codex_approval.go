package agent

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// A CodexHook is an entry as Codex's /hooks lists it.
type CodexHook struct {
	Key, Hash string
	Status    string // trusted, untrusted or modified
}

// ConfigureCodex adds tables to the user's config.toml, for all later sessions.
func ConfigureCodex(p *scratch.Project, tables string) error {
	return p.WriteFiles(scratch.Files{codexConfigFile: formatCodexConfig(p, "http://127.0.0.1") + tables})
}

// ApproveCodexHooks does what the user does in /hooks, for the entries that were never approved. From then on sessions
// run only what is approved.
func ApproveCodexHooks(p *scratch.Project) error {
	hooks, err := ListCodexHooks(p)
	var approvals strings.Builder
	for _, hook := range hooks {
		if hook.Status == "untrusted" {
			fmt.Fprintf(&approvals, "[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.Hash)
		}
	}
	return errors.Join(err, ConfigureCodex(p, approvals.String()))
}

// ListCodexHooks asks Codex's app server which entries it finds in the project.
func ListCodexHooks(p *scratch.Project) ([]CodexHook, error) {
	if err := errors.Join(Codex.CheckInstalled(), Codex.addToPath(p, nil), ConfigureCodex(p, "")); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), sessionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, Codex.getProgramPath(), "app-server")
	cmd.Dir, cmd.Env = p.Root, p.GetEnv()
	killGroupOnCancel(cmd)
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return nil, err
	}
	defer func() { cancel(); _ = cmd.Wait() }()
	for _, message := range []object{
		{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}},
		{"method": "initialized"},
		{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{p.Root}}},
	} {
		fmt.Fprintln(stdin, formatJSON(message))
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if response := gjson.Parse(lines.Text()); response.Get("id").Int() == 2 && response.Get("result").Exists() {
			var hooks []CodexHook
			for _, hook := range response.Get("result.data.0.hooks").Array() {
				hooks = append(hooks, CodexHook{hook.Get("key").Str, hook.Get("currentHash").Str, hook.Get("trustStatus").Str})
			}
			return hooks, nil
		} else if response.Get("error").Exists() {
			return nil, fmt.Errorf("codex app-server: %s", response.Get("error"))
		}
	}
	return nil, errors.New("codex app-server did not list the hooks")
}
