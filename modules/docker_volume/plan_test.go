package dockervolume

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /volumes/data", "200 {Name: data, Driver: san, Options: {size: 1T}, Labels: {keep: x}}")
	moduletest.Run(t, Module, engine.Args, `{name: data, recreate: options-changed}`).WantOK()
	moduletest.Run(t, Module, engine.Args, `{name: data, labels: {team: a}}`).WantFailure("differs in labels.team")

	engine.On("GET /containers/json", "200 []")
	engine.On("DELETE /volumes/data", "200 {}")
	engine.On("POST /volumes/create", "201 {Name: data}")
	moduletest.Run(t, Module, engine.Args, `{name: data, labels: {team: a}, recreate: options-changed}`).WantChanged()
	engine.Sent("POST /volumes/create")[0].Want("[Driver,DriverOpts,Labels]", "[san, {size: 1T}, {keep: x, team: a}]")
}
