package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hookify/internal/fsutil"
)

// commandTemplates are harmless commands. Each occurrence of IN is a different existing file, NEW a new one, and OUT
// either. A placeholder inside quotes ends in an underscore and gets a literal name.
var commandTemplates = []string{
	"cat IN IN", "head -n 1 IN", "tail -c 3 IN", "wc -l IN IN", "sort -k 1 IN", "sort -o OUT IN", "uniq IN OUT", "cut -d , -f 1 IN",
	"paste -d , IN IN", "nl -w 2 IN", "tac IN", "od -N 4 IN", "base64 -w 0 IN", "sha256sum IN", "diff -U 1 IN IN", "cmp IN IN",
	"grep -c IN_ IN", "grep -e a -e b -A 1 IN IN", "grep -f IN IN", "grep -r a sub", "grep -r --include '*.txt' a .",
	"sed -n 1p IN", "sed -i s/a/b/ IN", "sed -e 1d -i IN IN", "sed -n 'w OUT_' IN", "sed -i.bak s/a/b/ IN",
	"awk -F , -v x=IN_ '{ print $1 }' IN", `awk '{ print > "OUT_" }' IN`,
	"cp IN OUT", "cp -t empty IN IN", "cp IN empty", "cp -r sub empty", "mv IN OUT", "mv IN IN empty/", "mv sub moved", "rm IN", "rm -f IN IN",
	"rm -r sub", "rm -f sub/*.txt", "ln -s IN_ NEW", "install -m 644 IN OUT", "touch OUT", "touch -r IN NEW", "truncate -s 0 IN",
	"chmod 600 IN", "chmod -R u+x sub", "dd if=IN_ of=OUT_ status=none", "tee OUT OUT </dev/null", "tee -a OUT <IN",
	"echo IN >OUT", "echo a >>OUT", "tr a b <IN >OUT", "cat <<END >OUT\nIN_\nEND\n:", ": >OUT", "read -r line <IN", `echo "$(<IN)"`, ". ./IN_",
	"ls -l IN sub", "stat IN", "test -f IN", "du -s sub", "basename IN", "echo rm IN",
	"tar cf NEW IN IN", "tar -C sub -cf NEW e.txt", "gzip IN", "gzip -c IN >NEW", "patch -s -p1 <change.patch",
	"find . -name '*.txt' -delete", "find sub -type f -exec cat {} +", "find . -maxdepth 1 -name '*.md' -exec sed -i s/a/b/ {} ';'",
	"find sub -type f | xargs wc -l", "echo IN_ IN_ | xargs rm", "ls sub/*.txt | xargs -I F cp F empty", "grep -l a IN_ IN_ | xargs touch",
	"perl -pi -e s/a/b/ IN", "perl -ne print IN", `perl -e 'open(my $f, ">", "OUT_"); open(F, "<IN_"); unlink "IN_"'`,
	`for f in IN IN; do cat "$f"; done`, `for f in sub/*; do : >"$f"; done`, "diff <(cat IN) <(sort IN)",
}

// contextTemplates embed a command, written as %. QUOTED is the command in single quotes.
var contextTemplates = []string{
	"%", "%", "( % )", "{ %; } 2>/dev/null", "true && %", "if true; then %; fi", "cd ../copy && %", "(cd sub); %", "pushd ../copy >/dev/null; %",
	"bash -c QUOTED", "eval QUOTED", "env -C ../copy bash -c QUOTED", "timeout 9 nice bash -c QUOTED", "run() { %; }; run", `: "$( % )"`,
}

var straceFiles = map[string]string{
	"a.txt": "a=1\n", "b.txt": "a=2\n", "c.md": "a=3\n", ".d": "a=4\n", "sub/e.txt": "a=5\n", "sub/f.log": "a=6\n", "empty/.keep": "",
	"change.patch": "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a=1\n+a=2\n",
}

var placeholderPattern = regexp.MustCompile(`\b(IN|OUT|NEW)(_|\b)`)

// generateLine returns a command line from the template at index, with random file names, spellings and context.
func generateLine(random *rand.Rand, index int) string {
	existing := []string{"a.txt", "b.txt", "c.md", ".d", "sub/f.log"}
	random.Shuffle(len(existing), func(i, j int) { existing[i], existing[j] = existing[j], existing[i] })
	var assignments strings.Builder
	count := 0
	command := placeholderPattern.ReplaceAllStringFunc(commandTemplates[index%len(commandTemplates)], func(placeholder string) string {
		name := existing[count]
		count++
		isNew := strings.HasPrefix(placeholder, "NEW") || strings.HasPrefix(placeholder, "OUT") && random.IntN(2) == 0
		if isNew {
			name = fmt.Sprintf("new%d", count)
		}
		if strings.HasSuffix(placeholder, "_") {
			return name
		}
		fmt.Fprintf(&assignments, "V%d=%s; ", count, name)
		spellings := []string{name, "'" + name + "'", "./" + name, `"$PWD/` + name + `"`, "sub/../" + name, fmt.Sprintf(`"$V%d"`, count), "$(echo " + name + ")"}
		if !isNew {
			spellings = append(spellings, name[:len(name)-1]+"["+name[len(name)-1:]+"]")
		}
		return spellings[random.IntN(len(spellings))]
	})
	if strings.Contains(command, "$V") {
		command = assignments.String() + command
	}
	context := contextTemplates[random.IntN(len(contextTemplates))]
	return strings.NewReplacer("%", command, "QUOTED", quoteSingle(command)).Replace(context)
}

