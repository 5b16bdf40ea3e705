package ecstask

import (
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/rollout"
)

func TestJudge(t *testing.T) {
	const (
		going, done, failed = rollout.InProgress, rollout.Completed, rollout.Failed
		ended               = `lastStatus: STOPPED, stopCode: EssentialContainerExited, `
		releasing           = `lastStatus: DEPROVISIONING, stopCode: EssentialContainerExited, `
	)
	for _, c := range []struct {
		name, tasks         string
		running, untilEnded rollout.State
		cause               string
	}{
		{"pending", `{lastStatus: PENDING}`, going, going, ""},
		{"running", `{lastStatus: RUNNING}`, done, going, ""},
		{"one of two running", `{lastStatus: RUNNING}, {lastStatus: PENDING}`, going, going, ""},
		{"running but doomed", `{lastStatus: RUNNING, desiredStatus: STOPPED}`, going, going, ""},
		{"ended well", `{` + exited(0, 0) + `}`, done, done, ""},
		{"a sidecar failed", `{` + exited(0, 1) + `}`, done, done, ""},
		{"an injected agent was killed", `{` + ended + `containers: [{name: agent, exitCode: 137}, {name: job, exitCode: 0}]}`, done, done, ""},
		{"one ended, one running", `{` + exited(0, 0) + `}, {lastStatus: RUNNING}`, done, going, ""},
		{"one failed, one pending", `{` + exited(3, 0) + `}, {lastStatus: PENDING}`, failed, failed, "exit code 3"},
		{"the newest failure speaks", `{stoppingAt: "2026-01-01T00:00:00Z", ` + exited(3, 0) + `}, {stoppingAt: "2026-01-02T00:00:00Z", ` + exited(4, 0) + `}`,
			failed, failed, "exit code 4"},
		{"failed, still releasing", `{` + releasing + `containers: [{name: job, exitCode: 3}]}`, failed, failed, "exit code 3"},
		{"releasing, no code yet", `{` + releasing + `containers: [{name: job}]}`, going, going, ""},
		{"no exit code is not 0", `{` + ended + `stoppedReason: gone, containers: [{name: job}]}`, failed, failed, "gone"},
		{"no containers", `{lastStatus: STOPPED, stoppedReason: gone}`, failed, failed, "gone"},
		{"out of memory", `{` + ended + `containers: [{name: job, exitCode: 137, reason: "OutOfMemoryError: killed"}]}`, failed, failed, "out of memory"},
		{"no image", `{lastStatus: STOPPED, stopCode: TaskFailedToStart, stoppedReason: "CannotPullContainerError: not found"}`,
			failed, failed, "the image cannot be pulled"},
		{"interrupted gracefully", `{lastStatus: STOPPED, stopCode: SpotInterruption, stoppedReason: Your Spot Task was interrupted.,
			containers: [{name: job, exitCode: 0}]}`, failed, failed, "Spot Task was interrupted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			seen := document.Doc{"tasks": moduletest.Parse(t, `[`+c.tasks+`]`), "definition": moduletest.Parse(t, definition)}
			for untilEnded, want := range map[bool]rollout.State{false: c.running, true: c.untilEnded} {
				got, _ := judge(seen.Docs("tasks"), seen.Doc("definition"), nil, untilEnded)
				if got.State != want || !strings.Contains(got.Cause, c.cause) {
					t.Errorf("untilEnded=%t: got %+v, want %s with %q", untilEnded, got, want, c.cause)
				}
			}
		})
	}
}

func TestJudgeLaunch(t *testing.T) {
	for reply, cause := range map[string]string{
		`{tasks: [{}, {}]}`: "",
		`{tasks: [{}]}`:     "ECS placed 1 of 2 tasks",
		`{failures: [{reason: Capacity is unavailable at this time}]}`: "ECS placed 0 of 2 tasks: Capacity is unavailable at this time",
		`{tasks: [{}], failures: [{arn: two, reason: MISSING}]}`:       "ECS placed 1 of 2 tasks: two: MISSING",
	} {
		if got := judgeLaunch(moduletest.Parse(t, reply).(map[string]any), 2); got.Cause != cause || (got.State == rollout.Failed) != (cause != "") {
			t.Errorf("%s: got %+v, want %q", reply, got, cause)
		}
	}
}

func TestWhichContainerDecides(t *testing.T) {
	const (
		both       = `{containerDefinitions: [{name: init, essential: false}, {name: app, dependsOn: [{containerName: init}]}, {name: proxy}]}`
		overridden = `overrides: {containerOverrides: [{name: proxy}, {name: app, command: [migrate]}]}, `
	)
	codes := func(app, proxy string) string {
		return `containers: [{name: agent, exitCode: 2}, {name: proxy, ` + proxy + `}, {name: app, ` + app + `}, {name: init, exitCode: 0}]`
	}
	for name, c := range map[string]struct {
		task, named string
		want        rollout.State
		container   string
		warnings    int
	}{
		"a stopped sidecar":            {codes(`exitCode: 0`, `exitCode: 143`), "", rollout.Completed, "app", 1},
		"a sidecar out of memory":      {codes(`exitCode: 0`, `exitCode: 137, reason: OutOfMemoryError`), "", rollout.Failed, "proxy", 0},
		"a crashed sidecar":            {codes(`exitCode: 0`, `exitCode: 1`), "", rollout.Failed, "proxy", 0},
		"both stopped":                 {codes(`exitCode: 137`, `exitCode: 143`), "", rollout.Failed, "proxy", 0},
		"the app fails":                {codes(`exitCode: 3`, `exitCode: 143`), "", rollout.Failed, "app", 0},
		"an override decides":          {overridden + codes(`exitCode: 0`, `exitCode: 143`), "", rollout.Completed, "app", 0},
		"an override is killed":        {overridden + codes(`exitCode: 137`, `exitCode: 0`), "", rollout.Failed, "app", 0},
		"killed for a sidecar's crash": {overridden + codes(`exitCode: 143`, `exitCode: 1`), "", rollout.Failed, "proxy", 0},
		"the user's choice wins":       {overridden + codes(`exitCode: 3`, `exitCode: 0`), "proxy", rollout.Completed, "proxy", 1},
		"what it needs has failed":     {`containers: [{name: app, reason: not started}, {name: init, exitCode: 1}]`, "", rollout.Failed, "init", 0},
	} {
		seen := document.Doc{"tasks": moduletest.Parse(t, `[{lastStatus: STOPPED, `+c.task+`}]`), "definition": moduletest.Parse(t, both)}
		got, warnings := judge(seen.Docs("tasks"), seen.Doc("definition"), strings.Fields(c.named), true)
		decider := got.Finished
		if len(got.FailedTasks) > 0 {
			decider = &got.FailedTasks[0]
		}
		if got.State != c.want || decider.Container != c.container || len(warnings) != c.warnings {
			t.Errorf("%s: got %s by %s with %q", name, got.State, decider.Container, warnings)
		}
	}
}
