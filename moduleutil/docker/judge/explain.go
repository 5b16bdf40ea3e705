package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// explain adds to a verdict its cause and what a report needs.
func (e *evidence) explain(verdict *rollout.Verdict, decisive rule) {
	verdict.Events, verdict.Planned, verdict.OnSchedule = events(e.Observation), e.planned(), e.isOnSchedule()
	for _, r := range e.Failed {
		if !IsOver(r.Before) || verdict.State != rollout.Completed {
			verdict.FailedTasks = append(verdict.FailedTasks, e.describe(r))
		}
	}
	cause, consequence := e.unplaced, ""
	if len(verdict.FailedTasks) > 0 { // The newest failure that is the version's own, or else the newest.
		own := slices.IndexFunc(e.Failed, func(r Run) bool { return !r.wasCancelled() })
		cause = cmp.Or(cause, e.Failed[max(own, 0)].describe().Reason)
	}
	if len(e.finished) > 0 {
		verdict.Finished = new(e.describe(e.finished[0]))
		if verdict.State == rollout.RolledBack {
			cause = cmp.Or(cause, "the container ended with exit code 0, which Swarm takes for a failed update")
		}
	}
	if decisive.says != nil {
		consequence = decisive.says(e)
	}
	verdict.Cause = strings.Trim(cause+"; "+consequence, "; ")
}

func (e *evidence) describe(r Run) rollout.FailedTask {
	ended := r.describe()
	ended.Service = e.Spec.Name
	return ended
}

func (e *evidence) whyPaused() string {
	if len(e.Failed) == 0 { // Swarm has forgotten the task.
		return "Swarm paused the update (" + e.Service.UpdateStatus.Message + ")"
	}
	return "Swarm paused the update"
}

func (e *evidence) howOften() string {
	if e.streak == 1 {
		return "it failed once"
	}
	return fmt.Sprintf("it failed %d times", e.streak)
}

func (e *evidence) whenRetried() string {
	return fmt.Sprintf("Swarm tries again only after %s", *swarmspec.RestartPolicy(e.Spec).Delay)
}

func (e *evidence) whyTakenAway() string {
	task, cause := e.TakenAway[0].Task, "Swarm stopped its task, as it does on a node that is drained or down"
	switch node, isKnown := e.Nodes[task.NodeID]; {
	case isKnown && IsLost(task, e.Nodes):
		cause = "node " + node.Description.Hostname + " is down"
	case node.Spec.Availability == swarm.NodeAvailabilityDrain:
		cause = "node " + node.Description.Hostname + " was drained"
	}
	if e.Kind.Finishes() {
		return cause + "; the command may have done some or all of its work, and is not started again"
	}
	return cause + "; Swarm does not restart it"
}

// planned returns the pauses that the user has set for an update: a delay and a monitor for each batch.
func (e *evidence) planned() time.Duration {
	config, batches := e.pace(), 1
	if size := int(config.Parallelism); size > 0 && e.Action != swarmspec.Create {
		batches = max(1, (e.Wanted+size-1)/size)
	}
	return time.Duration(batches) * (config.Delay + config.Monitor)
}

// isOnSchedule needs a new task that is well, or work that is under way, and none that is failing or slower to start than those.
func (e *evidence) isOnSchedule() bool {
	if len(e.Failed) > 0 || e.unplaced != "" || len(e.Running)+e.completed == 0 {
		return false
	}
	usual := time.Duration(0)
	for _, r := range e.Running {
		usual = max(usual, r.Up.Sub(r.CreatedAt))
	}
	return !slices.ContainsFunc(e.starting, func(r Run) bool {
		return r.DesiredState != swarm.TaskStateReady && e.Now.Sub(r.CreatedAt) > 2*usual+slowStartMargin
	})
}

func (e *evidence) progress() string {
	switch {
	case e.isStale():
		return "the update not visible yet"
	case e.Kind == Ignored:
		return "not watched"
	}
	counts := map[string]int{"running": len(e.Running), "completed": e.completed, "starting": len(e.starting), "old": e.old}
	goal := "running"
	if e.Kind.Finishes() {
		goal = "completed"
	}
	line := fmt.Sprintf("%d/%d %s", counts[goal], e.Wanted, goal)
	for _, name := range []string{"running", "starting", "old"} {
		if name != goal && counts[name] > 0 {
			line += fmt.Sprintf(", %d %s", counts[name], name)
		}
	}
	if isInferred := StatedKind(e.Spec) == "" && !e.IsAwaited; isInferred && e.Kind.Finishes() && len(e.Running) > 0 {
		line += fmt.Sprintf(" (awaited as %s; a server needs the label %s=%s)", e.Kind, KindLabel, LongRunning)
	}
	return line
}

// events lists the last state of each task and of the update, oldest first. Swarm keeps no other record.
func events(seen Observation) []string {
	var lines []string
	add := func(when time.Time, text string) {
		lines = append(lines, when.UTC().Format("2006-01-02T15:04:05.000Z ")+strings.TrimSuffix(text, ": "))
	}
	for _, r := range seen.Runs {
		add(r.Status.Timestamp, fmt.Sprintf("task %s is %s: %s", r.ID, r.Status.State, r.Status.Err))
	}
	if update := seen.Service.UpdateStatus; update != nil {
		add(seen.Service.UpdatedAt, update.Message)
	}
	slices.Sort(lines)
	return lines
}
