//go:build unix

package prestart

import "strings"

// A differentialCase is a command whose result must not depend on how its interpreter was started.
type differentialCase struct {
	name         string
	argv, env    []string
	files        map[string]string
	stdinPadding int
	contains     string // part of the result of a normal start, which shows that the script works as intended
}

// newCase returns the case that runs script with program. Each pair in siblings is the name and content of another file.
func newCase(name, program, scriptName, script, contains string, siblings ...string) differentialCase {
	test := differentialCase{
		name: program + " " + name, argv: []string{program, "hooks/" + scriptName, "an argument"}, contains: contains,
		files: map[string]string{"hooks/" + scriptName: script},
	}
	for index := 0; index < len(siblings); index += 2 {
		test.files["hooks/"+siblings[index]] = siblings[index+1]
	}
	return test
}

func (c differentialCase) withEnv(env ...string) differentialCase {
	c.env = env
	return c
}

func (c differentialCase) withArgv(argv ...string) differentialCase {
	c.argv = argv
	return c
}

func (c differentialCase) withLargeStdin() differentialCase {
	c.stdinPadding = 1 << 20
	return c
}

const pythonContext = `#!/usr/bin/env python3
import json, os
import sys
from pathlib import Path
print(json.load(sys.stdin), sys.argv, sys.path, __name__, __file__, sorted(globals()), Path.cwd(), sys.flags)
print(sorted((name, value) for name, value in os.environ.items() if not name.startswith("HOOKIFY_TREE_")))
print(sorted(sys.modules), [getattr(finder, "__name__", type(finder)) for finder in sys.meta_path], json.__spec__.origin)
print(sorted(os.listdir("/dev/fd")), os.getsid(0) == os.getpgrp(), [os.get_blocking(fd) for fd in range(3)], flush=True)
os.system('echo "$EVENT ${UNSET-unset} ${PYTHONPATH-unset}"')
`

const nodeContext = `#!/usr/bin/env node
const fs = require("fs");
console.log(JSON.parse(fs.readFileSync(0)), process.argv, process.execArgv, process.cwd(), require.main === module, Object.keys(require.cache));
console.log(Object.entries(process.env).filter(([name]) => !name.startsWith("HOOKIFY_TREE_")).sort());
console.log(require("child_process").execSync('echo "$EVENT ${NODE_OPTIONS-unset}"; ls /dev/fd') + "");
`

const bashContext = `#!/bin/bash
echo "$_ $? $0 $# $1 ${BASH_SOURCE[*]} $LINENO $- $PWD $SHLVL $((SECONDS < 30)) ${FUNCNAME-}"
cat; env | grep -v ^HOOKIFY_TREE_ | sort; ls /dev/fd
declare -F; compgen -v | grep -v '^HOOKIFY_TREE_\|^PIPESTATUS'; trap -p; umask
`

