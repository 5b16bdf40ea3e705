package ecsservice

// The model's side of the ECS API. Sources are named as in model_test.go.

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/diff"
)

const simARN = "arn:aws:ecs:us-east-1:1:"

type object = map[string]any

// simECS is the scheduler with its API and its clock.
type simECS struct {
	scheduler
	revisions []*simRevision
	settings  object // deploymentConfiguration as it is read back.
	// writes holds the body of each create, update and registration.
	writes []string
	// wasWell is whether the last update found the primary deployment healthy at its full count.
	wasWell bool
	// For lag seconds after a write, a read may show the service as it was. Guide, "Eventual consistency".
	lag, staleUntil int
	stale           object
	dice            *rand.Rand
	denied          []string
	clock           time.Time
	interruptAt     int
	interrupt       func()
}

func (e *simECS) Now() time.Time { return e.clock }

func (e *simECS) After(pause time.Duration) <-chan time.Time {
	e.clock = e.clock.Add(pause)
	e.advanceTo(int(e.clock.Unix()))
	if e.interrupt != nil && e.now >= e.interruptAt {
		e.interrupt()
	}
	ready := make(chan time.Time, 1)
	ready <- e.clock
	return ready
}

func (e *simECS) pass(seconds int) { e.After(time.Duration(seconds) * time.Second) }

func (e *simECS) serve(aws *awstest.Server) {
	for operation, answer := range map[string]func(gjson.Result) http.HandlerFunc{
		"DescribeServices": e.describeServices, "CreateService": e.write, "UpdateService": e.write,
		"ListTasks": e.listTasks, "DescribeTasks": e.describeTasks,
		"DescribeTaskDefinition": e.describeDefinition, "RegisterTaskDefinition": e.registerDefinition,
		"ListServiceDeployments": e.listDeployments, "DescribeServiceDeployments": e.describeDeployments,
		"DescribeServiceRevisions": e.describeRevisions, "StopServiceDeployment": e.stopDeployment, "DeregisterTaskDefinition": e.deregister,
	} {
		aws.On(operation, func(w http.ResponseWriter, r *http.Request) {
			if slices.Contains(e.denied, operation) {
				awstest.Refuse("AccessDeniedException", "not authorized to perform: ecs:"+operation)(w, r)
				return
			}
			body, _ := io.ReadAll(r.Body)
			answer(gjson.ParseBytes(body))(w, r)
		})
	}
}

func (e *simECS) register(image string, app *simApp) *simRevision {
	revision := &simRevision{arn: fmt.Sprint(simARN, "task-definition/web:", len(e.revisions)+1), image: image, app: app}
	e.revisions = append(e.revisions, revision)
	return revision
}

// revision follows SDK DescribeTaskDefinitionInput: a bare family is its latest ACTIVE revision.
func (e *simECS) revision(name string) *simRevision {
	for _, revision := range slices.Backward(e.revisions) {
		if strings.HasSuffix(revision.arn, name) || name == "web" && !revision.deregistered {
			return revision
		}
	}
	return nil
}

func (r *simRevision) reply() http.HandlerFunc {
	var number int
	_, _ = fmt.Sscanf(r.arn, simARN+"task-definition/web:%d", &number)
	return awstest.JSON(object{"taskDefinition": object{
		"taskDefinitionArn": r.arn, "family": "web", "revision": number,
		"status":               map[bool]string{false: "ACTIVE", true: "INACTIVE"}[r.deregistered],
		"containerDefinitions": []any{object{"name": "app", "image": r.image, "essential": true, "healthCheck": object{"command": []string{"CMD", "check"}}}},
	}})
}

func (e *simECS) describeDefinition(request gjson.Result) http.HandlerFunc {
	revision := e.revision(request.Get("taskDefinition").Str)
	if revision == nil {
		return awstest.Refuse("ClientException", "Unable to describe task definition.")
	}
	return revision.reply()
}

func (e *simECS) registerDefinition(request gjson.Result) http.HandlerFunc {
	e.writes = append(e.writes, request.Raw)
	image := request.Get("containerDefinitions.0.image").Str
	original := slices.IndexFunc(e.revisions, func(r *simRevision) bool { return r.image == image })
	return e.register(image, e.revisions[original].app).reply()
}

// write follows SDK UpdateServiceInput: what is omitted stays, and only a new task definition or force starts a deployment.
// Reported: deploymentConfiguration is merged member by member, and a deregistered revision is refused.
func (e *simECS) write(request gjson.Result) http.HandlerFunc {
	var revision *simRevision
	if len(e.deployments) > 0 {
		revision = e.deployments[0].revision
		if !e.deployments[0].isRollback {
			e.wasWell = e.healthyIn(e.deployments[0]) == e.desired
		}
	}
	if name := request.Get("taskDefinition"); name.Exists() {
		revision = e.revision(name.Str)
		if revision.deregistered {
			return awstest.Refuse("ClientException", "TaskDefinition is inactive")
		}
	}
	e.writes = append(e.writes, request.Raw)
	e.stale, e.staleUntil = e.described(), e.now+e.lag
	if count := request.Get("desiredCount"); count.Exists() && int(count.Int()) != e.desired {
		e.desired, e.steadySince = int(count.Int()), 0
	}
	if change := request.Get("deploymentConfiguration"); change.Exists() {
		e.settings = diff.Overlay(e.settings, change.Value())
	}
	text, _ := json.Marshal(e.settings)
	e.config = simConfig{}
	_ = json.Unmarshal(text, &e.config)
	if len(e.deployments) == 0 || revision != e.deployments[0].revision || request.Get("forceNewDeployment").Bool() {
		e.deploy(revision)
	}
	return awstest.JSON(object{"service": e.service()})
}

