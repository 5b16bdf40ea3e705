package dockerstack

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

const shop = `{name: shop, resolve_image: never}`

func emptyEngine(t *testing.T, version string) *dockertest.Server {
	engine := dockertest.New(t, version)
	for _, list := range []string{"services", "networks", "secrets", "tasks"} {
		engine.On("GET /"+list, "200 []")
	}
	return engine
}

func TestEveryFaultAtOnceAndBeforeAnyWrite(t *testing.T) {
	result := moduletest.Run(t, Module, emptyEngine(t, "1.40").Args, shop, `{compose: [{
		networks: {default: {ipam: {config: [{subnet: 10.0.0.0}]}}}, secrets: {pw: {external: true}},
		services: {
			a: {image: app, cap_add: [NET_ADMIN], deploy: {resources: {limits: {memory: 1M}}}},
			b: {image: app, secrets: [pw], healthcheck: {test: [curl]}},
			c: {}}}]}`)
	result.WantFailure("6 faults", "networks.default.ipam: ", "services.a.cap_add: ", "services.a.deploy.resources.limits.memory: ",
		"secret not found: pw", "must start with CMD", "services.c.image: ")
	result.Want("[rc,stdout,changed]", `[1, "", false]`)
}

func TestFailureTellsOnlyWhatWasDone(t *testing.T) {
	engine := emptyEngine(t, "1.45")
	engine.On("POST /networks/create", "201 {Id: n1}")
	engine.On("GET /networks/n1", "200 {Id: n1, Driver: overlay}")
	engine.On("POST /services/create", "201 {ID: s1}", `400 cannot expand "plum-tree"`)
	t.Setenv("FRUIT", "plum-tree")
	result := moduletest.Run(t, Module, engine.Args, shop, `{compose: [{services: {a: {image: app}, b: {image: app, environment: [FRUIT]}}}]}`)
	result.WantFailure("creating service shop_b", "cannot expand")
	result.Want("[rc,stdout,changed]", `[1, "Creating network shop_default\nCreating service shop_a\n", true]`)
	if strings.Contains(result.JSON, "plum-tree") || !strings.Contains(result.Get("stderr").Str, "cannot expand") {
		t.Errorf("want the cause in stderr and the value nowhere: %s", result.JSON)
	}
	engine.Sent("POST /services/create")[0].Want("TaskTemplate.Networks.0.Target", "n1")
}
