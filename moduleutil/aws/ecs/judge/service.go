// Package judge says how the rollout of an ECS service stands, from what was seen of it. It makes no call.
package judge

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"longshore.containers/moduleutil/rollout"
)

// Service is what the judge reads of a service.
type Service struct {
	Status                                   string
	CreatedAt                                time.Time
	DesiredCount, RunningCount, PendingCount int
	Deployments                              []Deployment
	TaskSets                                 []taskSet
	// Events are newest first.
	Events                        []event
	DeploymentController          struct{ Type string }
	DeploymentConfiguration       configuration
	LoadBalancers                 []struct{}
	HealthCheckGracePeriodSeconds int
}

// Deployment is one of those that a service lists.
type Deployment struct {
	Id, Status, TaskDefinition              string //nolint:revive,staticcheck // The API's spelling.
	RolloutState, RolloutStateReason        string
	RunningCount, PendingCount, FailedTasks int
	CreatedAt, UpdatedAt                    time.Time
}

type taskSet struct {
	Status, StabilityStatus string
	RunningCount            int
}

type event struct {
	Message   string
	CreatedAt time.Time
}

type configuration struct {
	Strategy                 string
	BakeTimeInMinutes        *float64
	CanaryConfiguration      struct{ CanaryBakeTimeInMinutes *float64 }
	LinearConfiguration      struct{ StepPercent, StepBakeTimeInMinutes *float64 }
	Alarms                   struct{ Enable bool }
	LifecycleHooks           []struct{}
	DeploymentCircuitBreaker breaker
}

type breaker struct {
	Enable                 bool
	ResetOnHealthyTask     *bool
	ThresholdConfiguration struct {
		Type  string
		Value int
	}
}

// find returns the first item that matches, or the zero value.
func find[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}

// Primary returns the deployment that ECS is working towards.
func (s Service) Primary() Deployment {
	return find(s.Deployments, func(d Deployment) bool { return d.Status == "PRIMARY" })
}

// Deployment returns the one with an id, or the zero value.
func (s Service) Deployment(id string) Deployment {
	return find(s.Deployments, func(d Deployment) bool { return d.Id == id })
}

// IsRollback reports whether ECS began it to undo another.
func (d Deployment) IsRollback() bool { return strings.Contains(d.RolloutStateReason, "rolling back") }

func (d Deployment) failedIn(e event) bool {
	return strings.Contains(e.Message, "(deployment "+d.Id+") deployment failed")
}

func (e event) isComplaint() bool {
	return e.protected() == 0 && (strings.Contains(e.Message, "unable to") || strings.Contains(e.Message, "unhealthy"))
}

var underProtection = regexp.MustCompile(`(\d+) tasks? under protection`)

// protected returns how many tasks ECS says that it cannot stop.
func (e event) protected() (count int) {
	if found := underProtection.FindStringSubmatch(e.Message); found != nil {
		count, _ = strconv.Atoi(found[1])
	}
	return count
}

func (e event) isStart() bool { return strings.Contains(e.Message, "has started") }

func (e event) isSteadyState() bool { return strings.Contains(e.Message, "steady state") }

// planned returns the bakes and steps of a deployment, with ECS's defaults.
func (c configuration) planned() time.Duration {
	or := func(value *float64, usual float64) float64 { return *cmp.Or(value, &usual) }
	minutes := or(c.BakeTimeInMinutes, 15)
	switch c.Strategy {
	case "BLUE_GREEN":
	case "CANARY":
		minutes += or(c.CanaryConfiguration.CanaryBakeTimeInMinutes, 10)
	case "LINEAR": // The step that reaches 100% has no bake of its own.
		steps := math.Ceil(100 / max(or(c.LinearConfiguration.StepPercent, 10), 1))
		minutes += (steps - 1) * or(c.LinearConfiguration.StepBakeTimeInMinutes, 6)
	default:
		minutes = or(c.BakeTimeInMinutes, 0)
		if c.Alarms.Enable && minutes == 0 { // ECS then works out a bake from the alarms, which it does not tell.
			minutes = 15
		}
	}
	return time.Duration(minutes * float64(time.Minute))
}

// threshold returns how many failed tasks fail a deployment. Without a breaker, it is what one would allow by default.
func (b breaker) threshold(desired int) int {
	kind, value := "BOUNDED_PERCENT", 50
	if b.Enable && b.ThresholdConfiguration.Type != "" {
		kind, value = b.ThresholdConfiguration.Type, b.ThresholdConfiguration.Value
	}
	share := (desired*value + 99) / 100
	switch kind {
	case "COUNT":
		return max(value, 1)
	case "UNBOUNDED_PERCENT":
		return max(share, 1)
	}
	return min(max(share, rollout.GiveUpAfter), 200)
}

func (b breaker) resets() bool { return b.Enable && *cmp.Or(b.ResetOnHealthyTask, new(true)) }
