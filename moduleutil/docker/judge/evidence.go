package judge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Goal is what a rollout is to reach.
type Goal struct {
	Spec   swarm.ServiceSpec
	Action swarmspec.Action
	// Expected is the kind that [Expect] gave.
	Expected Kind
	// IsAwaited marks work that another service waits for to complete.
	IsAwaited bool
	// IsSettled marks a version that has worked before, and HasSucceeded one-shot work that is on record as done.
	IsSettled, HasSucceeded bool
	// MayRunNowhere lets pass a global service that no node matches, because the release has not changed it.
	MayRunNowhere bool
	// RollingBack marks the return to an earlier version.
	RollingBack bool
	// After is the version that the write replaced; a read that shows no later one is stale.
	After uint64
	// ReplacesAll is set for a change that restarts tasks but does not show in their specs.
	ReplacesAll bool
	// FollowsScaleDown is set if the write found a task that Swarm had scaled away, and had yet to forget.
	FollowsScaleDown bool
}

// Observation is one look at a service.
type Observation struct {
	Service swarm.Service
	// Runs are its tasks, newest first, with the failed ones that Swarm has forgotten.
	Runs []Run
	// Lingering counts the tasks that still run of the service that a rebuild removed.
	Lingering int
	// Nodes is nil when no verdict depends on them.
	Nodes map[string]swarm.Node
	Now   time.Time
	// Steady is how long the live tasks have been as they are.
	Steady time.Duration
}

// evidence is a service's tasks, counted against a goal.
type evidence struct {
	Goal
	Observation
	Kind Kind
	// Wanted, completed, failing, abandoned and postponed count replicas.
	Wanted, completed int
	Running, starting []Run
	// old counts the tasks that have yet to go, and stopping those of them that have been told to.
	old, stopping int
	// Outdated counts the replicas that the update has yet to reach, with those whose work has ended.
	Outdated int
	// finished are the tasks that did their work, and failed those that did not, newest first.
	finished, Failed []Run
	isFailed         map[string]bool
	// streak is the most failures that one replica has had since the task began; failing have had any.
	streak, failing int
	// abandoned have failed, and Swarm does not restart them; postponed it restarts only much later.
	abandoned, postponed int
	// TakenAway are the tasks that Swarm has stopped or given up with their node, and does not replace.
	TakenAway []Run
	// unplaced is the scheduler's reason for a task that has no node.
	unplaced string
}

func gather(g Goal, seen Observation) *evidence {
	isOwn := g.matcher(seen.Service)
	e := &evidence{Goal: g, Observation: seen, Kind: cmp.Or(StatedKind(g.Spec), g.Expected, LongRunning), old: seen.Lingering, stopping: seen.Lingering}
	if g.Expected+StatedKind(g.Spec) == "" && slices.ContainsFunc(seen.Runs, func(r Run) bool { return r.endedWell("") && isOwn(r) }) {
		e.Kind = KindIfItEnds(g.Spec)
	}
	e.isFailed = map[string]bool{}
	replicas := map[string][]Run{}
	for _, r := range seen.Runs {
		replicas[replicaOf(r.Task, g.Spec)] = append(replicas[replicaOf(r.Task, g.Spec)], r)
		e.count(r, isOwn(r))
	}
	occupied := 0
	for _, runs := range replicas {
		e.countFailures(runs)
		if g.isOutdated(runs, seen.Nodes, isOwn) {
			e.Outdated++
		}
		if e.countReplica(runs, isOwn) {
			occupied++
		}
	}
	e.Wanted = wantedCount(seen.Service.Spec, occupied)
	e.abandoned = min(e.abandoned, e.Wanted-len(e.Running)-e.completed-len(e.starting))
	return e
}

func divide(runs []Run, test func(Run) bool) (passing, others []Run) {
	for _, r := range runs {
		if test(r) {
			passing = append(passing, r)
		} else {
			others = append(others, r)
		}
	}
	return passing, others
}

