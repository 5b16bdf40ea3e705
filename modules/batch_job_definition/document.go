package batchjobdefinition

import (
	"cmp"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/batch/schemas"

	"longshore.containers/moduleutil/aws/document"
)

var definitionForm = document.Form{
	Option: "definition", Request: schemas.RegisterJobDefinitionRequest, Record: schemas.JobDefinition, Wrapper: "jobDefinitions",
}

// readDocument returns `definition`, or nil, and takes its name and tags beneath the task's.
func (o *options) readDocument() (document.Doc, error) {
	if o.Definition == nil {
		return nil, nil
	}
	document, tags, err := definitionForm.Read(o.Definition)
	o.Name, o.Tagging = cmp.Or(o.Name, document.String("jobDefinitionName")), o.Under(tags)
	return document, err
}

// hasOwnContainers reports whether a definition is one of the kinds that the options cannot describe.
func hasOwnContainers(definition document.Doc) bool {
	return len(definition.Pick("nodeProperties", "ecsProperties", "eksProperties")) > 0
}

var errOwnContainers = errors.New("options of the container, such as image and memory, cannot go on top of a multi-node, multi-container or EKS definition: change the definition itself")

// ecsContainers returns the containers that run on ECS, wherever the definition has them.
func ecsContainers(definition document.Doc) []document.Doc {
	containers := []document.Doc{definition.Doc("containerProperties")}
	for _, holder := range append(definition.Docs("nodeProperties.nodeRangeProperties"), definition) {
		containers = append(containers, holder.Doc("container"))
		for _, task := range holder.Docs("ecsProperties.taskProperties") {
			containers = append(containers, task.Docs("containers")...)
		}
	}
	return slices.DeleteFunc(containers, func(container document.Doc) bool { return container == nil })
}