var (
	openPattern = regexp.MustCompile(`(?:open(?:at2?)?\(.*?(O_[A-Z_|]+)|creat\().* = \d+<([^>]+)>`)
	// changePattern matches a successful call that changes a file by its name.
	changePattern = regexp.MustCompile(`(?:unlink|rename|link|chmod|truncate|utimens)\w*\((.*)\) += 0`)
	pathPattern   = regexp.MustCompile(`(?:<([^>]+)>, )?"([^"]*)"`)
)

// traceLine runs line in directory under strace, and returns its accesses below base as keys "read PATH" and "write PATH".
func traceLine(t *testing.T, line, directory, base string) map[string]bool {
	t.Helper()
	command := exec.Command("strace", "-ff", "-qq", "-y", "-e", "trace=%file", "-o", filepath.Join(base, "trace"), "bash", "--norc", "-c", line)
	command.Dir = directory
	command.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}
	output, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 1) {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	if strings.Contains(line, "../copy") {
		directory = filepath.Join(base, "copy")
	}
	accesses := map[string]bool{}
	traces, _ := filepath.Glob(filepath.Join(base, "trace.*"))
	for _, trace := range traces {
		content, _ := os.ReadFile(trace)
		for call := range strings.Lines(string(content)) {
			if match := openPattern.FindStringSubmatch(call); match != nil && !strings.Contains(match[1], "O_PATH") {
				accesses[formatAccess(!strings.Contains(match[1], "O_RDONLY"), match[2])] = true
			} else if match := changePattern.FindStringSubmatch(call); match != nil {
				paths := pathPattern.FindAllStringSubmatch(match[1], -1)
				if strings.HasPrefix(call, "symlink") {
					paths = paths[1:] // the content of the link
				}
				for _, path := range paths {
					accesses[formatAccess(true, fsutil.MakeAbsolute(fsutil.MakeAbsolute(directory, path[1]), path[2]))] = true
				}
			}
		}
	}
	return accesses
}

func formatAccess(isWrite bool, path string) string {
	if isWrite {
		return "write " + filepath.Clean(path)
	}
	return "read " + filepath.Clean(path)
}

// listRegularFiles adds the files and symbolic links in the project directories below base to paths.
func listRegularFiles(base string, paths map[string]bool) {
	for _, name := range []string{"work", "copy"} {
		_ = filepath.WalkDir(filepath.Join(base, name), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths[path] = true
			}
			return nil
		})
	}
}

// TestAnalysisAgreesWithStrace compares the analysis with the system calls of generated command lines. It considers the
// files that exist before or after a command, so not its temporary files.
func TestAnalysisAgreesWithStrace(t *testing.T) {
	const lineCount = 400
	if err := exec.Command("strace", "-o", os.DevNull, "true").Run(); err != nil {
		t.Skipf("strace is not usable: %v", err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	actualCount, missedCount, extraCount := 0, 0, 0
	for index := range lineCount {
		line := generateLine(random, index)
		base := fsutil.ResolvePath(t.TempDir())
		directory := filepath.Join(base, "work")
		writeFiles(t, directory, straceFiles)
		writeFiles(t, filepath.Join(base, "copy"), straceFiles)
		files := map[string]bool{}
		listRegularFiles(base, files)
		predicted := map[string]bool{}
		for _, file := range AnalyzeCommandLine(line, Environment{Directory: directory}).ListFiles() {
			predicted[formatAccess(file.Operation.IsWrite(), file.Path)] = true
			for path := range files { // a recursive read lists only the directory
				if _, isInside := fsutil.GetRelativePath(filepath.Clean(file.Path), path); isInside && file.Recursive && file.Operation == Read {
					predicted[formatAccess(false, path)] = true
				}
			}
		}
		actual := traceLine(t, line, directory, base)
		listRegularFiles(base, files)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			for _, isWrite := range []bool{false, true} {
				access := formatAccess(isWrite, path)
				// Renaming a directory changes the paths of its contents without a system call for each.
				isRenamed := isWrite && strings.Contains(line, "mv sub") && actual[formatAccess(true, filepath.Dir(path))]
				switch happened := actual[access] || isRenamed; {
				case happened && !predicted[access]:
					missedCount++
					t.Errorf("missed %s in %q", strings.Replace(access, base+"/", "", 1), line)
				case !happened && predicted[access]:
					extraCount++
					t.Errorf("extra %s in %q", strings.Replace(access, base+"/", "", 1), line)
				}
				if actual[access] {
					actualCount++
				}
			}
		}
	}
	t.Logf("%d command lines, %d accesses, %d missed, %d extra", lineCount, actualCount, missedCount, extraCount)
	if actualCount < lineCount {
		t.Errorf("strace reported only %d accesses", actualCount)
	}
}