func (e *evidence) count(r Run, isOwn bool) {
	switch {
	case IsStopping(r.Task):
		if !IsLost(r.Task, e.Nodes) {
			e.old++
			e.stopping++
		}
	case !isOwn:
		if !HasEnded(r.Task) {
			e.old++
		}
	case e.didItsWork(r):
		e.finished = append(e.finished, r)
	case r.Exited():
		e.Failed, e.isFailed[r.ID] = append(e.Failed, r), true
	case HasEnded(r.Task):
	case r.IsRunning():
		e.Running = append(e.Running, r)
	default:
		e.starting = append(e.starting, r)
		if r.Status.State == swarm.TaskStatePending && r.Status.Err != "" && swarmspec.SameTask(r.Spec, e.Spec.TaskTemplate) {
			e.unplaced = "no node fits: " + strings.TrimSuffix(strings.TrimPrefix(r.Status.Err, "no suitable node ("), ")")
		}
	}
}

func (e *evidence) didItsWork(r Run) bool {
	return e.Kind.Finishes() && r.endedWell(Kind(e.Spec.Labels[KindLabel]))
}

func (e *evidence) countFailures(replica []Run) {
	streak := 0
	for _, r := range replica {
		isExcused := IsOver(r.Before) || r.Excused || r.wasCancelled()
		if !isExcused && e.isFailed[r.ID] {
			streak++
		}
	}
	if streak > 0 {
		e.failing++
	}
	e.streak = max(e.streak, streak)
}

// countReplica reads one replica's tasks, newest first, and reports whether Swarm still has a place for it.
func (e *evidence) countReplica(runs []Run, isOwn func(Run) bool) (occupied bool) {
	occupied = slices.ContainsFunc(runs, func(r Run) bool { return !HasEnded(r.Task) && !IsStopping(r.Task) })
	if !occupied && isOwn(runs[0]) && e.isTakenAway(runs[0]) {
		e.TakenAway = append(e.TakenAway, runs[0])
	}
	i := slices.IndexFunc(runs, func(r Run) bool { return r.Exited() || !isOwn(r) })
	if i < 0 || !isWanted(runs[0].Task, e.Spec, e.Nodes) {
		return occupied
	}
	last := runs[i]
	switch {
	case !isOwn(last): // Work that has ended waits for its turn in the update.
		mayBegin := UpdateState(e.Service) == "" && e.Now.Sub(e.Service.UpdatedAt) < swarmReactionTime && !swarmspec.IsJob(e.Spec)
		return occupied || last.Exited() && (isBusy(e.Service) || isPaused(e.Service) || mayBegin)
	case e.didItsWork(last):
		e.completed++
	case !swarmspec.SameTask(last.Spec, e.Spec.TaskTemplate): // It failed under another placement.
		return occupied
	case i == 0 && last.DesiredState == swarm.TaskStateShutdown: // A restart would have come in the same transaction.
		e.abandoned++
	case runs[0].DesiredState == swarm.TaskStateReady && runs[0].CreatedAt.Add(*swarmspec.RestartPolicy(e.Spec).Delay).Sub(e.Now) > longDelay-swarmReactionTime:
		e.postponed++
	case i > 0:
		return occupied
	}
	return true
}

// isTakenAway is for a replica's newest task. Swarm moves no task that it may not restart, unless it is updating the service.
func (e *evidence) isTakenAway(r Run) bool {
	staysAway := swarmspec.Mode(e.Spec) == swarmspec.Replicated && swarmspec.RestartPolicy(e.Spec).Condition == swarm.RestartPolicyConditionNone
	isStopped := r.DesiredState == swarm.TaskStateShutdown && !r.Exited()
	return isStopped && staysAway && !isBusy(e.Service) && swarmspec.SameTask(r.Spec, e.Spec.TaskTemplate)
}

