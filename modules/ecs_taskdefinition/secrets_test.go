package ecstaskdefinition

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestAFailureQuotesNoSecret(t *testing.T) {
	for name, fields := range map[string]string{
		"a variable as text":  `environment: ["MODE=canary-1"]`,
		"variables as text":   `environment: "MODE=canary-1"`,
		"a variable as a key": `environment: [{"MODE=canary-1": null}]`,
		"a log option":        `log_configuration: {log_driver: splunk, options: {splunk-token: canary-1}}`,
		"a login":             `repository_credentials: {credentials_parameter: "me:canary-1"}`,
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeTaskDefinition", awstest.Refuse("ClientException", "Unable to describe task definition."))
			aws.On("RegisterTaskDefinition", awstest.Refuse("ClientException", "me:canary-1 is invalid"))
			result := moduletest.Run(t, Module, `{state: present, family: web, containers: [{name: a, image: a, `+fields+`}]}`).WantFailure()
			if strings.Contains(result.JSON, "canary-1") {
				t.Error(result.JSON)
			}
		})
	}
}

func TestEveryFaultOfADefinitionIsReported(t *testing.T) {
	awstest.Start(t)
	moduletest.Run(t, Module, `{state: present, containers: [{name: a}, {image: b}]}`).
		WantFailure("3 faults", "a family must be specified", "containers[0].image is required", "containers[1].name is required")
	moduletest.Run(t, Module, `{state: present, family: web, containers: [{label: a, cpu: lots}], volumes: [{hots: 1}]}`).
		WantFailure("3 faults", "containers[0].label", "containers[0].cpu", "volumes[0].hots")
}
