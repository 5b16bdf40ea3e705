package dockerswarminfo

import (
	"context"
	"encoding/json"
	"net/url"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
)

type lister struct {
	engine  *docker.Client
	verbose bool
}

func (l lister) list(ctx context.Context, kind string, query url.Values, summarize func(gjson.Result) docker.Doc) ([]docker.Doc, error) {
	var docs []docker.Doc
	var raw []json.RawMessage
	if err := l.engine.Get(ctx, "/"+kind, query, &docs, &raw); err != nil {
		return nil, swarmnode.Failure("listing "+kind, err)
	}
	if !l.verbose {
		for i, item := range raw {
			docs[i] = summarize(gjson.ParseBytes(item))
		}
	}
	return append([]docker.Doc{}, docs...), nil
}

// pick returns, under each key, the value at its path in item, or nil.
func pick(item gjson.Result, paths map[string]string) docker.Doc {
	summary := docker.Doc{"ID": item.Get("ID").Value()}
	for key, path := range paths {
		summary[key] = item.Get(path).Value()
	}
	return summary
}

func (l lister) nodes(ctx context.Context, filters map[string]any) ([]docker.Doc, error) {
	return l.list(ctx, "nodes", docker.NewFilters(filters).Query(), func(node gjson.Result) docker.Doc {
		summary := pick(node, map[string]string{
			"Hostname":      "Description.Hostname",
			"Status":        "Status.State",
			"Availability":  "Spec.Availability",
			"ManagerStatus": "ManagerStatus.Reachability",
			"EngineVersion": "Description.Engine.EngineVersion",
		})
		if node.Get("ManagerStatus.Leader").Bool() {
			summary["ManagerStatus"] = "Leader"
		}
		return summary
	})
}

func (l lister) services(ctx context.Context, filters map[string]any) ([]docker.Doc, error) {
	query := docker.NewFilters(filters).Query()
	if !l.verbose {
		query.Set("status", "true")
	}
	return l.list(ctx, "services", query, func(service gjson.Result) docker.Doc {
		summary := pick(service, map[string]string{
			"Name":     "Spec.Name",
			"Mode":     "Spec.Mode.@keys.0",
			"Replicas": "Spec.Mode.Replicated.Replicas",
			"Image":    "Spec.TaskTemplate.ContainerSpec.Image",
			"Ports":    "Spec.EndpointSpec.Ports",
		})
		if summary["Replicas"] == nil {
			summary["Replicas"] = service.Get("ServiceStatus.DesiredTasks").Value()
		}
		if summary["Ports"] == nil {
			summary["Ports"] = []any{}
		}
		return summary
	})
}

func (l lister) tasks(ctx context.Context, filters map[string]any) ([]docker.Doc, error) {
	hostnames := map[string]any{}
	if !l.verbose {
		nodes, err := swarmnode.List(ctx, l.engine)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			hostnames[node.ID] = node.Description.Hostname
		}
	}
	return l.list(ctx, "tasks", docker.NewFilters(filters).Query(), func(task gjson.Result) docker.Doc {
		summary := pick(task, map[string]string{
			"ContainerID":  "Status.ContainerStatus.ContainerID",
			"Image":        "Spec.ContainerSpec.Image",
			"DesiredState": "DesiredState",
			"CurrentState": "Status.State",
			"Error":        "Status.Err",
		})
		summary["Node"] = hostnames[task.Get("NodeID").String()]
		return summary
	})
}
