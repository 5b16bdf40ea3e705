package swarmutil

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

const (
	// settle is how long new tasks must stay up: one that exits at once is "running" for a moment.
	settle = 600 * time.Millisecond
	// patience is how long a task may find no node: other tasks may be about to make room.
	patience = 10 * time.Second
	// recent is how long after a failure a running task is still suspect.
	recent = time.Minute
)

// goal is what a rollout is to reach.
type goal struct {
	spec swarm.ServiceSpec
	// written is false when the service was found as wanted.
	written     bool
	rollingBack bool
	// after is the version that the write replaced; a read that shows no later one is stale.
	after uint64
	// earlier holds the state of each task before the write.
	earlier map[string]swarm.TaskState
	// replacesAll is set for a change that restarts tasks but does not show in their specs.
	replacesAll bool
}

// observation is one look at a service.
type observation struct {
	service swarm.Service
	tasks   []swarm.Task
	// nodes is nil when no verdict depends on them.
	nodes map[string]swarm.Node
	// containers holds, by task, the state of failed containers that could be inspected.
	containers map[string]*container.State
	// predecessors is how many tasks of the service that this one replaced still run.
	predecessors int
	now          time.Time
	// steady is how long the live tasks have been as they are.
	steady time.Duration
}

// tally is a service's tasks, counted against a goal.
type tally struct {
	wanted, running, completed, starting, old int
	// started counts those of running that did not run before the write.
	started int
	// stopping counts those of old that have been told to stop.
	stopping int
	// failed are the goal's failed tasks, newest first.
	failed []swarm.Task
	// streak is the most failures that one replica has had since the write.
	streak int
	// abandoned counts the replicas that failed and that Swarm does not restart.
	abandoned int
	// unplaced is the scheduler's reason for a task that has no node.
	unplaced string
}

// judge says how a rollout stands.
func judge(g goal, seen observation) rollout.Verdict {
	if seen.service.Version.Index <= g.after {
		return rollout.Verdict{State: rollout.InProgress, Progress: "the update not visible yet"}
	}
	t := count(g, seen)
	verdict := rollout.Verdict{Progress: t.progress(IsJob(g.spec)), Cause: t.unplaced, Events: events(seen)}
	for _, task := range t.failed {
		if !wasOver(g, task) || t.running+t.completed < t.wanted {
			verdict.FailedTasks = append(verdict.FailedTasks, describe(task, seen.containers[task.ID]))
		}
	}
	if len(verdict.FailedTasks) > 0 {
		verdict.Cause = cmp.Or(verdict.Cause, verdict.FailedTasks[0].Reason)
	}
	var consequence string
	verdict.State, consequence = t.decide(g, seen)
	if verdict.Cause == "" || consequence == "" {
		verdict.Cause += consequence
	} else {
		verdict.Cause += "; " + consequence
	}
	return verdict
}

func (t tally) decide(g goal, seen observation) (state rollout.State, consequence string) {
	var update swarm.UpdateState
	if seen.service.UpdateStatus != nil && !IsJob(g.spec) {
		update = seen.service.UpdateStatus.State
	}
	actual := seen.service.Spec
	rolledBack := strings.HasPrefix(string(update), "rollback_")
	superseded := !sameTask(actual.TaskTemplate, g.spec.TaskTemplate) || !samePorts(actual, g.spec)
	paused := update == swarm.UpdateStatePaused || update == swarm.UpdateStateRollbackPaused
	busy := update == swarm.UpdateStateUpdating || update == swarm.UpdateStateRollbackStarted
	nowhere := t.wanted == 0 && isGlobal(actual)
	reached := t.running+t.completed == t.wanted && t.starting+t.old == 0 && !nowhere
	if IsJob(actual) {
		reached = t.completed >= t.wanted && t.old == 0 && !nowhere
	}
	switch {
	case rolledBack && (superseded || g.written && !g.rollingBack):
		return rollout.RolledBack, "Swarm rolled the update back"
	case superseded:
		return rollout.Failed, "someone else changed the service"
	case paused && (g.written || !reached):
		return rollout.Failed, "Swarm paused the update"
	case reached && !busy && seen.steady >= t.proof(g, seen.now):
		return rollout.Completed, ""
	case t.streak >= rollout.GiveUpAfter:
		return rollout.Failed, fmt.Sprintf("it failed %d times", t.streak)
	case t.abandoned > 0:
		return rollout.Failed, "Swarm does not restart it"
	case nowhere && t.old == 0 && seen.steady >= patience:
		return rollout.Failed, "no node fits: none is active and meets the constraints"
	case t.unplaced != "" && t.stopping == 0 && seen.steady >= patience:
		return rollout.Failed, ""
	}
	return rollout.InProgress, ""
}

