package changes

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// A testRepository is a git repository with committed files, and a tracker for one session in it.
type testRepository struct {
	*Tracker
	t *testing.T
}

func newTestRepository(t *testing.T) testRepository {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("requires git and a Unix shell")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := fsutil.ResolvePath(t.TempDir())
	repository := testRepository{&Tracker{Session: session.OpenSession(store.Project{Dir: t.TempDir()}, "s"), Root: root}, t}
	repository.runShell(`git init -qb main && git config user.name test && git config user.email test@example.invalid &&
		mkdir dir && for file in a b c dir/d; do echo "$file" > "$file"; done && echo 'ignored*' > .gitignore &&
		git add -A && git commit -qm initial`)
	return repository
}

func (r testRepository) runShell(line string) {
	r.t.Helper()
	command := exec.Command("sh", "-c", line)
	command.Dir = r.Root
	if output, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// newEvent returns an event of the call with id, whose analysis shows no file.
func (r testRepository) newEvent(name event.Name, id string) *event.Event {
	payload, _ := event.Sample{Event: string(name), Command: "./generate"}.BuildPayload(r.Root)
	ev, _ := event.ParseEvent(payload.SetString("tool_use_id", id).FormatJSON())
	ev.Root = r.Root
	return ev
}

// runCall runs line as a tool call, and returns the names of the files that the tracker reports.
func (r testRepository) runCall(line string) string {
	r.t.Helper()
	r.BeginCall(r.t.Context(), r.newEvent(event.PreToolUse, "1"))
	r.runShell(line)
	return r.endCall("1")
}

func (r testRepository) endCall(id string) string {
	return r.formatEntries(r.EndCall(r.t.Context(), r.newEvent(event.PostToolUse, id), time.Now()))
}

func (r testRepository) listPending() string {
	r.EndTurn(r.t.Context(), r.newEvent(event.PostRequest, ""))
	pending, _ := r.ListPending("check")
	return r.formatEntries(pending)
}

// formatEntries returns the sorted relative paths of entries, with "-" before a deleted file.
func (r testRepository) formatEntries(entries []Entry) string {
	var names []string
	for _, entry := range entries {
		name, _ := fsutil.GetRelativePath(r.Root, entry.Path)
		if entry.Deleted {
			name = "-" + name
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (r testRepository) assertEqual(description, actual, expected string) {
	r.t.Helper()
	if actual != expected {
		r.t.Errorf("%s: got %q, expected %q", description, actual, expected)
	}
}

// readFiles returns the content of each file that is not ignored, by its absolute path.
func (r testRepository) readFiles() map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(r.Root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		if content, err := os.ReadFile(path); err == nil && !strings.HasPrefix(entry.Name(), "ignored") {
			files[path] = string(content)
		}
		return nil
	})
	return files
}

func (r testRepository) compareFiles(before, after map[string]string) string {
	var entries []Entry
	for path := range before {
		if _, exists := after[path]; !exists {
			entries = append(entries, Entry{Path: path, Deleted: true})
		}
	}
	for path, content := range after {
		if old, existed := before[path]; !existed || old != content {
			entries = append(entries, Entry{Path: path})
		}
	}
	return r.formatEntries(entries)
}

func TestChangesEqualTheDifferenceOfDirectorySnapshots(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 1))
	names := []string{"a", "b", "c", "dir/d", "dir/e", "new file", "é", "ignored.log"}
	operations := []string{
		`echo N > 'X'`, `echo N >> 'X'`, `rm -f 'X'`, `touch -c 'X'`, `[ ! -e 'X' ] || { mv 'X' moved; mv moved 'Y'; }`,
		`echo X > 'X'`, `echo N > copy; touch -t 200001010000 copy; mv copy 'X'`, `git add -A`, `git add -A; git commit -qm N --allow-empty`,
	}
	for range 4 {
		repository := newTestRepository(t)
		repository.runShell("echo user >> b")
		repository.StartTurn(t.Context())
		for step := range 25 {
			var commands []string
			for index := range 1 + random.IntN(2) {
				replacer := strings.NewReplacer("X", names[random.IntN(len(names))], "Y", names[random.IntN(len(names))], "N", fmt.Sprint(step, "-", index))
				commands = append(commands, replacer.Replace(operations[random.IntN(len(operations))]))
			}
			line, before := "mkdir -p dir; "+strings.Join(commands, "; "), repository.readFiles()
			actual := repository.runCall(line)
			repository.assertEqual(line, actual, repository.compareFiles(before, repository.readFiles()))
		}
	}
}

