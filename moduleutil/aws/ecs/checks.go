package ecs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// CheckCluster returns a check for [ansible.Plan.Check] that a cluster exists, or will by now.
func (c Client) CheckCluster(task *ansible.Task, cluster string) func(context.Context) error {
	what := ClusterName(cluster)
	return resource.Need(task, what, func(ctx context.Context) (unmet, err error) {
		if task.Predicted(what) != "" {
			return nil, nil
		}
		found, err := c.FindCluster(ctx, cluster)
		if IsGone(found) {
			unmet = ansible.WithPhrase(fmt.Errorf("%s does not exist", what), "ClusterNotFoundException: Cluster not found.")
		}
		return unmet, err
	})
}

// CheckTaskDefinition returns a check that a revision is active, or will be by now, and has the containers that overrides and deciding name.
func (c Client) CheckTaskDefinition(task *ansible.Task, reference string, overrides document.Doc, deciding ...string) func(context.Context) error {
	return func(ctx context.Context) error {
		if resource.PredictedRevision(task, FamilyName(reference), reference) != "" {
			containers := strings.Fields(task.Predicted(containersOf(reference)))
			if len(containers) == 0 { // Nothing more is known of it.
				return nil
			}
			return checkContainers(task, reference, overrides, deciding, containers)
		}
		definition, err := c.NeedTaskDefinition(ctx, task, reference)
		if definition == nil {
			return err
		}
		return errors.Join(err, checkContainers(task, reference, overrides, deciding, containerNames(definition)))
	}
}

// NeedTaskDefinition is [resource.Need] for an active revision. It returns the revision, unless that is only predicted or cannot be read.
func (c Client) NeedTaskDefinition(ctx context.Context, task *ansible.Task, reference string) (definition document.Doc, err error) {
	const kind = "ECS task definition"
	if resource.PredictedRevision(task, FamilyName(reference), reference) != "" {
		return nil, nil
	}
	err = resource.Need(task, kind+" "+reference, func(ctx context.Context) (unmet, err error) {
		definition, _, err = c.FindTaskDefinition(ctx, reference)
		return resource.UnusableRevision(kind, reference, definition), err
	})(ctx)
	resource.NoteSecrets(task, definition)
	return definition, err
}

// PredictContainers tells later tasks in check mode which containers a predicted revision has.
func PredictContainers(task *ansible.Task, definition document.Doc) {
	task.Predict(containersOf(definition.String("family")), strings.Join(containerNames(definition), " "))
}

// CheckContainers refuses overrides and deciding containers that name a container which a definition lacks.
func CheckContainers(task *ansible.Task, definition, overrides document.Doc, deciding ...string) error {
	return checkContainers(task, definition.String("family"), overrides, deciding, containerNames(definition))
}

func containersOf(reference string) string { return "the containers of " + FamilyName(reference) }

func containerNames(definition document.Doc) []string {
	var names []string
	for _, container := range definition.Docs("containerDefinitions") {
		names = append(names, container.String("name"))
	}
	return names
}

func checkContainers(task *ansible.Task, reference string, overrides document.Doc, deciding, containers []string) error {
	var faults []error
	check := func(option, name string) {
		if !slices.Contains(containers, name) {
			faults = append(faults, task.Unmet(fmt.Errorf("%s names container %s, but ECS task definition %s has only: %s",
				option, name, reference, strings.Join(containers, ", "))))
		}
	}
	for i, override := range overrides.Docs("containerOverrides") {
		if name := override.String("name"); name != "" {
			check(fmt.Sprintf("overrides.containerOverrides[%d]", i), name)
		}
	}
	for _, name := range deciding {
		check("deciding_containers", name)
	}
	return errors.Join(faults...)
}

// PredictDeployed tells later tasks in check mode which revision the service that what names would move to, or "" if it stays.
func PredictDeployed(task *ansible.Task, what, revision string) {
	task.Predict("revision of "+what, revision)
}

// PredictedDeployed returns what an earlier task gave to [PredictDeployed].
func PredictedDeployed(task *ansible.Task, what string) string {
	return task.Predicted("revision of " + what)
}
