package dockerswarmservice

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func engineWith(t *testing.T, template string) *dockertest.Server {
	engine := dockertest.New(t, "1.40")
	engine.On("GET /services/web", "200 {ID: s1, Spec: {Name: web, TaskTemplate: "+template+"}}")
	return engine
}

func TestEveryFaultAtOnce(t *testing.T) {
	engine := engineWith(t, `{ContainerSpec: {Image: app}}`)
	engine.On("GET /secrets", "200 []")
	result := moduletest.Run(t, Module, engine.Args, `{name: web, image: app, limits: {memory: 1M}, cap_add: [NET_ADMIN], ulimits: [many],
		placement: {constraints: [big]}, secrets: [{secret_name: pw}], stop_grace_period: soon}`)
	result.WantFailure("7 faults", "limits.memory: ", "1.41 to set cap_add", "ulimits: ", "placement.constraints: ", `secret named "pw"`, "stop_grace_period: ")
}

func TestEveryChangeShowsInTheDiff(t *testing.T) {
	for template, shown := range map[string]string{
		`{ContainerSpec: {Image: app}, Resources: {Reservations: {GenericResources: [{NamedResourceSpec: {Kind: gpu, Value: one}}]}}}`: "generic_resources",
		`{ContainerSpec: {Image: app}, Runtime: other}`: "TaskTemplate",
	} {
		result := moduletest.Run(t, Module, engineWith(t, template).Args, moduletest.CheckMode, `{name: web, image: app, omitted_options: reset}`)
		result.WantChanged().Want("changes", "["+shown+"]")
		if !result.Get("diff.before." + shown).Exists() {
			t.Errorf("the diff lacks %s: %s", shown, result.JSON)
		}
	}
}

func TestRefusedUpdateReportsNoChanges(t *testing.T) {
	engine := engineWith(t, `{ContainerSpec: {Image: app}}`)
	engine.On("GET /tasks", "200 []")
	engine.On("POST /services/s1/update", "400 no")
	moduletest.Run(t, Module, engine.Args, `{name: web, image: "app:2"}`).WantFailure("updating service web").Want("changes", "[]")
}
