package ecsservice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// revisionsPerCall is the most that DescribeServiceRevisions takes.
const revisionsPerCall = 20

// planRollbackFrom chooses the revision that ran before the one in rollback_from, if the service runs that.
func (p *planner) planRollbackFrom(ctx context.Context, service document.Doc) error {
	running := service.String("taskDefinition")
	if !resource.SameResource(running, p.RollbackFrom) {
		if ecs.FamilyName(running) != ecs.FamilyName(p.RollbackFrom) {
			p.task.Warn("rollback_from names %s, but %s runs %s, of another family, and stays on it",
				resource.ShortName(p.RollbackFrom), p.what, resource.ShortName(running))
		}
		return nil
	}
	earlier, err := p.ranBefore(ctx, service)
	if err != nil || earlier == "" {
		return fmt.Errorf("finding what %s ran before %s: %w; name the revision with task_definition", p.what, resource.ShortName(running),
			cmp.Or(err, errors.New("ECS lists no earlier deployment that completed with another revision")))
	}
	target, err := p.readRevision(ctx, earlier)
	if err != nil || target.definition.String("status") == "ACTIVE" {
		p.TaskDefinition = earlier
		return err
	}
	p.task.Warn("revision %s is no longer active, so the service goes back to a copy of it", resource.ShortName(earlier))
	return p.chooseRevision(ctx, running, earlier)
}

// ranBefore returns the revision of the newest deployment that completed with another one than the service has now.
func (p *planner) ranBefore(ctx context.Context, service document.Doc) (string, error) {
	running := service.String("taskDefinition")
	for _, listed := range document.Typed[serviceState](service).Deployments {
		if listed.RolloutState == "COMPLETED" && listed.TaskDefinition != running {
			return listed.TaskDefinition, nil
		}
	}
	request := document.Doc{"cluster": p.Cluster, "service": p.Name, "status": []string{"SUCCESSFUL"}, "maxResults": ecs.PageSize}
	history, err := aws.List[document.Doc](ctx, p.ecs.ListServiceDeployments, request, "serviceDeployments")
	if err != nil {
		return "", fmt.Errorf("ecs:ListServiceDeployments: %w", err)
	}
	slices.SortStableFunc(history, func(a, b document.Doc) int { return b.Time("createdAt").Compare(a.Time("createdAt")) })
	var arns []string
	for _, past := range history {
		if !past.Time("createdAt").Before(service.Time("createdAt")) { // An earlier one is of a deleted service of this name.
			arns = append(arns, past.String("targetServiceRevisionArn"))
		}
	}
	for batch := range slices.Chunk(arns, revisionsPerCall) {
		reply, err := aws.Call(ctx, p.ecs.DescribeServiceRevisions, document.Doc{"serviceRevisionArns": batch})
		if err = cmp.Or(err, ecs.Failures(reply)); err != nil {
			return "", fmt.Errorf("ecs:DescribeServiceRevisions: %w", err)
		}
		for _, arn := range batch {
			found := counterpart(reply.Docs("serviceRevisions"), document.Doc{"serviceRevisionArn": arn}, "serviceRevisionArn").String("taskDefinition")
			if found != "" && found != running {
				return found, nil
			}
		}
	}
	return "", nil
}
