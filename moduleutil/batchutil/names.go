package batchutil

import (
	"longshore.containers/moduleutil/awsutil"
)

// EnvironmentName is what locks and predictions call a compute environment, however a task spells it.
func EnvironmentName(environment string) string {
	return "Batch compute environment " + awsutil.ShortName(environment)
}

// QueueName is [EnvironmentName] for a job queue.
func QueueName(queue string) string { return "Batch job queue " + awsutil.ShortName(queue) }

// DefinitionName is [EnvironmentName] for all the revisions of a job definition.
func DefinitionName(definition string) string {
	name, _ := awsutil.SplitRevision(definition)
	return "Batch job definition " + name
}
