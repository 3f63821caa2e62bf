// Package agent drives the real clients of the coding agents against a scripted model on loopback. A client gets a
// temporary home directory, none of the caller's environment, and no network: see RunOffline.
package agent

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// A Client is one agent's command-line program.
type Client struct {
	Name            string // of the program, and of the host in hookify's --host
	SupportsPatches bool   // it has a tool that changes several files in one call

	keyVariable string // the environment variable with the API key
	driver      driver
}

// providerKeyVariable is the keyVariable of a client whose configuration names it.
const providerKeyVariable = "SCRIPTED_API_KEY"

// The clients that e2e/install installs.
var (
	Claude   = &Client{Name: "claude", keyVariable: "ANTHROPIC_API_KEY", driver: claude{}}
	Codex    = &Client{Name: "codex", SupportsPatches: true, keyVariable: providerKeyVariable, driver: codex{}}
	Gemini   = &Client{Name: "gemini", keyVariable: "GEMINI_API_KEY", driver: gemini{}}
	Copilot  = &Client{Name: "copilot", SupportsPatches: true, keyVariable: "COPILOT_PROVIDER_API_KEY", driver: copilot{chatCompletions{copilotTools}}}
	Qwen     = &Client{Name: "qwen", keyVariable: "OPENAI_API_KEY", driver: qwen{chatCompletions{qwenTools}}}
	OpenCode = &Client{Name: "opencode", SupportsPatches: true, keyVariable: providerKeyVariable, driver: openCode{chatCompletions{openCodeTools}}}

	Clients = []*Client{Claude, Codex, Gemini, Copilot, Qwen, OpenCode}
)

// A driver implements what differs between clients: the command line, the model's API and the tools.
type driver interface {
	// buildLaunch returns how to start session s with the model at url.
	buildLaunch(p *scratch.Project, s Session, url string) launchConfig
	// listMessages returns the messages of request, and false for an auxiliary request such as one for a title.
	listMessages(request apiRequest) ([]gjson.Result, bool)
	// encodeTurn returns the response that performs turn, whose paths are absolute.
	encodeTurn(request apiRequest, turn Turn) apiResponse
}

type launchConfig struct {
	args, env []string
	files     scratch.Files
	// login lists the variables that replace stored credentials in a nested client, if hooks do not inherit env.
	login []string
	// interact writes the prompts to the running client and returns the displayed text. If it is nil, that is all output.
	interact func(stdin io.WriteCloser, stdout io.Reader) string
}

// mergeSettings returns defaults as JSON, overridden by the settings file at path, which may contain the user's hooks.
func mergeSettings(p *scratch.Project, path string, defaults object) string {
	existing, _ := os.ReadFile(p.ResolvePath(path))
	for key, value := range gjson.ParseBytes(existing).Map() {
		defaults[key] = value.Value()
	}
	return formatJSON(defaults)
}

// CheckInstalled returns why the client cannot be run, or nil.
func (c *Client) CheckInstalled() error {
	if _, err := os.Stat(c.getProgramPath()); err != nil {
		return fmt.Errorf("%s is not installed in %s; run e2e/install", c.Name, getInstallDir(c.Name))
	}
	if _, err := exec.LookPath("node"); err != nil {
		return fmt.Errorf("the clients need Node.js: %w", err)
	}
	if errOnline != nil {
		return fmt.Errorf("the clients run only without a network: %w", errOnline)
	}
	return nil
}

func (c *Client) getProgramPath() string {
	return filepath.Join(getInstallDir(c.Name), "node_modules", ".bin", c.Name)
}

func getInstallDir(name string) string {
	return filepath.Join(scratch.GetToolDir("HOOKIFY_HOSTS", "hookify-hosts"), name)
}
