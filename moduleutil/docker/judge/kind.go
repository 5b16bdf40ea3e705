package judge

import (
	"fmt"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// A kind of workload decides what counts as success. It is the first step of a verdict.
type kind string

const (
	LongRunning kind = "long-running"
	OneShot     kind = "one-shot"
	Periodic    kind = "periodic"
	// Ignored leaves a service out of the wait.
	Ignored kind = "ignore"
)

// kindLabel is the service label with which a user states the kind. It lives in people's swarms, so it cannot change.
const kindLabel = "longshore.rollout"

// longDelay is the restart delay from which a service that ends is periodic.
const longDelay = time.Minute

func (k kind) Finishes() bool { return k == OneShot || k == Periodic }

func CheckKindLabel(spec swarm.ServiceSpec) error {
	stated, given := spec.Labels[kindLabel]
	if given && !slices.Contains([]kind{LongRunning, OneShot, Periodic, Ignored}, kind(stated)) {
		return fmt.Errorf("the label %s of service %s must be %s, %s, %s or %s, not %q", kindLabel, spec.Name, LongRunning, OneShot, Periodic, Ignored, stated)
	}
	return nil
}

// StatedKind returns the kind that needs no inference, or "".
func StatedKind(spec swarm.ServiceSpec) kind {
	stated := kind(spec.Labels[kindLabel])
	if swarmspec.IsJob(spec) && stated != Ignored {
		return OneShot
	}
	return stated
}

// KindIfItEnds returns what a service is if its container ends by itself with 0.
func KindIfItEnds(spec swarm.ServiceSpec) kind {
	restart := RestartPolicy(spec)
	switch {
	case StatedKind(spec) != "" && StatedKind(spec) != Ignored:
		return StatedKind(spec)
	case swarmspec.IsJob(spec), restart.Condition != swarm.RestartPolicyConditionAny:
		return OneShot
	case *restart.Delay >= longDelay:
		return Periodic
	}
	return LongRunning
}

func RestartPolicy(spec swarm.ServiceSpec) *swarm.RestartPolicy {
	return swarmspec.Canonical(swarm.ServiceSpec{TaskTemplate: swarm.TaskSpec{RestartPolicy: spec.TaskTemplate.RestartPolicy}}).TaskTemplate.RestartPolicy
}

func UpdateConfig(spec swarm.ServiceSpec) *swarm.UpdateConfig {
	return swarmspec.Canonical(swarm.ServiceSpec{UpdateConfig: spec.UpdateConfig}).UpdateConfig
}

// kindOf infers the kind from the tasks of a spec and those of the version before it, each newest first.
func kindOf(spec swarm.ServiceSpec, own, previous []Run) kind {
	switch {
	case StatedKind(spec) != "":
		return StatedKind(spec)
	case MayFinish(spec, previous) && slices.ContainsFunc(own, func(r Run) bool { return r.endedWell("") }):
		return KindIfItEnds(spec)
	}
	return LongRunning
}

// MayFinish reports whether an exit with 0 would be the end of the service's work, and no failure.
func MayFinish(spec swarm.ServiceSpec, previous []Run) bool {
	return KindIfItEnds(spec).Finishes() && (StatedKind(spec) != "" || !wasStillRunning(previous))
}

// wasStillRunning tells a server from work that was caught in the middle of one of its rounds or retries.
func wasStillRunning(previous []Run) bool {
	i := slices.IndexFunc(previous, func(r Run) bool {
		stopped := r.Status.State == swarm.TaskStateShutdown
		return r.IsRunning() || r.Before == swarm.TaskStateRunning || stopped && r.Before != swarm.TaskStateReady
	})
	if i < 0 {
		return false
	}
	if previous[i].Before == swarm.TaskStateShutdown && slices.ContainsFunc(previous[:i], Run.Exited) {
		return false // It was stopped before others ran and ended.
	}
	return !slices.ContainsFunc(previous, func(r Run) bool {
		return r.Exited() && r.Before != swarm.TaskStateRunning && (r.endedWell("") || previous[i].CreatedAt.Sub(r.CreatedAt).Abs() < rollout.LongestCrashWatch)
	})
}
