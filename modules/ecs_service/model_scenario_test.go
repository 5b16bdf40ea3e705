package ecsservice

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/diff"
)

// scenario is one deploy, and what came before it.
type scenario struct {
	Change                 string // create, update, scale, or an update over a broken version.
	Earlier                string // What an earlier run of the same task did.
	App                    simApp
	Count, Timeout         int
	Config, Added          object
	OnFailure              string
	Denied                 []string
	Deregistered, OldCrash bool
	// IsProtected puts an old task under scale-in protection.
	IsProtected bool
}

func oneOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func drawConfig(dice *rand.Rand) object {
	limits := oneOf(dice, [2]int{100, 200}, [2]int{100, 200}, [2]int{50, 100}, [2]int{0, 100}, [2]int{100, 150})
	config := object{
		"minimumHealthyPercent": limits[0], "maximumPercent": limits[1], "bakeTimeInMinutes": 0,
		"strategy":                 oneOf(dice, "ROLLING", "ROLLING", "ROLLING", "ROLLING", "BLUE_GREEN", "CANARY", "LINEAR"),
		"deploymentCircuitBreaker": object{"enable": false, "rollback": false},
	}
	switch config["strategy"] {
	case "ROLLING":
		if dice.IntN(3) > 0 { // SDK DeploymentCircuitBreaker: for rolling updates only.
			config["deploymentCircuitBreaker"] = object{
				"enable": true, "rollback": dice.IntN(2) == 0, "resetOnHealthyTask": dice.IntN(2) == 0,
				"thresholdConfiguration": oneOf(dice,
					object{"type": "BOUNDED_PERCENT", "value": 50}, object{"type": "COUNT", "value": 2},
					object{"type": "COUNT", "value": 7}, object{"type": "UNBOUNDED_PERCENT", "value": 150}),
			}
		}
		return config
	case "CANARY":
		config["canaryConfiguration"] = oneOf(dice, object{}, object{"canaryBakeTimeInMinutes": 1}, object{"canaryBakeTimeInMinutes": 2})
	case "LINEAR":
		config["linearConfiguration"] = oneOf(dice, object{"stepPercent": 34}, object{"stepPercent": 50, "stepBakeTimeInMinutes": 1})
	}
	config["bakeTimeInMinutes"] = oneOf(dice, 0, 1, 1, 11)
	return config
}

func drawScenario(dice *rand.Rand) scenario {
	s := scenario{
		Change:  oneOf(dice, "create", "update", "update", "update", "scale", "over broken", "over broken from birth"),
		Earlier: oneOf(dice, "", "", "", "finished", "interrupted", "did not wait"),
		Count:   oneOf(dice, 2, 3, 4, 9), Timeout: oneOf(dice, 0, 0, 0, 20, 75, 200),
		Config: drawConfig(dice), Added: object{}, OnFailure: oneOf(dice, "leave", "rollback", "rollback"),
		Denied:       oneOf(dice, nil, nil, nil, nil, []string{"ListTasks", "DescribeTasks"}, []string{"DescribeTasks"}, []string{"StopServiceDeployment"}),
		Deregistered: dice.IntN(5) == 0, OldCrash: dice.IntN(4) == 0,
		App: simApp{Pull: 3 + dice.IntN(15), Warmup: 3 + dice.IntN(15), Lifetime: oneOf(dice, 5, 40, 300), ExitCode: dice.IntN(2)},
	}
	s.App.Does = oneOf(dice, isHealthy, isHealthy, isSlow, isFlaky, isFlaky, isPatchy,
		isUnpullable, exitsAtOnce, crashesLater, neverHealthy, hasNoRoom, awaitsRoom, firesAlarm, failsHook)
	if s.Change == "scale" {
		s.App.Does = oneOf(dice, isHealthy, isHealthy, isSlow, isUnpullable, exitsAtOnce, neverHealthy, hasNoRoom)
		return s
	}
	if s.App.Does == firesAlarm || dice.IntN(6) == 0 {
		s.Added["alarms"] = object{"enable": true, "rollback": dice.IntN(2) == 0, "alarmNames": []any{"errors"}}
	}
	if s.Config["strategy"] != "ROLLING" && (s.App.Does == failsHook || dice.IntN(3) == 0) {
		s.Added["lifecycleHooks"] = []any{object{"hookTargetArn": "check", "roleArn": "role", "lifecycleStages": []any{"POST_SCALE_UP"}}}
	}
	// Both need room for the old tasks beside the new.
	if s.Config["strategy"] == "ROLLING" && s.Config["maximumPercent"] == 200 && s.Change == "update" {
		switch dice.IntN(3) {
		case 0:
			s.IsProtected = true
		case 1:
			s.Config["earlySuccessCriteria"] = object{"enable": true, "sourceServiceRevisionCleanup": "DEFERRED"}
		}
	}
	var config simConfig
	_ = json.Unmarshal([]byte(toJSON(s.Config)), &config)
	s.App.Flakes = config.threshold(s.Count) - 1
	if s.App.Does == isPatchy && !config.DeploymentCircuitBreaker.Enable || s.App.Does == failsHook && s.Added["lifecycleHooks"] == nil {
		s.App.Does = isHealthy
	}
	return s
}