func TestChangesThatAreNotTheAgents(t *testing.T) {
	repository := newTestRepository(t)
	repository.runShell("git switch -qc other && echo other > a && git commit -qam other && git switch -q main && echo user >> b")
	repository.StartTurn(t.Context())
	for _, line := range []string{"git switch -q other", "git switch -q main", "git merge -q other", "git stash -q && git stash pop -q", "echo 1 > ignored"} {
		repository.assertEqual(line, repository.runCall(line), "")
	}
	repository.assertEqual("the agent's edit", repository.runCall("echo agent > c"), "c")

	started := time.Now()
	repository.runShell("sleep 0.02; echo formatted > c; echo formatted > dir/d; sleep 0.02")
	repository.IgnoreHookWrites(t.Context(), []string{filepath.Join(repository.Root, "c")}, started)
	repository.assertEqual("after a formatter", repository.runCall("true"), "")
	repository.assertEqual("at the stop", repository.listPending(), "c")

	repository.runShell("echo user > a")
	repository.StartTurn(t.Context())
	repository.assertEqual("after the user's edit", repository.listPending(), "c")
}

func TestChangesArePendingUntilTheHookPasses(t *testing.T) {
	repository := newTestRepository(t)
	repository.StartTurn(t.Context())
	repository.runCall("echo 1 > a; rm b; echo 1 > c; echo 1 > temporary")
	repository.runCall("git checkout -q c; rm temporary; git commit -qam work")
	repository.assertEqual("after a commit", repository.listPending(), "-b a")

	repository.StartTurn(t.Context())
	repository.BeginCall(t.Context(), repository.newEvent(event.PreToolUse, "interrupted"))
	repository.runShell("echo 1 > c")
	repository.StartTurn(t.Context())
	repository.assertEqual("after an interrupt", repository.listPending(), "-b a c")

	_, offset := repository.ListPending("check")
	repository.MarkPassed("check", offset)
	repository.StartTurn(t.Context())
	repository.runShell("echo background > dir/d")
	repository.assertEqual("after a pass", repository.listPending(), "dir/d")
}

func TestParallelCallsAndSessionsLoseNoChange(t *testing.T) {
	repository := newTestRepository(t)
	second := testRepository{&Tracker{Session: session.OpenSession(repository.Session.Project, "second"), Root: repository.Root}, t}
	repository.StartTurn(t.Context())
	second.StartTurn(t.Context())
	repository.BeginCall(t.Context(), repository.newEvent(event.PreToolUse, "1"))
	repository.BeginCall(t.Context(), repository.newEvent(event.PreToolUse, "2"))
	repository.runShell("echo 1 > a; echo 2 > b")
	repository.assertEqual("the second session", second.endCall("3"), "a b")
	repository.assertEqual("the first call", repository.endCall("1"), "a b")
	repository.assertEqual("the parallel call", repository.endCall("2"), "a b")
}

func TestTheRepositoryIsNotModified(t *testing.T) {
	repository := newTestRepository(t)
	repository.runShell("touch a && touch .git/index.lock")
	before, _ := os.ReadFile(filepath.Join(repository.Root, ".git", "index"))
	repository.StartTurn(t.Context())
	repository.assertEqual("with the index locked", repository.runCall("echo 1 > b; rm .git/index.lock"), "b")
	after, _ := os.ReadFile(filepath.Join(repository.Root, ".git", "index"))
	if !bytes.Equal(before, after) {
		t.Error("the index has changed")
	}
}

func TestGitOperationsNeitherHideNorAddChanges(t *testing.T) {
	const addSubmodule = `git clone -q . ../origin && git -c protocol.file.allow=always submodule -q add ../origin lib && git commit -qm lib`
	const diverge = `git switch -qc other && echo other > a && echo new > n && git add -A && git commit -qm other && git switch -q main &&
		echo main > a && git commit -qam main`
	const commit = "git -c user.name=test -c user.email=test@example.invalid commit -qam work"
	for _, test := range []struct {
		name, setup string
		calls       []string
		expected    string
	}{
		{"commit on a branch and merge", "", []string{"echo 1 > a", "git switch -qc f && " + commit + " && git switch -q main && git merge -q f"}, "a"},
		{"edit, commit and switch twice", "", []string{"git switch -qc f && echo 1 > a && " + commit + " && git switch -q main && git switch -q f"}, "a"},
		{"commit without a reflog", "git config core.logAllRefUpdates false && rm -r .git/logs", []string{"echo 1 > a", commit}, "a"},
		{"rename a directory and commit", "", []string{"git mv dir renamed && " + commit}, "-dir/d renamed/d"},
		{"untrack a file", "", []string{"git rm -q --cached a"}, ""},
		{"soft reset", "echo 1 > a && " + commit, []string{"git reset -q --soft HEAD~"}, ""},
		{"stash the user's edit and apply it", "echo user > a", []string{"git stash -q", "git stash pop -q"}, ""},
		{"aborted merge", diverge, []string{"! git merge other", "git merge --abort"}, ""},
		{"edit and commit in a submodule", addSubmodule, []string{"cd lib && echo 1 > a && " + commit}, "lib/a"},
		{"commit a submodule and its superproject", addSubmodule, []string{"echo 1 > lib/a", "(cd lib && " + commit + ") && " + commit}, "lib/a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t)
			repository.runShell(test.setup + "\nsleep 0.03") // longer than the margin for change times
			repository.StartTurn(t.Context())
			for _, line := range test.calls {
				repository.runCall(line)
			}
			repository.assertEqual("pending", repository.listPending(), test.expected)
		})
	}
}

