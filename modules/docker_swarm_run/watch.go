package dockerswarmrun

import (
	"cmp"
	"context"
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
	goal := judge.Goal{Spec: r.Wanted, Action: swarmspec.Create}
	judged := judge.Service(goal, seen)
	switch {
	case len(judged.FailedTasks) > 0: // There is no second try to wait for.
		judged.State, judged.Cause = rollout.Failed, judged.FailedTasks[0].Reason
	case len(judged.TakenAway) > 0: // The nodes as they are now say why.
		err = r.readNodes(ctx)
		seen.Nodes = r.nodes
		judged = judge.Service(goal, seen)
	}
	return judged.Verdict, err
}

// inspect returns what the engine knows of a failed container, or nil if that is on another node.
func (r *run) inspect(ctx context.Context, task swarm.Task) (found *judge.Inspection) {
	id := swarmspec.OrZero(task.Status.ContainerStatus).ContainerID
	if task.Status.State != swarm.TaskStateFailed || id == "" || r.Engine.Get(ctx, "/containers/"+id+"/json", nil, &found) != nil {
		return nil
	}
	return found
}
