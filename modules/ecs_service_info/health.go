package ecsserviceinfo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/aws/ecs/ending"
	"longshore.containers/moduleutil/aws/ecs/judge"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

const servicesAtOnce = 8

// An examiner adds health and history to services.
type examiner struct {
	options
	task *ansible.Task
	ecs  ecs.Client
	// definitions holds a function that reads each revision once, by ARN.
	definitions sync.Map
	// masking keeps the services from using the task's masker at the same time.
	masking sync.Mutex
}

func (e *examiner) examineAll(ctx context.Context, services []document.Doc) error {
	if !e.Health && !e.History {
		return nil
	}
	_, err := ansible.Map(ctx, services, servicesAtOnce, func(ctx context.Context, service document.Doc) (_ struct{}, err error) {
		if e.Health {
			err = e.addHealth(ctx, service)
		}
		if e.History && err == nil {
			err = e.addHistory(ctx, service)
		}
		if err != nil {
			err = fmt.Errorf("service %s: %w", service.String("serviceName"), err)
		}
		return struct{}{}, err
	})
	return err
}

func (e *examiner) definition(ctx context.Context, arn string) (document.Doc, error) {
	if arn == "" {
		return nil, nil
	}
	read, _ := e.definitions.LoadOrStore(arn, sync.OnceValues(func() (document.Doc, error) {
		definition, _, err := e.ecs.FindTaskDefinition(ctx, arn)
		e.masking.Lock()
		defer e.masking.Unlock()
		resource.NoteSecrets(e.task, definition)
		return definition, err
	}))
	return read.(func() (document.Doc, error))()
}

func (e *examiner) mask(text string) string {
	e.masking.Lock()
	defer e.masking.Unlock()
	return e.task.Mask(text)
}

func imagesOf(definition document.Doc) map[string]string {
	images := map[string]string{}
	for _, container := range definition.Docs("containerDefinitions") {
		images[container.String("name")] = container.String("image")
	}
	return images
}

// addHealth judges a service as a task with nothing to change would at its first look.
func (e *examiner) addHealth(ctx context.Context, service document.Doc) error {
	definition, err := e.definition(ctx, service.String("taskDefinition"))
	if err != nil {
		return err
	}
	state, now := document.Typed[judge.Service](service), wait.Now(ctx)
	goal := judge.Goal{Deployment: state.Primary(), Started: now, Born: state.CreatedAt}
	look := judge.Observation{Now: now, Service: state, Seen: true, Definition: document.Typed[ending.Definition](definition)}
	verdict, _ := goal.Judge(look)
	if state.Status == "ACTIVE" && !goal.IsExternal() && (verdict.State != rollout.Completed || goal.MayBeCrashing(look)) {
		if verdict, err = e.judgeByTasks(ctx, service.String("serviceName"), goal, look); err != nil {
			return err
		}
	}
	cause, logs := "", []string{}
	if verdict.State != rollout.Completed {
		cause = e.mask(cmp.Or(verdict.Cause, verdict.Progress))
	}
	if cause != "" && len(verdict.FailedTasks) > 0 {
		lines, _ := e.ecs.TaskLog(ctx, definition, verdict.FailedTasks[0]) // A log that cannot be read must not hide the cause.
		for _, line := range lines {
			logs = append(logs, e.mask(line))
		}
		cause = rollout.WithEndOfLog(cause, logs)
	}
	service["healthy"], service["cause"], service["logs"], service["images"] = verdict.State == rollout.Completed, cause, logs, imagesOf(definition)
	service["running"], service["wanted"] = state.RunningCount, state.DesiredCount
	return nil
}

func (e *examiner) judgeByTasks(ctx context.Context, name string, goal judge.Goal, look judge.Observation) (rollout.Verdict, error) {
	none := func(string) bool { return false }
	stopped, err := e.ecs.ServiceTasks(ctx, e.Cluster, name, "STOPPED", none)
	if aws.Is(err, "AccessDeniedException") {
		e.task.Warn("cannot tell why tasks stop: %v", err)
	} else if look.Stopped = append([]ending.Task{}, stopped...); err != nil {
		return rollout.Verdict{}, err
	}
	verdict, needsRunningTasks := goal.Judge(look)
	if !needsRunningTasks || look.Stopped == nil {
		return verdict, nil
	}
	running, err := e.ecs.ServiceTasks(ctx, e.Cluster, name, "RUNNING", none)
	look.UpSince, look.AreHealthy = goal.Youngest(look, running)
	verdict, _ = goal.Judge(look)
	return verdict, err
}

// statuses are those of a stack's releases, by ECS's.
var statuses = map[string]string{
	"SUCCESSFUL": "good", "STOPPED": "failed", "STOP_REQUESTED": "failed", "ROLLBACK_FAILED": "failed",
	"ROLLBACK_REQUESTED": "rolled_back", "ROLLBACK_IN_PROGRESS": "rolled_back", "ROLLBACK_SUCCESSFUL": "rolled_back",
}

func (e *examiner) addHistory(ctx context.Context, service document.Doc) error {
	history, entries := []ecs.PastDeployment(nil), []document.Doc{}
	var err error
	if service.String("status") == "ACTIVE" && !slices.Contains([]string{"CODE_DEPLOY", "EXTERNAL"}, service.String("deploymentController.type")) {
		history, err = e.ecs.History(ctx, e.Cluster, service)
	}
	for i := 0; err == nil && i < len(history); i++ {
		past := history[i]
		var definition document.Doc
		definition, err = e.definition(ctx, past.TaskDefinition())
		status, cause := cmp.Or(statuses[past.Listed.String("status")], "pending"), past.Listed.String("statusReason")
		if status == "failed" && strings.Contains(strings.ToLower(cause), "replaced") {
			status = "overtaken"
		}
		if status == "good" || status == "pending" {
			cause = ""
		}
		entries = append(entries, document.Doc{
			"time": past.Listed.Time("createdAt").UTC().Format(time.RFC3339), "status": status, "cause": cause,
			"task_definition": resource.ShortName(past.TaskDefinition()), "number": definition.Int("revision"), "images": imagesOf(definition),
		})
	}
	markUndone(entries)
	service["history"] = entries
	return err
}

// markUndone gives rolled_back to the deployments that came up, and that the service went back from later.
func markUndone(entries []document.Doc) {
	var good []document.Doc
	var ran []string
	for _, entry := range entries {
		if revision := entry.String("task_definition"); entry["status"] == "good" && revision != "" {
			good, ran = append(good, entry), append(ran, revision)
		}
	}
	for i, isUndone := range ecs.Undone(ran) {
		if isUndone {
			good[i]["status"] = "rolled_back"
		}
	}
}
