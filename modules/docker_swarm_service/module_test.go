package dockerswarmservice

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const (
	web    = `{name: web, image: "app:2"}`
	read   = "GET /services/web"
	create = "POST /services/create"
	update = "POST /services/id1/update"
	absent = "404 service web not found"
	taken  = "409 rpc error: code = Unknown desc = name conflicts with an existing object"
	raced  = "500 rpc error: code = Unknown desc = update out of sequence"
)

// service is a reply that describes web.
func service(version int, image, more string) string {
	return fmt.Sprintf(`200 {ID: id1, Version: {Index: %d}, Spec: {Name: web, TaskTemplate: {ContainerSpec: {Image: "%s"}, %s}}}`, version, image, more)
}

func TestCreateLooksBeforeItResends(t *testing.T) {
	for second, creates := range map[string]int{service(1, "app:2", ""): 1, absent: 2} {
		engine := dockertest.New(t, "1.41")
		engine.On(read, absent, second)
		engine.On(create, dockertest.Drop, "201 {ID: id1}")
		moduletest.Run(t, Module, engine.Args, web).WantChanged()
		engine.WantCount(create, creates)
	}
}

func TestForcedUpdateWithLostReplyRestartsOnce(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, service(1, "app:2", ""), service(2, "app:2", "ForceUpdate: 1"))
	engine.On(update, dockertest.Truncate)
	moduletest.Run(t, Module, engine.Args, web, `{force_update: true}`).WantChanged()
	engine.WantCount(update, 1)
}

func TestPlansAgainAfterSomeoneElsesUpdate(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, service(1, "app:1", ""), service(2, "app:1", "LogDriver: {Name: local}"))
	engine.On("GET /services/id1", service(2, "app:1", "LogDriver: {Name: local}"))
	engine.On(update, raced, "200 {}")
	moduletest.Run(t, Module, engine.Args, web, `{omitted_options: keep}`).WantChanged()
	engine.Sent(update)[1].Want("TaskTemplate.LogDriver.Name", "local")

	engine.On(update, raced)
	moduletest.Run(t, Module, engine.Args, web).WantFailure("updating service web", "planned 6 times")
}

func TestFailedRebuildPutsTheServiceBack(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, service(1, "app:1", ""))
	engine.On("GET /tasks", "200 []")
	engine.On("DELETE /services/id1", "200 {}")
	engine.On(create, taken, "400 port 80 was just taken", "201 {ID: id2}")
	result := moduletest.Run(t, Module, engine.Args, web, `{mode: global}`)
	result.WantFailure("rebuilding service web", "port 80 was just taken", "the old service was put back").Want("changed", "true")
	engine.Sent(create)[2].Want("TaskTemplate.ContainerSpec.Image", `"app:1"`)
}

func TestFailedReadIsNotAbsence(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, "500 context deadline exceeded")
	moduletest.Run(t, Module, engine.Args, `{name: web, state: absent}`).WantFailure("reading service web", "deadline")
}

func TestUnreadableLogsDoNotHideTheCause(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, service(1, "app:2", ""))
	engine.On("GET /services/id1", service(1, "app:2", ""))
	engine.On("GET /tasks", `200 [{ID: t1, Slot: 1, DesiredState: shutdown, Spec: {ContainerSpec: {Image: "app:2"}},
		Status: {State: failed, ContainerStatus: {ContainerID: c1, ExitCode: 3}}}]`)
	engine.On("GET /containers/c1/json", "404 on another node")
	engine.On("GET /tasks/t1/logs", "501 the logging driver does not support reading")
	result := moduletest.Run(t, Module, engine.Args, web, `{wait: true}`).WantFailure("exit code 3")
	result.Want("swarm_service", "null")
	result.Want("rollout.logs_error", `"the logging driver does not support reading"`)
}

