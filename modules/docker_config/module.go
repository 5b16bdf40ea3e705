// Create, rotate and remove a Docker Swarm config.
//
// Services that use the config are moved to new content without ever lacking it.
package dockerconfig

import (
	"context"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	swarmdata "longshore.containers/moduleutil/docker/data"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Module is docker_config.
var Module = ansible.Module[options]{Name: "docker_config", Validate: validate, Plan: plan}

type options struct {
	// The config's content.
	Data *string `arg:"data"`
	// `golang` has Swarm expand the content as a template for each task, and `none` does not. Omitted, a config keeps what it has.
	TemplateDriver string `arg:"template_driver" choices:"golang,none"`

	swarmdata.Options
}

func (options) Rules() argspec.Rules { return swarmdata.ContentRules() }

func (o options) Resource() string { return "config " + strings.ToLower(o.Name) }

type result struct {
	// Id of the config. It is null in check mode for a config yet to be made.
	ID *string `json:"config_id" returned:"with state=present" failure:"keep"`
	// Name of the config, with its version under `rolling_versions`.
	Name string `json:"config_name" returned:"with state=present" failure:"keep"`
}

func validate(task *ansible.Task, opts *options) error {
	return opts.Validate(task, swarmspec.Config, opts.Data)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	var outcome *result
	request := swarmdata.Request{Options: opts.Options, Kind: swarmspec.Config, TemplateDriver: opts.TemplateDriver}
	request.Found = func(id *string, name string) { outcome = &result{id, name} }
	return request.Plan(ctx, task, &outcome)
}
