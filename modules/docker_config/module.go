// Create, rotate and remove a Docker Swarm config.
//
// A config that another tool made, and that so lacks the label `ansible_key`, is
// not replaced for its content alone unless `force` is set. Services that use
// the config are moved to new content without ever lacking it.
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
var Module = ansible.Module[options]{Name: "docker_config", Plan: plan}

type options struct {
	// The config's content.
	Data *string `arg:"data"`
	// `golang` has Swarm expand the content as a template for each task.
	TemplateDriver string `arg:"template_driver" choices:"golang"`

	swarmdata.Options
}

func (options) Rules() argspec.Rules { return swarmdata.DataRules() }

func (o options) Resource() string { return "config " + strings.ToLower(o.Name) }

type result struct {
	// Id of the config. It is null in check mode for a config yet to be made.
	ID *string `json:"config_id" returned:"with state=present" failure:"keep"`
	// Name of the config, with its version under `rolling_versions`.
	Name string `json:"config_name" returned:"with state=present" failure:"keep"`
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	var outcome *result
	request := swarmdata.Request{Options: opts.Options, Kind: swarmspec.Config, Data: opts.Data, TemplateDriver: opts.TemplateDriver}
	request.Found = func(id *string, name string) { outcome = &result{id, name} }
	return request.Plan(ctx, task, &outcome)
}
