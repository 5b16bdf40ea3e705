// Package choice works out which revision of a task definition a task means by images and variables, and plans to
// register it if there is none like it. Services, one-off tasks and schedules all choose here, so they arrive at the same revision.
package choice

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

// Options are those that make one revision from another.
type Options struct {
	taskdef.Edits

	// Which revision `images` and `variables` start from. Omitted, it is the one that runs, but the task stops if the
	// family has a newer one with other changes, such as Terraform's. Give `latest` to take those along, or `running` to leave them.
	BasedOn string `arg:"based_on" choices:"running,latest"`
}

// CheckBasedOn refuses a based_on that has nothing to decide.
func (o Options) CheckBasedOn() error {
	if o.BasedOn != "" && !o.Given() {
		return errors.New("based_on needs images or variables")
	}
	return nil
}

// Revision is one that ECS has. One that does not exist has a nil Definition.
type Revision struct {
	Definition document.Doc
	Tags       map[string]string
}

func (r Revision) arn() string { return r.Definition.String("taskDefinitionArn") }

func (r Revision) serves(content document.Doc) bool {
	return r.Definition.String("status") == "ACTIVE" && taskdef.Same(r.Definition, content)
}

// Read reads a revision, and has its secrets masked.
func Read(ctx context.Context, task *ansible.Task, client ecs.Client, name string) (found Revision, err error) {
	if name == "" {
		return found, nil
	}
	if found.Definition, found.Tags, err = client.FindTaskDefinition(ctx, name); err != nil {
		return found, fmt.Errorf("reading ECS task definition %s: %w", resource.ShortName(name), err)
	}
	resource.NoteSecrets(task, found.Definition)
	return found, nil
}

// Chosen is the revision that a task means.
type Chosen struct {
	// Name is its ARN, which is a prediction if it is yet to be registered.
	Name string
	// Content is nil if check mode cannot know it.
	Content document.Doc
	// Before and After are what the diff shows of it.
	Before, After document.Doc
	// Registered is its ARN, once a step has registered it.
	Registered string
	// IsGiven marks one that was there with this content, and that the task has only picked.
	IsGiven bool
	// IsPredicted marks one that an earlier task would register, in check mode.
	IsPredicted bool
}

// Chooser chooses a revision for one plan.
type Chooser struct {
	Options
	Task *ansible.Task
	ECS  ecs.Client
	Plan *ansible.Plan
	// Read is [Read], or something that remembers its answers.
	Read func(ctx context.Context, name string) (Revision, error)
	// Running is the revision of the service, or "" if there is none.
	Running string
	// Kept, if set, is a revision to stay with for as long as it has the content, such as the one that a schedule names.
	Kept string
	// NeedsActive is for what cannot go on with an inactive revision, as a service can.
	NeedsActive bool
	// IsNamedByAFile marks a named revision that may be out of date, as in a saved description of the service.
	IsNamedByAFile bool
}

// Choose applies the edits to the revision that is named or, if that is "", to the one that based_on stands for.
func (c Chooser) Choose(ctx context.Context, named string) (*Chosen, error) {
	start := cmp.Or(named, c.Running)
	if named == "" && c.BasedOn == "latest" {
		start, _ = resource.SplitRevision(c.Running)
	}
	if predicted := resource.PredictedRevision(c.Task, ecs.FamilyName(start), start); predicted != "" {
		c.Task.Warn("an earlier task would register revision %s, so check mode cannot try images or variables on it", resource.ShortName(predicted))
		return &Chosen{Name: start, IsPredicted: true}, nil
	}
	base, err := c.Read(ctx, start)
	if err != nil || base.Definition == nil {
		return &Chosen{Name: start}, cmp.Or(err, c.Task.Unmet(resource.UnusableRevision("ECS task definition", start, nil)))
	}
	chosen := &Chosen{Name: start, Content: taskdef.Content(base.Definition)}
	if err := c.Apply(chosen.Content); err != nil {
		return chosen, err
	}
	current := base
	if c.Running != start {
		if current, err = c.Read(ctx, c.Running); err != nil {
			return chosen, err
		}
	}
	kept, err := c.Read(ctx, c.Kept)
	if err != nil {
		return chosen, err
	}
	chosen.Before, chosen.After = taskdef.Compare(current.Definition, chosen.Content)
	isUsable := current.Definition != nil && (!c.NeedsActive || current.Definition.String("status") == "ACTIVE")
	switch {
	case kept.serves(chosen.Content):
		chosen.Name, chosen.IsGiven = kept.arn(), true
	case isUsable && diff.Equal(chosen.Before, chosen.After):
		chosen.Name = current.arn()
		taskdef.WarnOfEmptyVariables(c.Task, current.Definition, chosen.Content)
	case base.serves(chosen.Content):
		chosen.Name, chosen.IsGiven = base.arn(), true
	default:
		err = c.reuseOrRegister(ctx, chosen, base, current, named == "" && c.BasedOn == "")
	}
	return chosen, err
}

// reuseOrRegister takes the family's latest revision if it is the same, as after a migration or a deploy that was refused.
func (c Chooser) reuseOrRegister(ctx context.Context, chosen *Chosen, base, current Revision, isStartImplied bool) error {
	content := chosen.Content
	family := content.String("family")
	latest, err := c.Read(ctx, family)
	if err != nil || latest.serves(content) {
		chosen.Name = latest.arn()
		return err
	}
	if isStartImplied {
		c.Plan.Refuse(c.CheckNothingIsLeftBehind("the running", base.Definition, latest.Definition))
	} else if c.IsNamedByAFile {
		c.Plan.Refuse(c.CheckNothingIsLeftBehind("the definition's", base.Definition, latest.Definition))
	}
	last := max(latest.Definition.Int("revision"), base.Definition.Int("revision"))
	if current.Definition.String("family") == family {
		last = max(last, current.Definition.Int("revision"))
	}
	chosen.Name = c.ECS.Session.PredictARN("ecs", fmt.Sprintf("task-definition/%s:%d", family, c.ECS.PredictRevision(ctx, c.Task, family, last)))
	c.Plan.Refuse(taskdef.CheckNew(content)...)
	ecs.PredictContainers(c.Task, content)
	isSame := func(revision document.Doc) bool { return taskdef.Same(revision, content) }
	c.onceForAllItems(c.ECS.Registration(content, base.Tags, last, isSame)).Plan(c.Task, c.Plan, chosen.Name, "Failed to register task", func(registered document.Doc) {
		chosen.Registered = registered.String("taskDefinitionArn")
	})
	return nil
}

// Pin puts into a request the ARN that a new revision really got. c may be nil.
func (c *Chosen) Pin(request document.Doc) {
	if c != nil && c.Registered != "" {
		request["taskDefinition"] = c.Registered
	}
}
