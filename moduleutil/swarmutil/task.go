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
	killed = 137

	// What Docker does where a health check is silent.
	defaultProbeInterval = 30 * time.Second
	defaultProbeRetries  = 3
)

// A run is a task, with what else has been learnt of it.
type run struct {
	swarm.Task
	// container is nil unless the task has ended and its container is on this node.
	container *inspection
	// before is its state before the write; empty for a later task.
	before swarm.TaskState
	// began is when it was seen to start, on its node's clock.
	began time.Time
	// up is since when it has been running.
	up time.Time
	// excused marks an exit while another service of the stack was starting.
	excused bool
}

// inspection is what the engine knows of a container, which is more than Swarm records.
type inspection struct {
	State  container.State
	Config struct{ Healthcheck *container.HealthConfig }
}

func isOver(state swarm.TaskState) bool {
	return slices.Contains([]swarm.TaskState{
		swarm.TaskStateComplete, swarm.TaskStateShutdown, swarm.TaskStateFailed,
		swarm.TaskStateRejected, swarm.TaskStateRemove, swarm.TaskStateOrphaned,
	}, state)
}

func hasEnded(task swarm.Task) bool { return isOver(task.Status.State) }

func isStopping(task swarm.Task) bool {
	return !hasEnded(task) && (task.DesiredState == swarm.TaskStateShutdown || task.DesiredState == swarm.TaskStateRemove)
}

// isLost reports whether no node is there to say that a task has stopped.
func isLost(task swarm.Task, nodes map[string]swarm.Node) bool {
	return nodes[task.NodeID].Status.State != swarm.NodeStateReady
}

func (r run) isRunning() bool { return r.Status.State == swarm.TaskStateRunning }

// exited reports whether the task ended without Swarm's manager having told it to.
func (r run) exited() bool {
	return slices.Contains([]swarm.TaskState{swarm.TaskStateComplete, swarm.TaskStateFailed, swarm.TaskStateRejected}, r.Status.State)
}

// wasSurelyStarted tells a task that Swarm stopped from a restart that was still waiting for its delay to pass.
func (r run) wasSurelyStarted() bool {
	restart := restartPolicy(swarm.ServiceSpec{TaskTemplate: r.Spec})
	return restart.Condition == swarm.RestartPolicyConditionNone || r.Status.Timestamp.Sub(r.CreatedAt) > *restart.Delay+time.Second
}

// wasCancelled reports whether the engine dropped the task, which says nothing about its version.
func (r run) wasCancelled() bool { return meansCancelled(r.Status.Err) }

// endedWell reports whether the container ended by itself with 0. Swarm also says complete
// of one that it stopped for ill health, if that exits 0 on SIGTERM as most servers do.
func (r run) endedWell(stated kind) bool {
	if r.Status.State != swarm.TaskStateComplete {
		return false
	}
	if r.container == nil {
		return stated.finishes() || !r.mayHaveBeenUnhealthy()
	}
	return !r.wasUnhealthy()
}

// wasUnhealthy goes by the failed probes: Docker calls every stopped container unhealthy.
func (r run) wasUnhealthy() bool {
	if meansUnhealthy(r.Status.Err) {
		return true
	}
	if r.container == nil || r.container.State.Health == nil || r.container.Config.Healthcheck == nil {
		return false
	}
	health := r.container.State.Health
	streak := health.FailingStreak
	if probes := health.Log; len(probes) > 0 && probes[len(probes)-1].ExitCode == killed { // It died with the container.
		streak--
	}
	return streak >= cmp.Or(r.container.Config.Healthcheck.Retries, defaultProbeRetries)
}

// mayHaveBeenUnhealthy is for a container that cannot be inspected: it lived long enough to fail its health check.
func (r run) mayHaveBeenUnhealthy() bool {
	if r.container != nil || r.Spec.ContainerSpec == nil {
		return false
	}
	check := r.Spec.ContainerSpec.Healthcheck
	if check == nil || slices.Equal(check.Test, []string{"NONE"}) {
		return false
	}
	probes := cmp.Or(check.Interval, defaultProbeInterval) * time.Duration(cmp.Or(check.Retries, defaultProbeRetries))
	return r.lifetime() >= max(probes, check.StartPeriod)
}

// lifetime returns how long an ended task's container ran; where that is not known, no less.
func (r run) lifetime() time.Duration {
	if r.container == nil && r.Status.State == swarm.TaskStateRejected {
		return 0
	}
	if r.container == nil {
		return r.Status.Timestamp.Sub(cmp.Or(r.began, r.CreatedAt))
	}
	started, _ := time.Parse(time.RFC3339Nano, r.container.State.StartedAt)
	finished, _ := time.Parse(time.RFC3339Nano, r.container.State.FinishedAt)
	if started.IsZero() {
		return 0
	}
	return finished.Sub(started)
}

// describe says in plain words how a task ended.
func (r run) describe() rollout.FailedTask {
	ended := rollout.FailedTask{ID: r.ID}
	if status := r.Status.ContainerStatus; status != nil && status.ContainerID != "" {
		ended.Container, ended.ExitCode = status.ContainerID, &status.ExitCode
	}
	switch said := r.Status.Err; {
	case meansNoSuchImage(said):
		image, _, _ := strings.Cut(Image(swarm.ServiceSpec{TaskTemplate: r.Spec}), "@")
		ended.Reason = "the image " + image + " cannot be pulled: it does not exist, or the node may not read it"
	case r.wasUnhealthy():
		ended.Reason = "the health check fails" + r.lastProbe()
	case r.Status.State == swarm.TaskStateComplete && r.mayHaveBeenUnhealthy():
		ended.Reason = "the container ended with exit code 0, most likely stopped by its health check " +
			"(if it is meant to end, give the service the label " + kindLabel + "=" + string(oneShot) + ")"
	case r.container != nil && r.container.State.OOMKilled:
		ended.Reason = fmt.Sprintf("the container ran out of memory (exit code %d)", r.container.State.ExitCode)
	case ended.ExitCode == nil || said != "" && !meansExit(said):
		ended.Reason, ended.ExitCode = "the container cannot start: "+cmp.Or(said, r.Status.Message), nil
	case *ended.ExitCode == killed:
		ended.Reason = "the container was killed (exit code 137), most likely for running out of memory"
	default:
		ended.Reason = fmt.Sprintf("the container ended with exit code %d", *ended.ExitCode)
	}
	return ended
}

// lastProbe returns what the health check last printed. The probe of a container that is being stopped is often empty.
func (r run) lastProbe() string {
	if r.container == nil || r.container.State.Health == nil {
		return ""
	}
	for _, probe := range slices.Backward(r.container.State.Health.Log) {
		if output := strings.TrimSpace(probe.Output); output != "" {
			return fmt.Sprintf(" (%.200s)", output)
		}
	}
	return ""
}
