package scaling

import (
	"context"
	"fmt"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
)

// ForeseeMissingService has check mode look for the ECS service of a target that is to be registered.
func (c Client) ForeseeMissingService(plan *ansible.Plan, connection aws.Connection) {
	parts := strings.Split(c.target.ResourceID, "/")
	if c.target.Namespace != "ecs" || len(parts) != 3 {
		return
	}
	cluster, name := parts[1], parts[2]
	what := ecs.NameInCluster("service", name, cluster)
	plan.Check(resource.Foresee(c.task, what, func(ctx context.Context) (unmet, err error) {
		client, err := ecs.Connect(ctx, c.task, connection)
		if err != nil {
			return nil, err
		}
		found, err := client.FindService(ctx, cluster, name)
		if ecs.IsGone(found) {
			unmet = fmt.Errorf("%s does not exist", what)
		}
		return unmet, err
	}))
}
