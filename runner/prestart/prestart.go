// Package prestart starts Python, Node and bash before a script's event arrives, which takes the interpreter's start-up
// out of the tool call.
//
// A per-session supervisor runs the script's unmodified command with one more variable, which makes the interpreter
// load a loader before it opens the script. The loader blocks on descriptor 3 until it receives the event's variables,
// acknowledges them on descriptor 4, and returns to the interpreter. The supervisor is only a cache: without that
// acknowledgement and an exit status, the command is started normally.
package prestart

// SupervisorCommand is the internal subcommand that calls RunSupervisor with its arguments.
const SupervisorCommand = "supervise-interpreters"

// Options configure RunCommand.
type Options struct {
	SessionDir string   // the session's state directory, which identifies its supervisor
	EventVars  []string // the names of the variables that may differ between events; no interpreter reads them at start-up
	HostPID    int      // the agent's PID, or 0; if it is the same for two events, the supervisor exits after that process
}
