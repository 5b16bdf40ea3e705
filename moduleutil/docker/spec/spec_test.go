package spec

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/swarm"
	"github.com/google/go-cmp/cmp"

	"longshore.containers/moduleutil/ansible/moduletest"
)

var digest = "@sha256:" + strings.Repeat("a", 64)

func parse(t *testing.T, yaml string) (spec swarm.ServiceSpec) {
	t.Helper()
	text, _ := json.Marshal(moduletest.Parse(t, yaml))
	if err := json.Unmarshal(text, &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func inContainer(fields string) string { return "{TaskTemplate: {ContainerSpec: {" + fields + "}}}" }

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{}`, `{Mode: {Replicated: {Replicas: 1}}, EndpointSpec: {Mode: vip}, UpdateConfig: {Parallelism: 1, Monitor: 5000000000}}`, true},
		{`{}`, `{UpdateConfig: {Parallelism: 0}}`, false},
		{`{Mode: {Global: {}}}`, `{Mode: {GlobalJob: {}}}`, false},
		{`{Networks: [{Target: a}]}`, `{TaskTemplate: {Networks: [{Target: a}]}}`, true},
		{inContainer(`Image: app`), inContainer(`Image: "docker.io/library/app:latest", Init: false, Isolation: default, Privileges: {}`), true},
		{inContainer(`CapabilityAdd: [net_admin]`), inContainer(`CapabilityAdd: [CAP_NET_ADMIN]`), true},
		{inContainer(`Env: [A=1, B=2]`), inContainer(`Env: [B=2, A=1]`), true},
		{inContainer(`Env: [A=1, A=2]`), inContainer(`Env: [A=2, A=1]`), false},
		{inContainer(`Args: [a, b]`), inContainer(`Args: [b, a]`), false},
		{inContainer(`StopGracePeriod: 0`), inContainer(``), false},
	} {
		if got := Same(parse(t, c.a), parse(t, c.b)); got != c.same {
			t.Errorf("Same(%s, %s) = %v", c.a, c.b, got)
		}
	}
}

func TestAlign(t *testing.T) {
	current := parse(t, `{TaskTemplate: {ForceUpdate: 4, Resources: {Limits: {}}, Placement: {Platforms: [{OS: linux}]},
		ContainerSpec: {Image: "app:latest`+digest+`", Env: [B=2, A=1], Init: false}}}`)

	scaled := Align(parse(t, `{Mode: {Replicated: {Replicas: 5}}, TaskTemplate: {ContainerSpec: {Image: app, Env: [A=1, B=2]}}}`), current)
	if difference := cmp.Diff(current.TaskTemplate, scaled.TaskTemplate); difference != "" || *scaled.Mode.Replicated.Replicas != 5 {
		t.Errorf("scaling would restart the tasks:\n%s", difference)
	}

	bumped := Align(parse(t, inContainer(`Image: "app:2", Env: [A=1, B=2]`)), current)
	if Image(bumped) != "app:2" || bumped.TaskTemplate.Placement != nil {
		t.Errorf("a new image kept the old one's digest or platforms: %+v", bumped.TaskTemplate)
	}
}
