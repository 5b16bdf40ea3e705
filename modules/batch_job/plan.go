package batchjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/wait"
)

var errStarted = errors.New("it has started, so only state=terminated can stop it")

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	batch  batch.Client
	what   string
	result result

	// job and failedChildren are as last seen.
	job            document.Doc
	failedChildren []document.Doc
	events         []string
}

func validate(task *ansible.Task, opts *options) (err error) {
	resource.NoteSecrets(task, document.Doc{"parameters": opts.Parameters})
	if opts.submission, err = opts.request(); err != nil {
		return err
	}
	return cmp.Or(resource.RefuseEmpty(task, "job_id", opts.ID), opts.check(opts.submission))
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	var err error
	p := &planner{options: opts, task: task, what: "Batch job " + cmp.Or(opts.ID, opts.Name), result: result{Logs: []string{}}}
	p.Result = &p.result
	p.Failed = p.failed
	if p.batch, err = batch.Connect(ctx, task, opts.Connection); err != nil {
		return nil, err
	}
	if opts.ID == "" {
		p.submit(opts.submission)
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

func (p *planner) failed(error) {
	if p.ID == "" && p.result.ID == predictedID {
		p.note(document.Doc{})
	}
	resource.NoteSecrets(p.task, p.job)
	delete(p.result.Job, "parameters") // Like variables, they stay out of a failure.
}

// note takes a record of the job into the result.
func (p *planner) note(job document.Doc) {
	p.job = job
	p.result.ID, p.result.Status, p.result.Reason = job.String("jobId"), job.String("status"), job.String("statusReason")
	p.result.Job, p.result.ExitCode = batch.Response(job), latestAttempt(job).exitCode()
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
	p.note(document.Doc{"jobId": p.ID})
	found, err := p.refresh(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("reading %s: %w", p.what, err)
	case !found:
		return p.task.Unmet(fmt.Errorf("%s not found", p.what))
	}
	return nil
}

func (p *planner) stop() error {
	cancels := p.State == "cancelled"
	// Batch accepts the cancellation of a job that has started, and does nothing.
	isTooLate := func() bool { return cancels && hasStarted(p.job) && !p.job.Bool("isTerminated") }
	request := document.Doc{"jobId": p.ID, "reason": p.Reason}
	switch {
	case hasEnded(p.job), p.job.Bool("isTerminated"):
	case isTooLate():
		return fmt.Errorf("cancelling %s: %w", p.what, errStarted)
	case !cancels:
		p.Do("terminating "+p.what, aws.Step(p.batch.TerminateJob, request))
	case !p.job.Bool("isCancelled"):
		p.Do("cancelling "+p.what, aws.Step(p.batch.CancelJob, request))
	}
	if p.Changes() {
		p.Before, p.After = p.job.Pick("status"), document.Doc{"status": "FAILED"}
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
