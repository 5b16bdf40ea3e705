package ecsserviceinfo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestReadsALargeClusterInConcurrentBatches(t *testing.T) {
	const total, together = 1005, 4
	var arns []string
	for i := range total {
		arns = append(arns, fmt.Sprintf("arn:aws:ecs:us-east-1:123456789012:service/prod/s%04d", i))
	}
	var pages []http.HandlerFunc
	for page := range slices.Chunk(arns, 100) {
		reply := map[string]any{"serviceArns": page}
		if len(page) == 100 {
			reply["nextToken"] = page[99]
		}
		pages = append(pages, awstest.JSON(reply))
	}
	aws := awstest.Start(t)
	aws.On("ListServices", pages...)
	// No batch is answered until several have arrived, which a sequential reader never achieves.
	var arrived atomic.Int32
	crowd := make(chan struct{})
	release := sync.OnceFunc(func() { close(crowd) })
	describe := func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == together {
			release()
		}
		select {
		case <-crowd:
		case <-time.After(time.Minute):
			t.Error("the batches came one at a time")
			release()
		}
		var request struct{ Services []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Services) > 10 {
			t.Errorf("a batch of %d services: %v", len(request.Services), err)
		}
		var services []map[string]string
		for _, arn := range request.Services {
			services = append(services, map[string]string{"serviceArn": arn})
		}
		awstest.JSON(map[string]any{"services": services})(w, r)
	}
	aws.On("DescribeServices", awstest.Refuse("ThrottlingException", "Rate exceeded"), describe)

	result := moduletest.Run(t, Module, `{cluster: prod, details: true}`).WantOK()

	want, _ := json.Marshal(arns)
	result.Want("services.#.serviceArn", string(want))
	result.Want("services_not_running", `[]`)
	listings := aws.Calls("ListServices")
	if batches := len(aws.Calls("DescribeServices")); len(listings) != 11 || batches != 101+1 {
		t.Fatalf("%d pages and %d batches, want 11, and 101 with one retry", len(listings), batches)
	}
	listings[10].Want("@this", `{cluster: prod, maxResults: 100, nextToken: "`+arns[999]+`"}`)
}

func TestTimesAndEvents(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("DescribeServices", aws.YAML(`{services: [{createdAt: 0, deployments: [{createdAt: 1.5, updatedAt: 2}], events: [{createdAt: 3}]}]}`))
	moduletest.Run(t, Module, `{service: web, details: true}`).WantOK().Want("services.0", `{
		createdAt: "1970-01-01T00:00:00+00:00",
		deployments: [{createdAt: "1970-01-01 00:00:01.500000+00:00", updatedAt: "1970-01-01 00:00:02+00:00"}],
		events: [{createdAt: "1970-01-01 00:00:03+00:00"}]}`)
	moduletest.Run(t, Module, `{service: web, details: true, events: false}`).WantOK().Want("services.0.events", `null`)
}

func TestAnEmptyClusterIsNotDescribed(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListServices", aws.YAML(`{serviceArns: []}`))
	moduletest.Run(t, Module, `{details: true}`).WantOK().Want("[services,services_not_running]", `[[], []]`)
	aws.WantCalls("ListServices")
}

func TestFailedReads(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListServices", awstest.Refuse("ClusterNotFoundException", "Cluster not found."))
	moduletest.Run(t, Module, `{cluster: prod}`).WantFailure("services of ECS cluster prod: ClusterNotFoundException")
	moduletest.Run(t, Module, `{cluster: prod}`, moduletest.CheckMode).WantOK().Want("[services,warnings.#]", `[[], 1]`)

	aws.On("DescribeServices", aws.YAML(`{services: [{serviceName: a}]}`), awstest.Refuse("AccessDeniedException", "no"))
	moduletest.Run(t, Module, `{details: true, service: [a, b, c, d, e, f, g, h, i, j, k]}`).WantFailure("AccessDeniedException")
}

func TestServiceNarrowsAListing(t *testing.T) {
	const web = "arn:aws:ecs:us-east-1:123456789012:service/default/web"
	aws := awstest.Start(t)
	aws.On("ListServices", aws.YAML(`{serviceArns: ["`+web+`", "`+web+`2"]}`))
	moduletest.Run(t, Module, `{service: [web, gone]}`).WantOK().Want("services", `["`+web+`"]`)
}
