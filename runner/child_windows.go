package runner

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A child is a started process in a job object, which also contains its descendants.
type child struct {
	cmd          *exec.Cmd
	job          windows.Handle
	output       *output
	exited       chan struct{}
	isTerminated bool
}

func startChild(program string, command Command) (*child, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	chunks := make([]io.Reader, len(command.Stdin))
	for i, chunk := range command.Stdin {
		chunks[i] = strings.NewReader(chunk)
	}
	out := newOutput()
	c := &child{job: job, output: out, exited: make(chan struct{}), cmd: &exec.Cmd{
		Path: program, Args: append([]string{program}, command.Argv[1:]...), Dir: command.Dir, Env: command.Env,
		Stdin: io.MultiReader(chunks...), Stdout: &out.stdout, Stderr: &out.stderr,
		WaitDelay:   10 * drainTimeout, // WaitDelay also discards output that is written but not yet read
		SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW},
	}}
	err = c.cmd.Start()
	if err == nil {
		err = c.resumeInJob()
		if err != nil {
			_ = c.cmd.Process.Kill()
			_ = c.cmd.Wait()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	go func() {
		defer close(c.exited)
		_ = c.cmd.Wait()
	}()
	return c, nil
}

// resumeInJob assigns the suspended process to c.job and resumes it, so no descendant starts outside the job.
func (c *child) resumeInJob() error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(c.cmd.Process.Pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	err = errors.Join(c.setJobLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE), windows.AssignProcessToJobObject(c.job, process))
	if err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (c *child) setJobLimits(flags uint32) error {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(c.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return err
}

// startWatchdog does nothing: the system terminates the job object when this process dies.
func (c *child) startWatchdog() {}

// terminateTree terminates the process and its descendants.
func (c *child) terminateTree() {
	c.isTerminated = true
	_ = windows.TerminateJobObject(c.job, 1)
}

// collectStatus returns the exit status, and releases the job object without terminating background processes.
func (c *child) collectStatus() (exitCode int, signal string, err error) {
	<-c.exited
	_ = c.setJobLimits(0)
	_ = windows.CloseHandle(c.job)
	if c.isTerminated {
		return -1, "", nil
	}
	return c.cmd.ProcessState.ExitCode(), "", nil
}
