package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// childrenShown is how many failed children a report lists.
const childrenShown = 10

var errStarted = errors.New("it has started, so only state=terminated can stop it")

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	batch  batchutil.Client
	what   string
	result result

	// job and failedChildren are as last seen.
	job            awsutil.Doc
	failedChildren []awsutil.Doc
	events         []string
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	request, err := opts.request()
	if err == nil {
		err = cmp.Or(awsutil.RefuseEmpty(task, "job_id", opts.ID), opts.check(request))
	}
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, what: "Batch job " + cmp.Or(opts.ID, opts.Name), result: result{Logs: []string{}}}
	p.Result = &p.result
	if p.batch, err = batchutil.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	if opts.ID == "" {
		p.submit(request)
	} else if err := p.open(ctx); err != nil {
		return nil, err
	}
	if opts.State != "present" {
		return &p.Plan, p.stop()
	}
	if opts.Wait {
		p.Await("running "+p.what, p.watch)
	}
	return &p.Plan, nil
}

func (o options) check(request awsutil.Doc) error {
	switch {
	case o.LogLines < 0 || o.LogLines > maxLogLines:
		return fmt.Errorf("log_lines must be from 0 to %d", maxLogLines)
	case o.ID != "" && len(request) > 0:
		return errors.New("job_id names a job that exists, so it excludes job_name and the other options of a new job")
	case o.ID != "":
		return nil
	case o.State != "present" || len(request) == 0:
		return errors.New("job_id must not be empty")
	case o.Queue == "" || o.Definition == "":
		return errors.New("job_queue and job_definition must not be empty")
	}
	return batchutil.CheckName("job_name", o.Name)
}

// note takes a record of the job into the result.
func (p *planner) note(job awsutil.Doc) {
	p.job = job
	p.result.ID, p.result.Status, p.result.Reason = job.String("jobId"), job.String("status"), job.String("statusReason")
	p.result.Job, p.result.ExitCode = batchutil.Response(job), latestAttempt(job).exitCode()
}

// refresh keeps the last record if Batch shows none, as it may just after a submission.
func (p *planner) refresh(ctx context.Context) (found bool, err error) {
	jobs, err := p.batch.FindJobs(ctx, p.result.ID)
	if len(jobs) > 0 {
		p.note(jobs[0])
	}
	return len(jobs) > 0, err
}

func (p *planner) open(ctx context.Context) error {
	p.note(awsutil.Doc{"jobId": p.ID})
	found, err := p.refresh(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("reading %s: %w", p.what, err)
	case !found:
		return p.task.Unmet(fmt.Errorf("%s not found", p.what))
	}
	return nil
}

func (p *planner) poll() wait.Poll { return wait.Poll{Timeout: wait.Seconds(p.WaitTimeout)} }

func (p *planner) watch(ctx context.Context) (err error) {
	logRead := false
	target := rollout.Target{Name: p.what, Poll: p.poll(), Observe: p.observe}
	target.Logs = func(ctx context.Context, _ rollout.FailedTask) ([]string, error) {
		logRead = true
		err := p.readLog(ctx, failures(p.job, p.failedChildren)[0])
		return p.result.Logs, err
	}
	if p.result.Rollout, err = target.Watch(ctx, p.task); p.result.Rollout != nil && !logRead {
		p.readLatestLog(ctx)
	}
	return err
}

func (p *planner) readLatestLog(ctx context.Context) {
	if err := p.readLog(ctx, latestAttempt(p.job)); err != nil {
		p.task.Warn("The log of %s could not be read (log_lines=0 skips it): %v", p.what, err)
	}
}

func (p *planner) observe(ctx context.Context) (rollout.Verdict, error) {
	if _, err := p.refresh(ctx); err != nil {
		return rollout.Verdict{}, err
	}
	if p.result.Status == "FAILED" {
		var err error
		if p.failedChildren, err = p.findFailedChildren(ctx); err != nil { // The job has failed all the same.
			p.task.Warn("The failed children of %s could not be read: %v", p.what, err)
		}
	}
	verdict := judge(p.job, p.failedChildren)
	if len(p.failedChildren) > 0 {
		p.result.ExitCode = verdict.FailedTasks[0].ExitCode
	}
	if !slices.Contains(p.events, verdict.Progress) {
		p.events = append(p.events, verdict.Progress)
	}
	verdict.Events = p.events
	return verdict, nil
}

// findFailedChildren returns a sample of the failed children of an array job, or nodes of a multi-node one.
func (p *planner) findFailedChildren(ctx context.Context) ([]awsutil.Doc, error) {
	request := awsutil.Doc{"jobStatus": "FAILED", "maxResults": childrenShown}
	switch {
	case p.job.Int("arrayProperties.size") > 0:
		request["arrayJobId"] = p.result.ID
	case p.job["nodeProperties"] != nil && p.job["nodeDetails"] == nil:
		request["multiNodeJobId"] = p.result.ID
	default:
		return nil, nil
	}
	reply, err := awsutil.Call(ctx, p.batch.ListJobs, request)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, child := range reply.Docs("jobSummaryList") {
		ids = append(ids, child.String("jobId"))
	}
	return p.batch.FindJobs(ctx, ids...)
}

func (p *planner) stop() error {
	cancels := p.State == "cancelled"
	// Batch accepts the cancellation of a job that has started, and does nothing.
	isTooLate := func() bool { return cancels && hasStarted(p.job) && !p.job.Bool("isTerminated") }
	request := awsutil.Doc{"jobId": p.ID, "reason": p.Reason}
	switch {
	case hasEnded(p.job), p.job.Bool("isTerminated"):
	case isTooLate():
		return fmt.Errorf("cancelling %s: %w", p.what, errStarted)
	case !cancels:
		p.Do("terminating "+p.what, awsutil.Step(p.batch.TerminateJob, request))
	case !p.job.Bool("isCancelled"):
		p.Do("cancelling "+p.what, awsutil.Step(p.batch.CancelJob, request))
	}
	if p.Changes() {
		p.Before, p.After = p.job.Pick("status"), awsutil.Doc{"status": "FAILED"}
	}
	if !p.Wait {
		return nil
	}
	p.Await("waiting for "+p.what+" to be "+p.State, func(ctx context.Context) error {
		err := p.poll().Until(ctx, func(ctx context.Context) (bool, error) {
			_, err := p.refresh(ctx)
			if err == nil && isTooLate() {
				err = errStarted
			}
			return hasEnded(p.job), err
		})
		if errors.Is(err, wait.ErrTimeout) {
			return fmt.Errorf("%w with %s", err, progress(p.job))
		}
		if err == nil {
			p.readLatestLog(ctx)
		}
		return err
	})
	return nil
}
