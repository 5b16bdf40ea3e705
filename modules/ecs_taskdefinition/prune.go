package main

import (
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/ecsutil"
)

const clustersAtOnce = 4

// prune adds the steps of keep_revisions. They come last, so that a failure to register removes nothing.
func (p *planner) prune(ctx context.Context) error {
	if p.KeepRevisions == nil || *p.KeepRevisions < 1 {
		return nil
	}
	surplus, err := p.surplus(ctx)
	if err != nil {
		return err
	}
	p.result.Deregistered = append([]string{}, surplus...)
	done := []string{}
	p.Failed = func(error) { p.result.Deregistered = done }
	var names []string
	for _, arn := range surplus {
		names = append(names, awsutil.ShortName(arn))
		deregister := awsutil.Step(p.ecs.DeregisterTaskDefinition, awsutil.Doc{"taskDefinition": arn})
		p.Do("deregistering ECS task definition "+awsutil.ShortName(arn), awsutil.Then(deregister, func() { done = append(done, arn) }))
	}
	if names != nil {
		p.Before.(awsutil.Doc)["older_revisions"] = names
	}
	return nil
}

// surplus returns the revisions to deregister, oldest first.
func (p *planner) surplus(ctx context.Context) ([]string, error) {
	active, err := p.ecs.ListRevisions(ctx, p.Family, "ACTIVE")
	if err != nil {
		return nil, err
	}
	own, kept := p.result.TaskDefinition.String("taskDefinitionArn"), *p.KeepRevisions
	if p.registers {
		kept--
	}
	surplus := slices.DeleteFunc(active[min(kept, len(active)):], func(arn string) bool {
		return arn == own || awsutil.SameResource(arn, p.BasedOn)
	})
	if len(surplus) == 0 {
		return nil, nil
	}
	used, err := p.revisionsInUse(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding out which revisions of %s are in use, for keep_revisions: %w", p.Resource(), err)
	}
	surplus = slices.DeleteFunc(surplus, func(arn string) bool { return slices.Contains(used, awsutil.ShortName(arn)) })
	slices.Reverse(surplus)
	return surplus, nil
}

func (p *planner) revisionsInUse(ctx context.Context) ([]string, error) {
	clusters, err := awsutil.List[string](ctx, p.ecs.ListClusters, nil, "clusterArns")
	if err != nil {
		return nil, err
	}
	byCluster, err := ansible.Map(ctx, clusters, clustersAtOnce, func(ctx context.Context, cluster string) ([]string, error) {
		users, err := p.usersIn(ctx, cluster)
		if awsutil.Is(err, "ClusterNotFoundException") { // It was deleted a moment ago.
			return nil, nil
		}
		var names []string
		for _, user := range users {
			names = append(names, awsutil.ShortName(user.String("taskDefinition")+user.String("taskDefinitionArn")))
		}
		return names, err
	})
	return slices.Concat(byCluster...), err
}

// usersIn returns a cluster's services with their deployments and task sets, and the family's tasks that have not stopped.
func (p *planner) usersIn(ctx context.Context, cluster string) ([]awsutil.Doc, error) {
	arns, err := awsutil.List[string](ctx, p.ecs.ListServices, awsutil.Doc{"cluster": cluster, "maxResults": ecsutil.PageSize}, "serviceArns")
	if err != nil {
		return nil, err
	}
	services, err := ecsutil.DescribeExisting(ctx, p.ecs.DescribeServices, awsutil.Doc{"cluster": cluster}, "services", arns)
	if err != nil {
		return nil, err
	}
	var users []awsutil.Doc
	for _, service := range slices.DeleteFunc(services, ecsutil.IsGone) {
		users = append(append(append(users, service), service.Docs("deployments")...), service.Docs("taskSets")...)
	}
	if arns, err = p.ecs.ListFamily(ctx, cluster, p.Family); err != nil {
		return nil, err
	}
	tasks, err := p.ecs.FindTasks(ctx, cluster, arns)
	return append(users, slices.DeleteFunc(tasks, func(task awsutil.Doc) bool { return task.String("lastStatus") == "STOPPED" })...), err
}
