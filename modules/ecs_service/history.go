package ecsservice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/judge"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
	"longshore.containers/moduleutil/aws/resource"
)

// maxCompared is how many earlier revisions are read to find the original of a copy.
const maxCompared = 20

// planRollbackFrom chooses the revision that ran before the one in rollback_from, if the service runs that.
func (p *planner) planRollbackFrom(ctx context.Context, service document.Doc) error {
	running := service.String("taskDefinition")
	if family, _ := resource.SplitRevision(running); isNumber(p.RollbackFrom) {
		p.RollbackFrom = family + ":" + p.RollbackFrom
	}
	switch controller := service.String("deploymentController.type"); {
	case controller == "CODE_DEPLOY":
		return fmt.Errorf("rollback_from cannot take %s back, because its deployments belong to CodeDeploy: "+
			"stop the deployment there with a rollback or, if it has ended, deploy the earlier revision there", p.what)
	case controller == "EXTERNAL":
		return fmt.Errorf("rollback_from cannot take %s back, because its task sets belong to another controller", p.what)
	case p.isCopy(ctx, running, p.RollbackFrom):
		p.RollbackFrom = resource.ShortName(running)
	case !resource.SameResource(running, p.RollbackFrom):
		return p.checkWasLeft(ctx, service)
	}
	earlier, err := p.ranBefore(ctx, service)
	if err != nil || earlier == "" {
		return fmt.Errorf("finding what %s ran before %s: %w; name the revision with task_definition", p.what, resource.ShortName(running),
			cmp.Or(err, errors.New("ECS lists no earlier deployment that completed, and that nobody has gone back from")))
	}
	p.leaving = running
	target, err := p.readRevision(ctx, earlier)
	if err != nil || target.definition.String("status") == "ACTIVE" {
		p.TaskDefinition = earlier
		return err
	}
	p.task.Warn("revision %s is no longer active, so the service goes back to a copy of it", resource.ShortName(earlier))
	return p.chooseRevision(ctx, running, earlier)
}

// checkWasLeft fails for a revision that the service is not known to have run: the request is then most likely a typing error.
func (p *planner) checkWasLeft(ctx context.Context, service document.Doc) error {
	running := service.String("taskDefinition")
	named, err := p.readRevision(ctx, p.RollbackFrom)
	if err != nil {
		return err
	}
	isActive, isLater := named.definition.String("status") == "ACTIVE", isLaterRevision(p.RollbackFrom, running)
	if isActive && isLater { // An earlier run may have been stopped before it could deregister it.
		p.leaving = named.arn()
	}
	isNamed := func(arn string) bool { return arn != "" && resource.SameResource(arn, p.RollbackFrom) }
	isListed := slices.ContainsFunc(service.Docs("deployments"), func(d document.Doc) bool { return isNamed(d.String("taskDefinition")) })
	if isListed || named.definition != nil && !isActive && isLater {
		return nil
	}
	history, err := p.ecs.History(ctx, p.Cluster, service)
	if slices.ContainsFunc(history, func(past ecs.PastDeployment) bool { return isNamed(past.TaskDefinition()) }) {
		return nil
	}
	p.leaving = ""
	return errors.Join(fmt.Errorf("%s runs %s, and is not known to have run %s", p.what, resource.ShortName(running), resource.ShortName(p.RollbackFrom)), err)
}

func isNumber(text string) bool {
	return text != "" && !slices.ContainsFunc([]byte(text), func(b byte) bool { return b < '0' || b > '9' })
}

func isLaterRevision(one, other string) bool {
	family, number := resource.SplitRevision(one)
	otherFamily, otherNumber := resource.SplitRevision(other)
	return family == otherFamily && number > otherNumber
}

// ranBefore returns the last revision that completed before the one that runs, and that nobody has gone back from.
func (p *planner) ranBefore(ctx context.Context, service document.Doc) (string, error) {
	running := service.String("taskDefinition")
	for _, listed := range document.Typed[judge.Service](service).Deployments {
		if listed.RolloutState == "COMPLETED" && isLaterRevision(running, listed.TaskDefinition) && !p.isInactive(ctx, listed.TaskDefinition) {
			return listed.TaskDefinition, nil
		}
	}
	history, err := p.ecs.History(ctx, p.Cluster, service)
	if err != nil {
		return "", err
	}
	var ran []string
	for _, past := range history {
		if past.Listed.String("status") == "SUCCESSFUL" && past.TaskDefinition() != "" {
			ran = append(ran, past.TaskDefinition())
		}
	}
	ran = append(ran, running)
	if beforeTheLast(ran) == "" && len(history) > 0 {
		replaced, err := p.ecs.Replaced(ctx, history[0])
		if err != nil || replaced == "" {
			return "", err
		}
		ran = slices.Insert(ran, 0, replaced)
	}
	earlier := beforeTheLast(ran)
	ran = ran[max(len(ran)-maxCompared, 0):]
	isOriginal := func(name string) bool { return p.isCopy(ctx, running, name) }
	if earlier == "" || !p.isInactive(ctx, earlier) && !slices.ContainsFunc(ran, isOriginal) {
		return earlier, nil
	}
	// It may have been left, for a copy of one before it.
	ran, err = p.withOriginals(ctx, ran)
	return beforeTheLast(ran), err
}

// isCopy reports whether a revision stands in for an earlier one that has been deregistered.
func (p *planner) isCopy(ctx context.Context, revision, original string) bool {
	if !isLaterRevision(revision, original) || !p.isInactive(ctx, original) {
		return false
	}
	copied, _ := p.readRevision(ctx, revision) // What cannot be read is not known to be a copy.
	named, _ := p.readRevision(ctx, original)
	return copied.definition != nil && named.definition != nil && taskdef.Same(named.definition, copied.definition)
}

// beforeTheLast takes the revisions that a service has run, oldest first, and passes over those that were undone.
func beforeTheLast(ran []string) string {
	for i, isUndone := range slices.Backward(ecs.Undone(ran)) {
		if !isUndone && ran[i] != ran[len(ran)-1] {
			return ran[i]
		}
	}
	return ""
}

func (p *planner) isInactive(ctx context.Context, name string) bool {
	found, err := p.readRevision(ctx, name)
	return err == nil && found.definition.String("status") != "ACTIVE"
}

// withOriginals replaces each revision by the first in the list that has its content.
func (p *planner) withOriginals(ctx context.Context, ran []string) ([]string, error) {
	var read []document.Doc
	for i, name := range ran {
		found, err := p.readRevision(ctx, name)
		if err != nil {
			return nil, err
		}
		isOriginal := func(earlier document.Doc) bool { return earlier != nil && taskdef.Same(earlier, found.definition) }
		if at := slices.IndexFunc(read, isOriginal); at >= 0 {
			ran[i] = ran[at]
		}
		read = append(read, found.definition)
	}
	return ran, nil
}