func (g Goal) isOutdated(replica []Run, nodes map[string]swarm.Node, isOwn func(Run) bool) bool {
	isLeft := func(r Run) bool { return !isOwn(r) && !HasEnded(r.Task) && !IsStopping(r.Task) }
	return isWanted(replica[0].Task, g.Spec, nodes) && (!isOwn(replica[0]) || slices.ContainsFunc(replica, isLeft))
}

// isWanted reports whether the replica of a task has not been scaled away, nor its node gone.
func isWanted(task swarm.Task, spec swarm.ServiceSpec, nodes map[string]swarm.Node) bool {
	if swarmspec.IsGlobal(spec) && (IsLost(task, nodes) || nodes[task.NodeID].Spec.Availability != swarm.NodeAvailabilityActive) {
		return false
	}
	return task.DesiredState != swarm.TaskStateRemove
}

func timeToOutlive(ended []Run, now time.Time) (longest time.Duration) {
	for _, r := range ended {
		longest = max(longest, rollout.TimeToOutlive(r.lifetime(), now.Sub(r.Status.Timestamp)))
	}
	return longest
}

// replicaOf names what a task and its restarts have in common: a slot, or in a global service a node.
func replicaOf(task swarm.Task, spec swarm.ServiceSpec) string {
	if swarmspec.IsGlobal(spec) {
		return task.NodeID
	}
	return strconv.Itoa(task.Slot)
}

// matcher returns a test for the tasks that are what the goal wants.
func (g Goal) matcher(service swarm.Service) func(Run) bool {
	hasTemplate := runsTemplate(g.Spec.TaskTemplate)
	return func(r Run) bool {
		if service.JobStatus != nil && r.JobIteration != nil {
			return *r.JobIteration == service.JobStatus.JobIteration
		}
		return (!g.ReplacesAll || r.Before == "") && hasTemplate(r)
	}
}

// runsTemplate returns a test for the tasks of one version.
func runsTemplate(wanted swarm.TaskSpec) func(Run) bool {
	wanted.Placement = nil       // A task stays through a change of placement if its node still fits.
	matches := map[string]bool{} // Thousands of tasks share a few specs.
	return func(r Run) bool {
		r.Spec.Placement = nil
		key, _ := json.Marshal(r.Spec)
		if _, judged := matches[string(key)]; !judged {
			matches[string(key)] = swarmspec.SameTask(r.Spec, wanted)
		}
		return matches[string(key)]
	}
}

func wantedCount(spec swarm.ServiceSpec, nodes int) int {
	switch mode := swarmspec.Canonical(swarm.ServiceSpec{Mode: spec.Mode}).Mode; {
	case mode.Replicated != nil:
		return int(*mode.Replicated.Replicas)
	case mode.ReplicatedJob != nil:
		return int(*mode.ReplicatedJob.TotalCompletions)
	}
	return nodes
}

// UpdateState returns how Swarm's update of a service stands, or "".
func UpdateState(service swarm.Service) swarm.UpdateState {
	if service.UpdateStatus == nil || swarmspec.IsJob(service.Spec) {
		return ""
	}
	return service.UpdateStatus.State
}

// IsUnsettled reports whether Swarm is updating a service, or has paused that. Any write takes such an update further.
func IsUnsettled(service swarm.Service) bool { return isBusy(service) || isPaused(service) }

func isBusy(service swarm.Service) bool {
	return UpdateState(service) == swarm.UpdateStateUpdating || UpdateState(service) == swarm.UpdateStateRollbackStarted
}

func isPaused(service swarm.Service) bool {
	return UpdateState(service) == swarm.UpdateStatePaused || UpdateState(service) == swarm.UpdateStateRollbackPaused
}

// IsRolledBack reports whether the last update was a rollback.
func IsRolledBack(service swarm.Service) bool {
	return strings.HasPrefix(string(UpdateState(service)), "rollback_")
}
