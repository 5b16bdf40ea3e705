package batchjob

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

const (
	predictedID = "00000000-0000-0000-0000-000000000000"
	// maxClockSkew is how far this host's clock can be from that of AWS, which still accepts its signatures.
	maxClockSkew = 5 * time.Minute
)

func (p *planner) submit(request document.Doc) {
	p.After = request
	p.Check(resource.Need(p.task, batch.QueueName(p.Queue), p.lookAtQueue))
	p.Check(resource.Need(p.task, batch.DefinitionName(p.Definition), p.lookAtDefinition))
	p.note(document.Doc{"jobId": predictedID, "jobArn": p.batch.Session.PredictARN("batch", "job/"+predictedID), "jobName": p.Name, "status": "SUBMITTED"})
	p.Do(fmt.Sprintf("submitting Batch job %s to queue %s", p.Name, p.Queue), func(ctx context.Context) error {
		sent := wait.Now(ctx)
		reply, err := aws.CreateOnce(ctx, p.batch.SubmitJob, request, func(ctx context.Context) (document.Doc, error) {
			return p.findSubmitted(ctx, request, sent)
		})
		if err != nil {
			return err
		}
		p.note(diff.Overlay(document.Doc{"status": "SUBMITTED"}, reply))
		return nil
	})
}

// findSubmitted looks for the job of a request whose answer was lost. Names are
// not unique, so it fails where a job may or may not be that one.
func (p *planner) findSubmitted(ctx context.Context, request document.Doc, sent time.Time) (document.Doc, error) {
	byName := document.Doc{"jobQueue": p.Queue, "filters": []document.Doc{{"name": "JOB_NAME", "values": []string{p.Name}}}}
	summaries, err := aws.List[document.Doc](ctx, p.batch.ListJobs, byName, "jobSummaryList")
	if err != nil {
		return nil, err
	}
	createdSince := func(job document.Doc, moment time.Time) bool {
		return int64(job.Int("createdAt")) >= moment.UnixMilli()
	}
	var recent []string
	for _, summary := range summaries {
		if createdSince(summary, sent.Add(-maxClockSkew)) {
			recent = append(recent, summary.String("jobId"))
		}
	}
	jobs, err := p.batch.FindJobs(ctx, recent...)
	if err != nil {
		return nil, err
	}
	var alike []string
	var since []document.Doc
	for _, job := range jobs {
		if !mayComeFrom(job, request) {
			continue
		}
		alike = append(alike, job.String("jobId"))
		if createdSince(job, sent) {
			since = append(since, job)
		}
	}
	switch {
	case len(since) == 1:
		return since[0], nil
	case len(alike) > 0:
		return nil, fmt.Errorf("not submitting again, because it may be job %s", strings.Join(alike, " or "))
	}
	return nil, nil
}

// mayComeFrom reports whether nothing in a job contradicts the request.
func mayComeFrom(job, request document.Doc) bool {
	sameWord := func(asked, got string) bool { return asked == got || strings.Contains(asked, "Ref::") }
	asked, got := request.Strings("containerOverrides.command"), job.Strings("container.command")
	if len(asked) > 0 && len(got) > 0 && !slices.EqualFunc(asked, got, sameWord) {
		return false
	}
	parameters := diff.Overlay(document.Doc{}, job.Doc("parameters"))
	maps.Copy(parameters, request.Doc("parameters"))
	for _, override := range request.Docs("containerOverrides.environment") {
		if slices.ContainsFunc(job.Docs("container.environment"), func(variable document.Doc) bool {
			return variable["name"] == override["name"] && variable["value"] != override["value"]
		}) {
			return false
		}
	}
	family := func(doc document.Doc) string {
		name, _ := resource.SplitRevision(doc.String("jobDefinition"))
		return name
	}
	return job["jobName"] == request["jobName"] && family(job) == family(request) &&
		job.Int("arrayProperties.size") == request.Int("arrayProperties.size") && len(diff.Keys(job.Doc("parameters"), parameters)) == 0
}
