package ecsservice

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// propagation bounds the retries of refusals that pass once a new role or target group is visible to ECS.
var propagation = wait.Poll{Timeout: 2 * time.Minute}

func isPropagating(err error) bool {
	return aws.Is(err, "InvalidParameterException",
		"verify that the ECS service role being passed has the proper permissions",
		"Unable to assume the service linked role",
		"does not have an associated load balancer")
}

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	ecs    ecs.Client
	what   string
	result result

	// revisions are those that the plan has read, by family:revision or family.
	revisions map[string]revision
	chosen    *choice.Chosen
	// leaving is the revision that rollback_from takes the service away from.
	leaving string
	// way is nil unless an update may be rolled back.
	way *wayBack
	// openRelease is the value of [openReleaseTag].
	openRelease string

	finalTags map[string]string
	// earlierTags are those that an update found.
	earlierTags map[string]string
	// isPredicted is whether the result holds a service that ECS has not shown.
	isPredicted bool
}

func validate(task *ansible.Task, opts *options) error {
	resource.NoteSecrets(task, opts.ServiceConnect, opts.Definition)
	opts.Note(task)
	emptyNames := opts.checkNotEmpty(task)
	opts.NoteGiven(task)
	settings, err := opts.readDefinition()
	resource.NoteSecrets(task, settings)
	if err := errors.Join(emptyNames, cmp.Or(err, opts.checkNames(task))); err != nil || opts.State != "present" {
		return err
	}
	opts.joinRelease(task)
	members, err := opts.members()
	opts.request = onTopOf(task, settings, members)
	respellPlacement(opts.request)
	if connect := opts.request.Doc("serviceConnectConfiguration"); connect != nil && connect["enabled"] == nil {
		connect["enabled"] = true
	}
	task.Refuse(err, opts.Network.Check(), opts.Faults())
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	if err != nil {
		return nil, err
	}
	opts.Cluster = cmp.Or(opts.Cluster, "default")
	p := &planner{options: opts, task: task, ecs: client, revisions: map[string]revision{}}
	p.what = fmt.Sprintf("ECS service %s in cluster %s", opts.Name, resource.ShortName(opts.Cluster))
	p.Result = &p.result
	service, err := p.find(ctx)
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("reading %s: %w", p.what, err), "Exception describing service '%s' in cluster '%s'", opts.Name, opts.Cluster)
	}
	resource.NoteSecrets(task, service)
	if running := service.String("taskDefinition"); running != "" && service.String("status") == "ACTIVE" {
		p.result.Previous = &running
	}
	switch {
	case opts.State == "deleting":
		err = p.deleting(service)
	case opts.State == "absent":
		resource.PredictReady(task, opts.Resource(), false)
		task.Predict(ecs.Emptying(opts.Cluster), "begun")
		err = p.remove(service)
	case service.String("status") == "ACTIVE":
		err = p.update(ctx, service)
	case opts.MustExist:
		err = p.refuseToCreate()
	case opts.RollbackFrom != "":
		err = task.Unmet(fmt.Errorf("%s does not exist, so nothing was rolled back", p.what))
	default:
		resource.PredictReady(task, opts.Resource(), true)
		err = p.create(ctx, service)
	}
	return &p.Plan, err
}

func (p *planner) find(ctx context.Context) (document.Doc, error) {
	return p.ecs.FindService(ctx, p.Cluster, p.Name)
}

// report puts a service into the result, with the tags that a write's reply may lack.
func (p *planner) report(service document.Doc) {
	p.isPredicted = false
	p.result.Service = maps.Clone(service)
	if service != nil {
		p.result.Service["tags"] = p.finalTags
	}
}

// predict reports a service that the steps have yet to bring about. A failure before then reports the one that was found.
func (p *planner) predict(predicted, found document.Doc, tags resource.TagChange) {
	p.report(predicted)
	p.isPredicted = true
	p.Failed = func(error) {
		if p.isPredicted {
			p.finalTags = tags.Reached
			p.report(found)
		}
	}
}

// polling is how long and how often to look at a service that is changing.
func (p *planner) polling() wait.Poll {
	poll := wait.Poll{Timeout: p.Timeout(), MaxPause: min(wait.Seconds(p.Delay), 3*time.Second)}
	if p.WaitTimeout == nil && (p.State == "deleting" || p.task.Given("delay", "repeat")) {
		poll.Timeout = wait.Seconds(p.Delay * p.Repeat)
	}
	return poll
}

