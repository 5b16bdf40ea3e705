package batchinfo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
)

// statuses are in the order in which a job goes through them, so that none slips between two reads.
var statuses = []string{"SUBMITTED", "PENDING", "RUNNABLE", "STARTING", "RUNNING", "SUCCEEDED", "FAILED"}

func (o options) wantsJobs() bool { return o.JobStatus != nil || slices.Contains(o.Include, "jobs") }

// findJobs returns the jobs of the queues, which are given as the module returns them.
func (o options) findJobs(ctx context.Context, client batch.Client, queues []document.Doc) ([]document.Doc, error) {
	lists, err := ansible.Map(ctx, queues, parallelReads, func(ctx context.Context, queue document.Doc) ([]document.Doc, error) {
		return o.listJobs(ctx, client, queue.String("job_queue_name"))
	})
	jobs := append([]document.Doc{}, slices.Concat(lists...)...)
	slices.SortFunc(jobs, func(a, b document.Doc) int {
		return cmp.Or(cmp.Compare(b.Int("created_at"), a.Int("created_at")), strings.Compare(a.String("job_id"), b.String("job_id")))
	})
	return jobs, err
}

func (o options) listJobs(ctx context.Context, client batch.Client, queue string) (jobs []document.Doc, err error) {
	byID := map[string]document.Doc{} // A job that moves on is listed again, and the later status counts.
	for _, status := range statuses {
		if o.JobStatus != nil && !slices.Contains(o.JobStatus, status) {
			continue
		}
		found, err := aws.List[document.Doc](ctx, client.ListJobs, document.Doc{"jobQueue": queue, "jobStatus": status}, "jobSummaryList")
		if err != nil {
			return nil, fmt.Errorf("listing the jobs of Batch job queue %s: %w", queue, err)
		}
		for _, job := range found {
			job["jobQueueName"] = queue
			byID[job.String("jobId")] = job
		}
	}
	for _, job := range byID {
		jobs = append(jobs, batch.Response(job))
	}
	return jobs, nil
}
