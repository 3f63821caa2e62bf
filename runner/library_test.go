package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCRLFScriptSourcesCRLFLibrary(t *testing.T) {
	libraries := map[string]string{
		"lib/outer.sh":   "#!/bin/bash\n. \"$(dirname \"${BASH_SOURCE[0]}\")/inner.sh\"\ndeclare outer=\"$LINENO ${BASH_SOURCE##*/}\"\n",
		"lib/inner.sh":   "greet() {\n echo \"hello $1\"\n}\n",
		"lib/returns.sh": "echo \"$# $1\"\nreturn 3\necho unreachable\n",
	}
	for name, script := range map[string]string{
		"nested":       "#!/bin/bash\nset -eu\nsource \"$(dirname \"$0\")/lib/outer.sh\"\ngreet \"$outer\"\n",
		"posix":        "#!/bin/sh\n. ./lib/inner.sh && greet posix\n",
		"arguments":    "#!/bin/sh\nload() {\n . lib/returns.sh\n}\nload a b\necho $?\n",
		"operands":     "#!/bin/bash\nbuiltin source -- lib/returns.sh x y z || echo $?\n",
		"search path":  "#!/bin/sh\nPATH=$PWD/lib:$PATH\n. inner.sh\ngreet path\n",
		"substitution": "#!/bin/bash\nsource <(echo a=1)\necho `. lib/inner.sh; greet $a`\necho . lib/inner.sh\n",
		"stdin":        "#!/bin/bash\n. /dev/stdin <<END\necho piped\nEND\n",
		"missing":      "#!/bin/bash\n. lib/missing.sh 2>/dev/null || echo missing\n",
	} {
		t.Run(name, func(t *testing.T) {
			runWithLineEnding := func(lineEnding string) Result {
				dir, tempDir := filepath.Join(t.TempDir(), "it's a project"), t.TempDir()
				for path, content := range libraries {
					writeFile(t, filepath.Join(dir, path), strings.ReplaceAll(content, "\n", lineEnding), 0o600)
				}
				content := strings.ReplaceAll(script, "\n", lineEnding)
				command, err := NewScriptCommand(writeFile(t, filepath.Join(dir, "hook.sh"), content, 0o600), content)
				panicOnError(err)
				command.Dir = dir
				command.Env = append(append(command.Env, os.Environ()...), "TMPDIR="+tempDir)
				result := runToCompletion(t, command)
				if leftovers, _ := os.ReadDir(tempDir); len(leftovers) > 0 {
					t.Errorf("temporary files remain: %v", leftovers)
				}
				return result
			}
			expected := runWithLineEnding("\n")
			if actual := runWithLineEnding("\r\n"); actual != expected || expected.Stdout == "" || expected.Stderr != "" {
				t.Errorf("got %+v, expected %+v", actual, expected)
			}
		})
	}
}
