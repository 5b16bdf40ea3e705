package swarmutil

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

// goal is what a rollout is to reach.
type goal struct {
	spec   swarm.ServiceSpec
	action Action
	// rollingBack marks the return to an earlier version.
	rollingBack bool
	// after is the version that the write replaced; a read that shows no later one is stale.
	after uint64
	// replacesAll is set for a change that restarts tasks but does not show in their specs.
	replacesAll bool
}

// observation is one look at a service.
type observation struct {
	service swarm.Service
	// runs are its tasks, newest first, with the failed ones that Swarm has forgotten.
	runs []run
	// replaced are the tasks of the service that a rebuild removed, and lingering how many of them still run.
	replaced  []run
	lingering int
	// nodes is nil when no verdict depends on them.
	nodes map[string]swarm.Node
	now   time.Time
	// steady is how long the live tasks have been as they are.
	steady time.Duration
}

// evidence is a service's tasks, counted against a goal. It is the second step of a verdict.
type evidence struct {
	kind kind
	// wanted, completed, failing, abandoned and postponed count replicas.
	wanted, completed int
	running, starting []run
	// old counts the tasks that have yet to go, and stopping those of them that have been told to.
	old, stopping int
	// outdated counts the replicas that the update has yet to reach, with those whose work has ended.
	outdated int
	// finished are the tasks that did their work, and failed those that did not, newest first.
	finished, failed []run
	// streak is the most failures that one replica has had since the task began; failing have had any.
	streak, failing int
	// abandoned have failed, and Swarm does not restart them; postponed it restarts only much later.
	abandoned, postponed int
	// unplaced is the scheduler's reason for a task that has no node.
	unplaced string
	// proof is how long a running task must have been up, for what has happened to others.
	proof time.Duration
}

func gather(g goal, seen observation) evidence {
	isOwn := g.matcher(seen.service)
	own, previous := g.versions(seen, isOwn)
	e := evidence{kind: kindOf(g.spec, own, previous), old: seen.lingering, stopping: seen.lingering}
	replicas := map[string][]run{}
	for _, r := range seen.runs {
		replicas[replicaOf(r.Task, g.spec)] = append(replicas[replicaOf(r.Task, g.spec)], r)
		e.count(g, seen, r, isOwn(r))
	}
	occupied := 0
	for _, runs := range replicas {
		e.countFailures(runs)
		if g.isOutdated(runs, seen.nodes, isOwn) {
			e.outdated++
		}
		if e.countReplica(g, seen, runs, isOwn) {
			occupied++
		}
	}
	e.wanted = wantedCount(seen.service.Spec, occupied)
	e.abandoned = min(e.abandoned, e.wanted-len(e.running)-e.completed-len(e.starting))
	e.proof = timeToOutlive(e.failed, seen.now)
	done, _ := divide(previous, func(r run) bool { return r.endedWell("") })
	if len(done) > 0 && mayFinish(g.spec, previous) { // It is most likely work that ends too, and has to be seen ending.
		e.proof = max(e.proof, longestWork, timeToOutlive(done, time.Time{}))
	}
	return e
}

// versions returns the tasks of the goal, and those of the version that it replaced.
// One that replaced a server and did not stay up is passed over: the service is still that server.
func (g goal) versions(seen observation, isOwn func(run) bool) (own, previous []run) {
	own, others := divide(slices.Concat(seen.runs, seen.replaced), func(r run) bool { return isOwn(r) && r.ServiceID == seen.service.ID })
	previous, others = newestVersion(others)
	older, _ := newestVersion(others)
	if wasStillRunning(older) && slices.ContainsFunc(older, run.wasSurelyStarted) && !wasStillRunning(previous) {
		return own, older
	}
	return own, previous
}

func newestVersion(runs []run) (newest, others []run) {
	if len(runs) == 0 {
		return nil, nil
	}
	return divide(runs, runsTemplate(runs[0].Spec))
}

func divide(runs []run, test func(run) bool) (passing, others []run) {
	for _, r := range runs {
		if test(r) {
			passing = append(passing, r)
		} else {
			others = append(others, r)
		}
	}
	return passing, others
}

func (e *evidence) count(g goal, seen observation, r run, isOwn bool) {
	switch {
	case isStopping(r.Task):
		if !isLost(r.Task, seen.nodes) {
			e.old++
			e.stopping++
		}
	case !isOwn:
		if !hasEnded(r.Task) {
			e.old++
		}
	case e.didItsWork(g, r):
		e.finished = append(e.finished, r)
	case r.exited():
		e.failed = append(e.failed, r)
	case hasEnded(r.Task):
	case r.isRunning():
		e.running = append(e.running, r)
	default:
		e.starting = append(e.starting, r)
		if r.Status.State == swarm.TaskStatePending && r.Status.Err != "" && sameTask(r.Spec, g.spec.TaskTemplate) {
			e.unplaced = "no node fits: " + strings.TrimSuffix(strings.TrimPrefix(r.Status.Err, "no suitable node ("), ")")
		}
	}
}

func (e *evidence) didItsWork(g goal, r run) bool {
	return e.kind.finishes() && r.endedWell(kind(g.spec.Labels[kindLabel]))
}

