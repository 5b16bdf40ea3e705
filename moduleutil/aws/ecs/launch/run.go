package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/choice"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// Site is what a module knows of a launch beside the options.
type Site struct {
	Task *ansible.Task
	ECS  ecs.Client
	// Plan gets the step that registers a revision, so the module adds its own after [Options.Resolve].
	Plan    *ansible.Plan
	Cluster string
	// Kept is the revision that a schedule names now. It stays for as long as it has the content that images and
	// variables ask for, and is what runs if the options name neither a revision nor a service.
	Kept string
	// IsPlaced tells that the module picks the instances, so a service's capacity and constraints do not apply.
	IsPlaced bool
}

// Run is what the options come to.
type Run struct {
	// Request holds the members of RunTask that the options give or the service implies, apart from the cluster.
	// An option that is an empty list is one here too, unless the service has that member.
	// In check mode it lacks taskDefinition if the service does not exist yet.
	Request document.Doc
	// Chosen is nil without images and variables. A step that sends the request calls its Pin first.
	Chosen *choice.Chosen
	// Upcoming is set in check mode if the options mean just the service's revision, and an earlier task would have replaced that with this one.
	Upcoming string

	options Options
	site    Site
	// definition is the content of the revision, if there was a reason to read it and it can be known.
	definition document.Doc
}

// Resolve reads what the options refer to. With an error it may still return a Run, whose check can find further faults.
func (o Options) Resolve(ctx context.Context, site Site) (*Run, error) {
	r := &Run{options: o, site: site}
	service, err := r.readService(ctx)
	if err != nil {
		return nil, err
	}
	r.Request = r.likeness(service)
	for member, value := range o.members {
		if r.Request[member] == nil || !diff.Equal(value, []any{}) {
			r.Request[member] = diff.Plain(value)
		}
	}
	if err := r.chooseRevision(ctx, service.String("taskDefinition")); err != nil {
		return nil, err
	}
	if o.command != nil || len(service.Docs("volumeConfigurations")) > 0 {
		if err := r.readDefinition(ctx); err != nil {
			return nil, err
		}
	}
	if atLaunch := volumes(service, r.definition); atLaunch != nil {
		r.Request["volumeConfigurations"] = atLaunch
	}
	site.Plan.Refuse(r.setCommand())
	network, err := site.ECS.NetworkConfiguration(ctx, site.Task, o.Network)
	if err != nil {
		return r, err
	}
	request := document.NewRequest(schemas.RunTaskRequest)
	request.Set("networkConfiguration", "network_configuration", network)
	lookedUp, err := request.Doc()
	r.Request = diff.Overlay(r.Request, lookedUp)
	return r, err
}

func (r *Run) revision() string { return r.Request.String("taskDefinition") }

func (r *Run) read(ctx context.Context, name string) (choice.Revision, error) {
	return choice.Read(ctx, r.site.Task, r.site.ECS, name)
}

// chooseRevision starts from the service's own revision: the family's latest may be another environment's.
func (r *Run) chooseRevision(ctx context.Context, running string) (err error) {
	o, site := r.options, r.site
	if o.LikeService == "" {
		running = site.Kept
	}
	name := cmp.Or(o.TaskDefinition, running)
	if name == "" {
		return nil
	}
	if o.Given() {
		r.Chosen, err = choice.Chooser{
			Options: o.Options, Task: site.Task, ECS: site.ECS, Plan: site.Plan, Read: r.read, Running: running, Kept: site.Kept, NeedsActive: true,
		}.Choose(ctx, o.TaskDefinition)
		name, r.definition = r.Chosen.Name, r.Chosen.Content
	} else if o.LikeService != "" && o.TaskDefinition == "" {
		r.Upcoming = ecs.PredictedDeployed(site.Task, ecs.NameInCluster("service", o.LikeService, site.Cluster))
	}
	r.Request["taskDefinition"] = name
	return err
}

// readDefinition leaves it to [Run.Check] to report a revision that is missing.
func (r *Run) readDefinition(ctx context.Context) error {
	name := r.revision()
	if r.Chosen != nil || resource.PredictedRevision(r.site.Task, ecs.FamilyName(name), name) != "" {
		return nil
	}
	found, err := r.read(ctx, name)
	if aws.IsDenied(err) && (r.options.command == nil || r.options.Container != "") {
		return nil
	}
	r.definition = found.Definition
	return err
}

func (r *Run) setCommand() (err error) {
	command, name := r.options.command, r.options.Container
	if command == nil {
		return nil
	}
	if r.definition != nil {
		name, err = taskdef.MainContainer(r.definition, name)
	} else if name == "" { // Check mode may not know the revision yet. A real run must not go on without the command.
		if r.site.Task.CheckMode() {
			return nil
		}
		err = fmt.Errorf("cannot tell which container runs command, because ECS task definition %s cannot be read", r.revision())
	}
	if err != nil {
		return err
	}
	overrides := r.Request.Doc("overrides").Docs("containerOverrides")
	at := slices.IndexFunc(overrides, func(override document.Doc) bool { return override["name"] == name })
	if at < 0 {
		at, overrides = len(overrides), append(overrides, document.Doc{"name": name})
	}
	if overrides[at]["command"] != nil {
		return fmt.Errorf("command and overrides both give a command for container %s", name)
	}
	overrides[at]["command"] = command
	r.Request["overrides"] = diff.Overlay(r.Request["overrides"], document.Doc{"containerOverrides": overrides})
	return nil
}

// Check returns a check, for [ansible.Plan.Check], that the revision can run and has the containers that the overrides and deciding name.
func (r *Run) Check(deciding ...string) func(context.Context) error {
	task, overrides := r.site.Task, r.Request.Doc("overrides")
	switch {
	case r.Chosen != nil && r.Chosen.Content != nil:
		return func(context.Context) error {
			return ecs.CheckContainers(task, r.Chosen.Content, overrides, deciding...)
		}
	case r.revision() == "":
		return func(context.Context) error { return nil }
	}
	return r.site.ECS.CheckTaskDefinition(task, r.revision(), overrides, deciding...)
}

// Shown returns what a diff shows of the command, and of what images and variables change. before may be nil.
func (r *Run) Shown() (before any, after document.Doc) {
	after = document.Doc{}
	if r.options.command != nil {
		after["command"] = r.options.command
	}
	if r.Chosen != nil && r.Chosen.Content != nil {
		before = document.Doc{"definition": r.Chosen.Before}
		after["definition"] = r.Chosen.After
	}
	return before, after
}

// Retire is for [ansible.Plan.Last] after a failure. It deregisters a revision that the task has registered,
// so that it does not stay the family's latest, and returns its ARN if it did.
func (r *Run) Retire(ctx context.Context) *string {
	if r.Chosen == nil || r.Chosen.Registered == "" || !r.site.ECS.Retire(ctx, r.site.Task, r.Chosen.Registered, "") {
		return nil
	}
	return &r.Chosen.Registered
}
