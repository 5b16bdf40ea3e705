package docker

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
	"longshore.containers/moduleutil/wait"
)

// planning returns a module that calls use while it plans.
func planning(use func(context.Context, *Client, *ansible.Plan) error) ansible.Module[Connection] {
	return ansible.Module[Connection]{Name: "probe", Plan: func(ctx context.Context, task *ansible.Task, opts Connection) (*ansible.Plan, error) {
		engine, err := opts.Connect(ctx, task)
		if err != nil {
			return nil, err
		}
		plan := &ansible.Plan{}
		return plan, use(ctx, engine, plan)
	}}
}

var reader = planning(func(ctx context.Context, engine *Client, _ *ansible.Plan) error {
	_, err := engine.Find(ctx, "/thing", new(Doc))
	return err
})

func TestReadsAreRetried(t *testing.T) {
	server := dockertest.New(t, "1.41")
	server.On("GET /thing", "500 oops", "429 slow down", dockertest.Drop, dockertest.Truncate, "200 {}")
	if result := moduletest.Run(t, reader, server.Args).WantOK(); result.Waited < 1500*time.Millisecond {
		t.Errorf("backed off for only %s", result.Waited)
	}
	server.WantCount("GET /thing", 5)
}

func TestRetriesEnd(t *testing.T) {
	for reply, tries := range map[string]int{"503 no leader": faultAttempts, "429 busy": throttleAttempts, "400 bad": 1, "503 This node is not a swarm manager.": 1} {
		server := dockertest.New(t, "1.41")
		server.On("GET /thing", reply)
		moduletest.Run(t, reader, server.Args).WantFailure(reply[4:])
		server.WantCount("GET /thing", tries)
	}
}

func TestSilentEngine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	moduletest.Run(t, reader, `{timeout: 1, docker_host: "`+server.URL+`"}`).WantFailure("did not answer within the timeout of 1s")
}

func TestNoWriteWhilePlanning(t *testing.T) {
	module := planning(func(ctx context.Context, engine *Client, _ *ansible.Plan) error {
		return engine.Delete(ctx, "/services/web")
	})
	moduletest.Run(t, module, dockertest.New(t, "1.41").Args).WantFailure("refusing to call DELETE")
}

func TestDeleteWithLostReply(t *testing.T) {
	server := dockertest.New(t, "1.41")
	server.On("DELETE /services/web", dockertest.Drop, "404 not found")
	moduletest.Run(t, planning(func(_ context.Context, engine *Client, plan *ansible.Plan) error {
		plan.Do("removing", func(ctx context.Context) error { return engine.Delete(ctx, "/services/web") })
		return nil
	}), server.Args).WantChanged()
}

func TestVersions(t *testing.T) {
	for _, c := range []struct{ offered, args, call, failure string }{
		{"1.25", `{}`, "GET /v1.25/thing 200", ""},
		{"1.52", `{}`, "GET /v1.52/thing 200", ""},
		{"1.52", `{api_version: "1.44"}`, "GET /v1.44/thing 200", ""},
		{"1.24", `{}`, "", "is 1.24. Minimum version required is 1.25"},
		{"1.41", `{api_version: "1.44"}`, "", "1.44, but the engine speaks 1.41"},
		{"1.41", `{api_version: newest}`, "", "must be auto or a version"},
	} {
		server := dockertest.New(t, c.offered)
		server.On("GET /thing", "200 {}")
		if result := moduletest.Run(t, reader, server.Args, c.args, `{debug: true}`); c.failure != "" {
			result.WantFailure(c.failure)
		} else {
			result.WantOK().Want("api_calls.1", c.call)
		}
	}
}

var waiter = planning(func(ctx context.Context, engine *Client, _ *ansible.Plan) error {
	return wait.Poll{Timeout: time.Minute}.Until(ctx, func(ctx context.Context) (bool, error) {
		var reply struct{ Done bool }
		err := engine.Get(ctx, "/tasks", nil, &reply)
		return reply.Done, err
	})
})

func TestAWaitOutlastsAnOutage(t *testing.T) {
	const denial = "503 This node is not a swarm manager."
	for _, fault := range []string{"500 oops", "503 The swarm does not have a leader", dockertest.Drop, denial} {
		server := dockertest.New(t, "1.41")
		server.On("GET /tasks", slices.Concat([]string{"200 {}"}, slices.Repeat([]string{fault}, 2*faultAttempts), []string{"200 {Done: true}"})...)
		moduletest.Run(t, waiter, server.Args).WantOK()
	}
	for _, refusal := range []string{denial, "400 bad"} { // An engine that never was a manager is not restarting.
		server := dockertest.New(t, "1.41")
		server.On("GET /tasks", refusal)
		moduletest.Run(t, waiter, server.Args).WantFailure(refusal[4:])
		server.WantCount("GET /tasks", 1)
	}
}

func TestAMissingSocketIsAnOutage(t *testing.T) {
	module := ansible.Module[Connection]{Name: "probe", Plan: func(ctx context.Context, task *ansible.Task, opts Connection) (*ansible.Plan, error) {
		_, err := opts.Connect(ctx, task)
		return nil, fmt.Errorf("outage: %v", wait.IsOutage(err))
	}}
	moduletest.Run(t, module, `{docker_host: "unix://`+t.TempDir()+`/gone"}`).WantFailure("outage: true")
}

func TestPlaceFollowsTheEngine(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	t.Setenv("DOCKER_HOST", "")
	t.Setenv("DOCKER_CONTEXT", "red")
	places := map[string]bool{}
	for _, c := range []Connection{{Host: defaultHost}, {Host: defaultHost, Context: "blue"}, {Host: "tcp://a:1"}, {Host: "tcp://b:1"}, {Host: "unix:///a"}} {
		places[c.Place()] = true
	}
	if len(places) != 5 || !places[Connection{Host: "https://a:1/"}.Place()] || !places[Connection{Context: "red"}.Place()] {
		t.Errorf("places: %v", places)
	}
}
