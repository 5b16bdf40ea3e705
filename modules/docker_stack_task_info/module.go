// List the tasks of a Docker stack.
//
// Run it on a manager, or point `docker_host` at one. It does not need the
// docker program. It fails if the stack has no tasks.
package dockerstacktaskinfo

import (
	"cmp"
	"context"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"
	"github.com/docker/go-units"
	"github.com/fvbommel/sortorder"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

// Module is docker_stack_task_info.
var Module = ansible.Module[options]{Name: "docker_stack_task_info", Validate: validate, Plan: plan}

type options struct {
	// Name of the stack.
	Name string `arg:"name,required"`

	docker.StackConnection
}

type result struct {
	// The tasks that Swarm remembers, by name and then newest first.
	Results []row `json:"results" failure:"keep"`

	docker.StackOutput
}

type row struct {
	// The task's short id.
	ID string `json:"ID"`
	// The service's name, a dot, and the slot or, in a global service, the node's id.
	Name string `json:"Name"`
	// The image, without its digest if it has a tag.
	Image string `json:"Image"`
	// The node's name; empty until the task has one.
	Node string `json:"Node"`
	// The state that Swarm wants, such as `Running` or `Shutdown`.
	DesiredState string `json:"DesiredState"`
	// The state and its age, such as `Running 2 minutes ago`.
	CurrentState string `json:"CurrentState"`
	// Why the task failed or waits, in double quotes; otherwise empty.
	Error string `json:"Error"`
	// The ports published in host mode, such as `*:8080->80/tcp`.
	Ports string `json:"Ports"`

	created time.Time
}

func validate(_ *ansible.Task, opts *options) error {
	return docker.NotEmpty("name", opts.Name)
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	engine, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	rows, err := list(ctx, engine, opts.Name)
	if err := docker.StackFailure(task, err); err != nil {
		return nil, fmt.Errorf("listing the tasks of stack %s: %w", opts.Name, err)
	}
	if len(rows) == 0 {
		rows, err = []row{}, task.Unmet(fmt.Errorf("nothing found in stack: %s", opts.Name))
	}
	return &ansible.Plan{Result: &result{rows, docker.PrintStackItems(rows)}}, err
}

func list(ctx context.Context, engine *docker.Client, stack string) (rows []row, err error) {
	var tasks []swarm.Task
	if err := engine.Get(ctx, "/tasks", swarmservice.InStack(stack), &tasks); err != nil || len(tasks) == 0 {
		return nil, err
	}
	names, err := readNames(ctx, engine, stack)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		rows = append(rows, describe(task, names, wait.Now(ctx)))
	}
	sort.SliceStable(rows, func(i, j int) bool {
		if rows[i].Name == rows[j].Name {
			return rows[i].created.After(rows[j].created)
		}
		return sortorder.NaturalLess(rows[i].Name, rows[j].Name)
	})
	return rows, nil
}

// readNames returns the names of the stack's services and of the nodes, by id.
func readNames(ctx context.Context, engine *docker.Client, stack string) (map[string]string, error) {
	services, err := swarmservice.List(ctx, engine, swarmservice.InStack(stack))
	if err != nil {
		return nil, err
	}
	var nodes []swarm.Node
	if err := engine.Get(ctx, "/nodes", nil, &nodes); err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, service := range services {
		names[service.ID] = service.Spec.Name
	}
	for _, node := range nodes {
		names[node.ID] = cmp.Or(node.Spec.Name, node.Description.Hostname)
	}
	return names, nil
}

func describe(task swarm.Task, names map[string]string, now time.Time) row {
	replica := task.NodeID
	if task.Slot != 0 {
		replica = strconv.Itoa(task.Slot)
	}
	described := row{
		ID:           task.ID[:min(len(task.ID), docker.ShortID)],
		Name:         cmp.Or(names[task.ServiceID], task.ServiceID) + "." + replica,
		Image:        swarmspec.Image(swarm.ServiceSpec{TaskTemplate: task.Spec}),
		Node:         cmp.Or(names[task.NodeID], task.NodeID),
		DesiredState: capital(task.DesiredState),
		CurrentState: capital(task.Status.State) + " " + strings.ToLower(units.HumanDuration(now.Sub(task.Status.Timestamp))) + " ago",
		created:      task.CreatedAt,
	}
	if tagged, _, _ := strings.Cut(described.Image, "@"); strings.LastIndex(tagged, ":") > strings.LastIndex(tagged, "/") {
		described.Image = tagged
	}
	if task.Status.Err != "" {
		described.Error = `"` + task.Status.Err + `"`
	}
	var ports []string
	for _, port := range task.Status.PortStatus.Ports {
		ports = append(ports, fmt.Sprintf("*:%d->%d/%s", port.PublishedPort, port.TargetPort, port.Protocol))
	}
	described.Ports = strings.Join(ports, ",")
	return described
}

func capital(state swarm.TaskState) string {
	first := min(len(state), 1)
	return strings.ToUpper(string(state[:first])) + string(state[first:])
}