func TestStashedAndMergedContentIsMarked(t *testing.T) {
	repository := newTestRepository(t)
	repository.runShell(`git switch -qc other && echo other > a && echo other > c && git commit -qam other && git switch -q main &&
		echo main > a && git commit -qam main && echo user > b`)
	repository.StartTurn(t.Context())
	for _, call := range [][2]string{{"git stash -q", ""}, {"git stash pop -q", ""}, {"! git merge other", "a"}, {"echo agent > c", "c"}} {
		repository.runShell(call[0])
		entries := repository.EndCall(t.Context(), repository.newEvent(event.PostToolUse, "1"), time.Now())
		repository.assertEqual(call[0], repository.formatEntries(slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Restored || entry.Reapplied })), call[1])
	}
}

func TestFileNameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("requires a file system that accepts any bytes in a name")
	}
	repository := newTestRepository(t)
	repository.StartTurn(t.Context())
	repository.assertEqual("the write", repository.runCall("echo 1 > caf\xe9; echo 1 > caf\xe8"), "caf\xe8 caf\xe9")
	repository.assertEqual("the next call", repository.runCall("true"), "")
	repository.assertEqual("pending", repository.listPending(), "caf\xe8 caf\xe9")
}

func TestSubagentCallThatOutlastsTheTurnLosesNoChange(t *testing.T) {
	repository := newTestRepository(t)
	repository.StartTurn(t.Context())
	repository.BeginCall(t.Context(), repository.newEvent(event.PreToolUse, "subagent"))
	repository.runShell("echo 1 > a")
	repository.EndTurn(t.Context(), repository.newEvent(event.PostRequest, "").CopyWithField("background_tasks", `[{"type":"subagent"}]`))
	repository.runShell("echo 1 > b")
	repository.StartTurn(t.Context())
	repository.assertEqual("the subagent's call", repository.endCall("subagent"), "a b")
}

func TestDetachedProcessCountsUntilTheNextPrompt(t *testing.T) {
	repository := newTestRepository(t)
	repository.StartTurn(t.Context())
	ev := repository.newEvent(event.PostToolUse, "1").CopyWithField("tool_input", `{"command":"./generate &"}`)
	repository.EndCall(t.Context(), ev, time.Now())
	repository.assertEqual("at the first stop", repository.listPending(), "")
	repository.runShell("echo detached > a")
	repository.StartTurn(t.Context())
	repository.assertEqual("at the second stop", repository.listPending(), "a")
	repository.runShell("echo user > b")
	repository.StartTurn(t.Context())
	repository.assertEqual("at the third stop", repository.listPending(), "a")
}

func TestGlobsOutsideARepositoryAreExpandedBeforeTheCall(t *testing.T) {
	repository := newTestRepository(t)
	repository.runShell("rm -rf .git")
	repository.StartTurn(t.Context())
	for _, call := range [][2]string{{"cp -r dir copy", "copy/d"}, {"rm -r dir", "-dir/d"}, {"rm [ab]", "-a -b"}} {
		input := rawjson.NewObject().AddString("command", call[0]).FormatJSON()
		repository.BeginCall(t.Context(), repository.newEvent(event.PreToolUse, "1").CopyWithField("tool_input", input))
		repository.runShell(call[0])
		entries := repository.EndCall(t.Context(), repository.newEvent(event.PostToolUse, "1").CopyWithField("tool_input", input), time.Now())
		repository.assertEqual(call[0], repository.formatEntries(entries), call[1])
	}
}