// stage plays what came before the task, and returns the model and the task's arguments.
func (s scenario) stage(t *testing.T, dice *rand.Rand) (*simECS, object) {
	e := &simECS{dice: dice, clock: time.Unix(1_800_000_000, 0), settings: s.Config}
	e.now, e.drain, e.reusesID = int(e.clock.Unix()), oneOf(dice, 1, 8, 30), dice.IntN(2) == 0
	e.serve(awstest.StartStocked(t))
	deployed := func(image string, does behaviour, count, seconds int) *simRevision {
		revision := e.register(image, &simApp{Does: does, Pull: 5, Warmup: 5})
		e.write(gjson.Parse(toJSON(object{"taskDefinition": revision.arn, "desiredCount": count})))
		e.pass(seconds)
		return revision
	}
	app := s.App
	if app.Does == isSlow {
		app.Pull, app.Warmup = 50, 70
	}
	task := object{"name": "web", "cluster": "prod", "state": "present", "desired_count": s.Count, "wait": true}
	var good *simRevision
	switch s.Change {
	case "scale":
		good = deployed("good", isHealthy, oneOf(dice, 1, 1, s.Count+3), 2000)
	case "update", "over broken":
		good = deployed("good", isHealthy, s.Count, 2000)
	}
	if good != nil && s.OldCrash { // Failures that have been mended, and whose tasks linger.
		for range 4 {
			e.fail(e.live[0], "EssentialContainerExited", "Essential container in task exited", new(1))
			e.pass(200)
		}
	}
	if s.IsProtected {
		e.live[0].isProtected = true
	}
	if s.Change == "over broken" || s.Change == "over broken from birth" {
		deployed("broken", exitsAtOnce, s.Count, 100)
	}
	if s.Change == "scale" {
		*good.app = app // It holds for the tasks that start from now on.
	} else {
		task["task_definition"] = e.register("new", &app).arn
		task["deployment_configuration"] = diff.Overlay(s.Config, s.Added)
	}
	if good != nil {
		good.deregistered = s.Deregistered && s.Change != "scale"
	}
	e.lag, e.denied = oneOf(dice, 0, 0, 2, 8), s.Denied
	e.lastTrouble, e.gaveUp = 0, 0 // Those were another version's.
	s.runEarlier(t, e, task)
	task["on_failure"] = s.OnFailure
	if s.Timeout > 0 {
		task["wait_timeout"] = s.Timeout
	}
	return e, task
}

func (s scenario) runEarlier(t *testing.T, e *simECS, task object) {
	if s.Earlier == "" {
		return
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if s.Earlier == "interrupted" {
		e.interruptAt, e.interrupt = e.now+1+e.dice.IntN(60), cancel
	}
	moduletest.RunOn(ctx, t, e, Module, toJSON(task), fmt.Sprintf(`{wait: %t}`, s.Earlier != "did not wait"))
	e.interrupt = nil
	e.pass(e.lag + oneOf(e.dice, 1, 10, 120))
}
