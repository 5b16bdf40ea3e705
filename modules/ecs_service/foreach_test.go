package ecsservice

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func manyServices(count int) string {
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf("{name: web%d}", i))
	}
	return "{cluster: prod, state: present, desired_count: 2, for_each: [" + strings.Join(items, ",") + "]}"
}

// describing answers for whichever services it is asked about, and refuses any call that names web7 if picky.
func describing(t *testing.T, picky bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Services []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var services []any
		for _, name := range request.Services {
			if picky && name == "web7" || len(request.Services) > 10 {
				awstest.Refuse("AccessDeniedException", "not "+name)(w, r)
				return
			}
			services = append(services, service(t, fmt.Sprintf(`{serviceName: %s, serviceArn: "service/prod/%[1]s"}`, name)))
		}
		awstest.JSON(map[string]any{"services": services})(w, r)
	}
}

func TestServicesAreReadTenAtATime(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", describing(t, false))
	moduletest.Run(t, Module, manyServices(100)).WantOK().Want("[results.0.service.serviceName,results.99.service.serviceName]", `[web0, web99]`)
	largest := int64(0)
	for _, call := range aws.Calls("DescribeServices") {
		largest = max(largest, call.Get("services.#").Int())
	}
	if largest != 10 {
		t.Errorf("the largest call asked for %d services", largest)
	}
}

func TestOneRefusedServiceFailsNoOther(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", describing(t, true))
	moduletest.Run(t, Module, manyServices(20)).WantFailure("1 of 20 items failed: for_each[7] (ECS service web7 in cluster prod)")
}

func TestAThrottledForEachSlowsDownAndDoesNotFail(t *testing.T) {
	aws := awstest.Start(t)
	var calls atomic.Int64
	throttle := awstest.Refuse("ThrottlingException", "Rate exceeded")
	aws.On("DescribeServices", func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1)%40 != 0 { // Far more refusals in a row than a task of its own would bear.
			throttle(w, r)
			return
		}
		describing(t, false)(w, r)
	})
	if result := moduletest.Run(t, Module, manyServices(30)).WantOK(); result.Waited == 0 {
		t.Error("it did not slow down")
	}
	aws.On("DescribeServices", throttle)
	moduletest.Run(t, Module, manyServices(3)).WantFailure("3 of 3 items failed", "Rate exceeded")
}

func TestAMisspeltMemberOfOneItemRunsNone(t *testing.T) {
	aws := awstest.Start(t)
	moduletest.Run(t, Module, `{state: present, for_each: [{name: a}, {name: b, load_balancers: [{containerPrt: 80}]}]}`).
		WantFailure("no item was run: for_each[1]", "containerPrt")
	if calls := aws.Calls("DescribeServices"); len(calls) > 0 {
		t.Errorf("it called %v", calls)
	}
}

func TestAThrottledVerifyMakesUnderTwentyCallsASecond(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", describing(t, false))
	aws.On("DescribeTaskDefinition", aws.YAML(`{taskDefinition: {status: ACTIVE, taskRoleArn: app}}`))
	aws.On("GetRole", awstest.Raw(400, `<ErrorResponse><Error><Code>Throttling</Code></Error></ErrorResponse>`))
	result := moduletest.Run(t, Module, manyServices(8), `{verify: true, force_new_deployment: true}`).WantFailure("Throttling")
	if calls := len(aws.Calls("GetRole")); calls == 0 || float64(calls) >= 20*result.Waited.Seconds() {
		t.Errorf("it made %d calls in %s", calls, result.Waited)
	}
}

func TestABadEditOrConnectionOfOneItemRunsNone(t *testing.T) {
	aws := awstest.Start(t)
	for item, cause := range map[string]string{
		`images: {web: ""}`: "images.web must not be empty",
		`network_configuration: {security_groups: [web]}`: "needs subnets",
		`aws_config: {read_timeout: 0}`:                   "above zero",
	} {
		moduletest.Run(t, Module, `{state: present, for_each: [{name: a}, {name: b, `+item+`}]}`).WantFailure("no item was run", cause)
	}
	aws.WantCalls()
}

func TestAReleaseLeftOpenIsOverAfterAnHour(t *testing.T) {
	for age, updates := range map[time.Duration]int{10 * time.Minute: 1, 2 * time.Hour: 0} {
		aws := awstest.StartStocked(t)
		open := fmt.Sprintf(`{tags: [{key: "longshore:release", value: "web:7 to web:8 in %.4x"}], deployments: [
			{id: ecs-svc/1, status: PRIMARY, rolloutState: COMPLETED, runningCount: 2, taskDefinition: "web:8", updatedAt: %d}]}`,
			sha256.Sum256([]byte("prod web  map[]\nprod worker  map[]\n")), time.Now().Add(-age).Unix())
		aws.On("DescribeServices", found(t, open), awstest.Refuse("AccessDeniedException", "no"))
		aws.On("UpdateService", written(t))
		aws.On("UntagResource", aws.YAML(`{}`))
		moduletest.Run(t, Module, `{cluster: prod, state: present, on_failure: rollback, rollback_together: true, concurrency: 1,
			for_each: [{name: web}, {name: worker}]}`).WantFailure("worker")
		if calls := aws.Calls("UpdateService"); len(calls) != updates {
			t.Errorf("after %s it made %d updates, want %d", age, len(calls), updates)
		}
		aws.Only("UntagResource").Want("tagKeys", `["longshore:release"]`)
	}
}
