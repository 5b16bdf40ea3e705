package ecscluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

var (
	transition = wait.Poll{Timeout: 10 * time.Minute}
	busy       = wait.Poll{Timeout: 2 * time.Minute}
)

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	ecs    ecs.Client
	what   string
	result result
	// seen is the cluster as ECS last showed it.
	seen document.Doc
}

func validate(_ *ansible.Task, opts *options) (err error) {
	if opts.Name == "" { // ECS would take it for the default cluster.
		return errors.New("name must not be empty")
	}
	opts.features, err = opts.parseFeatures()
	return err
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, ecs: client, what: "ECS cluster " + opts.Name}
	p.Result = &p.result
	p.Failed = func(error) { p.result.Cluster = p.seen }
	current, err := p.refresh(ctx)
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s: %w", p.what, err), "Exception describing cluster '%s'", opts.Name)
	}
	leaving := current.String("status") == "DEPROVISIONING"
	gone := leaving || ecs.IsGone(current)
	if opts.State != "has_instances" {
		resource.PredictReady(task, opts.Resource(), opts.State == "present")
	}
	switch {
	case opts.State == "has_instances" && gone && task.Predicted(opts.Resource()) != "":
	case opts.State == "has_instances" && gone:
		err = task.Unmet(fmt.Errorf("Cluster '%s not found.", opts.Name))
	case opts.State == "has_instances":
		p.awaitInstances(current)
	case opts.State == "absent" && gone:
	case opts.State == "absent":
		p.remove(current)
	case gone:
		err = p.create(leaving)
	default:
		if err = p.updateProviders(ctx, current); err == nil {
			err = p.updateFeatures(ctx, current)
		}
	}
	return &p.Plan, err
}

func (p *planner) refresh(ctx context.Context) (document.Doc, error) {
	cluster, err := p.ecs.FindCluster(ctx, p.Name, p.included()...)
	if cluster != nil {
		p.seen = cluster
		p.result.Cluster = cluster
	}
	return cluster, err
}

func (p *planner) create(afterDeletion bool) error {
	providers, err := p.providers(nil, nil)
	if err != nil {
		return err
	}
	request := settings(diff.Overlay(providers, document.Doc{"clusterName": p.Name}))
	features := sameFeatures.Normalize(p.features)
	p.After = diff.Overlay(diff.Overlay(request, features), diff.Rules{}.Normalize(document.Doc{"tags": p.Tags}))
	if len(p.Tags) > 0 {
		features["tags"] = ecs.TagList(p.Tags)
	}
	request = diff.Overlay(request, features)
	p.result.Cluster = diff.Overlay(diff.Overlay(providers, features), document.Doc{
		"clusterName": p.Name, "clusterArn": p.ecs.Session.PredictARN("ecs", "cluster/"+p.Name), "status": "ACTIVE",
		"activeServicesCount": 0, "runningTasksCount": 0, "pendingTasksCount": 0, "registeredContainerInstancesCount": 0,
	})
	if afterDeletion {
		p.await("waiting for the deletion of the old "+p.what, transition, func(cluster document.Doc) (bool, error) {
			return ecs.IsGone(cluster), nil
		})
	}
	p.Do("creating "+p.what, func(ctx context.Context) error {
		roleIsNew := func(err error) bool {
			return aws.Is(err, "InvalidParameterException", "Unable to assume the service linked role")
		}
		err := busy.Retry(ctx, roleIsNew, func(ctx context.Context) error {
			return p.keep(aws.Call(ctx, p.ecs.CreateCluster, request))
		})
		if aws.Is(err, "InvalidParameterException", "idempotent request are inconsistent") {
			return ansible.Conflict(err)
		}
		return err
	})
	p.awaitSettled()
	return nil
}

func (p *planner) updateProviders(ctx context.Context, current document.Doc) error {
	managed, err := p.findManaged(ctx, current)
	if err != nil {
		return err
	}
	providers, err := p.providers(current, managed)
	if err != nil {
		return err
	}
	wanted := diff.Overlay(current, providers)
	if p.Before, p.After = settings(current), settings(wanted); diff.Equal(p.Before, p.After) {
		if current.String("status") != "ACTIVE" {
			p.awaitSettled()
		}
		return nil
	}
	p.result.Cluster, providers["cluster"] = wanted, p.Name
	providers["capacityProviders"] = slices.DeleteFunc(append([]string{}, providers.Strings("capacityProviders")...), func(name string) bool {
		return slices.Contains(managed, name)
	})
	p.Do("updating the capacity providers of "+p.what, func(ctx context.Context) error {
		return busy.Retry(ctx, isBusy, func(ctx context.Context) error {
			return p.keep(aws.Call(ctx, p.ecs.PutClusterCapacityProviders, providers))
		})
	})
	p.awaitSettled()
	return nil
}

func isBusy(err error) bool {
	return aws.Is(err, "UpdateInProgressException") || aws.Is(err, "ResourceInUseException") || aws.Is(err, "ClientException", "Cluster was not ACTIVE")
}

func (p *planner) remove(current document.Doc) {
	p.Before = settings(current)
	// What is draining goes by itself; an active service or instance does not.
	occupied := current.Int("activeServicesCount")+current.Int("registeredContainerInstancesCount") > 0
	p.Check(resource.Foresee(p.task, ecs.Emptying(p.Name), func(context.Context) (unmet, err error) {
		if occupied {
			unmet = fmt.Errorf("%s has active services or container instances", p.what)
		}
		return unmet, nil
	}))
	isDraining := func(err error) bool {
		return aws.Is(err, "UpdateInProgressException") || !occupied && (aws.Is(err, "ClusterContainsServicesException") ||
			aws.Is(err, "ClusterContainsTasksException") || aws.Is(err, "ClusterContainsContainerInstancesException"))
	}
	p.Do("deleting "+p.what, func(ctx context.Context) error {
		return p.polling().Retry(ctx, isDraining, func(ctx context.Context) error {
			err := p.keep(aws.Call(ctx, p.ecs.DeleteCluster, document.Doc{"cluster": p.Name}))
			if aws.Is(err, "ClusterNotFoundException") {
				return nil
			}
			return err
		})
	})
}

// keep puts the cluster from a write's reply into the result.
func (p *planner) keep(reply document.Doc, err error) error {
	if err == nil {
		p.seen = reply.Doc("cluster")
		p.result.Cluster = p.seen
	}
	return err
}
