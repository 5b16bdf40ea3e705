package ecstaskdefinitioninfo

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestOnlyAbsenceIsAnEmptyResult(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeTaskDefinition",
		awstest.Refuse("ClientException", "Unable to describe task definition."), awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, `{task_definition: web}`).WantOK().Want("family", `null`)
	moduletest.Run(t, Module, `{task_definition: web}`).WantFailure("reading ECS task definition web: AccessDeniedException")
}
