package runcmd

import "os"

// openHostStdout returns os.Stdout, since Git Bash passes no other descriptor to a native program.
func openHostStdout() *os.File { return os.Stdout }
