package judge

import (
	"fmt"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Kind is a kind of workload, which decides what counts as success. Empty means that it is not known yet.
type Kind string

// The kinds. Records and labels hold their names.
const (
	LongRunning Kind = "long-running"
	OneShot     Kind = "one-shot"
	Periodic    Kind = "periodic"
	// Ignored leaves a service out of the wait.
	Ignored Kind = "ignore"
)

const (
	// KindLabel is the service label with which a user states the kind.
	KindLabel = "longshore.rollout"
	// longDelay is the restart delay from which a service that ends is periodic.
	longDelay = time.Minute
	// longestWork is how long a task must have run for its service to count as a server, whatever was expected of it.
	longestWork = time.Hour
)

// Finishes reports whether an exit with 0 is success.
func (k Kind) Finishes() bool { return k == OneShot || k == Periodic }

// CheckKindLabel refuses a label that states no kind.
func CheckKindLabel(spec swarm.ServiceSpec) error {
	stated, given := spec.Labels[KindLabel]
	if given && !slices.Contains([]Kind{LongRunning, OneShot, Periodic, Ignored}, Kind(stated)) {
		return fmt.Errorf("the label %s of service %s must be %s, %s, %s or %s, not %q", KindLabel, spec.Name, LongRunning, OneShot, Periodic, Ignored, stated)
	}
	return nil
}

// StatedKind returns the kind that needs no inference, or "".
func StatedKind(spec swarm.ServiceSpec) Kind {
	stated := Kind(spec.Labels[KindLabel])
	if swarmspec.IsJob(spec) && stated != Ignored {
		return OneShot
	}
	return stated
}

// KindIfItEnds returns what a service is if its container ends by itself with 0.
func KindIfItEnds(spec swarm.ServiceSpec) Kind {
	switch restart, stated := swarmspec.RestartPolicy(spec), StatedKind(spec); {
	case stated != "" && stated != Ignored:
		return stated
	case swarmspec.IsJob(spec), restart.Condition != swarm.RestartPolicyConditionAny:
		return OneShot
	case *restart.Delay >= longDelay:
		return Periodic
	}
	return LongRunning
}

// Hints are what is known of a service beside its spec.
type Hints struct {
	// Earlier is what the version before it turned out to be.
	Earlier Kind
	// IsAwaited marks a service that another waits for to complete.
	IsAwaited     bool
	IsFromCompose bool
}

// Expect returns the kind of a service before any of its tasks has run. Empty means a server, unless it ends by itself with 0.
func Expect(spec swarm.ServiceSpec, hints Hints) Kind {
	check := swarmspec.OrZero(swarmspec.OrZero(spec.TaskTemplate.ContainerSpec).Healthcheck).Test
	hasCheck := len(check) > 0 && check[0] != "NONE"
	switch {
	case StatedKind(spec) != "":
		return StatedKind(spec)
	case hints.IsAwaited:
		return OneShot
	case hints.Earlier == LongRunning, !KindIfItEnds(spec).Finishes():
		return LongRunning
	case hasCheck, len(swarmspec.OrZero(spec.EndpointSpec).Ports) > 0:
		return ""
	case hints.Earlier.Finishes():
		return KindIfItEnds(spec)
	case hints.IsFromCompose && swarmspec.RestartPolicy(spec).Condition == swarm.RestartPolicyConditionNone:
		return OneShot
	}
	return ""
}

// SeenAs returns what a service has turned out to be, from what was known of it and its tasks, newest first.
// A server stays one through a version that exits.
func SeenAs(known Kind, runs []Run, now time.Time) Kind {
	for _, version := range slices.Backward(byVersion(runs)) {
		ifItEnds := KindIfItEnds(swarm.ServiceSpec{TaskTemplate: version[0].Spec})
		switch {
		case slices.ContainsFunc(version, func(r Run) bool { return r.IsRunning() && now.Sub(r.Up) > longestWork }):
			known = LongRunning
		case known != "":
		case ifItEnds.Finishes() && slices.ContainsFunc(version, func(r Run) bool { return r.endedWell("") }):
			known = ifItEnds
		case slices.ContainsFunc(version, Run.ranUntilStopped):
			known = LongRunning
		}
	}
	return known
}

// byVersion groups tasks by their template, in the order of each group's first.
func byVersion(runs []Run) (versions [][]Run) {
	for len(runs) > 0 {
		var same []Run
		same, runs = divide(runs, runsTemplate(runs[0].Spec))
		versions = append(versions, same)
	}
	return versions
}
