package swarmutil

import (
	"fmt"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
)

// A kind of workload decides what counts as success. It is the first step of a verdict.
type kind string

const (
	longRunning kind = "long-running"
	oneShot     kind = "one-shot"
	periodic    kind = "periodic"
	// ignored leaves a service out of the wait.
	ignored kind = "ignore"
)

// kindLabel is the service label with which a user states the kind. It lives in people's swarms, so it cannot change.
const kindLabel = "longshore.rollout"

// longDelay is the restart delay from which a service that ends is periodic.
const longDelay = time.Minute

func (k kind) finishes() bool { return k == oneShot || k == periodic }

func checkKindLabel(spec swarm.ServiceSpec) error {
	stated, given := spec.Labels[kindLabel]
	if given && !slices.Contains([]kind{longRunning, oneShot, periodic, ignored}, kind(stated)) {
		return fmt.Errorf("the label %s of service %s must be %s, %s, %s or %s, not %q", kindLabel, spec.Name, longRunning, oneShot, periodic, ignored, stated)
	}
	return nil
}

// statedKind returns the kind that needs no inference, or "".
func statedKind(spec swarm.ServiceSpec) kind {
	stated := kind(spec.Labels[kindLabel])
	if IsJob(spec) && stated != ignored {
		return oneShot
	}
	return stated
}

// kindIfItEnds returns what a service is if its container ends by itself with 0.
func kindIfItEnds(spec swarm.ServiceSpec) kind {
	restart := restartPolicy(spec)
	switch {
	case statedKind(spec) != "" && statedKind(spec) != ignored:
		return statedKind(spec)
	case IsJob(spec), restart.Condition != swarm.RestartPolicyConditionAny:
		return oneShot
	case *restart.Delay >= longDelay:
		return periodic
	}
	return longRunning
}

func restartPolicy(spec swarm.ServiceSpec) *swarm.RestartPolicy {
	return Canonical(swarm.ServiceSpec{TaskTemplate: swarm.TaskSpec{RestartPolicy: spec.TaskTemplate.RestartPolicy}}).TaskTemplate.RestartPolicy
}

func updateConfig(spec swarm.ServiceSpec) *swarm.UpdateConfig {
	return Canonical(swarm.ServiceSpec{UpdateConfig: spec.UpdateConfig}).UpdateConfig
}

// kindOf infers the kind from the tasks of a spec and those of the version before it, each newest first.
func kindOf(spec swarm.ServiceSpec, own, previous []run) kind {
	switch {
	case statedKind(spec) != "":
		return statedKind(spec)
	case mayFinish(spec, previous) && slices.ContainsFunc(own, func(r run) bool { return r.endedWell("") }):
		return kindIfItEnds(spec)
	}
	return longRunning
}

// mayFinish reports whether an exit with 0 would be the end of the service's work, and no failure.
func mayFinish(spec swarm.ServiceSpec, previous []run) bool {
	return kindIfItEnds(spec).finishes() && (statedKind(spec) != "" || !wasStillRunning(previous))
}

// wasStillRunning tells a server from work that was caught in the middle of one of its rounds or retries.
func wasStillRunning(previous []run) bool {
	i := slices.IndexFunc(previous, func(r run) bool {
		stopped := r.Status.State == swarm.TaskStateShutdown
		return r.isRunning() || r.before == swarm.TaskStateRunning || stopped && r.before != swarm.TaskStateReady
	})
	if i < 0 {
		return false
	}
	if previous[i].before == swarm.TaskStateShutdown && slices.ContainsFunc(previous[:i], run.exited) {
		return false // It was stopped before others ran and ended.
	}
	return !slices.ContainsFunc(previous, func(r run) bool {
		return r.exited() && r.before != swarm.TaskStateRunning && (r.endedWell("") || previous[i].CreatedAt.Sub(r.CreatedAt).Abs() < rollout.LongestProof)
	})
}
