package ecsservice

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"longshore.containers/moduleutil/ansible"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/wait"
)

const scaleInFirst = "Set desired_count to 0 first, or use force_deletion"

func (p *planner) remove(service document.Doc) (err error) {
	if service == nil {
		return nil
	}
	last := maps.Clone(service)
	delete(last, "events")
	delete(last, "deployments")
	last["tags"] = ecs.TagMap(service)
	p.result.Facts = maps.Clone(last)
	p.result.Facts["service"] = last

	if service.String("status") == "ACTIVE" {
		p.Before = service.Pick("serviceName", "taskDefinition", "desiredCount")
		p.Do("deleting "+p.what, ansible.StepWithPhrase("Couldn't delete service", p.sendDelete))
		// A real run leaves this to ECS, since the read may be from before a scaling.
		if p.task.CheckMode() && !p.ForceDeletion && service.Int("desiredCount") > 0 && service.String("schedulingStrategy") != "DAEMON" {
			err = p.task.Unmet(fmt.Errorf("%s cannot be deleted while it is scaled above 0. %s", p.what, scaleInFirst))
		}
	}
	if p.Waits() && !ecs.IsGone(service) {
		p.Await("waiting for "+p.what+" to drain", p.awaitGone)
	}
	return err
}

func (p *planner) sendDelete(ctx context.Context) error {
	isBusy := func(err error) bool {
		return aws.Is(err, "InvalidParameterException", "while deployments are active", "DependencyViolation")
	}
	err := propagation.Retry(ctx, isBusy, func(ctx context.Context) error {
		_, err := aws.Call(ctx, p.ecs.DeleteService, document.Doc{"cluster": p.Cluster, "service": p.Name, "force": p.ForceDeletion})
		return err
	})
	switch {
	case aws.Is(err, "ServiceNotFoundException"), aws.Is(err, "ServiceNotActiveException"):
		return nil
	case aws.Is(err, "InvalidParameterException", "scaled above 0"):
		return fmt.Errorf("%w %s", err, scaleInFirst)
	}
	return err
}

func (p *planner) deleting(service document.Doc) error {
	if service == nil {
		return p.task.Unmet(fmt.Errorf("cluster %s: Service '%s not found.", p.Cluster, p.Name))
	}
	// It writes nothing, but playbooks have always seen this state report a change.
	p.Do("waiting for "+p.what+" to be deleted", p.awaitGone)
	return nil
}

func (p *planner) awaitGone(ctx context.Context) error {
	var service document.Doc
	err := p.polling().Until(ctx, func(ctx context.Context) (done bool, err error) {
		if service, err = p.find(ctx); err == nil && !ecs.IsGone(service) {
			p.task.Progress(fmt.Sprintf("%s: %s, %d running", p.what, service.String("status"), service.Int("runningCount")))
		}
		return ecs.IsGone(service), err
	})
	if errors.Is(err, wait.ErrTimeout) {
		known := "Timeout waiting for service removal"
		if p.State == "deleting" {
			known = fmt.Sprintf("Service still not deleted after %d tries of %d seconds each.", p.Repeat, p.Delay)
		}
		return fmt.Errorf("Service still not deleted: %w, %s with %d tasks running. %s", err, service.String("status"), service.Int("runningCount"), known)
	}
	return err
}
