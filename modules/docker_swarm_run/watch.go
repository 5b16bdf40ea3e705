package dockerswarmrun

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// await waits for the command to end, and fails with the cause unless that is with 0.
func (r *run) await(ctx context.Context) error {
	poll := wait.Poll{Timeout: wait.Seconds(r.WaitTimeout), MaxPause: 500 * time.Millisecond}
	report, err := rollout.Target{Name: "the command like " + r.LikeService, Poll: poll, Observe: r.observe}.Watch(ctx, r.Task)
	if report != nil && report.LogsFrom != nil {
		r.result.ExitCode = report.LogsFrom.ExitCode
	}
	return err
}

func (r *run) observe(ctx context.Context) (verdict rollout.Verdict, err error) {
	service, err := swarmservice.Find(ctx, r.Engine, cmp.Or(r.ID, r.Wanted.Name))
	if err != nil {
		return verdict, err
	}
	if service == nil {
		return rollout.Verdict{State: rollout.Failed, Cause: "someone else removed service " + r.Wanted.Name + ", which ran it"}, nil
	}
	tasks, err := swarmservice.ListTasks(ctx, r.Engine, service.ID)
	if err != nil {
		return verdict, err
	}
	now := r.Engine.Now(ctx)
	seen := judge.Observation{Service: *service, Nodes: r.nodes, Now: now, Steady: now.Sub(service.CreatedAt)}
	for _, task := range tasks {
		if r.last.ID == "" || r.last.ID == task.ID {
			r.last = task
		}
		seen.Runs = append(seen.Runs, judge.Run{Task: task, Container: r.inspect(ctx, task)})
	}
	verdict = judge.Service(judge.Goal{Spec: r.Wanted, Action: swarmspec.Create}, seen).Verdict
	switch isTakenAway := judge.IsStopping(r.last) || r.last.Status.State == swarm.TaskStateShutdown; {
	case len(verdict.FailedTasks) > 0: // There is no second try to wait for.
		verdict.State, verdict.Cause = rollout.Failed, verdict.FailedTasks[0].Reason
	case verdict.State == rollout.InProgress && isTakenAway:
		return r.takenAway(ctx)
	}
	return verdict, nil
}

// takenAway is the verdict on a task that Swarm has given up, and does not replace.
func (r *run) takenAway(ctx context.Context) (rollout.Verdict, error) {
	err := r.readNodes(ctx)
	node, fate := r.nodes[r.last.NodeID], "stopped it"
	switch {
	case judge.IsLost(r.last, r.nodes):
		fate = "is down"
	case node.Spec.Availability == swarm.NodeAvailabilityDrain:
		fate = "was drained"
	}
	cause := fmt.Sprintf("node %s %s; the command may have done some or all of its work, and is not started again", cmp.Or(node.Description.Hostname, r.last.NodeID), fate)
	return rollout.Verdict{State: rollout.Failed, Cause: cause}, err
}

// inspect returns what the engine knows of a failed container, or nil if that is on another node.
func (r *run) inspect(ctx context.Context, task swarm.Task) (found *judge.Inspection) {
	id := swarmspec.OrZero(task.Status.ContainerStatus).ContainerID
	if task.Status.State != swarm.TaskStateFailed || id == "" || r.Engine.Get(ctx, "/containers/"+id+"/json", nil, &found) != nil {
		return nil
	}
	return found
}
