package judge

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/rollout"
)

func TestJudge(t *testing.T) {
	const (
		old       = `{id: old, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2, taskDefinition: "web:1", updatedAt: "2026-01-01T11:00:00Z"}`
		starting  = `deployments: [{id: new, status: PRIMARY, rolloutState: IN_PROGRESS}]`
		done      = `deployments: [{id: new, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}]`
		exited    = `{startedBy: new, lastStatus: STOPPED, stopCode: EssentialContainerExited, containers: [{name: proxy, exitCode: 143}, {name: app, exitCode: 3}]}`
		noRoom    = `events: [{createdAt: "2026-01-01T12:00:01Z", message: "was unable to place a task: insufficient memory"}]`
		protected = `deployments: [{id: new, status: PRIMARY, rolloutState: IN_PROGRESS, runningCount: 2}, {id: old}],
			events: [{createdAt: "2026-01-01T12:00:01Z", message: "was unable to scale in due to (reason 1 tasks under protection)"}]`
		crashedAfter40s = `[{startedBy: new, stopCode: EssentialContainerExited, startedAt: "2026-01-01T11:59:00Z", stoppedAt: "2026-01-01T11:59:40Z"}]`
	)
	thrice := func(task string) string { return "[" + task + "," + task + "," + task + "]" }
	for name, test := range map[string]struct {
		service, stopped              string
		seen, ran, taskSets, deadline bool
		oldCount                      *int
		after                         time.Duration
		want                          rollout.State
		cause                         string
	}{
		"complete":             {service: done, want: rollout.Completed},
		"zero tasks":           {service: `desiredCount: 0, runningCount: 0, deployments: [{id: new, status: PRIMARY, rolloutState: COMPLETED}]`, want: rollout.Completed},
		"0 of 0 at first":      {service: `desiredCount: 0, runningCount: 0, ` + starting, want: rollout.InProgress},
		"old tasks remain":     {service: `runningCount: 3, ` + done, want: rollout.InProgress},
		"classic balancer":     {service: `deployments: [{id: new, status: PRIMARY, runningCount: 2}]`, want: rollout.Completed},
		"classic, two listed":  {service: `deployments: [{id: new, status: PRIMARY, runningCount: 2}, {id: old}]`, want: rollout.InProgress},
		"stale: old only":      {service: `deployments: [` + old + `]`, want: rollout.InProgress},
		"stale after a fresh":  {service: `deployments: [` + old + `]`, seen: true, want: rollout.InProgress},
		"stale: old count":     {service: done, oldCount: new(2), want: rollout.InProgress},
		"count moved back":     {service: done, oldCount: new(2), after: 3 * time.Minute, want: rollout.Completed},
		"stale: still deleted": {service: `status: INACTIVE`, want: rollout.InProgress},
		"deleted":              {service: `status: DRAINING`, seen: true, want: rollout.Failed, cause: "deleted"},
		"stale: its namesake":  {service: `status: INACTIVE, createdAt: "2025-01-01T00:00:00Z"`, seen: true, want: rollout.InProgress},
		"stale: missing again": {service: `status: ""`, seen: true, want: rollout.InProgress},
		"failed and gone between two looks": {
			service: `deployments: [{id: back, status: PRIMARY, rolloutState: COMPLETED, taskDefinition: "web:1", createdAt: "2026-01-01T12:00:09Z"}],
				events: [{createdAt: "2026-01-01T12:00:09Z", message: "(service web) (deployment new) deployment failed: tasks failed to start."}]`,
			seen: true, want: rollout.RolledBack, cause: "ECS rolled back to web:1",
		},
		"breaker": {
			service: `deployments: [{id: new, status: PRIMARY, rolloutState: FAILED, rolloutStateReason: "ECS deployment circuit breaker: tasks failed to start."}]`,
			stopped: "[" + exited + "]", want: rollout.Failed, cause: "container app ended with exit code 3; ECS deployment circuit breaker",
		},
		"rolled back": {service: `deployments: [` + old + `, {id: new, status: ACTIVE, rolloutState: FAILED}]`, want: rollout.RolledBack, cause: "ECS rolled back to web:1"},
		"rolled back and drained": {
			service: `deployments: [{id: old, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2, updatedAt: "2026-01-01T12:05:00Z", rolloutStateReason: rolling back to deploymentId old}]`,
			seen:    true, want: rollout.RolledBack,
		},
		"superseded": {
			service: `deployments: [{id: newer, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2, createdAt: "2026-01-01T12:00:09Z"}]`,
			want:    rollout.Failed, cause: "another deployment replaced this one",
		},
		"one failure":                     {service: starting, stopped: "[" + exited + "]", want: rollout.InProgress, cause: "exit code 3"},
		"three failures":                  {service: starting, stopped: thrice(exited), want: rollout.Failed, cause: "exit code 3; 3 tasks have failed"},
		"three among hundreds":            {service: `desiredCount: 200, ` + starting, stopped: thrice(exited), want: rollout.InProgress},
		"the breaker may have been reset": {service: starting, stopped: thrice(exited), ran: true, want: rollout.InProgress},
		"the breaker allows more": {
			service: `deploymentConfiguration: {deploymentCircuitBreaker: {thresholdConfiguration: {type: COUNT, value: 4}}}, ` + starting,
			stopped: thrice(exited), want: rollout.InProgress,
		},
		"younger than a task that crashed": {service: done, stopped: crashedAfter40s, after: 45 * time.Second, want: rollout.InProgress},
		"older than a task that crashed":   {service: done, stopped: crashedAfter40s, after: time.Minute, want: rollout.Completed},
		"another's failures":               {service: starting, stopped: thrice(`{startedBy: old, stopCode: EssentialContainerExited}`), want: rollout.InProgress},
		"earlier failures":                 {service: starting, stopped: thrice(`{startedBy: new, stopCode: TaskFailedToStart, stoppedAt: "2026-01-01T11:00:00Z"}`), want: rollout.InProgress},
		"scaled in":                        {service: starting, stopped: thrice(`{startedBy: new, stopCode: ServiceSchedulerInitiated}`), want: rollout.InProgress},
		"tasks unreadable":                 {service: `deployments: [{id: new, status: PRIMARY, rolloutState: IN_PROGRESS, failedTasks: 3}]`, want: rollout.Failed, cause: "3 tasks have failed"},
		"no room yet":                      {service: starting + "," + noRoom, stopped: `[]`, want: rollout.InProgress, cause: "no instance fits"},
		"no room":                          {service: starting + "," + noRoom, stopped: `[]`, after: 2 * time.Minute, want: rollout.Failed, cause: "no instance fits: was unable to place a task: insufficient memory"},
		"room is being made":               {service: starting + "," + noRoom, stopped: `[{lastStatus: DEACTIVATING}]`, after: 2 * time.Minute, want: rollout.InProgress},
		"no room, and a deadline":          {service: starting + "," + noRoom, stopped: `[]`, deadline: true, after: 9 * time.Minute, want: rollout.InProgress},
		"removal is deferred":              {service: `runningCount: 4, deployments: [{id: new, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2}, {id: old}]`, want: rollout.Completed},
		"an old task is protected":         {service: `runningCount: 3, ` + protected, after: healthCheckTime, want: rollout.Completed},
		"and the new ones are young":       {service: `runningCount: 3, ` + protected, after: time.Minute, want: rollout.InProgress},
		"and another is not":               {service: `runningCount: 4, ` + protected, after: healthCheckTime, want: rollout.InProgress},
		"steady task set":                  {service: `taskSets: [{status: PRIMARY, stabilityStatus: STEADY_STATE, runningCount: 2}]`, taskSets: true, want: rollout.Completed},
		"two task sets":                    {service: `taskSets: [{status: PRIMARY, stabilityStatus: STEADY_STATE, runningCount: 2}, {}]`, taskSets: true, want: rollout.InProgress},
	} {
		t.Run(name, func(t *testing.T) {
			noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
			target := Goal{Deployment: Deployment{Id: "new", RolloutState: "IN_PROGRESS", CreatedAt: noon}, OldCount: test.oldCount, Started: noon, Born: noon, HasDeadline: test.deadline}
			if test.taskSets {
				target.Deployment = Deployment{}
			}
			const usual = `{status: ACTIVE, desiredCount: 2, runningCount: 2, createdAt: "2026-01-01T12:00:00Z",
				deploymentConfiguration: {deploymentCircuitBreaker: {enable: true}}}`
			described := diff.Overlay(moduletest.Parse(t, usual), moduletest.Parse(t, "{"+test.service+"}"))
			look := Observation{Now: noon.Add(test.after), Seen: test.seen, Ran: test.ran, UpSince: noon, Service: document.Typed[Service](described)}
			if test.stopped != "" {
				look.Stopped = document.Typed[struct{ Tasks []ending.Task }](document.Doc{"tasks": moduletest.Parse(t, test.stopped)}).Tasks
			}
			if got, _ := target.Judge(look); got.State != test.want || !strings.Contains(got.Cause, test.cause) {
				t.Errorf("got %s %q, want %s %q", got.State, got.Cause, test.want, test.cause)
			}
		})
	}
}

func TestPlannedTime(t *testing.T) {
	for config, want := range map[string]time.Duration{
		`{strategy: ROLLING, bakeTimeInMinutes: 0}`:                                                                  0,
		`{strategy: BLUE_GREEN, bakeTimeInMinutes: 5}`:                                                               5 * time.Minute,
		`{strategy: CANARY, bakeTimeInMinutes: 5}`:                                                                   15 * time.Minute,
		`{strategy: LINEAR, bakeTimeInMinutes: 5}`:                                                                   59 * time.Minute,
		`{strategy: LINEAR, bakeTimeInMinutes: 0, linearConfiguration: {stepPercent: 30, stepBakeTimeInMinutes: 2}}`: 6 * time.Minute,
	} {
		if got := document.Typed[configuration](moduletest.Parse(t, config).(map[string]any)).planned(); got != want {
			t.Errorf("%s: got %s, want %s", config, got, want)
		}
	}
}

func TestTheJudgeReadsWhatECSSends(t *testing.T) {
	awstest.CheckFields[Service](t, schemas.Service)
	awstest.CheckFields[ending.Task](t, schemas.Task)
	awstest.CheckFields[ending.Definition](t, schemas.TaskDefinition)
}
