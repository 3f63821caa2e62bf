package runner

import (
	"errors"
	"io"
	"os"
	"os/exec"
)

// StartSelf starts this executable with command.Argv as its arguments, in a new session that outlives this process. It
// inherits no descriptor except stdin, which may be nil. A nil command.Env is this process's environment.
func StartSelf(command Command, stdin *os.File) (*exec.Cmd, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	template := exec.Cmd{Path: executable, Args: append([]string{executable}, command.Argv...), Dir: command.Dir, Env: command.Env}
	if stdin != nil {
		template.Stdin = stdin
	}
	return startDetachedCmd(template)
}

// StartDetached is StartSelf with input as stdin. That is an anonymous file; only if none can be written does
// StartDetached use a pipe and block until the process has read it.
func StartDetached(args []string, input ...string) error {
	if file, err := createAnonymousFile(); err == nil {
		defer file.Close()
		if err := WriteChunks(file, input); err == nil {
			if _, err := file.Seek(0, io.SeekStart); err != nil {
				return err
			}
			_, err := StartSelf(Command{Argv: args}, file)
			return err
		}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	_, err = StartSelf(Command{Argv: args}, reader)
	if err := errors.Join(err, reader.Close()); err != nil {
		return err
	}
	return WriteChunks(writer, input)
}
