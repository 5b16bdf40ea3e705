package ecsservice

// The model's history of deployments, and going back by it. Sources are named as in model_test.go.

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

const day = 24 * 3600

func (d *simDeployment) arn(kind string) string {
	return simARN + kind + "/prod/web/" + strings.TrimPrefix(d.id, "ecs-svc/")
}

// listDeployments follows Guide, "View service history": 90 days, newest first.
func (e *simECS) listDeployments(request gjson.Result) http.HandlerFunc {
	listed := []any{}
	for _, d := range slices.Backward(e.history) {
		isWanted := !request.Get("status").Exists() || strings.Contains(request.Get("status").Raw, `"`+d.status+`"`)
		if isWanted && d.created > e.now-90*day {
			listed = append(listed, object{
				"serviceDeploymentArn": d.arn("service-deployment"), "targetServiceRevisionArn": d.arn("service-revision"), "status": d.status, "createdAt": d.created,
			})
		}
	}
	return awstest.JSON(object{"serviceDeployments": listed})
}

func (e *simECS) named(kind string, arns gjson.Result) []*simDeployment {
	return slices.DeleteFunc(slices.Clone(e.history), func(d *simDeployment) bool { return !strings.Contains(arns.Raw, d.arn(kind)+`"`) })
}

// describeDeployments follows SDK ServiceDeployment.SourceServiceRevisions. Assumed: that revision outlives the 90 days.
func (e *simECS) describeDeployments(request gjson.Result) http.HandlerFunc {
	var found []any
	for _, d := range e.named("service-deployment", request.Get("serviceDeploymentArns")) {
		if d.source != nil {
			found = append(found, object{"sourceServiceRevisions": []any{object{"arn": d.source.arn("service-revision")}}})
		}
	}
	return awstest.JSON(object{"serviceDeployments": found})
}

func (e *simECS) describeRevisions(request gjson.Result) http.HandlerFunc {
	var found []any
	for _, d := range e.named("service-revision", request.Get("serviceRevisionArns")) {
		found = append(found, object{"serviceRevisionArn": d.arn("service-revision"), "taskDefinition": d.revision.arn})
	}
	return awstest.JSON(object{"serviceRevisions": found, "failures": []any{object{"arn": "forgotten", "reason": "MISSING"}}})
}

// stopDeployment follows SDK StopServiceDeployment. Reported: a stop that comes too late is accepted, and does nothing.
func (e *simECS) stopDeployment(request gjson.Result) http.HandlerFunc {
	e.writes = append(e.writes, request.Raw)
	if d := e.deployments[0]; d.state == "IN_PROGRESS" && request.Get("serviceDeploymentArn").Str == d.arn("service-deployment") && request.Get("stopType").Str == "ROLLBACK" {
		e.wasWell, e.stale, e.staleUntil, e.steadySince = e.healthyIn(d) == e.desired, e.described(), e.now+e.lag, 0
		e.rollBack(d, "ECS deployment was stopped by the user.", true)
	}
	return awstest.JSON(object{})
}

func (e *simECS) deregister(request gjson.Result) http.HandlerFunc {
	revision := e.revision(request.Get("taskDefinition").Str)
	revision.deregistered = true
	return revision.reply()
}

// released returns a service that has run each image in turn. Nothing else in the region uses its revisions.
func released(t *testing.T, images ...string) (*simECS, *awstest.Server) {
	e := &simECS{dice: rand.New(rand.NewPCG(0, 0)), clock: time.Unix(1_800_000_000, 0), settings: object{"strategy": "ROLLING", "maximumPercent": 200}}
	e.now, e.drain = int(e.clock.Unix()), 1
	aws := awstest.StartStocked(t)
	e.serve(aws)
	for _, operation := range []string{"ListClusters", "ListEventBuses", "ListSchedules"} {
		aws.On(operation, aws.YAML(`{}`))
	}
	for _, image := range images {
		e.write(gjson.Parse(toJSON(object{"taskDefinition": e.register(image, &simApp{Does: isHealthy, Pull: 1, Warmup: 1}).arn, "desiredCount": 2})))
		e.pass(60)
	}
	return e, aws
}

func (e *simECS) run(t *testing.T, args ...string) moduletest.Result {
	t.Helper()
	return moduletest.RunOn(t.Context(), t, e, Module, append([]string{`{name: web, cluster: prod, state: present, wait: true}`}, args...)...)
}

func (e *simECS) wantToRun(t *testing.T, image string) {
	t.Helper()
	if got := e.deployments[0].revision.image; got != image {
		t.Errorf("the service runs %s, want %s", got, image)
	}
}

