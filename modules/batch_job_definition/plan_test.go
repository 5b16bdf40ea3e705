package batchjobdefinition

import (
	"fmt"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const (
	describe = "DescribeJobDefinitions"
	register = "RegisterJobDefinition"
	report   = `{job_definition_name: report, image: new, vcpus: 1, memory: 2048}`
)

func revision(number int, image string) string {
	return fmt.Sprintf(`{jobDefinitionName: report, jobDefinitionArn: "arn:aws:batch:us-east-1:1:job-definition/report:%d", revision: %[1]d,
		status: ACTIVE, type: container, containerOrchestrationType: ECS, containerProperties: {image: %s, vcpus: 1, memory: 2048, secrets: []}}`, number, image)
}

func TestTheLatestRevisionMayBeOnAnyPage(t *testing.T) {
	aws := awstest.Start(t)
	aws.On(describe, aws.YAML(`{nextToken: more, jobDefinitions: [`+revision(9, "old")+`]}`),
		aws.YAML(`{jobDefinitions: [`+revision(10, "new")+`, `+revision(2, "old")+`]}`))
	moduletest.Run(t, Module, report).WantOK().Want("response.revision", "10")
}

func TestALostAnswerMakesNoSecondRevision(t *testing.T) {
	aws := awstest.Start(t)
	old := aws.YAML(`{jobDefinitions: [` + revision(1, "old") + `]}`)
	aws.On(describe, old, aws.YAML(`{jobDefinitions: [`+revision(4, "new")+`]}`))
	aws.On(register, awstest.HangUp)
	moduletest.Run(t, Module, report).WantChanged().Want("response.revision", "4")
	aws.WantCalls(describe, register, describe, describe)
}

func TestEveryOptionIsSentAndReadBackAsTheSame(t *testing.T) {
	const args = `{platform_capabilities: [FARGATE], execution_role_arn: run, user: app, readonly_root_filesystem: "True",
		secrets: [{name: KEY, value_from: store}], log_configuration: {log_driver: awslogs, options: {awslogs-group: jobs}},
		volumes: [{name: data, efs_volume_configuration: {file_system_id: fs-1}}], mount_points: [{sourceVolume: data, container_path: /data}],
		ulimits: [{name: nofile, soft_limit: "1", hard_limit: 2}], linux_parameters: {init_process_enabled: true},
		repository_credentials: {credentials_parameter: login}, network_configuration: {assign_public_ip: ENABLED},
		fargate_platform_configuration: {platform_version: 1.4.0}, ephemeral_storage: {size_in_gib: 30},
		runtime_platform: {cpu_architecture: ARM64}, timeout: {attempt_duration_seconds: 60}, scheduling_priority: 0, propagate_tags: true,
		attempts: 3, retry_strategy: {evaluate_on_exit: [{on_exit_code: 3, action: RETRY}]}, tags: {a: b}}`
	const sent = `{jobDefinitionName: report, type: container, platformCapabilities: [FARGATE], timeout: {attemptDurationSeconds: 60},
		schedulingPriority: 0, propagateTags: true, retryStrategy: {attempts: 3, evaluateOnExit: [{onExitCode: "3", action: %s}]}, tags: {a: b},
		containerProperties: {image: new, command: [], environment: [], executionRoleArn: run, user: app, readonlyRootFilesystem: true,
			resourceRequirements: [{type: VCPU, value: "1"}, {type: MEMORY, value: "2048"}],
			secrets: [{name: KEY, valueFrom: store}], logConfiguration: {logDriver: awslogs, options: {awslogs-group: jobs}},
			volumes: [{name: data, efsVolumeConfiguration: {fileSystemId: fs-1}}], mountPoints: [{sourceVolume: data, containerPath: /data}],
			ulimits: [{name: nofile, softLimit: 1, hardLimit: 2}], linuxParameters: {initProcessEnabled: true},
			repositoryCredentials: {credentialsParameter: login}, networkConfiguration: {assignPublicIp: ENABLED},
			fargatePlatformConfiguration: {platformVersion: 1.4.0}, ephemeralStorage: {sizeInGiB: 30}, runtimePlatform: {cpuArchitecture: ARM64}}}`
	aws := awstest.Start(t)
	none := aws.YAML(`{jobDefinitions: []}`)
	aws.On(describe, none, aws.YAML(`{jobDefinitions: [`+fmt.Sprintf(sent, "retry")+`]}`))
	aws.On(register, aws.YAML(`{}`))
	moduletest.Run(t, Module, report, args).WantChanged()
	moduletest.Run(t, Module, report, args).WantOK()
	aws.Only(register).Want("@this", fmt.Sprintf(sent, "RETRY"))
}

func TestBadOptionsFailBeforeAnyCall(t *testing.T) {
	awstest.Start(t)
	for args, want := range map[string]string{
		`{job_definition_name: ""}`:                         "is invalid",
		`{resource_requirements: [{type: VCPU, value: 1}]}`: "vcpus and a resource requirement of type VCPU",
		`{attempts: 1, retry_strategy: {attempts: 2}}`:      "mutually exclusive",
		`{platform_capabilities: [FARGATE]}`:                "execution_role_arn is required",
		`{privileged: maybe}`:                               "privileged must be true or false",
		`{state: absent, job_definition_arn: ""}`:           "is not a revision of report",
		`{state: absent, job_definition_arn: report}`:       "is not a revision of report",
		`{state: absent, job_definition_arn: "other:1"}`:    "is not a revision of report",
	} {
		moduletest.Run(t, Module, report, args).WantFailure(want)
	}
	moduletest.Run(t, Module, `{job_definition_name: report, image: new, vcpus: 1}`).WantFailure("memory or a resource requirement")
}

func TestWhatBatchRewritesIsNoChange(t *testing.T) {
	aws := awstest.Start(t)
	aws.On(describe, aws.YAML(`{jobDefinitions: [{jobDefinitionName: report, revision: 1, status: ACTIVE, type: container,
		containerProperties: {image: new, vcpus: 1, memory: 2048, environment: [{name: A, value: b}]}}]}`))
	moduletest.Run(t, Module, report, `{type: Container, environment: [{name: A, value: a}, {name: A, value: b}, {name: B}]}`).WantOK()
}

func TestAnEmptyImageIsRefused(t *testing.T) {
	awstest.Start(t)
	moduletest.Run(t, Module, report, `{image: ""}`).WantFailure("image must not be empty")
}

func TestADiffMasksParametersAndLogHeaders(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeJobDefinitions", aws.YAML(`{jobDefinitions: [{revision: 1, parameters: {db_password: old-s3cr3t-value}}]}`))
	shown := moduletest.Run(t, Module, `{job_definition_name: report, image: app, vcpus: 1, memory: 64, parameters: {db_password: new-s3cr3t-value},
		log_configuration: {log_driver: fluentd, options: {Header: X-Own header-s3cr3t-value}}, _ansible_diff: true}`, moduletest.CheckMode).WantChanged().Get("diff").Raw
	if strings.Contains(shown, "s3cr3t") || !strings.Contains(shown, "db_password") {
		t.Errorf("the diff is %s", shown)
	}
}
