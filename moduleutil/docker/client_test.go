package docker

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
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
