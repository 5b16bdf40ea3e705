package ecsutil

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
)

// CheckCluster returns a check for [ansible.Plan.Check] that a cluster exists, or will by now.
func (c Client) CheckCluster(task *ansible.Task, cluster string) func(context.Context) error {
	what := ClusterName(cluster)
	return awsutil.Need(task, what, func(ctx context.Context) (unmet, err error) {
		if task.Predicted(what) != "" {
			return nil, nil
		}
		found, err := c.FindCluster(ctx, cluster)
		if IsGone(found) {
			unmet = fmt.Errorf("%s does not exist (ClusterNotFoundException: Cluster not found.)", what)
		}
		return unmet, err
	})
}

// CheckTaskDefinition returns a check that a revision is active, or will be by now, and has the containers that overrides name.
func (c Client) CheckTaskDefinition(task *ansible.Task, reference string, overrides awsutil.Doc) func(context.Context) error {
	const kind = "ECS task definition"
	return func(ctx context.Context) error {
		if awsutil.PredictedRevision(task, FamilyName(reference), reference) != "" {
			return checkOverrides(task, reference, overrides, strings.Fields(task.Predicted(containersOf(reference))))
		}
		var definition awsutil.Doc
		err := awsutil.Need(task, kind+" "+reference, func(ctx context.Context) (unmet, err error) {
			definition, _, err = c.FindTaskDefinition(ctx, reference)
			return awsutil.UnusableRevision(kind, reference, definition), err
		})(ctx)
		if definition == nil {
			return err
		}
		awsutil.NoteSecrets(task, definition)
		return errors.Join(err, checkOverrides(task, reference, overrides, containerNames(definition)))
	}
}

// PredictContainers tells later tasks in check mode which containers a predicted revision has.
func PredictContainers(task *ansible.Task, definition awsutil.Doc) {
	task.Predict(containersOf(definition.String("family")), strings.Join(containerNames(definition), " "))
}

func containersOf(reference string) string { return "the containers of " + FamilyName(reference) }

func containerNames(definition awsutil.Doc) []string {
	var names []string
	for _, container := range definition.Docs("containerDefinitions") {
		names = append(names, container.String("name"))
	}
	return names
}

func checkOverrides(task *ansible.Task, reference string, overrides awsutil.Doc, containers []string) error {
	var faults []error
	for i, override := range overrides.Docs("containerOverrides") {
		name := override.String("name")
		if name != "" && !slices.Contains(containers, name) {
			faults = append(faults, task.Unmet(fmt.Errorf("overrides.containerOverrides[%d] names container %s, but ECS task definition %s has only: %s",
				i, name, reference, strings.Join(containers, ", "))))
		}
	}
	return errors.Join(faults...)
}
