package ecs

import (
	"context"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
)

func TestACopyHasTheContentAndOwnTagsOfAnInactiveRevision(t *testing.T) {
	server := awstest.Start(t)
	server.On("DescribeTaskDefinition", server.YAML(`{tags: [{key: team, value: a}, {key: "aws:x", value: b}],
		taskDefinition: {family: web, revision: 1, status: INACTIVE, compatibilities: [EC2], containerDefinitions: [{name: app}]}}`))
	server.On("RegisterTaskDefinition", server.YAML(`{taskDefinition: {taskDefinitionArn: "web:3"}}`))
	type options struct{ aws.Connection }
	copier := ansible.Module[options]{Name: "copier", Plan: func(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
		client, err := Connect(ctx, task, opts.Connection)
		plan := &ansible.Plan{}
		plan.Do("copying", func(ctx context.Context) error {
			copied, err := client.RegisterCopy(ctx, "web:1")
			plan.Result = document.Doc{"arn": copied}
			return err
		})
		return plan, err
	}}
	moduletest.Run(t, copier, `{}`).WantChanged().Want("arn", `"web:3"`)
	server.Only("RegisterTaskDefinition").Want("@this", `{family: web, containerDefinitions: [{name: app}], tags: [{key: team, value: a}]}`)
}
