package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"hookify/internal/fsutil"
)

func runTestGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := fsutil.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// createCheckouts makes a repository on the branch main, and a linked worktree on topic/a.
func createCheckouts(t *testing.T) (main, linked string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := fsutil.ResolvePath(t.TempDir())
	main, linked = filepath.Join(dir, "café (old)"), filepath.Join(dir, "linked")
	runTestGit(t, dir, "init", "-b", "main", main)
	runTestGit(t, main, "commit", "--allow-empty", "-m", "first")
	runTestGit(t, main, "worktree", "add", "-b", "topic/a", linked)
	return main, linked
}

func TestCheckoutLocationAndBranch(t *testing.T) {
	main, linked := createCheckouts(t)
	copied := t.TempDir()
	pointer, _ := fsutil.ReadText(filepath.Join(linked, ".git"))
	writeFile(t, filepath.Join(copied, ".git"), pointer)
	for i, c := range []struct{ got, expected string }{
		{FindTopLevel(filepath.Join(main, "a", "b")), main},
		{FindTopLevel(linked), linked},
		{GetBranch(filepath.Join(main, "a")), "main"},
		{GetBranch(linked), "topic/a"},
		{FindMainCheckout(linked), main},
		{FindMainCheckout(main), ""},
		{FindMainCheckout(copied), ""},
	} {
		if c.got != c.expected {
			t.Errorf("case %d: got %q, expected %q", i, c.got, c.expected)
		}
	}
	runTestGit(t, main, "checkout", "--detach")
	if got := GetBranch(main); got != "" {
		t.Errorf("a detached head is on %q", got)
	}
}

func TestExcludePath(t *testing.T) {
	main, linked := createCheckouts(t)
	excludeFile := filepath.Join(main, ".git", "info", "exclude")
	writeFile(t, excludeFile, "/deeper/a.json\n# no line end")
	for _, path := range []string{filepath.Join(main, "a.json"), filepath.Join(linked, "[id]", "b.json")} {
		writeFile(t, path, "")
		if err := ExcludePath(path); err != nil {
			t.Fatal(err)
		}
		once, _ := fsutil.ReadText(excludeFile)
		err := ExcludePath(path)
		if twice, _ := fsutil.ReadText(excludeFile); err != nil || twice != once {
			t.Errorf("the second time: %q, %v", twice, err)
		}
	}
	if status := runTestGit(t, main, "status", "--porcelain") + runTestGit(t, linked, "status", "--porcelain"); status != "" {
		t.Errorf("git sees %s", status)
	}
}

func TestBranchOfABareRepositorysWorktree(t *testing.T) {
	main, _ := createCheckouts(t)
	dir := fsutil.ResolvePath(t.TempDir())
	runTestGit(t, dir, "clone", "--bare", main, "bare.git")
	runTestGit(t, filepath.Join(dir, "bare.git"), "worktree", "add", "../trunk", "main")
	if branch := GetBranch(filepath.Join(dir, "trunk")); branch != "main" {
		t.Errorf("got %q, expected main", branch)
	}
}

func TestBranchOfAReftableRepository(t *testing.T) {
	dir := t.TempDir()
	if exec.Command("git", "init", "--ref-format=reftable", "-b", "topic", dir).Run() != nil {
		t.Skip("requires git 2.45 or later")
	}
	if branch := GetBranch(dir); branch != "topic" {
		t.Errorf("got %q, expected topic", branch)
	}
}
