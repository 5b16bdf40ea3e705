package dockerstackinfo

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestNoManagerIsSaidInDockersWords(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /services", "503 This node is not a swarm manager.")
	moduletest.Run(t, Module, engine.Args, `{}`).WantFailure("Error response from daemon: This node is not a swarm manager")
}

func TestAMissingStackIsNamedAndHasNoDocument(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /services", "200 []")
	result := moduletest.Run(t, Module, engine.Args, `{name: shpo, compose: true}`).WantOK()
	if result.Get("compose").Exists() || !strings.Contains(result.JSON, "there is no stack shpo") {
		t.Errorf("want a warning and no document: %s", result.JSON)
	}
}
