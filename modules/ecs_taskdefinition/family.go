package ecstaskdefinition

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/aws/document"
)

func (o options) checkWholeFamily() error {
	switch {
	case o.State != "absent":
		return errors.New("all_revisions needs state=absent")
	case o.Family == "" || strings.ContainsAny(o.Family, ":/"):
		return errors.New("all_revisions needs family, as a name without a revision")
	case o.ARN != "" || o.Revision != nil:
		return errors.New("all_revisions cannot go with arn or revision")
	}
	return nil
}

// removeFamily deregisters the oldest first, so that the bare family means the same revision until the end.
func (p *planner) removeFamily(ctx context.Context) error {
	p.task.Predict(p.Resource(), "")
	active, err := p.ecs.ListRevisions(ctx, p.Family, "ACTIVE")
	if err != nil {
		return err
	}
	slices.Reverse(active)
	if names := p.deregister(active); names != nil {
		p.Before = document.Doc{"revisions": names}
		p.Check(func(ctx context.Context) error { return p.checkUnused(ctx, names) })
	}
	return nil
}

func (p *planner) checkUnused(ctx context.Context, revisions []string) error {
	uses, err := p.ecs.Uses(ctx, p.task, p.Family)
	if err != nil {
		return fmt.Errorf("nothing is deregistered, because it cannot be told whether %s is in use: %w", p.Resource(), err)
	}
	var users []string
	for _, use := range uses {
		if use.Revision == p.Family || slices.Contains(revisions, use.Revision) { // A schedule may name the bare family.
			users = append(users, use.User+" uses "+use.Revision)
		}
	}
	if users == nil {
		return nil
	}
	slices.Sort(users)
	return p.task.Unmet(fmt.Errorf("%s is in use, so nothing is deregistered: %s", p.Resource(), strings.Join(slices.Compact(users), ", ")))
}
