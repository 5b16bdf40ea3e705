package ecstask

import (
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const migrate = `{operation: run, cluster: prod, like_service: web, images: {job: "app:2"}, command: [migrate, 7]}`

func revision(aws *awstest.Server, number, image, database string, layers ...string) http.HandlerFunc {
	return aws.YAML(append([]string{`{taskDefinition: {taskDefinitionArn: "job:` + number + `", family: job, revision: ` + number + `, status: ACTIVE,
		volumes: [{name: data, configuredAtLaunch: true}],
		containerDefinitions: [{name: sidecar, image: s, essential: false}, {name: job, image: "` + image + `", environment: [{name: DB, value: ` + database + `}]}]}}`}, layers...)...)
}

// migrating scripts a service that runs job:1, and then the family's latest revision.
func migrating(t *testing.T, number, image, database string) *awstest.Server {
	aws := launching(t)
	aws.On("DescribeServices", aws.YAML(`{services: [{status: ACTIVE, taskDefinition: "job:1"}]}`))
	aws.On("DescribeTaskDefinition", revision(aws, "1", "app:1", "prod"), revision(aws, number, image, database))
	aws.On("RegisterTaskDefinition", revision(aws, "9", "app:2", "prod"))
	return aws
}

func TestAMigrationStartsFromItsOwnService(t *testing.T) {
	migrating(t, "2", "app:1", "staging")
	moduletest.Run(t, Module, migrate).WantFailure("job:2 is newer than the running job:1", "environment.DB").Want("changed", "false")

	aws := migrating(t, "2", "app:1", "staging")
	result := moduletest.Run(t, Module, migrate, `{based_on: running, _ansible_diff: true, overrides: {containerOverrides: [{name: job, memory: 64}]}}`).WantChanged()
	result.Want("diff.after.command", `[migrate, "7"]`)
	result.Want("diff.after.taskDefinition", `"job:9"`)
	aws.Only("RegisterTaskDefinition").Want("containerDefinitions.1", `{name: job, image: "app:2", environment: [{name: DB, value: prod}]}`)
	aws.Only("RunTask").Want("[taskDefinition,overrides]", `["job:9", {containerOverrides: [{name: job, memory: 64, command: [migrate, "7"]}]}]`)
}

func TestAMigrationReusesTheRevisionOfTheRelease(t *testing.T) {
	aws := migrating(t, "2", "app:2", "prod")
	aws.On("DescribeTasks", showing(aws, exited(1, 0)))
	moduletest.Run(t, Module, migrate, complete).WantFailure("exit code 1").Want("deregistered_task_definition", "null")
	aws.Only("RunTask").Want("taskDefinition", `"job:2"`)
}

func TestAnInactiveRevisionIsCopied(t *testing.T) {
	aws := migrating(t, "1", "app:2", "prod")
	aws.On("DescribeTaskDefinition", revision(aws, "1", "app:2", "prod", `{taskDefinition: {status: INACTIVE}}`),
		awstest.Refuse("ClientException", "Unable to describe task definition."))
	moduletest.Run(t, Module, migrate).WantChanged()
	aws.Only("RunTask").Want("taskDefinition", `"job:9"`)
}

func TestAFailedMigrationLeavesNoRevision(t *testing.T) {
	aws := migrating(t, "1", "app:1", "prod")
	aws.On("DescribeTasks", showing(aws, exited(1, 0)))
	for _, operation := range []string{"ListClusters", "ListEventBuses", "ListSchedules", "DeregisterTaskDefinition"} {
		aws.On(operation, aws.YAML(`{}`))
	}
	moduletest.Run(t, Module, migrate, complete).WantFailure("exit code 1").Want("deregistered_task_definition", `"job:9"`)
	aws.Only("DeregisterTaskDefinition").Want("taskDefinition", `"job:9"`)
}

func TestWhichContainerRunsTheCommand(t *testing.T) {
	aws := launching(t)
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {family: job, containerDefinitions: [{name: proxy}, {name: job}]}}`))
	moduletest.Run(t, Module, run, `{command: [x]}`).WantFailure("give container", "proxy, job")
	moduletest.Run(t, Module, run, `{command: [x], container: jbo}`).WantFailure("container jbo")
	moduletest.Run(t, Module, run, `{command: x y}`).WantFailure("command must be a list")
	moduletest.Run(t, Module, run, `{container: job}`).WantFailure("container needs command")
	moduletest.Run(t, Module, run, `{command: [x], container: job, overrides: {containerOverrides: [{name: job, command: [z]}]}}`).WantFailure("both give a command")
	moduletest.Run(t, Module, run, `{command: [x], container: job}`).WantChanged()
	aws.Only("RunTask").Want("overrides", `{containerOverrides: [{name: job, command: [x]}]}`)
}

func TestVolumesComeAlongAndServiceConnectDoesNot(t *testing.T) {
	const like = `{operation: run, cluster: prod, like_service: web}`
	aws := migrating(t, "1", "app:1", "prod")
	aws.On("DescribeServices", aws.YAML(`{services: [{status: ACTIVE, taskDefinition: "job:1", deployments: [{status: PRIMARY,
		serviceConnectConfiguration: {enabled: true}, volumeConfigurations: [{name: gone, managedEBSVolume: {roleArn: r}},
		{name: data, managedEBSVolume: {roleArn: r, sizeInGiB: 5, tagSpecifications: [{resourceType: volume, propagateTags: SERVICE}]}}]}]}]}`))
	moduletest.Run(t, Module, like).WantChanged().Want(`warnings.#(%"*Service Connect*")#|#`, "1")
	moduletest.Run(t, Module, like, `{volume_configurations: [{name: data, managed_ebs_volume: {role_arn: own}}]}`).WantChanged()
	calls := aws.Calls("RunTask")
	calls[0].Want("volumeConfigurations", `[{name: data, managedEBSVolume: {roleArn: r, sizeInGiB: 5, tagSpecifications: [{resourceType: volume}]}}]`)
	calls[1].Want("volumeConfigurations", `[{name: data, managedEBSVolume: {roleArn: own}}]`)
}
