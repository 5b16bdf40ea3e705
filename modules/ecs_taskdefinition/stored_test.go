package ecstaskdefinition

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func storedWith(members string) string {
	return `{taskDefinition: {containerDefinitions: [{name: web, image: nginx, ` + members + `}]}}`
}

func givenWith(members string) string {
	return `{containers: [{name: web, image: nginx, ` + members + `}]}`
}

func TestWhatECSRewrites(t *testing.T) {
	for name, test := range map[string]struct {
		stored, given string
		same          bool
	}{
		"no value":                         {`cpu: 0`, `environment: [{name: A}, {name: B, value: null}]`, true},
		"an empty value that was left out": {`cpu: 0`, `environment: [{name: A, value: ""}]`, true},
		"an empty value that was stored":   {`environment: [{name: A, value: ""}]`, `environment: [{name: A, value: ""}]`, true},
		"one more empty value":             {`environment: [{name: A, value: ""}]`, `environment: [{name: A, value: ""}, {name: B, value: ""}]`, false},
		"an emptied value":                 {`environment: [{name: A, value: a}]`, `environment: [{name: A, value: ""}]`, false},
		"the last of a name":               {`environment: [{name: A, value: b}]`, `environment: [{name: A, value: a}, {name: A, value: b}]`, true},
		"the first of a name":              {`environment: [{name: A, value: a}]`, `environment: [{name: A, value: a}, {name: A, value: b}]`, false},
		"a secret twice":                   {`secrets: [{name: A, valueFrom: a}]`, `secrets: [{name: A, valueFrom: a}, {name: A, valueFrom: a}]`, true},
		"an unquoted boolean":              {`environment: [{name: A, value: "False"}]`, `environment: [{name: A, value: false}]`, true},
		"the other boolean":                {`environment: [{name: A, value: "False"}]`, `environment: [{name: A, value: true}]`, false},
		"a quoted boolean":                 {`environment: [{name: A, value: "True"}]`, `environment: [{name: A, value: "true"}]`, false},
		"an unknown protocol":              {`portMappings: [{containerPort: 1, protocol: tcp}]`, `portMappings: [{containerPort: 1, protocol: http}]`, true},
		"a protocol in capitals":           {`portMappings: [{containerPort: 1, protocol: udp}]`, `portMappings: [{containerPort: 1, protocol: UDP}]`, true},
		"another protocol":                 {`portMappings: [{containerPort: 1, protocol: tcp}]`, `portMappings: [{containerPort: 1, protocol: udp}]`, false},
		"blank entries":                    {`cpu: 0`, `mountPoints: [{}], ulimits: [{name: null}]`, true},
		"defaults spelt out":               {`healthCheck: {command: [a]}`, `healthCheck: {command: [a], startPeriod: 0}, linuxParameters: {initProcessEnabled: false}`, true},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeTaskDefinition", aws.YAML(registered, storedWith(test.stored)))
			result := moduletest.Run(t, Module, web, givenWith(test.given), moduletest.CheckMode)
			if test.same {
				result.WantOK()
			} else {
				result.WantChanged()
			}
		})
	}
}

func TestANewRevisionKeepsTagsAndSpelling(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeTaskDefinition", aws.YAML(registered, storedWith(`environment: [{name: A, value: "True"}]`),
		`{tags: [{key: team, value: shop}, {key: "aws:stack", value: x}]}`))
	aws.On("RegisterTaskDefinition", aws.YAML(registered))
	moduletest.Run(t, Module, web, givenWith(`environment: [{name: A, value: true}, {name: B, value: a}, {name: B, value: b}, {name: C, value: ""}]`)).WantChanged()
	sent := aws.Only("RegisterTaskDefinition")
	sent.Want("tags", `[{key: team, value: shop}]`)
	sent.Want("containerDefinitions.0.environment", `[{name: A, value: "True"}, {name: B, value: b}, {name: C, value: ""}]`)
}
