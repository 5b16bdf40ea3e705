package ecsservice

// What the model of the scheduler is made of. Sources are named as in model_test.go.

import "math"

// behaviour is what an image really does.
type behaviour string

const (
	isHealthy    behaviour = "healthy"
	isSlow       behaviour = "slow"
	isFlaky      behaviour = "flaky"  // Its first launches fail, fewer than the user's limit.
	isPatchy     behaviour = "patchy" // Every third launch fails, and the breaker decides.
	isUnpullable behaviour = "unpullable"
	exitsAtOnce  behaviour = "exits at once"
	crashesLater behaviour = "crashes later"
	neverHealthy behaviour = "never healthy"
	hasNoRoom    behaviour = "no room"
	awaitsRoom   behaviour = "capacity returns" // After Lifetime seconds.
	firesAlarm   behaviour = "alarm fires"
	failsHook    behaviour = "hook fails"
)

// simApp is an image, whose container has a health check. Times are in seconds.
type simApp struct {
	Does                                     behaviour
	Pull, Warmup, Lifetime, Flakes, ExitCode int
}

type simRevision struct {
	arn, image   string
	app          *simApp
	deregistered bool
}

type simTask struct {
	id                                    int
	of                                    *simDeployment
	does                                  behaviour
	created, started, stopping, stoppedAt int
	healthy, isProtected                  bool
	stopCode, reason                      string
	exitCode                              *int
}

type simDeployment struct {
	id, state, reason                     string
	revision                              *simRevision
	created, updated, launches, failures  int
	nextLaunch, scaledUp, complainedAbout int
	// status is that of its entry in the service's history, and source what had last completed when it began.
	status     string
	source     *simDeployment
	isRollback bool
}

// simConfig is deploymentConfiguration.
type simConfig struct {
	MaximumPercent, MinimumHealthyPercent, BakeTimeInMinutes int
	Strategy                                                 string
	DeploymentCircuitBreaker                                 struct {
		Enable, Rollback       bool
		ResetOnHealthyTask     *bool
		ThresholdConfiguration struct {
			Type  string
			Value int
		}
	}
	Alarms              struct{ Enable, Rollback bool }
	CanaryConfiguration struct{ CanaryBakeTimeInMinutes *int }
	LinearConfiguration struct {
		StepBakeTimeInMinutes *int
		StepPercent           *float64
	}
	EarlySuccessCriteria struct {
		Enable                       bool
		SourceServiceRevisionCleanup string
	}
	LifecycleHooks []struct{ HookTargetArn string }
}

func orDefault[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

func percentUp(count, percent int) int { return (count*percent + 99) / 100 }

// threshold follows SDK ThresholdConfiguration. Guide, "Deployment circuit breaker": rounded up, within 3 and 200.
func (c simConfig) threshold(desired int) int {
	switch limit := c.DeploymentCircuitBreaker.ThresholdConfiguration; limit.Type {
	case "COUNT":
		return limit.Value
	case "UNBOUNDED_PERCENT":
		return percentUp(desired, limit.Value)
	case "BOUNDED_PERCENT":
		return min(max(percentUp(desired, limit.Value), 3), 200)
	}
	return min(max(percentUp(desired, 50), 3), 200)
}

// planned is the time for which both versions run. SDK CanaryConfiguration: 10 minutes by default.
// SDK LinearConfiguration: 10% every 6 minutes by default, with no step's bake after 100%.
func (c simConfig) planned() int {
	minutes := c.BakeTimeInMinutes
	switch c.Strategy {
	case "CANARY":
		minutes += orDefault(c.CanaryConfiguration.CanaryBakeTimeInMinutes, 10)
	case "LINEAR":
		steps := int(math.Ceil(100 / orDefault(c.LinearConfiguration.StepPercent, 10)))
		minutes += (steps - 1) * orDefault(c.LinearConfiguration.StepBakeTimeInMinutes, 6)
	}
	return 60 * minutes
}
