package ecstask

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const misspelt = `{task_definition: "job:1", overrides: {container_overrides: [{name: jbo}]}}`

func TestEveryFaultIsReportedBeforeALaunch(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeClusters", aws.YAML(`{clusters: [{status: INACTIVE}]}`))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {status: INACTIVE, containerDefinitions: [{name: job}]}}`))
	moduletest.Run(t, Module, run, misspelt, `{count: 0}`).
		WantFailure("4 faults", "ECS cluster prod does not exist", "job:1 is INACTIVE", "container jbo", "count must be")
	moduletest.Run(t, Module, run, misspelt).WantFailure("3 faults", "(Couldn't run task); (2)", "INACTIVE; (3)").Want("task", "[]")
	moduletest.Run(t, Module, run, misspelt, moduletest.CheckMode).WantChanged().Want("warnings.#", "3")
}

func TestADeniedCheckStopsNoLaunch(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeClusters", awstest.Refuse("AccessDeniedException", "no"))
	aws.On("DescribeTaskDefinition", awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, run, misspelt).WantChanged().Want("warnings", "null")
	moduletest.Run(t, Module, run, misspelt, moduletest.CheckMode).WantChanged().Want("warnings.#", "2")
}

func TestANewClusterGetsTimeToShow(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeClusters", aws.YAML(unknown), aws.YAML(`{clusters: [{status: ACTIVE}]}`))
	moduletest.Run(t, Module, run).WantChanged()
}
