package ecstaskdefinition

import (
	"context"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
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
		names = append(names, resource.ShortName(arn))
		deregister := aws.Step(p.ecs.DeregisterTaskDefinition, document.Doc{"taskDefinition": arn})
		p.Do("deregistering ECS task definition "+resource.ShortName(arn), aws.Then(deregister, func() { done = append(done, arn) }))
	}
	if names != nil {
		p.Before.(document.Doc)["older_revisions"] = names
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
		return arn == own || resource.SameResource(arn, p.BasedOn)
	})
	if len(surplus) == 0 {
		return nil, nil
	}
	used, err := p.revisionsInUse(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding out which revisions of %s are in use, for keep_revisions: %w", p.Resource(), err)
	}
	surplus = slices.DeleteFunc(surplus, func(arn string) bool { return slices.Contains(used, resource.ShortName(arn)) })
	slices.Reverse(surplus)
	return surplus, nil
}

func (p *planner) revisionsInUse(ctx context.Context) ([]string, error) {
	clusters, err := aws.List[string](ctx, p.ecs.ListClusters, nil, "clusterArns")
	if err != nil {
		return nil, err
	}
	byCluster, err := ansible.Map(ctx, clusters, clustersAtOnce, func(ctx context.Context, cluster string) ([]string, error) {
		users, err := p.usersIn(ctx, cluster)
		if aws.Is(err, "ClusterNotFoundException") { // It was deleted a moment ago.
			return nil, nil
		}
		var names []string
		for _, user := range users {
			names = append(names, resource.ShortName(user.String("taskDefinition")+user.String("taskDefinitionArn")))
		}
		return names, err
	})
	return slices.Concat(byCluster...), err
}

// usersIn returns a cluster's services with their deployments and task sets, and the family's tasks that have not stopped.
func (p *planner) usersIn(ctx context.Context, cluster string) ([]document.Doc, error) {
	arns, err := aws.List[string](ctx, p.ecs.ListServices, document.Doc{"cluster": cluster, "maxResults": ecs.PageSize}, "serviceArns")
	if err != nil {
		return nil, err
	}
	services, err := ecs.DescribeExisting(ctx, p.ecs.DescribeServices, document.Doc{"cluster": cluster}, "services", arns)
	if err != nil {
		return nil, err
	}
	var users []document.Doc
	for _, service := range slices.DeleteFunc(services, ecs.IsGone) {
		users = append(append(append(users, service), service.Docs("deployments")...), service.Docs("taskSets")...)
	}
	if arns, err = p.ecs.ListFamily(ctx, cluster, p.Family); err != nil {
		return nil, err
	}
	tasks, err := p.ecs.FindTasks(ctx, cluster, arns)
	return append(users, slices.DeleteFunc(tasks, func(task document.Doc) bool { return task.String("lastStatus") == "STOPPED" })...), err
}
