package batchcomputeenvironment

import (
	"fmt"
	"strings"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

const managedTemplate = "computeResources.managedInstancesProvider.instanceLaunchTemplate"

// fixed lists what an update does not take, though it takes the object around it.
var fixed = []struct{ parent, key string }{
	{"eksConfiguration", "eksClusterArn"},
	{"eksConfiguration", "kubernetesNamespace"},
	{managedTemplate, "capacityOptionType"},
	{managedTemplate, "fipsEnabled"},
}

func checkFixed(current, next document.Doc) error {
	before, after := settings(current), settings(next)
	for _, field := range fixed {
		if path := field.parent + "." + field.key; before.Get(path) != after.Get(path) {
			return fmt.Errorf("%s cannot change", document.SnakeKey(strings.TrimPrefix(path, "computeResources.")))
		}
	}
	return nil
}

func withoutFixed(request document.Doc) document.Doc {
	request = diff.Overlay(request, nil)
	for _, field := range fixed {
		delete(request.Doc(field.parent), field.key)
	}
	delete(request.Doc("eksConfiguration.accessEntry"), "status") // Batch's own report.
	return request
}
