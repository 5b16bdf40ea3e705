package dockernode

import (
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

const (
	update  = "POST /nodes/n1/update"
	manager = `{ID: n1, Description: {Hostname: one}, Status: {State: ready}, ManagerStatus: {Reachability: reachable, Leader: true},
		Spec: {Role: manager, Availability: active, Labels: {a: "1", b: "2"}}}`
	departed = `{ID: n0, Description: {Hostname: one}, Status: {State: down}, Spec: {Role: worker, Availability: active}}`
)

func newEngine(t *testing.T) *dockertest.Server {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /nodes", "200 ["+departed+", "+manager+"]")
	engine.On("GET /nodes/n1", "200 "+manager)
	return engine
}

func TestLabelsOfTheLiveNode(t *testing.T) {
	for args, want := range map[string]string{
		`{labels: {c: 3}}`:                           `{a: "1", b: "2", c: "3"}`,
		`{labels: {c: 3}, labels_state: replace}`:    `{c: "3"}`,
		`{labels: {b: 4}, labels_to_remove: [a, b]}`: `{b: "4"}`,
	} {
		engine := newEngine(t)
		engine.On(update, "200 {}")
		moduletest.Run(t, Module, engine.Args, `{hostname: one}`, args).WantChanged()
		engine.Sent(update)[0].Want("Labels", want)
	}
}

func TestLastManagerIsNotDemoted(t *testing.T) {
	moduletest.Run(t, Module, newEngine(t).Args, `{hostname: one, role: worker}`).WantFailure("refusing to demote", "last manager")
}

func TestFailureReturnsTheNodeAsItIs(t *testing.T) {
	engine := newEngine(t)
	engine.On(update, "400 no")
	moduletest.Run(t, Module, engine.Args, `{hostname: one, availability: drain}`).WantFailure("updating node").Want("node.Spec.Availability", "active")
}
