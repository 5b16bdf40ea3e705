package service

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

var objectName = regexp.MustCompile(`^[a-zA-Z0-9][\w.-]*$`)

// CheckName refuses what can be no service's name or id, and would be taken for another API path.
func CheckName(name string) error {
	if !objectName.MatchString(name) {
		return fmt.Errorf("%q is not a valid name for a service", name)
	}
	return nil
}

// Find returns the service with exactly this name or id, or nil.
// It also decodes the engine's reply into each of targets.
func Find(ctx context.Context, engine *docker.Client, name string, targets ...any) (*swarm.Service, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	var service swarm.Service
	found, err := engine.Find(ctx, "/services/"+name, append(targets, &service)...)
	// Failing a name, the engine looks for ids that start with it.
	if err != nil && !docker.IsAmbiguous(err) {
		return nil, fmt.Errorf("reading service %s: %w", name, err)
	}
	if !found || service.ID != name && !strings.EqualFold(service.Spec.Name, name) {
		return nil, nil
	}
	return &service, nil
}

// List returns the services that a query selects, by name. It also decodes the engine's reply into each of targets.
func List(ctx context.Context, engine *docker.Client, query url.Values, targets ...any) (services []swarm.Service, err error) {
	if err := engine.Get(ctx, "/services", query, append(targets, &services)...); err != nil {
		return nil, fmt.Errorf("listing services: %w", err)
	}
	slices.SortFunc(services, func(a, b swarm.Service) int { return strings.Compare(a.Spec.Name, b.Spec.Name) })
	return services, nil
}

// NetworkIDs returns the ids by which services know these networks, given by
// name or id. It leaves out those that do not exist.
func NetworkIDs(ctx context.Context, engine *docker.Client, names []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(names) == 0 {
		return ids, nil
	}
	networks, err := engine.ListNetworks(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		for _, found := range networks {
			if found.Name != name && found.ID != name || found.Scope != "swarm" && ids[name] != "" {
				continue
			}
			if found.Scope != "swarm" { // Swarm has its own ids for host and bridge.
				err := engine.Get(ctx, "/networks/"+found.Name, url.Values{"scope": {"swarm"}}, &found)
				if docker.IgnoreNotFound(err) != nil {
					return nil, fmt.Errorf("reading network %s: %w", name, err)
				}
			}
			ids[name] = found.ID
		}
	}
	return ids, nil
}

// TasksOf returns a service's tasks as the engine sends them, newest first. A nil service has none.
func TasksOf(ctx context.Context, engine *docker.Client, service *swarm.Service) (tasks []docker.Doc, err error) {
	if service != nil {
		tasks, err = listTasksAs[docker.Doc](ctx, engine, service.ID)
	}
	created := func(task docker.Doc) time.Time {
		when, _ := time.Parse(time.RFC3339Nano, fmt.Sprint(task["CreatedAt"]))
		return when
	}
	slices.SortFunc(tasks, func(a, b docker.Doc) int { return created(b).Compare(created(a)) })
	return append([]docker.Doc{}, tasks...), err
}

// ListTasks returns the tasks that Swarm remembers of a service.
func ListTasks(ctx context.Context, engine *docker.Client, serviceID string) ([]swarm.Task, error) {
	return listTasksAs[swarm.Task](ctx, engine, serviceID)
}

func listTasksAs[T any](ctx context.Context, engine *docker.Client, serviceID string) (tasks []T, err error) {
	if err := engine.Get(ctx, "/tasks", docker.Filter("service", serviceID), &tasks); docker.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("listing tasks: %w", err)
	}
	return tasks, nil
}

// InStack returns the query that narrows a list to the objects of one stack.
func InStack(name string) url.Values { return docker.Filter("label", swarmspec.StackLabel+"="+name) }