func (e *evidence) countFailures(replica []run) {
	streak := 0
	for _, r := range replica {
		isFailure := slices.ContainsFunc(e.failed, func(failed run) bool { return failed.ID == r.ID })
		if isFailure && !isOver(r.before) && !r.excused && !r.wasCancelled() {
			streak++
		}
	}
	if streak > 0 {
		e.failing++
	}
	e.streak = max(e.streak, streak)
}

// countReplica reads one replica's tasks, newest first, and reports whether Swarm still has a place for it.
func (e *evidence) countReplica(g goal, seen observation, runs []run, isOwn func(run) bool) (occupied bool) {
	occupied = slices.ContainsFunc(runs, func(r run) bool { return !hasEnded(r.Task) && !isStopping(r.Task) })
	i := slices.IndexFunc(runs, func(r run) bool { return r.exited() || !isOwn(r) })
	if i < 0 || !isWanted(runs[0].Task, g.spec, seen.nodes) {
		return occupied
	}
	last := runs[i]
	switch {
	case !isOwn(last): // Work that has ended waits for its turn in the update.
		mayBegin := updateState(seen.service) == "" && seen.now.Sub(seen.service.UpdatedAt) < swarmReactionTime && !IsJob(g.spec)
		return occupied || last.exited() && (isBusy(seen.service) || isPaused(seen.service) || mayBegin)
	case e.didItsWork(g, last):
		e.completed++
	case !sameTask(last.Spec, g.spec.TaskTemplate): // It failed under another placement.
		return occupied
	case i == 0 && last.DesiredState == swarm.TaskStateShutdown: // A restart would have come in the same transaction.
		e.abandoned++
	case runs[0].DesiredState == swarm.TaskStateReady && runs[0].CreatedAt.Add(*restartPolicy(g.spec).Delay).Sub(seen.now) > longDelay-swarmReactionTime:
		e.postponed++
	case i > 0:
		return occupied
	}
	return true
}

func (g goal) isOutdated(replica []run, nodes map[string]swarm.Node, isOwn func(run) bool) bool {
	isLeft := func(r run) bool { return !isOwn(r) && !hasEnded(r.Task) && !isStopping(r.Task) }
	return isWanted(replica[0].Task, g.spec, nodes) && (!isOwn(replica[0]) || slices.ContainsFunc(replica, isLeft))
}

// isWanted reports whether the replica of a task has not been scaled away, nor its node gone.
func isWanted(task swarm.Task, spec swarm.ServiceSpec, nodes map[string]swarm.Node) bool {
	if isGlobal(spec) && (isLost(task, nodes) || nodes[task.NodeID].Spec.Availability != swarm.NodeAvailabilityActive) {
		return false
	}
	return task.DesiredState != swarm.TaskStateRemove
}

func timeToOutlive(ended []run, now time.Time) (proof time.Duration) {
	for _, r := range ended {
		proof = max(proof, rollout.TimeToOutlive(r.lifetime(), now.Sub(r.Status.Timestamp)))
	}
	return proof
}

// replicaOf names what a task and its restarts have in common: a slot, or in a global service a node.
func replicaOf(task swarm.Task, spec swarm.ServiceSpec) string {
	if isGlobal(spec) {
		return task.NodeID
	}
	return strconv.Itoa(task.Slot)
}

// matcher returns a test for the tasks that are what the goal wants.
func (g goal) matcher(service swarm.Service) func(run) bool {
	hasTemplate := runsTemplate(g.spec.TaskTemplate)
	return func(r run) bool {
		if service.JobStatus != nil && r.JobIteration != nil {
			return *r.JobIteration == service.JobStatus.JobIteration
		}
		return (!g.replacesAll || r.before == "") && hasTemplate(r)
	}
}

// runsTemplate returns a test for the tasks of one version.
func runsTemplate(wanted swarm.TaskSpec) func(run) bool {
	wanted.Placement = nil       // A task stays through a change of placement if its node still fits.
	matches := map[string]bool{} // Thousands of tasks share a few specs.
	return func(r run) bool {
		r.Spec.Placement = nil
		key, _ := json.Marshal(r.Spec)
		if _, judged := matches[string(key)]; !judged {
			matches[string(key)] = sameTask(r.Spec, wanted)
		}
		return matches[string(key)]
	}
}

func wantedCount(spec swarm.ServiceSpec, nodes int) int {
	switch mode := Canonical(swarm.ServiceSpec{Mode: spec.Mode}).Mode; {
	case mode.Replicated != nil:
		return int(*mode.Replicated.Replicas)
	case mode.ReplicatedJob != nil:
		return int(*mode.ReplicatedJob.TotalCompletions)
	}
	return nodes
}

func updateState(service swarm.Service) swarm.UpdateState {
	if service.UpdateStatus == nil || IsJob(service.Spec) {
		return ""
	}
	return service.UpdateStatus.State
}

func isBusy(service swarm.Service) bool {
	return updateState(service) == swarm.UpdateStateUpdating || updateState(service) == swarm.UpdateStateRollbackStarted
}

func isPaused(service swarm.Service) bool {
	return updateState(service) == swarm.UpdateStatePaused || updateState(service) == swarm.UpdateStateRollbackPaused
}

func isRolledBack(service swarm.Service) bool {
	return strings.HasPrefix(string(updateState(service)), "rollback_")
}
