package batchjob

import (
	"context"
	"slices"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// childrenShown is how many failed children a report lists.
const childrenShown = 10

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
	if child := p.findStuckChild(ctx); child != nil {
		verdict.State = rollout.Failed
		verdict.Cause = "child " + child.String("jobId") + " cannot be placed, and stays in its queue: " + child.String("statusReason")
	}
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
func (p *planner) findFailedChildren(ctx context.Context) ([]document.Doc, error) {
	request := document.Doc{"jobStatus": "FAILED", "maxResults": childrenShown}
	switch {
	case p.job.Int("arrayProperties.size") > 0:
		request["arrayJobId"] = p.result.ID
	case p.job["nodeProperties"] != nil && p.job["nodeDetails"] == nil:
		request["multiNodeJobId"] = p.result.ID
	default:
		return nil, nil
	}
	reply, err := aws.Call(ctx, p.batch.ListJobs, request)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, child := range reply.Docs("jobSummaryList") {
		ids = append(ids, child.String("jobId"))
	}
	return p.batch.FindJobs(ctx, ids...)
}

// findStuckChild returns a child of an idle array job that Batch can never place, or nil. The parent does not tell.
func (p *planner) findStuckChild(ctx context.Context) document.Doc {
	if hasEnded(p.job) || hasStarted(p.job) || p.job.Int("arrayProperties.statusSummary.RUNNABLE") == 0 {
		return nil
	}
	// A read that fails only leaves the verdict to a later look, or to the deadline.
	reply, _ := aws.Call(ctx, p.batch.ListJobs, document.Doc{"arrayJobId": p.result.ID, "jobStatus": "RUNNABLE"})
	children := reply.Docs("jobSummaryList")
	if i := slices.IndexFunc(children, cannotBePlaced); i >= 0 {
		return children[i]
	}
	return nil
}
