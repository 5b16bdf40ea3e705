package ecs

import (
	"context"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

const clustersAtOnce = 4

// Use is something in the region that names a revision: a service, a task, an EventBridge rule or a schedule.
type Use struct {
	// Revision is family:revision, and User an ARN.
	Revision, User string
	// IsOnItsWayOut marks a deployment that a newer one is replacing.
	IsOnItsWayOut bool
}

type usesKey struct {
	session any
	family  string
}

// Uses returns all that uses a revision of a family, and perhaps of others. The items of a for_each share one look.
func (c Client) Uses(ctx context.Context, task *ansible.Task, family string) ([]Use, error) {
	if task.IsItem() {
		family = ""
	}
	return ansible.Shared(task, usesKey{c.Session.Key(), family}, func() ([]Use, error) {
		clusters, err := aws.List[string](ctx, c.ListClusters, nil, "clusterArns")
		if err != nil {
			return nil, err
		}
		scheduled, err := c.scheduledUses(ctx, clusters)
		if err != nil {
			return nil, err
		}
		byCluster, err := ansible.Map(ctx, clusters, clustersAtOnce, func(ctx context.Context, cluster string) ([]Use, error) {
			uses, err := c.usesIn(ctx, cluster, family)
			if aws.Is(err, "ClusterNotFoundException") { // It was deleted a moment ago.
				return nil, nil
			}
			return uses, err
		})
		return slices.Concat(append(byCluster, scheduled)...), err
	})
}

// usesIn returns a cluster's services with their deployments and task sets, and the tasks that belong to no service.
func (c Client) usesIn(ctx context.Context, cluster, family string) (uses []Use, err error) {
	arns, err := aws.List[string](ctx, c.ListServices, document.Doc{"cluster": cluster, "maxResults": PageSize}, "serviceArns")
	if err != nil {
		return nil, err
	}
	services, err := DescribeExisting(ctx, c.DescribeServices, document.Doc{"cluster": cluster}, "services", arns)
	if err != nil {
		return nil, err
	}
	for _, service := range slices.DeleteFunc(services, IsGone) {
		for _, part := range slices.Concat([]document.Doc{service}, service.Docs("taskSets")) {
			uses = append(uses, Use{resource.ShortName(part.String("taskDefinition")), service.String("serviceArn"), false})
		}
		for _, part := range service.Docs("deployments") {
			uses = append(uses, Use{resource.ShortName(part.String("taskDefinition")), service.String("serviceArn"), part.String("status") != "PRIMARY"})
		}
	}
	request := document.Doc{"cluster": cluster}
	if family != "" {
		request["family"] = family
	}
	if arns, err = aws.List[string](ctx, c.ListTasks, request, "taskArns"); err != nil {
		return nil, err
	}
	tasks, err := c.FindTasks(ctx, cluster, arns)
	for _, task := range tasks {
		if task.String("lastStatus") != "STOPPED" && !strings.HasPrefix(task.String("group"), "service:") {
			uses = append(uses, Use{resource.ShortName(task.String("taskDefinitionArn")), task.String("taskArn"), false})
		}
	}
	return uses, err
}

type retiredKey struct {
	session  any
	revision string
}

// MayRetire reports whether a revision is known to have no use other than the service that leaves it, and warns if not.
func (c Client) MayRetire(ctx context.Context, task *ansible.Task, revision, leftBy string) bool {
	name := resource.ShortName(revision)
	family, _ := resource.SplitRevision(name)
	uses, err := c.Uses(ctx, task, family)
	if err != nil {
		task.Warn("revision %s stays active, so the bare family may deploy it again: cannot tell whether it is in use: %v", name, err)
		return false
	}
	if at := slices.IndexFunc(uses, func(use Use) bool { return use.Revision == name && use.User != leftBy && !use.IsOnItsWayOut }); at >= 0 {
		task.Warn("revision %s stays active, because %s uses it", name, uses[at].User)
		return false
	}
	return true
}

// Retire deregisters a revision that has turned out bad, if [Client.MayRetire] agrees.
// It only warns if it cannot, and reports whether it did. It belongs in [ansible.Plan.Last].
func (c Client) Retire(ctx context.Context, task *ansible.Task, revision, leftBy string) bool {
	if !c.MayRetire(ctx, task, revision, leftBy) {
		return false
	}
	name := resource.ShortName(revision)
	_, err := ansible.Shared(task, retiredKey{c.Session.Key(), name}, func() (document.Doc, error) {
		return aws.Call(ctx, c.DeregisterTaskDefinition, document.Doc{"taskDefinition": revision})
	})
	if err != nil {
		task.Warn("revision %s stays active, so the bare family may deploy it again: ecs:DeregisterTaskDefinition: %v", name, err)
	}
	return err == nil
}
