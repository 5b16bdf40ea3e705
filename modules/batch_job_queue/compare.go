package batchjobqueue

import (
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

var namesOrARNs = resource.NamePaths{"computeEnvironmentOrder.computeEnvironment"}

var sameness = diff.Rules{
	Defaults: map[string]any{"schedulingPolicyArn": ""},
	Sets:     []string{"computeEnvironmentOrder", "jobStateTimeLimitActions"},
}

func settings(queue document.Doc) document.Doc {
	return sameness.Normalize(queue.Pick("state", "priority", "computeEnvironmentOrder", "schedulingPolicyArn", "jobStateTimeLimitActions", "tags"))
}

// apply returns current as it would be with the wanted settings. Its environments keep Batch's spelling.
func apply(current, wanted document.Doc) document.Doc {
	return namesOrARNs.Respell(diff.Overlay(current, wanted), current)
}

// changes returns the request that gives current the wanted settings. It is empty if current has them.
func changes(current, wanted document.Doc) document.Doc {
	return wanted.Pick(diff.Keys(settings(current), settings(apply(current, wanted)))...)
}
