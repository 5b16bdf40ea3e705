// Run one command in a swarm, in a container like those of a service.
//
// The command has the service's image, variables, secrets, configs, networks, mounts, user and limits, as a backup or a
// console command needs. It publishes no port, gets none of the service's traffic, has no health check and is not
// part of its stack. It runs on a node where the service runs or last ran, which has its local volumes and its image.
//
// The command is started once, and never again, even if its node fails. The task waits for it, always reports
// `changed`, and fails unless it exits with 0. It runs as a service of its own, which is removed however the task ends.
// If the task is killed, a later run removes that service: from the same Linux machine at once, and from any other once
// `wait_timeout` has passed. Until then, only a run like the same service stops a command that is still at work.
//
// Run it on a manager, or point `docker_host` at one. It does not need the docker program.
package dockerswarmrun

import (
	"errors"
	"fmt"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/registry"
	swarmservice "longshore.containers/moduleutil/docker/service"
)

// Module is docker_swarm_run.
var Module = ansible.Module[options]{Name: "docker_swarm_run", Validate: validate, Plan: plan}

type options struct {
	// Name or id of the service, such as `shop_db`.
	LikeService string `arg:"like_service,required"`
	// The program and its arguments: a list, or text that is split into words as a shell does. No shell runs it, so a pipe, a redirection or `$NAME` needs `sh -c`.
	// As with `docker exec`, the entry points of the image and the service are passed over; to have one, name it first.
	Command any `arg:"command,required"`
	// Image to run in place of the service's, such as that of the next release.
	Image string `arg:"image"`
	// Variables to add to the service's, or to override them.
	Env map[string]any `arg:"env"`
	// Host name or id of the node to run on. It is needed for a service with local volumes and no task, such as
	// one that is scaled to 0, unless the swarm has one node or a constraint names the node or a label of it.
	Node string `arg:"node"`
	// Login for the image's registry, in place of the one in the Docker configuration. Swarm does not give out the service's own.
	// A node that has the image needs none.
	RegistryAuth *registry.Login `arg:"registry_auth"`
	// Seconds to wait at most. Then the command is stopped, and the task fails.
	WaitTimeout int `arg:"wait_timeout" default:"600"`

	docker.Connection

	words     []string
	variables map[string]string
}

type result struct {
	// The command's exit code.
	ExitCode *int `json:"exit_code,omitempty" returned:"when the command ran to its end" failure:"keep"`
	// What it printed on standard output, without the line breaks at its end. What looks like a password is masked, as are the service's
	// settings from vaulted files; the content of a Swarm secret or config is not. A success that is registered, without `async`, has them unmasked, and is then never printed.
	// Of the last 10,000 lines of both streams, each has at most its last 256 KiB.
	// Nothing goes to the service's logging driver.
	Stdout string `json:"stdout" failure:"keep"`
	// The same for standard error.
	Stderr string `json:"stderr" failure:"keep"`
	// Whether the output reached one of those limits.
	Truncated bool `json:"truncated" failure:"keep"`
	// Host name of the node that it ran on.
	Node string `json:"node,omitempty" returned:"when it was given a node" failure:"keep"`
}

func validate(task *ansible.Task, opts *options) (err error) {
	faults := []error{swarmservice.CheckName(opts.LikeService)}
	for option, value := range map[string]string{"image": opts.Image, "node": opts.Node} {
		if task.Given(option) {
			faults = append(faults, docker.NotEmpty(option, value))
		}
	}
	if opts.WaitTimeout < 1 {
		faults = append(faults, fmt.Errorf("wait_timeout must be at least 1 second, not %d", opts.WaitTimeout))
	}
	for name, value := range opts.Env {
		if name == "" || strings.Contains(name, "=") {
			faults = append(faults, errors.New("a name in env must not be empty or hold ="))
		} else if !isText(value) {
			faults = append(faults, fmt.Errorf("the value of %s in env must be text; put it in quotes", name))
		}
	}
	opts.variables = docker.Strings(opts.Env)
	opts.words, err = parseCommand(opts.Command)
	return errors.Join(append(faults, err)...)
}

// isText refuses booleans and fractions too, since YAML has lost how they were written.
func isText(value any) bool {
	switch value.(type) {
	case nil, bool, float64, []any, map[string]any:
		return false
	}
	return true
}

func parseCommand(command any) (words []string, err error) {
	switch command := command.(type) {
	case string:
		if words, err = splitCommand(command); err != nil {
			return nil, err
		}
	case []any:
		for i, word := range command {
			if !isText(word) {
				return nil, fmt.Errorf("command[%d] must be text; put it in quotes", i)
			}
			words = append(words, pyvalue.Str(word))
		}
	default:
		return nil, errors.New("command must be text or a list; put it in quotes")
	}
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New("command must not be empty")
	}
	return words, nil
}
