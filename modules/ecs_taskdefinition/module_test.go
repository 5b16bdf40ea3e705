package ecstaskdefinition

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/resource"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	web        = `{family: web, state: present, containers: [{name: web, image: nginx}]}`
	registered = `{taskDefinition: {family: web, revision: 900, status: ACTIVE, compatibilities: [EC2], registeredAt: 1,
		containerDefinitions: [{name: web, image: nginx, cpu: 0, essential: true, environment: [], systemControls: []}]}}`
)

var noSuchRevision = awstest.Refuse("ClientException", "Unable to describe task definition.")

func TestSameness(t *testing.T) {
	for name, test := range map[string]struct {
		current, task string
		same          bool
	}{
		"no network mode or platform": {`{}`, `{}`, true},
		"empty roles":                 {`{taskRoleArn: "", executionRoleArn: ""}`, `{}`, true},
		"FireLens user": {`{containerDefinitions: [{name: web, image: nginx, user: "0", firelensConfiguration: {type: fluentbit}}]}`,
			`{containers: [{name: web, image: nginx, firelensConfiguration: {type: fluentbit}}]}`, true},
		"bare volume":   {`{volumes: [{name: v, host: {}}]}`, `{volumes: [{name: v}]}`, true},
		"quarter a CPU": {`{cpu: "256", memory: "512"}`, `{cpu: .25 vcpu, memory: 0.5 GB}`, true},
		"order of a command": {`{containerDefinitions: [{name: web, image: nginx, command: [a, b]}]}`,
			`{containers: [{name: web, image: nginx, command: [b, a]}]}`, false},
		"a fixed bridge port": {`{containerDefinitions: [{name: web, image: nginx, portMappings: [{containerPort: 80, hostPort: 80}]}]}`,
			`{containers: [{name: web, image: nginx, portMappings: [{containerPort: 80}]}]}`, false},
		"a dropped variable":          {`{containerDefinitions: [{name: web, image: nginx, environment: [{name: A, value: ""}]}]}`, `{}`, false},
		"a dropped role":              {`{taskRoleArn: "arn:aws:iam::1:role/app"}`, `{}`, false},
		"a role of another account":   {`{taskRoleArn: "arn:aws:iam::1:role/app"}`, `{task_role_arn: "arn:aws:iam::2:role/app"}`, false},
		"another processor":           {`{}`, `{runtime_platform: {cpuArchitecture: ARM64}}`, false},
		"a dropped execution setting": {`{pidMode: task}`, `{}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeTaskDefinition", aws.YAML(registered, `{taskDefinition: `+test.current+`}`))
			result := moduletest.Run(t, Module, web, test.task, moduletest.CheckMode)
			if test.same {
				result.WantOK().Want("taskdefinition.revision", "900")
				aws.WantCalls("DescribeTaskDefinition")
			} else {
				result.WantChanged().Want("taskdefinition.revision", "901")
				aws.WantCalls("DescribeTaskDefinition", "DescribeTaskDefinition") // The second asks whether 901 is free.
			}
		})
	}
}

func TestRequest(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeTaskDefinition", noSuchRevision)
	aws.On("RegisterTaskDefinition", aws.YAML(registered))
	moduletest.Run(t, Module, web, `{network_mode: default, task_role_arn: "", trusted_execution_configuration: {isolation_mode: X},
		containers: [{name: web, image: nginx, essential: "no", docker_labels: {my_Label: 1}, environment: [{name: ON, value: true}]}]}`).WantChanged()
	aws.Only("RegisterTaskDefinition").Want("@this", `{family: web, trustedExecutionConfiguration: {isolationMode: X},
		runtimePlatform: {cpuArchitecture: X86_64, operatingSystemFamily: LINUX},
		containerDefinitions: [{name: web, image: nginx, essential: false, dockerLabels: {my_Label: "1"}, environment: [{name: ON, value: "true"}]}]}`)
}

func TestBadInputMakesNoCall(t *testing.T) {
	for task, message := range map[string]string{
		`{containers: []}`:                                          "a list of containers must be specified",
		`{family: ""}`:                                              "a family must be specified",
		`{state: absent}`:                                           "an arn or family and revision must be specified",
		`{state: absent, arn: web}`:                                 "an arn or family and revision must be specified",
		`{launch_type: FARGATE}`:                                    "launch_type is FARGATE but all of the following are missing: cpu, memory",
		`{launch_type: FARGATE, cpu: 1, memory: 1}`:                 "To use FARGATE launch type, network_mode must be awsvpc",
		`{containers: [{name: web}]}`:                               "containers[0].image is required",
		`{containers: [{command: run}]}`:                            "containers[0].command must be a list, not a string",
		`{containers: [{envirenmont: []}]}`:                         "unknown key containers[0].envirenmont. Did you mean 'environment'?",
		`{containers: [{name: a, image: b, memory: 2}]}`:            "containers[0].memory is in MiB and must be at least 4, not 2",
		`{containers: [{name: a, image: b, memoryReservation: 2}]}`: "containers[0].memoryReservation is in MiB",
		`{containers: [{name: a, image: b, memory: 64, memoryReservation: 65}]}`:                                         "must be at least memoryReservation (65)",
		`{network_mode: awsvpc, containers: [{name: a, image: b, portMappings: [{containerPort: 80, hostPort: "81"}]}]}`: "containers[0].portMappings[0].hostPort is 81",
	} {
		aws := awstest.Start(t)
		moduletest.Run(t, Module, web, task).WantFailure(message)
		aws.WantCalls()
	}
}

func TestRegistersOnce(t *testing.T) {
	crowded := awstest.Refuse("ClientException", "Too many concurrent attempts to create a new revision of the specified family.")
	for name, test := range map[string]struct {
		first      http.HandlerFunc
		wentIn     bool
		registered int
	}{
		"reply lost":        {awstest.HangUp, true, 1},
		"request lost":      {awstest.HangUp, false, 2},
		"fault after write": {awstest.Raw(500, ""), true, 1},
		"cut-off reply":     {awstest.Raw(200, `{"taskDef`), true, 1},
		"throttled":         {awstest.Refuse("ThrottlingException", "Rate exceeded"), false, 2},
		"another host won":  {crowded, true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("DescribeTaskDefinition", noSuchRevision)
			if test.wentIn {
				aws.On("DescribeTaskDefinition", noSuchRevision, aws.YAML(registered))
			}
			aws.On("RegisterTaskDefinition", test.first, aws.YAML(registered))
			moduletest.Run(t, Module, web).Want("[failed,taskdefinition.revision]", "[900]")
			if got := len(aws.Calls("RegisterTaskDefinition")); got != test.registered {
				t.Errorf("registered %d times, want %d", got, test.registered)
			}
		})
	}
}

func TestNamedRevision(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeTaskDefinition", aws.YAML(registered))
	moduletest.Run(t, Module, web, `{revision: 900, cpu: 256}`).WantFailure("web:900 exists with other cpu")
	aws.On("DescribeTaskDefinition", aws.YAML(registered, `{taskDefinition: {status: INACTIVE}}`))
	moduletest.Run(t, Module, web, `{revision: 900}`).WantFailure("but it is inactive")
	aws.On("DescribeTaskDefinition", noSuchRevision, aws.YAML(registered), noSuchRevision)
	moduletest.Run(t, Module, web, `{revision: 905}`).WantFailure("a revision of 905 but a created revision would be 901")
	aws.On("DescribeTaskDefinition", noSuchRevision, aws.YAML(registered))
	moduletest.Run(t, Module, web, `{revision: 901}`, moduletest.CheckMode).WantChanged().Want("taskdefinition.revision", "901")
}

func TestCheckModeSkipsTheNumbersOfDeregisteredRevisions(t *testing.T) {
	aws := awstest.Start(t)
	for _, used := range []int{0, 1, 2, 3, 6, 7, 300} {
		aws.On("DescribeTaskDefinition", func(w http.ResponseWriter, r *http.Request) {
			var request struct{ TaskDefinition string }
			_ = json.NewDecoder(r.Body).Decode(&request)
			answer := noSuchRevision
			if _, number := resource.SplitRevision(request.TaskDefinition); number > 0 && number <= used {
				answer = aws.YAML(registered, fmt.Sprintf(`{taskDefinition: {revision: %d, status: INACTIVE}}`, number))
			}
			answer(w, r)
		})
		moduletest.Run(t, Module, web, `{_ansible_check_mode: true}`).WantChanged().Want("taskdefinition.revision", fmt.Sprint(used+1))
		moduletest.Run(t, Module, web, `{revision: 999}`).WantFailure(fmt.Sprintf("a created revision would be %d", used+1))
	}
}
