package swarmutil

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

const (
	// killed is the exit code after SIGKILL, which is how the kernel ends a container that is out of memory.
	killed    = 137
	unhealthy = "unhealthy container"
)

// replicaOf names what a task and its restarts have in common: a slot, or in a global service a node.
func replicaOf(task swarm.Task, spec swarm.ServiceSpec) string {
	if isGlobal(spec) {
		return task.NodeID
	}
	return fmt.Sprint(task.Slot)
}

func isOver(state swarm.TaskState) bool {
	return slices.Contains([]swarm.TaskState{
		swarm.TaskStateComplete, swarm.TaskStateShutdown, swarm.TaskStateFailed,
		swarm.TaskStateRejected, swarm.TaskStateRemove, swarm.TaskStateOrphaned,
	}, state)
}

func hasEnded(task swarm.Task) bool { return isOver(task.Status.State) }

func wasOver(g goal, task swarm.Task) bool { return isOver(g.earlier[task.ID]) }

func isStopping(task swarm.Task) bool {
	return !hasEnded(task) && (task.DesiredState == swarm.TaskStateShutdown || task.DesiredState == swarm.TaskStateRemove)
}

// hasFailed counts a clean exit too, where the task was meant to keep running.
func hasFailed(task swarm.Task, spec swarm.ServiceSpec) bool {
	if task.Status.State == swarm.TaskStateComplete {
		policy := spec.TaskTemplate.RestartPolicy
		return !IsJob(spec) && (policy == nil || cmp.Or(policy.Condition, swarm.RestartPolicyConditionAny) == swarm.RestartPolicyConditionAny)
	}
	return task.Status.State == swarm.TaskStateFailed || task.Status.State == swarm.TaskStateRejected
}

// isLost reports whether no node is there to say that a task has stopped.
func isLost(task swarm.Task, nodes map[string]swarm.Node) bool {
	return nodes[task.NodeID].Status.State != swarm.NodeStateReady
}

// isDue reports whether the replica of a failed task is still wanted.
func isDue(task swarm.Task, g goal, seen observation) bool {
	if isGlobal(g.spec) && (isLost(task, seen.nodes) || seen.nodes[task.NodeID].Spec.Availability != swarm.NodeAvailabilityActive) {
		return false
	}
	return task.DesiredState != swarm.TaskStateRemove && sameTask(task.Spec, g.spec.TaskTemplate)
}

// describe says in plain words why a task failed. state is nil if its container could not be inspected.
func describe(task swarm.Task, state *container.State) rollout.FailedTask {
	failed := rollout.FailedTask{ID: task.ID}
	if status := task.Status.ContainerStatus; status != nil && status.ContainerID != "" {
		failed.Container, failed.ExitCode = status.ContainerID, &status.ExitCode
	}
	switch said := task.Status.Err; {
	case strings.Contains(said, "No such image"):
		image, _, _ := strings.Cut(Image(swarm.ServiceSpec{TaskTemplate: task.Spec}), "@")
		failed.Reason = "the image " + image + " cannot be pulled: it does not exist, or the node may not read it"
	case strings.Contains(said, unhealthy):
		failed.Reason = "the health check fails" + lastProbe(state)
	case state != nil && state.OOMKilled:
		failed.Reason = fmt.Sprintf("the container ran out of memory (exit code %d)", state.ExitCode)
	case failed.ExitCode == nil || said != "" && !strings.Contains(said, "non-zero exit"):
		failed.Reason, failed.ExitCode = "the container cannot start: "+cmp.Or(said, task.Status.Message), nil
	case *failed.ExitCode == killed:
		failed.Reason = "the container was killed (exit code 137), most likely for running out of memory"
	default:
		failed.Reason = fmt.Sprintf("the container ended with exit code %d", *failed.ExitCode)
	}
	return failed
}

func lastProbe(state *container.State) string {
	if state == nil || state.Health == nil || len(state.Health.Log) == 0 {
		return ""
	}
	output := strings.TrimSpace(state.Health.Log[len(state.Health.Log)-1].Output)
	if output == "" {
		return ""
	}
	return fmt.Sprintf(" (%.200s)", output)
}

// events lists the last state of each task and of the update, oldest first. Swarm keeps no other record.
func events(seen observation) []string {
	var lines []string
	add := func(when time.Time, text string) {
		lines = append(lines, when.UTC().Format("2006-01-02T15:04:05.000Z ")+strings.TrimSuffix(text, ": "))
	}
	for _, task := range seen.tasks {
		add(task.Status.Timestamp, fmt.Sprintf("task %s is %s: %s", task.ID, task.Status.State, task.Status.Err))
	}
	if update := seen.service.UpdateStatus; update != nil {
		add(seen.service.UpdatedAt, update.Message)
	}
	slices.Sort(lines)
	return lines
}