func TestOptionsOfNewerEngines(t *testing.T) {
	args := `{healthcheck: {start_interval: 1s}, mounts: [
		{type: volume, source: v, target: /v, subpath: sub}, {type: tmpfs, target: /t, tmpfs_options: [exec]}]}`
	engine := dockertest.New(t, "1.52")
	engine.On(read, absent)
	engine.On(create, "201 {ID: id1}")
	moduletest.Run(t, Module, engine.Args, web, args).WantChanged()
	engine.Sent(create)[0].Want("TaskTemplate.ContainerSpec.[Healthcheck,Mounts.0.VolumeOptions,Mounts.1.TmpfsOptions]",
		`[{StartInterval: 1000000000}, {Subpath: sub}, {Options: [[exec]]}]`)

	moduletest.Run(t, Module, engine.Args, web, args, `{api_version: "1.44"}`).WantFailure("is 1.44", "1.45 to set mounts.subpath")
}

func TestBadInput(t *testing.T) {
	for args, message := range map[string]string{
		`{name: a/../b}`:                      "not a valid name",
		`{image: ""}`:                         "image must not be empty",
		`{replicas: -2}`:                      "replicas must be -1 or more",
		`{max_concurrent: 2}`:                 "needs mode: replicated-job",
		`{command: "echo 'a"}`:                "ends inside quotes",
		`{command: [sleep, 5]}`:               "need to be strings",
		`{env: {DEBUG: true}}`:                "Key: DEBUG",
		`{env: [A]}`:                          "item 0 of env: Invalid environment variable",
		`{env_files: [/no/such.env]}`:         "/no/such.env",
		`{labels: {a: true}}`:                 "'a' of labels is not a string",
		`{limits: {memory: lots}}`:            "limit_memory to bytes: limits.memory must be a size",
		`{stop_grace_period: soon}`:           "Invalid time duration - soon",
		`{ulimits: [files]}`:                  "ulimits",
		`{update_config: {order: random}}`:    "start-first or stop-first",
		`{healthcheck: {test: [curl, -f]}}`:   "must start with CMD",
		`{mounts: [{target: /a}]}`:            "Source must be specified",
		`{networks: [{name: a, alias: [b]}]}`: "alias",
		`{publish: [{target_port: 70000}]}`:   "up to 65535",

		`{publish: [{target_port: 80-81, published_port: 80}]}`:                                               "not equally long",
		`{mounts: [{source: /a, target: /a, no_copy: true}]}`:                                                 "are for type volume",
		`{limit_memory: 1G, limits: {memory: 2G}}`:                                                            "limit_memory and limits.memory",
		`{publish: [{target_port: 1, published_port: 80}, {target_port: 2, published_port: 80, mode: host}]}`: "duplicate published ports provided: 80/tcp",
		`{mode: global-job, update_delay: 1s}`:                                                                "a job cannot have update_config",
	} {
		engine := dockertest.New(t, "1.41")
		engine.On(read, absent)
		moduletest.Run(t, Module, engine.Args, web, args).WantFailure(message)
	}
}

func TestAServiceTooLargeForSwarmIsRefusedBeforeAnyCall(t *testing.T) {
	moduletest.Run(t, Module, dockertest.New(t, "1.41").Args, web, `{labels: {a: `+strings.Repeat("a", 1_600_000)+`}}`).WantFailure("limit is 1.5 MiB")
}

func TestAMissingNetworkIsNamedOnce(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, absent)
	engine.On("GET /networks", "200 []")
	moduletest.Run(t, Module, engine.Args, web, `{networks: [nope]}`).
		Want("msg", `"planning service web: Could not find a network named: 'nope'. (Error parsing module parameters)"`)
}

func TestTwoSpellingsMayAgree(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On(read, absent)
	args := `{limit_memory: 1G, limits: {memory: 1024M}, update_delay: 1000000000, update_config: {delay: 1s}}`
	moduletest.Run(t, Module, engine.Args, web, args, moduletest.CheckMode).WantChanged().Want("swarm_service.limit_memory", "1073741824")
}

func TestEnvFileEncodings(t *testing.T) {
	for _, content := range []string{"A=é\nB=\n", "\ufeffA=é\r\n\r\n# c\r\nB=", "A=é\rB=\r", "\xff\xfeA\x00=\x00\xe9\x00\n\x00B\x00=\x00"} {
		path := filepath.Join(t.TempDir(), "app.env")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if env, err := parseEnv(nil, []string{path}); err != nil || !slices.Equal(env, []string{"A=é", "B="}) {
			t.Errorf("%q reads as %q, %v", content, env, err)
		}
	}
}
