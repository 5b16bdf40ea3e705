package batchjobdefinition

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestCheckModeSkipsTheNumbersOfDeregisteredRevisions(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobDefinitions", aws.YAML(`{}`), aws.YAML(`{jobDefinitions: [{revision: 3, status: INACTIVE}, {revision: 4, status: INACTIVE}]}`))
	moduletest.Run(t, Module, `{job_definition_name: job, type: container, image: job, vcpus: 1, memory: 64, _ansible_check_mode: true}`).
		WantChanged().Want("response.revision", "5")
}