// proof returns how long the tasks must stay up before they count as running.
func (t tally) proof(g goal, now time.Time) time.Duration {
	var monitor time.Duration
	if g.spec.UpdateConfig != nil {
		monitor = g.spec.UpdateConfig.Monitor
	}
	switch {
	case t.running == 0:
		return 0
	case len(t.failed) > 0 && now.Sub(t.failed[0].Status.Timestamp) < recent:
		return max(monitor, defaultMonitor)
	case t.started == 0 && !g.written:
		return 0
	case t.started == 0 || g.rollingBack:
		return settle
	}
	return max(monitor, settle)
}

func count(g goal, seen observation) tally {
	t := tally{old: seen.predecessors, stopping: seen.predecessors}
	tasks := slices.SortedFunc(slices.Values(seen.tasks), func(a, b swarm.Task) int { return b.CreatedAt.Compare(a.CreatedAt) })
	current := g.matcher(seen.service)
	replicas, streaks := map[string]bool{}, map[string]int{}
	var givenUp int
	for _, task := range tasks {
		replica := replicaOf(task, g.spec)
		newest := !replicas[replica]
		switch {
		case isStopping(task):
			if !isLost(task, seen.nodes) {
				t.old, t.stopping = t.old+1, t.stopping+1
			}
			continue
		case !current(task):
			if !hasEnded(task) {
				t.old, replicas[replica] = t.old+1, true
			}
			continue
		case hasFailed(task, g.spec):
			t.failed = append(t.failed, task)
			if !wasOver(g, task) {
				streaks[replica]++
				t.streak = max(t.streak, streaks[replica])
			}
			if !newest || !isDue(task, g, seen) {
				continue
			}
			if task.DesiredState == swarm.TaskStateShutdown { // A restart would have come in the same transaction.
				givenUp++
			}
		case task.Status.State == swarm.TaskStateComplete && task.DesiredState != swarm.TaskStateRemove && (newest || IsJob(g.spec)):
			t.completed++
		case hasEnded(task):
			continue
		case task.Status.State == swarm.TaskStateRunning:
			t.running++
			if g.earlier[task.ID] != swarm.TaskStateRunning {
				t.started++
			}
		default:
			t.starting++
			if task.Status.State == swarm.TaskStatePending && task.Status.Err != "" && sameTask(task.Spec, g.spec.TaskTemplate) {
				t.unplaced = "no node fits: " + strings.TrimSuffix(strings.TrimPrefix(task.Status.Err, "no suitable node ("), ")")
			}
		}
		replicas[replica] = true
	}
	t.wanted = wantedCount(seen.service.Spec, len(replicas))
	t.abandoned = min(givenUp, t.wanted-t.running-t.completed-t.starting-t.old)
	return t
}

// matcher returns a test for the tasks that are what the goal wants.
func (g goal) matcher(service swarm.Service) func(swarm.Task) bool {
	wanted := Canonical(g.spec).TaskTemplate
	wanted.Placement = nil // A task stays through a change of placement if its node still fits.
	// Thousands of tasks share a few specs.
	matches := map[string]bool{}
	return func(task swarm.Task) bool {
		if service.JobStatus != nil && task.JobIteration != nil {
			return *task.JobIteration == service.JobStatus.JobIteration
		}
		_, existed := g.earlier[task.ID]
		task.Spec.Placement = nil
		key, _ := json.Marshal(task.Spec)
		if _, judged := matches[string(key)]; !judged {
			matches[string(key)] = sameTask(task.Spec, wanted)
		}
		return (!g.replacesAll || !existed) && matches[string(key)]
	}
}

func wantedCount(spec swarm.ServiceSpec, nodes int) int {
	switch mode := Canonical(spec).Mode; {
	case mode.Replicated != nil:
		return int(*mode.Replicated.Replicas)
	case mode.ReplicatedJob != nil:
		return int(*mode.ReplicatedJob.TotalCompletions)
	}
	return nodes
}

func (t tally) progress(job bool) string {
	line := fmt.Sprintf("%d/%d running", t.running, t.wanted)
	extras := map[string]int{"completed": t.completed, "starting": t.starting, "old": t.old}
	if job {
		line = fmt.Sprintf("%d/%d completed", t.completed, t.wanted)
		extras["completed"], extras["running"] = 0, t.running
	}
	for _, name := range []string{"running", "completed", "starting", "old"} {
		if extras[name] > 0 {
			line += fmt.Sprintf(", %d %s", extras[name], name)
		}
	}
	return line
}
