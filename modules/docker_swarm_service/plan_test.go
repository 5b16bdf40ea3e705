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

func TestAnItemWithTooLittleMemoryKeepsAllFromRunning(t *testing.T) {
	engine := dockertest.New(t, "1.41") // It takes any call for a fault.
	moduletest.Run(t, Module, engine.Args, `{image: app, for_each: [{name: a}, {name: b, limits: {memory: 1M}}]}`).WantFailure("at least 4MiB")
}

func TestAServiceLeavesItsStackOnlyWhenTold(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, `200 {ID: id1, Spec: {Name: web, Labels: {com.docker.stack.namespace: shop}, TaskTemplate: {ContainerSpec: {Image: "app:1"}}}}`)
	engine.On("GET /tasks", "200 []")
	engine.On(update, "200 {}")
	moduletest.Run(t, Module, engine.Args, web).WantFailure("belongs to stack shop", "omitted_options")
	engine.WantCount(update, 0)
	moduletest.Run(t, Module, engine.Args, web, `{omitted_options: keep, labels: {a: b}}`).WantChanged()
	engine.Sent(update)[0].Want("Labels", "{a: b, com.docker.stack.namespace: shop}")
	moduletest.Run(t, Module, engine.Args, web, `{omitted_options: reset}`).WantChanged()
	engine.Sent(update)[1].Want("Labels", "null")
}
