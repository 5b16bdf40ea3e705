// Deploy a Docker stack from Compose files, or remove it.
//
// Run it on a manager, or point `docker_host` at one. It does not need the docker
// program. It changes only the services that differ, and `--check --diff` shows
// how. It takes over a stack from `docker stack deploy` without restarting a task.
package dockerstack

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/compose"
	"longshore.containers/moduleutil/docker/release"
	"longshore.containers/moduleutil/rollout"
)

// Module is docker_stack.
var Module = ansible.Module[options]{Name: "docker_stack", Validate: validate, Plan: plan}

type options struct {
	// Name of the stack.
	Name string `arg:"name,required"`
	// Whether the stack should exist. `absent` removes its services, secrets, configs
	// and networks, and returns when the networks are gone. Volumes stay.
	State string `arg:"state" choices:"present,absent" default:"present"`
	// The project's folder or Compose file on the controller, found as `copy` finds its `src`. All paths are then
	// read there, files under Ansible Vault are decrypted, and those that end in `.j2` are rendered.
	Src string `arg:"src"`
	// Compose files, each laid over those before it: a path, or a dict with a file's content. Paths start in `src`,
	// and without that are on the target. Omitted, they are Compose's usual file and its override in `src`.
	Compose []any `arg:"compose" default:"[]"`
	// Values for `${VARIABLE}` in the files. They override the task's environment.
	Variables map[string]string `arg:"variables"`
	// Files with more variables, in the format of Compose's `.env`. A later file overrides an earlier one,
	// and the task's environment overrides them all. Omitted, it is the `.env` of `src`; an empty list reads none.
	EnvFiles []string `arg:"env_files"`
	// Profiles whose services are deployed beside those that have none, or `*` for all. Omitted, those of `COMPOSE_PROFILES`.
	Profiles []string `arg:"profiles"`
	// Whether to remove the stack's services that the files do not have. With `rotate`, also the
	// versions of secrets and configs that no service, previous spec or kept release uses.
	Prune bool `arg:"prune" default:"false"`
	// Whether a secret or config of the stack whose content has changed gets a new name, ending in `_v2`, `_v3`
	// and so on. Its services restart once, and find it at the same path. Otherwise such a change fails the task.
	Rotate bool `arg:"rotate" default:"false"`
	// Whether a replicated service that exists keeps its number of replicas. The files' number then counts only for a new service.
	KeepReplicas bool `arg:"keep_replicas" default:"false"`
	// The number of a release to return the stack to. It needs no files, and runs no finished job again.
	RollbackTo *int `arg:"rollback_to"`
	// The number of a release to leave, for the last good one before it. If the stack has left it already, nothing is done.
	RollbackFrom *int `arg:"rollback_from"`
	// Services to restart on the images that they run: a list of their names, or `true` for all but jobs and
	// one-shot and periodic services. Without `src` and `compose`, nothing else changes. It is a release, and always `changed`.
	ForceUpdate any `arg:"force_update"`
	// `false` is the same as `wait: true`.
	Detach bool `arg:"detach" default:"true"`
	// Whether to use the registry credentials in the Docker configuration, and
	// hand them to the nodes with each service. Changed ones are a change that restarts no task.
	WithRegistryAuth bool `arg:"with_registry_auth" default:"false"`
	// Login for the images' registry, in place of the one in the Docker configuration. It needs no `with_registry_auth`, and is renewed in the same way.
	RegistryAuth *login `arg:"registry_auth"`
	// When to ask the registry for a tag's digest and pin the service to it; `always` when omitted,
	// so that a moved tag is a change. With the others, a service keeps its image until the files name another.
	ResolveImage string `arg:"resolve_image" choices:"always,changed,never"`
	// How many more times to try to remove a network, secret or config that something outside
	// the stack uses. With 0, a service that uses one fails the task before anything is removed.
	AbsentRetries int `arg:"absent_retries" default:"0"`
	// Seconds between those tries.
	AbsentRetriesInterval int `arg:"absent_retries_interval" default:"1"`

	rollout.Options
	release.Keeping
	docker.StackConnection

	// project is nil if there are no files to read, or check mode goes on without one that is missing.
	project     *compose.Project
	missingFile error
	restarts    restarts
}

func (options) Rules() argspec.Rules {
	return argspec.Rules{MutuallyExclusive: [][]string{{"rollback_to", "rollback_from"}}}
}

func (o options) goesBack() bool { return o.RollbackTo != nil || o.RollbackFrom != nil }

// hasFiles reports whether the task deploys Compose files, and does not just act on what runs.
func (o options) hasFiles() bool {
	return !o.goesBack() && (!o.restarts.isAsked() || o.Src != "" || len(o.Compose) > 0)
}

func (o options) Resource() string { return "stack " + o.Name }

type result struct {
	// 0, or 1 if the deployment or the removal failed.
	RC int `json:"rc" failure:"keep"`
	// A line for each thing that was done, such as `Creating service shop_web`.
	Stdout string `json:"stdout" failure:"keep"`
	// Why the deployment or the removal failed; otherwise empty.
	Stderr string `json:"stderr" failure:"keep"`
	// The same as `stdout`.
	Msg string `json:"msg,omitempty" returned:"when a stack was removed"`
	// JSON text with the changed fields of each service's spec, by service. `$delete` lists
	// the keys that went, and `$replace` holds an object of which nothing stayed. Vaulted values are masked.
	SpecDiff string `json:"stack_spec_diff,omitempty" returned:"when a deployment changes something"`
	// The number of the release, for `rollback_to` and `rollback_from`. It is null if no recorded release has what runs, as after a takeover.
	Release *int `json:"release" returned:"with state=present" failure:"keep"`
	// How the rollout of the whole stack went.
	Rollout *rollout.Report `json:"rollout,omitempty" returned:"when the task waited for a rollout" failure:"keep"`
}