func listDifferentialCases() []differentialCase {
	return []differentialCase{
		newCase("context", "python3", "a.py", pythonContext, "unset unset").withLargeStdin(),
		newCase("search path", "python3", "a.py", pythonContext, "unset lib:").withEnv("PYTHONPATH=lib:"),
		newCase("shell line", "python3", "a.py", pythonContext, "an argument").withArgv("/bin/sh", "-c", `python3 -u "$PROJECT_DIR"/hooks/a.py 'an argument'`),
		newCase("shebang", "python3", "a.py", pythonContext, "__main__").withArgv("bash", "-c", `"${PROJECT_DIR}/hooks/a.py"`),
		newCase("sibling import", "python3", "a.py", "import helper\nimport json\nprint(helper.re is json.decoder.re)", "True", "helper.py", "import re"),
		newCase("shadowed module", "python3", "a.py", "import json\nprint(json.origin)", "sibling", "json.py", "origin = 'sibling'"),
		newCase("shadowed dependency", "python3", "a.py", "import tempfile", "sibling", "random/__init__.py", "raise SystemExit('sibling')"),
		newCase("shadowed later", "python3", "a.py", "import json, sys\nsys.path.insert(0, 'hooks/lib')\nimport shlex\nprint(shlex.origin)", "library",
			"lib/shlex.py", "origin = 'library'"),
		newCase("own sitecustomize", "python3", "a.py", "import json", "customized it's", "sitecustomize.py", "import os\nprint('customized', os.environ['EVENT'])").
			withEnv("PYTHONPATH=hooks"),
		newCase("atexit and threads", "python3", "a.py", `import atexit
import logging, threading, time
atexit.register(print, "atexit")
threading.Thread(target=lambda: (time.sleep(0.05), logging.warning("thread"))).start()
unflushed = open(1, "w", closefd=False)
unflushed.write("finalizer")`, "WARNING:root:thread"),
		// In these cases a preloaded module refers to the script's objects at exit.
		newCase("unclosed file", "python3", "a.py", "import json\njson.log = open(1, 'w', closefd=False)\njson.log.write('flushed')", "flushed"),
		newCase("finalizer", "python3", "a.py", "import json\nclass A:\n  def __del__(self): print('finalized')\njson.a = A()", "finalized"),
		newCase("inherited finalizer", "python3", "a.py", "class A:\n  def __del__(self): print('finalized')\nclass B(A): pass\nb = B()", "finalized"),
		newCase("generator", "python3", "a.py", "import json\ndef generate():\n  try: yield\n  finally: print('closed')\njson.g = generate()\nnext(json.g)", "closed"),
		newCase("weak reference", "python3", "a.py", `import json
import sys, weakref
class A: pass
json.a = A()
sys.reference = weakref.ref(json.a, eval("lambda _: write(1, b'dead')", {"write": sys.modules["os"].write}))`, "dead"),
		newCase("replaced stdout", "python3", "a.py", "import json\nimport io, sys\njson.out = sys.stdout\nprint('buffered')\nsys.stdout = io.StringIO()", "buffered"),
		newCase("many objects", "python3", "a.py", "import json\nrows = [[] for _ in range(9000)]\njson.log = open(1, 'w', closefd=False)\njson.log.write('flushed')", "flushed"),
		newCase("traceback", "python3", "a.py", "import json, traceback\ndef parse():\n  traceback.print_stack()\n  json.loads('{')\nparse()", "JSONDecodeError"),
		newCase("syntax error", "python3", "a.py", "import json\nif", "SyntaxError"),
		newCase("exit code", "python3", "a.py", "import sys\nprint('no', file=sys.stderr)\nsys.exit(2)", "ExitCode:2").withLargeStdin(),
		newCase("signal", "python3", "a.py", "import os, signal\nprint([str(signal.getsignal(n)) for n in (1, 2, 13, 15)], flush=True)\nos.kill(os.getpid(), 15)", "SIGTERM"),

		newCase("context", "node", "a.js", nodeContext, "unset").withLargeStdin(),
		newCase("options", "node", "a.js", nodeContext, "=512").withEnv("NODE_OPTIONS=--max-old-space-size=512").withArgv("hooks/a.js"),
		newCase("ES module", "node", "a.mjs", `import {name} from "./b.mjs";
for await (const chunk of process.stdin) console.log(name, import.meta.main, chunk.length > 0);
process.exitCode = 2;`, "sibling", "b.mjs", `export const name = "sibling";`),
		newCase("package type", "node", "a.js", "console.log(import.meta.filename)", "hooks/a.js", "package.json", `{"type":"module"}`),
		newCase("worker and exit handler", "node", "a.js", `process.on("exit", () => console.log("exit"));
new (require("worker_threads").Worker)(__dirname + "/b.js").on("message", console.log);`, "worker\nexit", "b.js", `require("worker_threads").parentPort.postMessage("worker")`),
		newCase("exception", "node", "a.js", `require("./b")`, "Error: failed", "b.js", `throw new Error("failed")`),
		newCase("signal", "node", "a.js", `process.kill(process.pid, "SIGKILL")`, "SIGKILL"),

		newCase("context", "bash", "a.sh", bashContext, "EVENT=it's"),
		newCase("shell line", "bash", "a.sh", bashContext, "command=a").withArgv("/bin/sh", "-c", `"$PROJECT_DIR"/hooks/a.sh`),
		newCase("flags", "bash", "a.sh", "echo $-\necho $UNSET", "unbound variable").withArgv("bash", "-eu", "hooks/a.sh"),
		newCase("library and trap", "bash", "a.sh", "trap 'echo exit' EXIT\n. \"${0%/*}/b.sh\"\nexit 2", "hooks/b.sh hooks/a.sh", "b.sh", `echo "${BASH_SOURCE[@]}"; missing`),
		newCase("large variable", "bash", "a.sh", "echo ${#command}", "100000").withEnv("command=" + strings.Repeat("'", 100_000)),
		newCase("signal", "bash", "a.sh", "yes | head -1; kill -HUP $$", "SIGHUP"),
	}
}
