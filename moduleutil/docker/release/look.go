package release

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// view is one look at some services, by id.
type view struct {
	services map[string]swarm.Service
	tasks    map[string][]swarm.Task
	// nodes is nil when no verdict depends on them.
	nodes map[string]swarm.Node
}

// look reads the services before their tasks, so that the tasks explain whatever a service's status says.
func (s *Stack) look(ctx context.Context) (seen view, err error) {
	if seen.services, err = s.services(ctx); err != nil {
		return seen, err
	}
	return s.lookAtTasks(ctx, seen.services)
}

// asRead returns the services as the plan has read them.
func (s *Stack) asRead() map[string]swarm.Service {
	byID := map[string]swarm.Service{}
	for _, c := range slices.Concat(s.changes, s.others) {
		if c.Current != nil {
			byID[c.ID] = *c.Current
		}
	}
	return byID
}

func (s *Stack) lookAtTasks(ctx context.Context, services map[string]swarm.Service) (seen view, err error) {
	seen.services = services
	if seen.tasks, err = s.tasks(ctx); err != nil {
		return seen, err
	}
	needsNodes := false
	for _, service := range seen.services {
		needsNodes = needsNodes || swarmspec.IsGlobal(service.Spec)
	}
	for id, tasks := range seen.tasks {
		_, exists := seen.services[id]
		needsNodes = needsNodes || !exists || slices.ContainsFunc(tasks, judge.IsStopping)
	}
	if needsNodes {
		seen.nodes, err = listNodes(ctx, s.Engine)
	}
	return seen, err
}

func (s *Stack) services(ctx context.Context) (map[string]swarm.Service, error) {
	byID := map[string]swarm.Service{}
	if s.isLone {
		service, err := swarmservice.Find(ctx, s.Engine, s.changes[0].ID)
		if service != nil {
			byID[service.ID] = *service
		}
		return byID, err
	}
	services, err := swarmservice.List(ctx, s.Engine, swarmservice.InStack(s.Name))
	for _, service := range services {
		byID[service.ID] = service
	}
	return byID, err
}

func (s *Stack) tasks(ctx context.Context) (map[string][]swarm.Task, error) {
	if s.isLone {
		tasks, err := swarmservice.ListTasks(ctx, s.Engine, s.changes[0].ID)
		return map[string][]swarm.Task{s.changes[0].ID: tasks}, err
	}
	var tasks []swarm.Task
	if err := s.Engine.Get(ctx, "/tasks", swarmservice.InStack(s.Name), &tasks); err != nil {
		return nil, fmt.Errorf("listing tasks: %w", err)
	}
	byService := map[string][]swarm.Task{}
	for _, task := range tasks {
		byService[task.ServiceID] = append(byService[task.ServiceID], task)
	}
	return byService, nil
}

// live counts the tasks of a removed service that have not stopped.
func (v view) live(serviceID string) (count int) {
	for _, task := range v.tasks[serviceID] {
		if !judge.HasEnded(task) && !judge.IsLost(task, v.nodes) {
			count++
		}
	}
	return count
}

func listNodes(ctx context.Context, engine *docker.Client) (map[string]swarm.Node, error) {
	var nodes []swarm.Node
	if err := engine.Get(ctx, "/nodes", nil, &nodes); err != nil {
		return nil, fmt.Errorf("listing nodes: %w", err)
	}
	byID := map[string]swarm.Node{}
	for _, node := range nodes {
		byID[node.ID] = node
	}
	return byID, nil
}

// stillRunning counts how many of a removed service's tasks have not stopped.
func stillRunning(ctx context.Context, engine *docker.Client, tasks []swarm.Task) (count int, err error) {
	var ids []string
	for _, task := range tasks {
		if !judge.HasEnded(task) {
			ids = append(ids, task.ID)
		}
	}
	var left []swarm.Task
	for batch := range slices.Chunk(ids, 100) {
		var found []swarm.Task
		if err := engine.Get(ctx, "/tasks", docker.Filter("id", batch...), &found); err != nil {
			return 0, fmt.Errorf("listing tasks: %w", err)
		}
		left = append(left, slices.DeleteFunc(found, judge.HasEnded)...)
	}
	if len(left) == 0 {
		return 0, nil
	}
	nodes, err := listNodes(ctx, engine)
	return len(slices.DeleteFunc(left, func(task swarm.Task) bool { return judge.IsLost(task, nodes) })), err
}

func (s *Stack) logs(ctx context.Context, ended rollout.FailedTask) ([]string, error) {
	for _, change := range s.changes {
		if change.history == nil {
			continue
		}
		if r, found := change.history.runs[ended.ID]; found && ended.Container != "" {
			return swarmservice.ReadLog(ctx, s.Engine, "/tasks/"+r.ID, r.Spec, url.Values{"tail": {strconv.Itoa(rollout.LogLines)}})
		}
	}
	return nil, nil
}
