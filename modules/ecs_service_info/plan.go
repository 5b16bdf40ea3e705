package ecsserviceinfo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

func validate(task *ansible.Task, opts *options) error {
	if err := resource.RefuseEmpty(task, "cluster", opts.Cluster); err != nil {
		return err
	}
	opts.Details = opts.Details || opts.Health || opts.History
	if slices.Contains(opts.Services, "") {
		return errors.New("service must not hold an empty name")
	}
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	debug.SetGCPercent(50) // The result is most of the heap; by default a large one would take twice its size.
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	opts.Cluster = cmp.Or(opts.Cluster, "default")
	found := findings{Services: []any{}}
	if opts.Details {
		found.NotRunning = []document.Doc{}
	}
	if err = found.read(ctx, task, client, opts); err != nil {
		err = fmt.Errorf("reading the services of ECS cluster %s: %w", resource.ShortName(opts.Cluster), err)
	}
	if aws.Is(err, "ClusterNotFoundException") {
		err = task.Unmet(err)
	}
	if err != nil {
		return nil, err
	}
	report := &result{findings: found}
	if strings.HasSuffix(task.Name(), "_facts") {
		report.Facts = found
	}
	return &ansible.Plan{Result: report}, nil
}

func (f *findings) read(ctx context.Context, task *ansible.Task, client ecs.Client, opts options) (err error) {
	names := opts.Services
	if !opts.Details || len(names) == 0 {
		request := document.Doc{"cluster": opts.Cluster, "maxResults": ecs.PageSize}
		names, err = aws.List[string](ctx, client.ListServices, request, "serviceArns")
		if aws.Is(err, "ClusterNotFoundException") {
			return ansible.WithPhrase(err, "Could not find cluster to list services")
		}
		if err != nil {
			return ansible.WithPhrase(err, "Couldn't list ECS services")
		}
	}
	if !opts.Details {
		for _, arn := range names {
			if len(opts.Services) == 0 || slices.ContainsFunc(opts.Services, func(name string) bool { return resource.SameResource(name, arn) }) {
				f.Services = append(f.Services, arn)
			}
		}
		return nil
	}
	reply, err := ecs.DescribeAll(ctx, client.DescribeServices, document.Doc{"cluster": opts.Cluster}, "services", names)
	if err != nil {
		return ansible.WithPhrase(err, "Couldn't describe ECS services")
	}
	if err := (&examiner{task: task, ecs: client, options: opts}).examineAll(ctx, reply.Docs("services")); err != nil {
		return err
	}
	if opts.Health {
		isSick := func(service document.Doc) bool { return !service.Bool("healthy") }
		f.Healthy = new(len(reply.Docs("failures")) == 0 && !slices.ContainsFunc(reply.Docs("services"), isSick))
	}
	for _, service := range reply.Docs("services") {
		if !opts.Events {
			delete(service, "events")
		}
		respellTimes(service)
		// As text a service takes a quarter of the room, and the runner is about to copy them all.
		text, err := json.Marshal(service)
		if err != nil {
			return err
		}
		f.Services = append(f.Services, json.RawMessage(text))
	}
	f.NotRunning = reply.Docs("failures")
	return nil
}

// respellTimes puts a space between date and time where community.aws has one, since playbooks parse these.
func respellTimes(service document.Doc) {
	for _, entry := range slices.Concat(service.Docs("deployments"), service.Docs("events")) {
		for key := range entry.Pick("createdAt", "updatedAt") {
			entry[key] = strings.Replace(entry.String(key), "T", " ", 1)
		}
	}
}