// newService is what can be said of any service that has just been made.
func (p *planner) newService() document.Doc {
	cluster := resource.ShortName(p.Cluster)
	return document.Doc{
		"serviceName": p.Name,
		"serviceArn":  p.ecs.Session.PredictARN("ecs", "service/"+cluster+"/"+p.Name),
		"clusterArn":  p.ecs.Session.PredictARN("ecs", "cluster/"+cluster),
		"status":      "ACTIVE", "runningCount": 0, "pendingCount": 0,
	}
}

// refuseToCreate fails, unless this is check mode and an earlier task would have created the service.
func (p *planner) refuseToCreate() error {
	missing := fmt.Errorf("%s does not exist, and must_exist forbids creating it", p.what)
	if !p.task.CheckMode() || p.task.Predicted(p.Resource()) == "" {
		return missing
	}
	p.finalTags = p.Change(nil).Result
	p.predict(p.newService(), nil, resource.TagChange{})
	p.Do("updating "+p.what, func(context.Context) error { return missing })
	return nil
}

func (p *planner) create(ctx context.Context, old document.Doc) error {
	p.Check(ansible.StepWithPhrase("Couldn't create service", p.ecs.CheckCluster(p.task, p.Cluster)))
	p.TaskDefinition = cmp.Or(p.TaskDefinition, p.firstRevision)
	if p.Given() {
		if err := p.chooseRevision(ctx, "", p.TaskDefinition); err != nil {
			return err
		}
	}
	wanted, err := p.wanted(ctx)
	if p.TaskDefinition != "" {
		p.checkDeployed(p.TaskDefinition, "", wanted.Docs("loadBalancers"))
	}
	if err != nil {
		return err
	}
	p.verifyTargetGroups(wanted)
	if p.TaskDefinition == "" && wanted.String("deploymentController.type") != "EXTERNAL" {
		const known = "Either task_definition or force_new_deployment is required when status is present."
		p.Refuse(p.task.Unmet(fmt.Errorf("%s %s does not exist, and task_definition is required to create it", known, p.what)))
	}
	completeDeployment(wanted)
	fitRebalancing(wanted.Doc("deploymentConfiguration"), wanted)
	if wanted["schedulingStrategy"] == "DAEMON" {
		p.dropDaemonCount(wanted)
	} else if wanted["desiredCount"] == nil {
		wanted["desiredCount"] = 1
	}
	wanted["serviceName"] = p.Name
	p.finalTags = p.Change(nil).Result
	p.After = sameness.Normalize(diff.Overlay(wanted, document.Doc{"tags": p.finalTags}))
	p.predict(diff.Overlay(wanted, p.newService()), nil, resource.TagChange{})

	if !ecs.IsGone(old) {
		p.Await("waiting for the old "+p.what+" to finish draining", p.awaitGone)
	}
	request := diff.Overlay(wanted, document.Doc{
		"cluster": p.Cluster, "tags": ecs.TagList(p.finalTags), "clientToken": cmp.Or(p.ClientToken, rand.Text()),
	})
	p.Do("creating "+p.what, ansible.StepWithPhrase("Couldn't create service", func(ctx context.Context) error {
		p.chosen.Pin(request)
		reply, err := p.send(ctx, func(ctx context.Context) (document.Doc, error) { return aws.Call(ctx, p.ecs.CreateService, request) })
		p.report(reply.Doc("service"))
		// Someone else made or deleted it meanwhile, or a cluster made a moment ago is not visible yet.
		if aws.Is(err, "InvalidParameterException", "not idempotent", "still Draining") || aws.Is(err, "ClusterNotFoundException") {
			return ansible.Conflict(err)
		}
		return err
	}))
	p.follow(ctx, nil, nil)
	return nil
}

// send makes a create or an update, and waits out the refusals that pass.
func (p *planner) send(ctx context.Context, call func(context.Context) (document.Doc, error)) (reply document.Doc, err error) {
	err = propagation.Retry(ctx, isPropagating, func(ctx context.Context) error {
		reply, err = call(ctx)
		return err
	})
	return reply, err
}
