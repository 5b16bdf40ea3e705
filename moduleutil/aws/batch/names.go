package batch

import "longshore.containers/moduleutil/aws/resource"

// EnvironmentName is what locks and predictions call a compute environment, however a task spells it.
func EnvironmentName(environment string) string {
	return "Batch compute environment " + resource.ShortName(environment)
}

// QueueName is [EnvironmentName] for a job queue.
func QueueName(queue string) string { return "Batch job queue " + resource.ShortName(queue) }

// EnvironmentsOf is what predictions call the compute environments of a queue. The value is "uses", and then their names.
func EnvironmentsOf(queue string) string { return "the environments of " + QueueName(queue) }

// DefinitionName is [EnvironmentName] for all the revisions of a job definition.
func DefinitionName(definition string) string {
	name, _ := resource.SplitRevision(definition)
	return "Batch job definition " + name
}
