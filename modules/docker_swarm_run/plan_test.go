package dockerswarmrun

import (
	"context"
	"fmt"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
	swarmservice "longshore.containers/moduleutil/docker/service"
)

const backup = `{like_service: db, command: backup}`

// swarmWith has service db with a local volume, and nodes a, b and c, of which c is down. It refuses the create, so that a test ends there.
func swarmWith(t *testing.T, tasks string) *dockertest.Server {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /services/db", `200 {ID: id, Spec: {Name: db, TaskTemplate: {Resources: {Reservations: {MemoryBytes: 9}},
		ContainerSpec: {Image: "app:1", Mounts: [{Type: volume, Source: "{{.Service.Name}}-{{ .Task.Slot }}", Target: /data}]}}}}`)
	engine.On("GET /nodes", `200 [{ID: a, Status: {State: ready}, Spec: {Availability: active}}, {ID: b, Status: {State: ready}, Spec: {Availability: active}},
		{ID: c, Description: {Hostname: third}, Status: {State: down}, Spec: {Availability: active}}]`)
	engine.On("GET /tasks", "200 "+tasks)
	engine.On("GET /services", "200 []")
	engine.On("POST /services/create", "400 enough")
	return engine
}

func ranOn(node, state string, slot, year int) string {
	return fmt.Sprintf(`{ID: t, NodeID: %s, Slot: %d, CreatedAt: "%d-01-01T00:00:00Z", DesiredState: %s, Status: {State: %[4]s, ContainerStatus: {ContainerID: x}}}`,
		node, slot, year, state)
}

func TestItGoesWhereTheVolumeIs(t *testing.T) {
	for name, tasks := range map[string]string{
		"the first replica that runs": "[" + ranOn("a", "running", 3, 2020) + "," + ranOn("b", "running", 2, 2020) + "," + ranOn("a", "failed", 1, 2021) + "]",
		"the last that ran":           "[" + ranOn("a", "failed", 2, 2020) + "," + ranOn("b", "failed", 2, 2021) + `, {NodeID: a, CreatedAt: "2022-01-01T00:00:00Z"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			engine := swarmWith(t, tasks)
			moduletest.Run(t, Module, engine.Args, backup).WantFailure("enough")
			sent := engine.Sent("POST /services/create")[0]
			sent.Want("TaskTemplate.Placement.Constraints", `["node.id==b"]`)
			sent.Want("TaskTemplate.ContainerSpec.Mounts.0.Source", `db-2`)
			sent.Want("TaskTemplate.Resources.Reservations", `null`)
		})
	}
}

func TestAVolumeWithoutANameIsWarnedOf(t *testing.T) {
	engine := swarmWith(t, "["+ranOn("a", "running", 1, 2020)+"]")
	engine.On("GET /services/db", `200 {ID: id, Spec: {Name: db, TaskTemplate: {ContainerSpec: {Image: "app:1", Mounts: [{Type: volume, Target: /cache}]}}}}`)
	moduletest.Run(t, Module, engine.Args, backup, moduletest.CheckMode).WantChanged().
		Want("warnings", `["the volume at /cache has no name, so the command gets a new one, without what service db has written there"]`)
}

func TestNoOtherNodeStandsInForOneThatIsDown(t *testing.T) {
	engine := swarmWith(t, "["+ranOn("c", "running", 1, 2021)+","+ranOn("a", "failed", 1, 2020)+"]")
	moduletest.Run(t, Module, engine.Args, backup).WantFailure("is on node third, which is down")
	engine.WantCount("POST /services/create", 0)
}

func TestARunOfAnotherMachineIsRemovedOnlyAfterItsTimeout(t *testing.T) {
	engine := swarmWith(t, "["+ranOn("a", "running", 1, 2020)+"]")
	other := func(id string, seconds int) string {
		return fmt.Sprintf(`{ID: %s, CreatedAt: %q, Spec: {Labels: {longshore.run: db, longshore.run.owner: "elsewhere:4194304", longshore.run.timeout: "%d"}}}`,
			id, time.Now().Add(-time.Hour).Format(time.RFC3339), seconds)
	}
	engine.On("GET /services", "200 ["+other("late", 600)+","+other("living", 3500)+"]")
	engine.On("DELETE /services/late", "200 {}")
	moduletest.Run(t, Module, engine.Args, backup, moduletest.CheckMode).WantChanged()
	moduletest.Run(t, Module, engine.Args, backup).WantFailure("enough")
	engine.WantCount("DELETE /services/late", 1)
}

func TestACommandThatStartedAfterTheLastLookHasItsOutputRead(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /services/db", `200 {ID: id, Spec: {Name: db, TaskTemplate: {ContainerSpec: {Image: "app:1"}}}}`)
	engine.On("GET /nodes", "200 []")
	engine.On("GET /services", "200 []")
	engine.On("POST /services/create", "201 {ID: run}")
	engine.On("GET /services/run", "400 no look", "200 {ID: run}")
	engine.On("GET /tasks", "200 ["+ranOn("a", "complete", 1, 2020)+"]")
	engine.On("GET /tasks/t/logs", "400 no log")
	engine.On("DELETE /services/run", "200 {}")
	moduletest.Run(t, Module, engine.Args, backup).WantFailure("no look")
	engine.WantCount("GET /tasks/t/logs", 1)
	engine.WantCount("DELETE /services/run", 1)
}

func TestAMissingServiceOnlyWarnsInCheckMode(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /services/db", "404 service db not found")
	moduletest.Run(t, Module, engine.Args, backup).WantFailure("like service db: the service does not exist")
	moduletest.Run(t, Module, engine.Args, backup, moduletest.CheckMode).WantChanged()
}

func TestBadOptions(t *testing.T) {
	for args, cause := range map[string]string{
		`{command: []}`: "command must not be empty", `{command: "a 'b"}`: "cannot be split", `{command: [a, true]}`: "command[1] must be text",
		`{env: {A: 1.10}}`: "A in env must be text", `{env: {"A=B": c}}`: "a name in env", `{image: ""}`: "image must not be empty",
		`{wait_timeout: 0}`: "at least 1 second", `{like_service: ../nodes}`: "not a valid name",
	} {
		moduletest.Run(t, Module, dockertest.New(t, "1.41").Args, backup, args).WantFailure(cause)
	}
}

func TestACreateThatLandedUnseenIsTakenForItsOwn(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("POST /services/create", dockertest.Drop, "409 name conflicts with an existing object")
	engine.On("GET /services/run-1", "404 not found")
	starter := ansible.Module[options]{Name: "starter", Plan: func(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
		client, err := opts.Connect(ctx, task)
		r, plan := &run{Writer: swarmservice.Writer{Engine: client, Task: task}}, &ansible.Plan{}
		r.Wanted.Name = "run-1"
		plan.Do("starting", r.start)
		return plan, err
	}}
	moduletest.Run(t, starter, engine.Args, backup).WantChanged()
	engine.WantCount("POST /services/create", 2)
}
