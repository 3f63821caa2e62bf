// Package packaging tests the release packages.
package packaging

import (
	"encoding/json/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
	"hookify/internal/version"
)

func requireSuccess(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// startRegistry serves the tarballs in dir as an npm registry on the loopback interface, and returns its URL.
func startRegistry(t *testing.T, dir string) string {
	t.Helper()
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle("/tarballs/", http.StripPrefix("/tarballs/", http.FileServer(http.Dir(dir))))
	documents := map[string]string{}
	tarballs, _ := filepath.Glob(filepath.Join(dir, "*.tgz"))
	for _, tarball := range tarballs {
		manifest := requireSuccess(t, exec.Command("tar", "-xOf", tarball, "package/package.json"))
		if gjson.Get(manifest, "scripts").Exists() {
			t.Errorf("%s has scripts", tarball)
		}
		address, _ := json.Marshal(server.URL + "/tarballs/" + filepath.Base(tarball))
		manifest = `{"dist":{"tarball":` + string(address) + `},` + strings.TrimPrefix(manifest, "{")
		documents["/"+gjson.Get(manifest, "name").Str] = `{"dist-tags":{"latest":"` + version.Number + `"},"versions":{"` + version.Number + `":` + manifest + `}}`
	}
	mux.HandleFunc("/", func(writer http.ResponseWriter, request *http.Request) {
		if document, exists := documents[request.URL.Path]; exists {
			_, _ = writer.Write([]byte(document))
		} else {
			http.NotFound(writer, request)
		}
	})
	return server.URL
}

// packTarballs packs the package @hookify/cli and a package for each platform, and returns their directory.
func packTarballs(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := scratch.InstallPackages(dir, "hookify/cmd/hookify"); err != nil {
		t.Fatal(err)
	}
	requireSuccess(t, exec.Command("node", "npm/pack.js", dir, version.Number))
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			binary := "npm/hookify.js" // a small placeholder, which npm must not install
			if goos == runtime.GOOS && goarch == runtime.GOARCH {
				binary = filepath.Join(dir, "hookify")
			}
			requireSuccess(t, exec.Command("node", "npm/pack.js", dir, version.Number, goos, goarch, binary))
		}
	}
	return dir
}

func TestTeammateIsGuardedAfterNPMCleanInstall(t *testing.T) {
	npm, err := exec.LookPath("npm")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("requires npm and a Unix shell")
	}
	registry := startRegistry(t, packTarballs(t))
	runWithNode := func(project *scratch.Project, line string) {
		t.Helper()
		command := project.NewCommand("sh", "-c", `PATH=$0:$PATH; `+line, filepath.Dir(npm))
		command.Env = append(command.Env, "npm_config_registry="+registry, "npm_config_audit=false", "npm_config_update_notifier=false")
		requireSuccess(t, command)
	}
	newProject := func() *scratch.Project {
		project, err := scratch.NewProject(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return project
	}
	author, teammate := newProject(), newProject()
	runWithNode(author, `echo '{}' > package.json && echo node_modules > .gitignore && npm install --save-dev @hookify/cli && npx hookify init &&
		git add -A && git commit -qm "Add Hookify"`)
	runWithNode(teammate, `git fetch -q "`+author.Root+`" && git reset -q --hard FETCH_HEAD && npm ci && mkdir sub &&
		rm node_modules/@hookify/cli/hookify.js`) // the registration must not need Node.js

	settings, err := os.ReadFile(teammate.ResolvePath(".claude/settings.json"))
	if err != nil {
		t.Fatal(err)
	}
	hook := teammate.NewCommand("sh", "-c", gjson.GetBytes(settings, "hooks.PreToolUse.0.hooks.0.command").Str)
	hook.Dir = teammate.ResolvePath("sub")
	hook.Env = append(hook.Env, "CLAUDE_PROJECT_DIR="+teammate.Root)
	hook.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"git push --force"}}`)
	response, _ := hook.Output()
	if decision := gjson.GetBytes(response, "hookSpecificOutput.permissionDecision").Str; decision != "deny" || !strings.Contains(string(response), "force-push") {
		t.Errorf("got %s, expected the deny of no-force-push", response)
	}
}
