package main

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/batchutil"
)

func (p *planner) lookAtQueue(ctx context.Context) (unmet, err error) {
	what := batchutil.QueueName(p.Queue)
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
	if awsutil.PredictedRevision(p.task, batchutil.DefinitionName(p.Definition), p.Definition) != "" {
		return nil, nil
	}
	var revisions []awsutil.Doc
	name, number := awsutil.SplitRevision(p.Definition)
	if number == 0 {
		revisions, err = p.batch.FindDefinitions(ctx, name, "ACTIVE")
	} else {
		revisions, err = p.batch.FindRevisions(ctx, p.Definition)
	}
	var definition awsutil.Doc
	if len(revisions) > 0 {
		definition = revisions[0]
	}
	awsutil.NoteSecrets(p.task, definition)
	return awsutil.UnusableRevision("Batch job definition", p.Definition, definition), err
}
