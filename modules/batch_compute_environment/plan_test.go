package batchcomputeenvironment

import (
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

const (
	describe = "DescribeComputeEnvironments"
	create   = "CreateComputeEnvironment"
	update   = "UpdateComputeEnvironment"
	remove   = "DeleteComputeEnvironment"

	named   = `{compute_environment_name: render}`
	absent  = `{compute_environment_name: render, state: absent}`
	fargate = `{compute_environment_name: render, type: MANAGED, compute_resource_type: FARGATE, maxv_cpus: 4, subnets: [a], security_group_ids: [g]}`
	onEC2   = `{computeEnvironmentName: render, computeEnvironmentArn: "arn:aws:batch:us-east-1:1:compute-environment/render",
		type: MANAGED, state: ENABLED, status: VALID, statusReason: ComputeEnvironment Healthy,
		serviceRole: "arn:aws:iam::1:role/aws-service-role/batch.amazonaws.com/AWSServiceRoleForBatch",
		computeResources: {type: EC2, allocationStrategy: BEST_FIT_PROGRESSIVE, minvCpus: 2, maxvCpus: 8, desiredvCpus: 4,
			instanceTypes: [c5, m5], subnets: [a, b], securityGroupIds: [g], instanceRole: worker,
			ec2Configuration: [{imageType: ECS_AL2023, batchImageStatus: LATEST}]}}`
	ownRole  = `{serviceRole: "arn:aws:iam::1:role/service-role/batch"}`
	updating = `{status: UPDATING}`
	disabled = `{state: DISABLED}`
	deleting = `{state: DISABLED, status: DELETING}`
	invalid  = `{status: INVALID, statusReason: CLIENT_ERROR - no such profile}`
)

var (
	none     = awstest.JSON(document.Doc{"computeEnvironments": []any{}})
	accepted = awstest.JSON(document.Doc{})
)

// environment answers with the usual one, under layers.
func environment(t *testing.T, layers ...string) http.HandlerFunc {
	record := moduletest.Parse(t, onEC2)
	for _, layer := range layers {
		record = diff.Overlay(record, moduletest.Parse(t, layer))
	}
	return awstest.JSON(document.Doc{"computeEnvironments": []any{record}})
}

func start(t *testing.T, records ...http.HandlerFunc) *awstest.Server {
	aws := awstest.Start(t)
	aws.On(describe, records...)
	aws.On("DescribeJobQueues", aws.YAML(`{jobQueues: []}`))
	for _, write := range []string{create, update, remove} {
		aws.On(write, accepted)
	}
	return aws
}

func TestCreateWaitsForValid(t *testing.T) {
	aws := start(t, environment(t, `{status: DELETED}`), none, environment(t, `{status: CREATING}`), environment(t))
	moduletest.Run(t, Module, fargate).WantChanged().Want("response.status", "VALID")
	aws.WantCalls(describe, create, describe, describe, describe)
	aws.Only(create).Want("@this", `{computeEnvironmentName: render, type: MANAGED, state: ENABLED,
		computeResources: {type: FARGATE, maxvCpus: 4, subnets: [a], securityGroupIds: [g]}}`)
}

func TestCreateSendsEveryInstanceOption(t *testing.T) {
	aws := start(t, none, environment(t))
	moduletest.Run(t, Module, fargate, `{compute_resource_type: SPOT, instance_role: worker, instance_types: [c5], desiredv_cpus: 2,
		allocation_strategy: BEST_FIT, spot_iam_fleet_role: fleet, bid_percentage: 60, image_id: ami-1, placement_group: near,
		ec2_configuration: [{image_type: ECS_AL2}], launch_template: {launch_template_name: disk, version: 3},
		scaling_policy: {min_scale_down_delay_minutes: 20}, ecs_settings: {container_insights: ENABLED}}`).WantChanged()
	aws.Only(create).Want("ecsSettings", `{containerInsights: ENABLED}`)
	aws.Only(create).Want("computeResources", `{type: SPOT, minvCpus: 0, maxvCpus: 4, desiredvCpus: 2, subnets: [a], securityGroupIds: [g],
		instanceRole: worker, instanceTypes: [c5], allocationStrategy: BEST_FIT, spotIamFleetRole: fleet, bidPercentage: 60,
		imageId: ami-1, placementGroup: near, ec2Configuration: [{imageType: ECS_AL2}],
		launchTemplate: {launchTemplateName: disk, version: "3"}, scalingPolicy: {minScaleDownDelayMinutes: 20}}`)
}

func TestCreateEndings(t *testing.T) {
	creating := environment(t, `{status: CREATING, statusReason: ""}`)
	t.Run("invalid", func(t *testing.T) {
		start(t, none, creating, environment(t, invalid))
		result := moduletest.Run(t, Module, fargate).WantFailure("compute environment render", "INVALID: CLIENT_ERROR - no such profile")
		result.Want("changed", "true")
	})
	t.Run("timeout", func(t *testing.T) {
		start(t, none, creating)
		moduletest.Run(t, Module, fargate, `{wait_timeout: 30}`).WantFailure("timed out after 30s; it is still CREATING")
	})
	t.Run("no wait", func(t *testing.T) {
		aws := start(t, none, creating)
		moduletest.Run(t, Module, fargate, `{wait: false}`).WantChanged().Want("response.status", "CREATING")
		aws.WantCalls(describe, create, describe)
	})
	t.Run("lost answer", func(t *testing.T) {
		aws := start(t, none, creating, environment(t))
		aws.On(create, awstest.HangUp)
		moduletest.Run(t, Module, fargate).WantChanged()
		aws.WantCalls(describe, create, describe, describe)
	})
	t.Run("after a deletion", func(t *testing.T) {
		aws := start(t, environment(t, deleting), environment(t, deleting), none, environment(t))
		moduletest.Run(t, Module, fargate).WantChanged()
		aws.WantCalls(describe, describe, describe, create, describe)
	})
	t.Run("disabled", func(t *testing.T) {
		aws := start(t, none, creating, environment(t), environment(t, disabled))
		moduletest.Run(t, Module, fargate, `{compute_environment_state: DISABLED, wait: false}`).WantChanged()
		aws.WantCalls(describe, create, describe, describe, update, describe)
		aws.Only(update).Want("@this", `{computeEnvironment: render, state: DISABLED}`)
	})
}

func TestBadOptionsWriteNothing(t *testing.T) {
	for args, want := range map[string]string{
		`{compute_environment_name: "a b"}`:   "is invalid",
		`{compute_resource_type: EC2}`:        "requires: instance_role, instance_types",
		`{compute_resource_type: SPOT}`:       "spot_iam_fleet_role",
		`{type: UNMANAGED}`:                   "requires: service_role",
		`{minv_cpus: 0, tags: {a: b}}`:        "leave out: minv_cpus, tags (resource_tags",
		`{subnets: []}`:                       "subnets must not be empty",
		`{unmanagedv_cpus: 1}`:                "only to an UNMANAGED",
		`{ec2_configuration: []}`:             "must not be empty",
		`{update_policy: {terminate: "yes"}}`: "unknown key update_policy.terminate",
	} {
		t.Run(args, func(t *testing.T) {
			awstest.Start(t).On(describe, none)
			moduletest.Run(t, Module, fargate, args).WantFailure(want)
		})
	}
}

func TestUpdateSendsWhatDiffers(t *testing.T) {
	for _, test := range []struct{ current, args, want string }{
		{ownRole, `{minv_cpus: 0, maxv_cpus: 8, desiredv_cpus: 0, update_to_latest_image_version: true}`, `{minvCpus: 0}`},
		{`{}`, `{maxv_cpus: 16, desiredv_cpus: 6}`, `{maxvCpus: 16, desiredvCpus: 6}`},
		{`{}`, `{compute_resource_type: SPOT, subnets: [b, a], update_to_latest_image_version: true}`, `{type: SPOT, updateToLatestImageVersion: true}`},
		{`{computeResources: {allocationStrategy: BEST_FIT_PROGRESSIVE_ORDERED}}`, `{instance_types: [m5, c5]}`, `{instanceTypes: [m5, c5]}`},
		{`{computeResources: {imageId: ami-1, launchTemplate: {launchTemplateName: disk}, tags: {a: b}}}`,
			`{image_id: "", launch_template: {}, tags: {}}`, `{imageId: "", launchTemplate: {launchTemplateId: ""}, tags: {}}`},
		{pinned, `{launch_template: {version: 4}}`, `{launchTemplate: {launchTemplateId: lt-1, version: "4"}}`},
		{pinned, `{launch_template: {launch_template_name: other}}`, `{launchTemplate: {launchTemplateName: other}}`},
		{`{computeResources: {tags: {a: b, c: d}}}`, `{tags: {a: b}}`, `{tags: {a: b}}`},
		{`{computeResources: {ec2Configuration: [{imageType: ECS_AL2, imageIdOverride: ami-1}]}}`,
			`{ec2_configuration: [{image_type: ECS_AL2}]}`, `{ec2Configuration: [{imageType: ECS_AL2}]}`},
		{`{serviceRole: batch, computeResources: {type: FARGATE}}`, `{subnets: [c]}`, `{subnets: [c]}`},
	} {
		t.Run(test.args, func(t *testing.T) {
			aws := start(t, environment(t, test.current), environment(t, updating), environment(t))
			moduletest.Run(t, Module, named, test.args).WantChanged().Want("batch_compute_environment_action", "updated")
			aws.Only(update).Want("@this", `{computeEnvironment: render, computeResources: `+test.want+`}`)
		})
	}
}

const pinned = `{computeResources: {launchTemplate: {launchTemplateName: disk, launchTemplateId: lt-1, version: "3"}}}`

func TestSameSettingsAreNoChange(t *testing.T) {
	for args, current := range map[string]string{
		`{launch_template: {launch_template_id: lt-1}}`: pinned,
		`{desiredv_cpus: 0}`:                            `{}`,
		`{desiredv_cpus: 8}`:                            `{}`,
		`{ec2_configuration: [{image_type: ECS_AL2023}], image_id: "", launch_template: {}, tags: {}}`: `{}`,
		`{update_policy: {job_execution_timeout_minutes: 30}}`:                                         `{}`,
		`{service_role: service-role/batch}`:                                                           ownRole,
		`{launch_template: {launch_template_name: disk}}`:                                              `{computeResources: {launchTemplate: {launchTemplateName: disk, launchTemplateId: lt-1, version: $Default}}}`,
		`{tags: {cost_center: film}}`:                                                                  `{serviceRole: batch, computeResources: {tags: {costCenter: film}}}`,
		`{type: UNMANAGED, maxv_cpus: 1}`:                                                              `{type: UNMANAGED}`,
	} {
		t.Run(args, func(t *testing.T) {
			aws := start(t, environment(t, current))
			moduletest.Run(t, Module, named, args).WantOK()
			aws.WantCalls(describe)
		})
	}
}

func TestWhatCannotChangeIsNamed(t *testing.T) {
	for _, test := range []struct{ current, args, want string }{
		{`{}`, `{type: UNMANAGED}`, "type cannot change from MANAGED to UNMANAGED"},
		{`{}`, `{compute_resource_type: FARGATE}`, "compute_resource_type cannot change"},
		{`{}`, `{service_role: batch}`, "service_role cannot change"},
		{`{}`, `{spot_iam_fleet_role: fleet}`, "spot_iam_fleet_role cannot change"},
		{`{}`, `{allocation_strategy: BEST_FIT}`, "allocation_strategy cannot change to BEST_FIT"},
		{ownRole, `{subnets: [c], instance_types: [r5], maxv_cpus: 9}`, "instance_types, subnets cannot change, because its service_role"},
		{`{computeResources: {allocationStrategy: BEST_FIT}}`, `{image_id: ami-2}`, "image_id cannot change, because its allocation_strategy"},
	} {
		t.Run(test.args, func(t *testing.T) {
			aws := start(t, environment(t, test.current))
			moduletest.Run(t, Module, named, test.args).WantFailure(test.want)
			aws.WantCalls(describe)
		})
	}
}

func TestUpdateOutlastsTransitionsAndStaleReads(t *testing.T) {
	for _, old := range []string{`{}`, invalid} {
		aws := start(t, environment(t, old), environment(t, old), environment(t, `{computeResources: {maxvCpus: 9}}`))
		aws.On(update, awstest.Refuse("ClientException", "Cannot update, resource is being modified"), accepted)
		moduletest.Run(t, Module, named, `{maxv_cpus: 9}`).WantChanged().Want("response.compute_resources.maxv_cpus", "9")
		aws.WantCalls(describe, update, update, describe, describe)
	}
}

func TestUnchangedEnvironmentMustBeValid(t *testing.T) {
	start(t, environment(t, updating), environment(t, invalid))
	moduletest.Run(t, Module, named).WantFailure("no such profile").Want("changed", "false")
	moduletest.Run(t, Module, named, `{wait: false}`).WantOK()
}

func TestDelete(t *testing.T) {
	t.Run("in order", func(t *testing.T) {
		aws := start(t, environment(t), environment(t), environment(t, disabled, updating), environment(t, disabled),
			environment(t, deleting), environment(t, `{status: DELETED}`))
		aws.On(remove, awstest.Refuse("ClientException", "Cannot delete, found existing JobQueue relationship"), accepted)
		moduletest.Run(t, Module, absent).WantChanged().Want("batch_compute_environment_action", "deleted")
		aws.WantCalls(describe, "DescribeJobQueues", update, describe, describe, describe, remove, remove, describe, describe)
	})
	t.Run("an invalid one", func(t *testing.T) {
		start(t, environment(t, invalid), environment(t, invalid, disabled), environment(t, invalid, disabled), none)
		moduletest.Run(t, Module, absent).WantChanged()
	})
	t.Run("that ends invalid", func(t *testing.T) {
		start(t, environment(t, disabled), environment(t, deleting), environment(t, disabled, invalid))
		moduletest.Run(t, Module, absent).WantFailure("waiting for the deletion", "no such profile")
	})
	t.Run("already under way", func(t *testing.T) {
		aws := start(t, environment(t, deleting), none)
		moduletest.Run(t, Module, absent).WantOK()
		aws.WantCalls(describe, describe)
	})
	t.Run("in use by a queue on a later page", func(t *testing.T) {
		aws := start(t, environment(t))
		aws.On("DescribeJobQueues",
			aws.YAML(`{nextToken: more, jobQueues: [{jobQueueName: old, status: DELETING, computeEnvironmentOrder: [{computeEnvironment: render}]}]}`),
			aws.YAML(`{jobQueues: [{jobQueueName: nightly, status: VALID, computeEnvironmentOrder: [{computeEnvironment: render}]}]}`))
		moduletest.Run(t, Module, absent).WantFailure("render: job queue nightly still uses it")
		aws.WantCalls(describe, "DescribeJobQueues", "DescribeJobQueues")
	})
	t.Run("a failed read is not absence", func(t *testing.T) {
		start(t, awstest.Refuse("AccessDeniedException", "not authorized"))
		moduletest.Run(t, Module, absent).WantFailure("reading Batch compute environment render", "not authorized")
	})
}

func TestChoicesInLowerCaseAreNoChange(t *testing.T) {
	aws := awstest.Start(t)
	aws.On(describe, aws.YAML(`{computeEnvironments: [{computeEnvironmentName: render, type: managed, state: enabled, status: VALID,
		computeResources: {type: fargate, maxvCpus: 4, subnets: [a], securityGroupIds: [g]}}]}`))
	moduletest.Run(t, Module, fargate).WantOK()
}

func TestADisabledEnvironmentStaysDisabled(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeComputeEnvironments", aws.YAML(`{computeEnvironments: [{computeEnvironmentName: own, type: UNMANAGED, state: DISABLED, status: VALID}]}`))
	moduletest.Run(t, Module, `{compute_environment_name: own}`).WantOK()
	moduletest.Run(t, Module, `{compute_environment_name: own, compute_environment_state: ENABLED}`, moduletest.CheckMode).WantChanged()
}
