package docker

import (
	"strings"

	"longshore.containers/moduleutil/ansible"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// PredictExistence tells later tasks in check mode whether a network, secret or config will exist.
func PredictExistence(task *ansible.Task, kind swarmspec.Kind, name string, exists bool) {
	value := ""
	if exists {
		value = "exists"
	}
	task.Predict(subjectOf(kind, name), value)
}

// WillExist reports, in check mode, whether an earlier task would have made a network, secret or config.
func WillExist(task *ansible.Task, kind swarmspec.Kind, name string) bool {
	return task.Predicted(subjectOf(kind, name)) != ""
}

func subjectOf(kind swarmspec.Kind, name string) string {
	return string(kind) + " " + strings.ToLower(name)
}
