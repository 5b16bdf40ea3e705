package judge

import (
	"cmp"
	"maps"
	"slices"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Health is how a service stands when nobody is deploying it.
type Health struct {
	Judgement
	IsHealthy bool
	// Starting are the tasks that have a container and are not running yet.
	Starting []Run
}

// HealthOf judges a service against its own spec. Unlike a rollout, it need not have sat out
// its monitor, and work may be under way; it must still have outlived its crashes.
func HealthOf(g Goal, seen Observation) Health {
	if g.Spec.Labels[KindLabel] == string(Ignored) { // That only leaves it out of waits.
		g.Spec.Labels = maps.Clone(g.Spec.Labels)
		delete(g.Spec.Labels, KindLabel)
	}
	if g.Expected == "" && len(swarmspec.OrZero(g.Spec.EndpointSpec).Ports) > 0 { // A server that is stopped ends with 0 too.
		g.Expected = LongRunning
	}
	h := Health{Judgement: Service(g, seen)}
	h.Starting, _ = divide(h.starting, func(r Run) bool { return r.Status.ContainerStatus != nil })
	isYoung := func(r Run) bool { return len(h.Failed) > 0 && h.Now.Sub(r.Up) < timeToOutlive(h.Failed, h.Now) }
	isAtWork := h.Kind.Finishes() && len(h.Running) > 0 && len(h.Failed) == 0
	isUp := h.hasArrived() && !slices.ContainsFunc(h.Running, isYoung)
	h.IsHealthy = h.State == rollout.Completed || h.State == rollout.InProgress && (isUp || isAtWork)
	for _, r := range h.Starting {
		if probe := r.lastProbe(); probe != "" {
			h.Cause = cmp.Or(h.Cause, "the health check has not passed yet"+probe)
		}
	}
	if h.hasNowhereToRun() {
		h.Cause = noNodeIsEligible
	}
	if h.Cause = cmp.Or(h.Cause, h.Progress); h.IsHealthy {
		h.Cause = ""
	}
	return h
}
