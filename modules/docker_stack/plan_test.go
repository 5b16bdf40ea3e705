package dockerstack

import (
	"crypto/sha256"
	"fmt"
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

func TestUnsaltedHashesAreReplacedAndNothingElseIsWritten(t *testing.T) {
	stored := func(id, name, content, labels string) string {
		return fmt.Sprintf(`{ID: %s, Spec: {Name: %s, Labels: {com.docker.stack.namespace: shop, ansible_key: "%x", %s}}}`, id, name, sha256.Sum224([]byte(content)), labels)
	}
	engine := emptyEngine(t, "1.45")
	engine.On("GET /secrets", "200 ["+stored("s1", "shop_pw", "spring2026", "")+","+stored("s2", "shop_pw_v2", "summer2026", "longshore.version_of: shop_pw")+"]")
	engine.On("POST /secrets/s1/update", "200 {}")
	engine.On("POST /secrets/s2/update", "200 {}")
	deploy := func(password string) moduletest.Result {
		return moduletest.Run(t, Module, engine.Args, shop, `{rotate: true, variables: {PW: `+password+`}, compose: [{services: {}, secrets: {pw: {environment: PW}}}]}`)
	}
	deploy("summer2026").Want("stdout", `"Labelling secret shop_pw\nLabelling secret shop_pw_v2\n"`)
	var after []string
	for _, id := range []string{"s1", "s2"} {
		sent := engine.Sent("POST /secrets/" + id + "/update")[0]
		if sent.Get("Labels.ansible_key").Exists() {
			t.Errorf("the unsalted hash stays: %s", sent.JSON)
		}
		after = append(after, fmt.Sprintf("{ID: %s, Spec: {Name: %s, Labels: %s}}", id, sent.Get("Name").Str, sent.Get("Labels").Raw))
	}
	engine.On("GET /secrets", "200 ["+strings.Join(after, ",")+"]")
	deploy("summer2026").WantOK()
	deploy("spring2026").WantOK() // The earlier version is still known by its content.
}

func TestAPortThatOneServicePublishesTwice(t *testing.T) {
	result := moduletest.Run(t, Module, emptyEngine(t, "1.45").Args, shop,
		`{compose: [{services: {a: {image: app, ports: ["80:80", "80:81", "53:53", "53:53/udp"]}}}]}`)
	result.WantFailure("services.a.ports: duplicate published ports provided: 80/tcp")
	if strings.Contains(result.JSON, "already published") {
		t.Errorf("the service is in its own way: %s", result.JSON)
	}
}

func TestANullReleaseDeploysNothing(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	moduletest.Run(t, Module, engine.Args, `{name: shop, rollback_from: null, compose: [{services: {web: {image: app}}}]}`).WantFailure("not null")
}

func TestATaskWithoutFilesNamesBothWaysToGiveThem(t *testing.T) {
	for _, args := range []string{`{}`, `{force_update: false}`} {
		moduletest.Run(t, Module, shop, args).WantFailure("compose parameter must be a list containing at least one element, unless src names the project")
	}
}
