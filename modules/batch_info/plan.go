package batchinfo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// parallelReads keeps well within Batch's request rate.
const parallelReads = 3

// A query reads one kind of resource. Nil names mean all.
type query struct {
	option  string
	names   []string
	find    func(context.Context, []string) ([]document.Doc, error)
	compare func(a, b document.Doc) int
}

func validate(_ *ansible.Task, opts *options) error {
	var faults document.Faults
	isEmpty := func(name string) bool { return resource.ShortName(name) == "" }
	faults.If(slices.ContainsFunc(opts.Environments, isEmpty), "compute_environments must not hold an empty name")
	faults.If(slices.ContainsFunc(opts.Queues, isEmpty), "job_queues must not hold an empty name")
	faults.If(slices.ContainsFunc(opts.Definitions, isEmpty), "job_definitions must not hold an empty name")
	return faults.Err()
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := batch.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	if opts.wantsJobs() {
		opts.Include = append(slices.Clone(opts.Include), "job_queues")
	}
	findDefinitions := func(ctx context.Context, names []string) ([]document.Doc, error) {
		return opts.findDefinitions(ctx, client, names)
	}
	found, err := ansible.Map(ctx, []query{
		{"compute_environments", opts.Environments, client.FindEnvironments, byKey("computeEnvironmentName")},
		{"job_queues", opts.Queues, client.FindQueues, byKey("jobQueueName")},
		{"job_definitions", opts.Definitions, findDefinitions, batch.CompareRevisions},
	}, parallelReads, opts.run)
	if err != nil {
		return nil, err
	}
	all := &result{Environments: found[0], Queues: found[1], Definitions: found[2]}
	if opts.wantsJobs() {
		if all.Jobs, err = opts.findJobs(ctx, client, all.Queues); err != nil {
			return nil, err
		}
	}
	return &ansible.Plan{Result: all}, nil
}

func byKey(key string) func(a, b document.Doc) int {
	return func(a, b document.Doc) int { return strings.Compare(a.String(key), b.String(key)) }
}

func (o options) run(ctx context.Context, q query) ([]document.Doc, error) {
	responses := []document.Doc{}
	everything := o.Environments == nil && o.Queues == nil && o.Definitions == nil && o.Include == nil
	if q.names == nil && !everything && !slices.Contains(o.Include, q.option) {
		return responses, nil
	}
	records, err := q.find(ctx, q.names)
	if err != nil {
		return nil, fmt.Errorf("reading Batch %s: %w", strings.ReplaceAll(q.option, "_", " "), err)
	}
	slices.SortFunc(records, q.compare)
	for _, record := range slices.CompactFunc(records, func(a, b document.Doc) bool { return q.compare(a, b) == 0 }) {
		responses = append(responses, batch.Response(record))
	}
	return responses, nil
}

func (o options) findDefinitions(ctx context.Context, client batch.Client, names []string) ([]document.Doc, error) {
	status := o.DefinitionStatus
	if status == "ALL" {
		status = ""
	}
	if names == nil {
		return client.FindDefinitions(ctx, "", status)
	}
	var whole, revisions []string
	for _, name := range names {
		if short := resource.ShortName(name); strings.Contains(short, ":") {
			revisions = append(revisions, name)
		} else {
			whole = append(whole, short)
		}
	}
	lists, err := ansible.Map(ctx, whole, parallelReads, func(ctx context.Context, name string) ([]document.Doc, error) {
		return client.FindDefinitions(ctx, name, status)
	})
	if err != nil {
		return nil, err
	}
	single, err := client.FindRevisions(ctx, revisions...)
	return append(slices.Concat(lists...), single...), err
}