func (e *simECS) describeServices(gjson.Result) http.HandlerFunc {
	if e.now < e.staleUntil && e.dice.IntN(3) > 0 {
		return awstest.JSON(e.stale)
	}
	return awstest.JSON(e.described())
}

func (e *simECS) described() object {
	if len(e.deployments) == 0 {
		return object{"failures": []any{object{"reason": "MISSING"}}}
	}
	return object{"services": []any{e.service()}}
}

// service follows SDK Service and Deployment. A task that is RUNNING counts, healthy or not.
func (e *simECS) service() object {
	var deployments []any
	var allRunning, allPending int
	for i, d := range e.deployments {
		running := e.count(func(t *simTask) bool { return t.of == d && t.lastStatus() == "RUNNING" })
		pending := e.count(func(t *simTask) bool { return t.of == d && t.lastStatus() == "PENDING" })
		allRunning, allPending = allRunning+running, allPending+pending
		status, desired := "PRIMARY", e.desired
		if i > 0 {
			status, desired = "ACTIVE", running
		}
		if e.now == d.created { // Reported: a new deployment wants 0 at first.
			desired = 0
		}
		deployments = append(deployments, object{
			"id": d.id, "status": status, "taskDefinition": d.revision.arn, "createdAt": d.created, "updatedAt": d.updated,
			"desiredCount": desired, "runningCount": running, "pendingCount": pending, "failedTasks": d.failures,
			"rolloutState": d.state, "rolloutStateReason": d.reason,
		})
	}
	return object{
		"serviceName": "web", "serviceArn": simARN + "service/prod/web", "status": "ACTIVE", "schedulingStrategy": "REPLICA",
		"taskDefinition": e.deployments[0].revision.arn, "desiredCount": e.desired, "runningCount": allRunning, "pendingCount": allPending,
		"deploymentConfiguration": e.settings, "deployments": deployments, "events": e.events,
	}
}

func (t *simTask) arn() string { return fmt.Sprint(simARN, "task/prod/", t.id) }

func (t *simTask) lastStatus() string {
	switch {
	case t.stoppedAt != 0:
		return "STOPPED"
	case t.stopping != 0:
		return "DEPROVISIONING"
	case t.started != 0:
		return "RUNNING"
	}
	return "PENDING"
}

func (t *simTask) desiredStatus() string {
	if t.stopping != 0 {
		return "STOPPED"
	}
	return "RUNNING"
}

// visible follows SDK ListTasks: stopped tasks appear for at least an hour.
func (e *simECS) visible() []*simTask {
	return slices.DeleteFunc(slices.Concat(e.stopped, e.live), func(t *simTask) bool { return t.stoppedAt != 0 && t.stoppedAt < e.now-3600 })
}

func (e *simECS) listTasks(request gjson.Result) http.HandlerFunc {
	arns := []string{}
	wantsStopped, startedBy := request.Get("desiredStatus").Str == "STOPPED", request.Get("startedBy").Str
	for _, t := range e.visible() {
		if wantsStopped == (t.stopping != 0) && (startedBy == "" || startedBy == t.of.id) {
			arns = append(arns, t.arn())
		}
	}
	from := int(request.Get("nextToken").Int())
	page := object{"taskArns": arns[from:min(from+100, len(arns))]}
	if from+100 < len(arns) {
		page["nextToken"] = fmt.Sprint(from + 100)
	}
	return awstest.JSON(page)
}

func (e *simECS) describeTasks(request gjson.Result) http.HandlerFunc {
	var tasks []any
	for _, t := range e.visible() {
		if !strings.Contains(request.Get("tasks").Raw, t.arn()+`"`) {
			continue
		}
		health := map[bool]string{false: "UNKNOWN", true: "HEALTHY"}[t.healthy]
		if strings.Contains(t.reason, "health checks") {
			health = "UNHEALTHY"
		}
		task := object{
			"taskArn": t.arn(), "startedBy": t.of.id, "taskDefinitionArn": t.of.revision.arn, "healthStatus": health,
			"lastStatus": t.lastStatus(), "desiredStatus": t.desiredStatus(), "stopCode": t.stopCode, "stoppedReason": t.reason,
			"containers": []any{object{"name": "app", "exitCode": t.exitCode, "healthStatus": health}},
		}
		for key, at := range map[string]int{"createdAt": t.created, "startedAt": t.started, "stoppingAt": t.stopping, "stoppedAt": t.stoppedAt} {
			if at != 0 {
				task[key] = at
			}
		}
		tasks = append(tasks, task)
	}
	return awstest.JSON(object{"tasks": tasks})
}
