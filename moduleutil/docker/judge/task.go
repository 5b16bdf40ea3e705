package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

const (
	// killed is the exit code after SIGKILL, which is how the kernel ends a container that is out of memory.
	killed = 137

	// What Docker does where a health check is silent.
	defaultProbeInterval = 30 * time.Second
	defaultProbeRetries  = 3
)

// A Run is a task, with what else has been learnt of it.
type Run struct {
	swarm.Task
	// Container is nil unless the task has ended and its container is on this node.
	Container *Inspection
	// Before is its state before the write; empty for a later task.
	Before swarm.TaskState
	// Began is when it was seen to start, on its node's clock.
	Began time.Time
	// Up is since when it has been running.
	Up time.Time
	// Excused marks an exit while another service of the stack was starting.
	Excused bool
	// Answer is what the engine has just said of a running task's container, if it was asked.
	Answer Answer
}

// Answer is the engine's word on a container that Swarm lists as running.
type Answer string

// The answers.
const (
	Alive     Answer = "alive"
	Gone      Answer = "gone"
	Elsewhere Answer = "elsewhere"
)

// AnswerOf reads the inspection of a task's container, which is nil if that is on another node.
func AnswerOf(r Run, found *Inspection) Answer {
	switch r.Container = found; {
	case found == nil:
		return Elsewhere
	case !found.State.Running || r.wasUnhealthy():
		return Gone
	}
	return Alive
}

// Inspection is what the engine knows of a container, which is more than Swarm records.
type Inspection struct {
	State  container.State
	Config struct{ Healthcheck *container.HealthConfig }
}

// IsOver reports whether a state is one in which a task has ended.
func IsOver(state swarm.TaskState) bool {
	return slices.Contains([]swarm.TaskState{
		swarm.TaskStateComplete, swarm.TaskStateShutdown, swarm.TaskStateFailed,
		swarm.TaskStateRejected, swarm.TaskStateRemove, swarm.TaskStateOrphaned,
	}, state)
}

// HasEnded reports whether a task has ended, in any way.
func HasEnded(task swarm.Task) bool { return IsOver(task.Status.State) }

// IsStopping reports whether a task has been told to stop, and has yet to.
func IsStopping(task swarm.Task) bool {
	return !HasEnded(task) && (task.DesiredState == swarm.TaskStateShutdown || task.DesiredState == swarm.TaskStateRemove)
}

// IsLost reports whether no node is there to say that a task has stopped.
func IsLost(task swarm.Task, nodes map[string]swarm.Node) bool {
	return nodes[task.NodeID].Status.State != swarm.NodeStateReady
}

// IsRunning reports whether Swarm lists the task as running.
func (r Run) IsRunning() bool { return r.Status.State == swarm.TaskStateRunning }

// Exited reports whether the task ended without Swarm's manager having told it to.
func (r Run) Exited() bool {
	return slices.Contains([]swarm.TaskState{swarm.TaskStateComplete, swarm.TaskStateFailed, swarm.TaskStateRejected}, r.Status.State)
}

// ranUntilStopped reports whether the task runs, or did until Swarm stopped it. A restart that was still waiting for its delay did not.
func (r Run) ranUntilStopped() bool {
	if r.Status.State != swarm.TaskStateShutdown || r.Status.ContainerStatus == nil {
		return r.IsRunning()
	}
	restart := swarmspec.RestartPolicy(swarm.ServiceSpec{TaskTemplate: r.Spec})
	return *restart.Delay < longDelay || r.Status.Timestamp.Sub(r.CreatedAt) > *restart.Delay+time.Second
}

// wasCancelled reports whether the engine dropped the task, which says nothing about its version.
func (r Run) wasCancelled() bool { return meansCancelled(r.Status.Err) }

// endedWell reports whether the container ended by itself with 0. Swarm also says complete
// of one that it stopped for ill health, if that exits 0 on SIGTERM as most servers do.
func (r Run) endedWell(stated Kind) bool {
	if r.Status.State != swarm.TaskStateComplete {
		return false
	}
	if r.Container == nil {
		return stated.Finishes() || !r.mayHaveBeenUnhealthy()
	}
	return !r.wasUnhealthy()
}

// wasUnhealthy goes by the failed probes: Docker calls every stopped container unhealthy.
func (r Run) wasUnhealthy() bool {
	if meansUnhealthy(r.Status.Err) {
		return true
	}
	if r.Container == nil || r.Container.State.Health == nil || r.Container.Config.Healthcheck == nil {
		return false
	}
	health := r.Container.State.Health
	streak := health.FailingStreak
	if probes := health.Log; len(probes) > 0 && probes[len(probes)-1].ExitCode == killed { // It died with the container.
		streak--
	}
	return streak >= cmp.Or(r.Container.Config.Healthcheck.Retries, defaultProbeRetries)
}

// mayHaveBeenUnhealthy is for a container that cannot be inspected: it lived long enough to fail its health check.
func (r Run) mayHaveBeenUnhealthy() bool {
	if r.Container != nil || r.Spec.ContainerSpec == nil {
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
func (r Run) lifetime() time.Duration {
	if r.Container == nil && r.Status.State == swarm.TaskStateRejected {
		return 0
	}
	if r.Container == nil {
		return r.Status.Timestamp.Sub(cmp.Or(r.Began, r.CreatedAt))
	}
	started, _ := time.Parse(time.RFC3339Nano, r.Container.State.StartedAt)
	finished, _ := time.Parse(time.RFC3339Nano, r.Container.State.FinishedAt)
	if started.IsZero() {
		return 0
	}
	return finished.Sub(started)
}

// describe says in plain words how a task ended.
func (r Run) describe() rollout.FailedTask {
	ended := rollout.FailedTask{ID: r.ID}
	if status := r.Status.ContainerStatus; status != nil && status.ContainerID != "" {
		ended.Container, ended.ExitCode = status.ContainerID, &status.ExitCode
	}
	switch said := r.Status.Err; {
	case meansNoSuchImage(said):
		image, _, _ := strings.Cut(swarmspec.Image(swarm.ServiceSpec{TaskTemplate: r.Spec}), "@")
		ended.Reason = "the image " + image + " cannot be pulled: it does not exist, or the node may not read it"
	case r.wasUnhealthy():
		ended.Reason = "the health check fails" + r.lastProbe()
	case r.Status.State == swarm.TaskStateComplete && r.mayHaveBeenUnhealthy():
		ended.Reason = "the container ended with exit code 0, most likely stopped by its health check " +
			"(if it is meant to end, give the service the label " + KindLabel + "=" + string(OneShot) + ")"
	case r.Container != nil && r.Container.State.OOMKilled:
		ended.Reason = fmt.Sprintf("the container ran out of memory (exit code %d)", r.Container.State.ExitCode)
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
func (r Run) lastProbe() string {
	if r.Container == nil || r.Container.State.Health == nil {
		return ""
	}
	for _, probe := range slices.Backward(r.Container.State.Health.Log) {
		if output := strings.TrimSpace(probe.Output); output != "" {
			return fmt.Sprintf(" (%.200s)", output)
		}
	}
	return ""
}
