package engine

import (
	"os"
	"time"

	"hookify/dispatch"
	"hookify/internal/store"
	"hookify/internal/store/journal"
	"hookify/internal/store/queue"
	"hookify/runner"
)

// enqueueAsyncHooks queues the async hooks of report, whose journal record has eventID. If the queue cannot be written, it starts a
// process for the remaining hooks instead.
func (p *pipeline) enqueueAsyncHooks(eventID string, report *dispatch.Report) error {
	jobs := p.planJobs(eventID, report)
	if jobs == nil {
		return nil
	}
	header := p.newJobHeader(report.Event)
	for index, job := range jobs {
		header.Job = job
		if err := queue.OpenQueue(p.Store).EnqueueJob(job, header.formatLine(), report.Event.JSON); err == nil {
			continue
		}
		for _, remaining := range jobs[index+1:] {
			header.Job.Hooks = append(header.Job.Hooks, remaining.Hooks...)
		}
		if err := runner.StartDetached([]string{jobCommand}, header.formatLine(), report.Event.JSON); err != nil {
			return err
		}
		break
	}
	return p.startScheduler()
}

// planJobs groups the queued hooks of report into jobs. A hook that may have to wait for a lock or a debounce delay is a
// job of its own, and the other hooks of its stage are another. If no hook may have to wait, all form one job.
func (p *pipeline) planJobs(eventID string, report *dispatch.Report) (jobs []queue.Job) {
	ev := report.Event
	template := queue.Job{EventID: eventID, Host: ev.Host, Event: ev.Spec.ClaudeName, Session: ev.Session, Agent: ev.Agent}
	var previous *dispatch.HookResult
	mayWait, sharedIndex := false, -1
	for _, result := range report.Results {
		if !result.Queued {
			continue
		}
		if previous != nil && (previous.Hook.Event != result.Hook.Event || previous.Hook.Stage != result.Hook.Stage) {
			template.Stage++
			sharedIndex = -1
		}
		previous = result
		job := template
		job.Hooks = []string{result.Hook.Name}
		job.Locks = p.middleware.ListLockIDs(&result.Invocation)
		if result.Hook.Debounce > 0 {
			job.DebounceKey = p.middleware.GetDebounceID(&result.Invocation)
			job.NotBefore = time.Now().Add(time.Duration(result.Hook.Debounce))
		}
		switch {
		case job.Locks != nil:
			mayWait = true
			jobs = append(jobs, job)
		case sharedIndex < 0:
			sharedIndex = len(jobs)
			jobs = append(jobs, job)
		default:
			jobs[sharedIndex].Hooks = append(jobs[sharedIndex].Hooks, result.Hook.Name)
		}
	}
	if !mayWait && jobs != nil {
		jobs[0].Hooks = listQueuedHooks(report)
		jobs = jobs[:1]
	}
	return jobs
}

// startScheduler starts the project's scheduler process if jobs are waiting and none is running.
func (p *pipeline) startScheduler() error {
	if !queue.OpenQueue(p.Store).NeedsScheduler() {
		return nil
	}
	_, err := runner.StartSelf(runner.Command{Argv: []string{schedulerCommand, p.Store.Dir}, Dir: p.Store.Dir}, nil)
	return err
}

// A jobExecutor implements queue.Executor with one process for each job.
type jobExecutor struct{ project store.Project }

func (jobExecutor) RunJob(command runner.Command, stdin *os.File, isSuperseded bool) error {
	command.Argv = []string{jobCommand}
	if isSuperseded {
		command.Argv = append(command.Argv, supersededFlag)
	}
	cmd, err := runner.StartSelf(command, stdin)
	if err == nil {
		_ = cmd.Wait() // the job writes its own record, or leaves a placeholder if it is killed
	}
	return err
}

func (e jobExecutor) ReportLostJob(job queue.Job, cause error) {
	journal.AbandonJob(e.project, newPlaceholderRecord(job, "did not run: its async job could not start: "+cause.Error()))
}
