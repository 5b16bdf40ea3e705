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
	case p.runsACopyOf(ctx, service, p.RollbackFrom):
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
	family, _ := resource.SplitRevision(earlier)
	if latest, _ := p.readRevision(ctx, family); isLaterRevision(latest.arn(), running) && !taskdef.Same(latest.definition, target.definition) {
		p.task.Warn("the copy becomes the family's latest, in the place of %s: to ship that one, name it in task_definition", resource.ShortName(latest.arn()))
	}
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
	ran, originals, err := p.readWhatRan(ctx, service)
	earlier := beforeTheLast(originals)
	for i, original := range slices.Backward(originals) {
		if original == earlier { // Its newest copy may still be active.
			return ran[i], err
		}
	}
	return "", err
}

// readWhatRan returns the revisions that a service has run, oldest first, and the same list with each copy under its original's name.
func (p *planner) readWhatRan(ctx context.Context, service document.Doc) (ran, originals []string, err error) {
	history, err := p.ecs.History(ctx, p.Cluster, service)
	if err != nil {
		return nil, nil, err
	}
	for _, past := range history {
		if past.Listed.String("status") == "SUCCESSFUL" && past.TaskDefinition() != "" {
			ran = append(ran, past.TaskDefinition())
		}
	}
	ran = append(ran, service.String("taskDefinition"))
	if originals = p.withOriginals(ctx, ran); beforeTheLast(originals) != "" || len(history) == 0 {
		return ran, originals, nil
	}
	replaced, err := p.ecs.Replaced(ctx, history[0])
	if err != nil || replaced == "" {
		return ran, originals, err
	}
	ran = slices.Insert(ran, 0, replaced)
	return ran, p.withOriginals(ctx, ran), nil
}

// runsACopyOf reports whether the service has gone back to a revision that was deregistered.
func (p *planner) runsACopyOf(ctx context.Context, service document.Doc, name string) bool {
	if !p.mayBeCopy(ctx, service.String("taskDefinition"), name) {
		return false
	}
	_, originals, err := p.readWhatRan(ctx, service) // checkWasLeft reports a failure.
	return err == nil && resource.SameResource(originals[len(originals)-1], name)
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

// withOriginals gives a copy its original's name. Only going back makes one: of the revision that ran, or of the one before that.
func (p *planner) withOriginals(ctx context.Context, ran []string) []string {
	originals := slices.Clone(ran)
	for i := max(len(ran)-maxCompared, 1); i < len(ran); i++ {
		for _, original := range []string{originals[i-1], beforeTheLast(originals[:i])} {
			if p.mayBeCopy(ctx, ran[i], original) {
				originals[i] = original
				break
			}
		}
	}
	return originals
}

// mayBeCopy reports whether a revision has the content of an earlier one that was deregistered before it came. What cannot be read is no copy.
func (p *planner) mayBeCopy(ctx context.Context, revision, original string) bool {
	if !isLaterRevision(revision, original) || !p.isInactive(ctx, original) {
		return false
	}
	later, _ := p.readRevision(ctx, revision)
	earlier, _ := p.readRevision(ctx, original)
	if later.definition == nil || earlier.definition == nil || earlier.definition.Time("deregisteredAt").After(later.definition.Time("registeredAt")) {
		return false
	}
	return taskdef.Same(earlier.definition, later.definition)
}
