package batchjob

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/aws/batch"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

func (p *planner) lookAtQueue(ctx context.Context) (unmet, err error) {
	what := batch.QueueName(p.Queue)
	if p.task.Predicted(what) != "" {
		return nil, nil
	}
	queues, err := p.batch.FindQueues(ctx, []string{p.Queue})
	switch {
	case len(queues) == 0:
		unmet = fmt.Errorf("%s does not exist", what)
	case queues[0].String("state") == "DISABLED":
		unmet = fmt.Errorf("%s is DISABLED, so it accepts no job", what)
	}
	return unmet, err
}

func (p *planner) lookAtDefinition(ctx context.Context) (unmet, err error) {
	if resource.PredictedRevision(p.task, batch.DefinitionName(p.Definition), p.Definition) != "" {
		return nil, nil
	}
	var revisions []document.Doc
	name, number := resource.SplitRevision(p.Definition)
	if number == 0 {
		revisions, err = p.batch.FindDefinitions(ctx, name, "ACTIVE")
	} else {
		revisions, err = p.batch.FindRevisions(ctx, p.Definition)
	}
	var definition document.Doc
	if len(revisions) > 0 {
		definition = revisions[0]
	}
	resource.NoteSecrets(p.task, definition)
	return resource.UnusableRevision("Batch job definition", p.Definition, definition), err
}
