package dockerstackinfo

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestNoManagerIsSaidInDockersWords(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /services", "503 This node is not a swarm manager.")
	moduletest.Run(t, Module, engine.Args, `{}`).WantFailure("Error response from daemon: This node is not a swarm manager")
}
