package action

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host/registry"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// runDeclarativeHook runs the hook that toml declares, for the command `echo 'secret-body' {{x}} $ARGUMENTS`.
func runDeclarativeHook(ctx context.Context, t *testing.T, toml, judge string) hook.Result {
	t.Helper()
	h := &hook.Hook{Name: "h", Type: hook.Declarative, Event: event.PreToolUse}
	table, err := decode.ParseTOML("h.toml", toml)
	if err == nil {
		err = table.DecodeInto(&h.File)
	}
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	payload, _ := event.Sample{Event: "pre_tool_use", Command: "echo 'secret-body' {{x}} $ARGUMENTS"}.BuildPayload(root)
	ev, _ := event.ParseEvent(payload.FormatJSON())
	ev.Root = root
	r := &Runtime{Host: registry.GetDefaultHost(), Session: session.OpenSession(store.Project{Dir: root}, "s")}
	defer r.Close()
	return r.NewAction(h, hook.Command{Line: judge}).Run(ctx, &hook.Invocation{Hook: h, Event: ev})
}

func startServer(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("needs curl")
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestServerReceivesTheEventAndDecides(t *testing.T) {
	t.Setenv("LISTED", `secret-"header\`)
	t.Setenv("UNLISTED", "leak")
	t.Setenv("http_proxy", "http://127.0.0.1:1")
	address := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		actual := fmt.Sprint(r.Method, " ", r.URL, " ", r.Header.Get("Content-Type"), " ", r.Header.Get("X-Key"))
		if expected := `POST /a[1]?$UNLISTED application/json secret-"header\ ${UNLISTED} $5 $`; actual != expected || !strings.Contains(string(body), "secret-body") {
			t.Errorf("got %s with %s, expected %s", actual, body, expected)
		}
		// Only curl's own arguments are read: it is the one child of this process.
		lists, _ := filepath.Glob("/proc/self/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for pid := range strings.FieldsSeq(string(children)) {
				if arguments, _ := os.ReadFile("/proc/" + pid + "/cmdline"); strings.Contains(string(arguments), "secret-") {
					t.Errorf("curl's arguments are %q", arguments)
				}
			}
		}
		fmt.Fprint(w, `{"decision": "block", "reason": "the server says no"}`)
	})
	toml := "url = '" + strings.Replace(address, "://", "://user:password@", 1) + "/a[1]?$UNLISTED'\nheaders.X-Key = '${LISTED} ${UNLISTED} $5 $'\nallowed_env = 'LISTED'"
	if result := runDeclarativeHook(t.Context(), t, toml, ""); result.Decision != event.Deny || result.Reasons.JoinTexts() != "the server says no" {
		t.Errorf("got %+v, failure %+v", result.Verdict, result.Failure)
	}
}

func TestServerFailuresAreExecutionErrors(t *testing.T) {
	cancelable, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	address := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/login":
			fmt.Fprint(w, "\n<!DOCTYPE html><title>Sign in</title>")
		case "/slow":
			_, _ = io.ReadAll(r.Body)
			cancel()
			<-r.Context().Done()
		default:
			http.Error(w, `{"decision": "approve"}`, http.StatusInternalServerError)
		}
	})
	closed := httptest.NewServer(nil)
	closed.Close()
	t.Setenv("TWO_LINES", "a\nX-Injected: b")
	assertError := func(ctx context.Context, toml, expected string) {
		t.Helper()
		if result := runDeclarativeHook(ctx, t, toml, ""); result.Failure == nil || !result.Failure.IsExecutionError || !strings.Contains(result.Failure.Cause, expected) || !result.IsEmpty() {
			t.Errorf("%s: %+v, expected an execution error containing %q", toml, result.Failure, expected)
		}
	}
	assertError(t.Context(), "url = '"+address+"'", "responded with 500")
	assertError(t.Context(), "url = '"+address+"/moved'", "307, a redirect")
	assertError(t.Context(), "url = '"+address+"/login'", "HTML")
	assertError(t.Context(), "url = '"+closed.URL+"'", "refused")
	assertError(cancelable, "url = '"+address+"/slow'", "timed out")
	assertError(t.Context(), "url = '"+address+"'\nheaders.A = '$TWO_LINES'\nallowed_env = 'TWO_LINES'", "line break")
	assertError(t.Context(), "url = '"+address+"'\nheaders.A = '$NOT_SET'\nallowed_env = 'NOT_SET'", "$NOT_SET is not set")
	t.Setenv("PATH", t.TempDir())
	assertError(t.Context(), "url = '"+address+"'", "curl")
}

func TestJudgePassesOnlyOnAFinalOkTrue(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the judges are written for a Unix shell")
	}
	for judge, expected := range map[string]string{
		`echo '{"ok": true}'`:                            "yes",
		"printf 'Fine.\\n```json\\n{\"ok\":true}\\n```'": "yes",
		`echo '{"ok": false, "reason": "untested"}'`:     "no",
		`echo '{"ok": false} {"ok": true}'`:              "no",
		`echo 'It wants {"ok": true} but I doubt it'`:    "error",
		`echo '{"ok": "true"}'`:                          "error",
		`echo yes`:                                       "error",
		`true`:                                           "error",
		`echo '{"ok": true}'; exit 1`:                    "error",
	} {
		result, actual := runDeclarativeHook(t.Context(), t, "judge = 'Is it safe?'", judge), "yes"
		if result.Failure != nil && result.Failure.IsExecutionError {
			actual = "error"
		} else if result.Decision == event.Deny {
			actual = "no"
		}
		if actual != expected || result.Decision == event.Allow {
			t.Errorf("%s: %s, expected %s", judge, actual, expected)
		}
	}
	prompt := runDeclarativeHook(t.Context(), t, "judge = 'Is {{command}} safe? $ARGUMENTS'", "cat").Process.Stdout
	if !strings.HasPrefix(prompt, `Is echo 'secret-body' {{x}} $ARGUMENTS safe? {"session_id"`) || strings.Count(prompt, "session_id") != 1 {
		t.Errorf("text from the event was expanded: %s", prompt)
	}
}
