// Create, rotate and remove a Docker Swarm secret.
//
// Swarm never gives a secret's content out, so a change is noticed by a salted hash in
// the label `longshore.content_hash`. A secret without one gets it if Swarm confirms the content,
// and is replaced otherwise. Services that use the secret are moved to new content without ever lacking it.
package dockersecret

import (
	"context"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	swarmdata "longshore.containers/moduleutil/docker/data"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Module is docker_secret.
var Module = ansible.Module[options]{Name: "docker_secret", Validate: validate, Plan: plan}

type options struct {
	// The secret's content.
	Data *string `arg:"data,no_log"`

	swarmdata.Options
}

func (options) Rules() argspec.Rules { return swarmdata.ContentRules() }

func (o options) Resource() string { return "secret " + strings.ToLower(o.Name) }

type result struct {
	// Id of the secret. It is empty with `state=absent`, and null in check mode for a secret yet to be made.
	ID *string `json:"secret_id" failure:"keep"`
	// Name of the secret, with its version under `rolling_versions`. It is empty with `state=absent`.
	Name string `json:"secret_name" failure:"keep"`
}

func validate(task *ansible.Task, opts *options) error {
	return opts.Validate(task, swarmspec.Secret, opts.Data)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	outcome := &result{ID: new("")}
	found := func(id *string, name string) { *outcome = result{id, name} }
	return swarmdata.Request{Options: opts.Options, Kind: swarmspec.Secret, Found: found}.Plan(ctx, task, outcome)
}