func TestGoingBackTwice(t *testing.T) {
	for _, keepsOnlyTheLatest := range []bool{false, true} {
		e, _ := released(t, "one", "two", "three")
		e.revisions[0].deregistered, e.revisions[1].deregistered = keepsOnlyTheLatest, keepsOnlyTheLatest
		e.run(t, `{rollback_from: 3}`).WantChanged().Want("deregistered_task_definition", toJSON(e.revisions[2].arn))
		e.run(t, `{rollback_from: 3}`).WantOK()
		e.wantToRun(t, "two")
		e.run(t, fmt.Sprintf(`{rollback_from: %q}`, e.deployments[0].revision.arn)).WantChanged()
		e.wantToRun(t, "one")
		e.run(t, fmt.Sprintf(`{rollback_from: %q}`, e.deployments[0].revision.arn)).WantFailure("no earlier deployment")
		e.run(t, `{rollback_from: 22}`).WantFailure("is not known to have run web:22")
	}
}

func TestGoingBackToAReleaseThatHistoryHasForgotten(t *testing.T) {
	e, _ := released(t, "one", "two")
	e.history[0].created -= 100 * day
	e.run(t, `{rollback_from: "web:2"}`).WantChanged()
	e.wantToRun(t, "one")
}

func TestARevisionStaysUnlessItIsKnownToBeUnused(t *testing.T) {
	for want, script := range map[string]func(*awstest.Server){
		"cannot tell whether it is in use": func(aws *awstest.Server) { aws.On("ListSchedules", awstest.Refuse("AccessDeniedException", "no")) },
		"schedule nightly uses it": func(aws *awstest.Server) {
			aws.On("ListSchedules", aws.YAML(`{Schedules: [{Name: nightly, GroupName: default, Target: {Arn: "`+simARN+`cluster/prod"}}]}`))
			aws.On("GetSchedule", aws.YAML(`{Target: {EcsParameters: {TaskDefinitionArn: "`+simARN+`task-definition/web:2"}}}`))
		},
	} {
		e, aws := released(t, "one", "two")
		script(aws)
		result := e.run(t, `{rollback_from: 2}`).WantChanged()
		if warnings := result.Get("warnings").Raw; e.revisions[1].deregistered || !strings.Contains(warnings, want) {
			t.Errorf("it is deregistered: %t, with the warnings %s", e.revisions[1].deregistered, warnings)
		}
	}
}

func TestAForcedDeploymentThatFailsIsStopped(t *testing.T) {
	e, aws := released(t, "one")
	e.revisions[0].app.Does = isUnpullable // The tag has moved.
	aws.On("StopServiceDeployment", func(w http.ResponseWriter, r *http.Request) {
		e.revisions[0].app.Does = isHealthy // SDK ContainerImage: the earlier service revision has the digest.
		e.stopDeployment(gjson.Parse(toJSON(object{"serviceDeploymentArn": e.deployments[0].arn("service-deployment"), "stopType": "ROLLBACK"})))(w, r)
	})
	e.run(t, `{force_new_deployment: true, on_failure: rollback}`).WantFailure("cannot be pulled", "the previous version is running")
	aws.Only("UpdateService")
}

func TestARevisionThatWasRolledBackIsNotTheLatest(t *testing.T) {
	e, _ := released(t, "one")
	e.register("bad", &simApp{Does: exitsAtOnce, Pull: 1, Warmup: 5}).deregistered = true
	e.run(t, `{images: {app: bad}, on_failure: rollback}`).WantFailure("the previous version is running")
	e.run(t, `{task_definition: web}`).WantOK()
}

func TestCheckModeForeseesWhatGoingBackDeregisters(t *testing.T) {
	const back, check = `{rollback_from: 2, _ansible_diff: true}`, `{_ansible_check_mode: true}`
	e, aws := released(t, "one", "two")
	wantRetired := func(args ...string) {
		t.Helper()
		result := e.run(t, args...).WantChanged()
		result.Want("[deregistered_task_definition,diff.before.revisions,diff.after.revisions]",
			`[`+toJSON(e.revisions[1].arn)+`, {"web:2": ACTIVE}, {"web:2": INACTIVE}]`)
	}
	wantRetired(back, check)
	e.wantToRun(t, "two")

	aws.On("ListSchedules", awstest.Refuse("AccessDeniedException", "no"))
	e.run(t, back, check).WantChanged().Want("deregistered_task_definition", "null")
	e.run(t, back).WantChanged()
	e.run(t, back, check).WantOK()

	aws.On("ListSchedules", aws.YAML(`{}`))
	wantRetired(back, check)
	wantRetired(back)
	e.run(t, back, check).WantOK()
	e.run(t, `{images: {app: three}}`, check).WantChanged().Want("service.taskDefinition", `"arn:aws:ecs:us-east-1:000000000000:task-definition/web:3"`)
}

func TestAnImageDoesNotPassForARevision(t *testing.T) {
	e, _ := released(t, "one", "two")
	e.run(t, `{rollback_from: "registry.example/web:2"}`).WantFailure("not an image")
	e.wantToRun(t, "two")
}
