package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hookify/e2e/agent"
	"hookify/e2e/scratch"
)

// clientHooks are the hooks of one client session. The zero value is a session without hooks.
type clientHooks struct {
	install     func(*scratch.Project) error
	scriptCount int  // the number of scripts that must run at each call
	isGuard     bool // the hooks must deny deniedCommand
}

// deniedCommand matches the first of commonGuards, and has no effect if it runs.
const deniedCommand = forcePush + " --dry-run"

// A clientSession is a session of the real client whose model responses are released one at a time. A sample is the time
// from a response with a tool call to the request with its result.
type clientSession struct {
	project *scratch.Project
	hooks   clientHooks

	requests chan agent.Request // closed when the client has exited
	release  chan struct{}      // a send releases one response, and closing it releases all
	result   *agent.Result      // set, with err, before requests is closed
	err      error

	callIndex int
	cpuTime   time.Duration // of the hook processes, when the previous sample started
}

func setUpClient(hooks clientHooks) setupFunc {
	return func(p *scratch.Project, sampleCount int) (workload, error) {
		if err := agent.Claude.CheckInstalled(); err != nil {
			return nil, fmt.Errorf("%w: %w", errNotRun, err)
		}
		if hooks.install != nil {
			if err := hooks.install(p); err != nil {
				return nil, err
			}
		}
		var script []agent.Turn
		for index := range sampleCount {
			script = append(script, agent.RunShell(fmt.Sprintf("test -f README.md && echo result-%d", index)))
		}
		s := &clientSession{project: p, hooks: hooks, requests: make(chan agent.Request, sampleCount+2), release: make(chan struct{})}
		go func() {
			defer close(s.requests)
			s.result, s.err = agent.Claude.RunSession(p, agent.Session{
				Script: append(script, agent.RunShell(deniedCommand)),
				BeforeResponse: func(request agent.Request) {
					s.requests <- request
					<-s.release
				},
			})
		}()
		if _, ok := <-s.requests; !ok {
			return nil, s.getExitError()
		}
		return s, nil
	}
}

func (s *clientSession) getExitError() error {
	return cmp.Or(s.err, fmt.Errorf("the client exited before call %d: %s", s.callIndex, s.result))
}

// runCall releases the next response, and returns the time until the next request and the tool result in it.
func (s *clientSession) runCall() (elapsed time.Duration, result string, err error) {
	start := time.Now()
	s.release <- struct{}{}
	request, ok := <-s.requests
	if !ok {
		return 0, "", s.getExitError()
	}
	s.callIndex++
	return request.At.Sub(start), request.NewText, consumeMarks(s.project, s.hooks.scriptCount)
}

// takeSample reports the CPU time since the previous sample started, which includes prestarting in the pause.
func (s *clientSession) takeSample() (sample, error) {
	previousCPUTime := s.cpuTime
	s.cpuTime = readHookUsage(s.project).cpuTime
	expected := fmt.Sprintf("result-%d\n", s.callIndex)
	elapsed, result, err := s.runCall()
	if err == nil && !strings.Contains(result, expected) {
		err = fmt.Errorf("the tool result is %.400q, expected %q", result, expected)
	}
	return sample{elapsed, s.cpuTime - previousCPUTime}, err
}

// finishRun returns the memory of the idle hook processes, and checks the decision for deniedCommand.
func (s *clientSession) finishRun() (memory int, err error) {
	memory = readHookUsage(s.project).memory
	close(s.release)
	var last agent.Request
	for request := range s.requests {
		last = request
	}
	if s.err == nil && strings.Contains(last.NewText, denyReason) != s.hooks.isGuard {
		return 0, fmt.Errorf("wrong decision for %q: %.400q", deniedCommand, last.NewText)
	}
	return memory, s.err
}
