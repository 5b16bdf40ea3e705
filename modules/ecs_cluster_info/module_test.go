package ecsclusterinfo

import (
	"fmt"
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestReadsEveryPageInBatches(t *testing.T) {
	var names []string
	for i := range 101 {
		names = append(names, fmt.Sprint("c", i))
	}
	aws := awstest.Start(t)
	aws.On("ListClusters",
		awstest.JSON(map[string]any{"clusterArns": names[:100], "nextToken": "more"}), awstest.JSON(map[string]any{"clusterArns": names[100:]}))
	aws.On("DescribeClusters", aws.YAML(`{clusters: [{clusterName: b}]}`), aws.YAML(`{clusters: [{clusterName: a}]}`))
	moduletest.Run(t, Module).WantOK().Want("clusters.#.clusterName", `[a, b]`)
	calls := aws.Calls("DescribeClusters")
	if first, second := calls[0].Get("clusters.#").Int(), calls[1].Get("clusters.#").Int(); first+second != 101 || max(first, second) != 100 {
		t.Errorf("batches of %d and %d, want 100 and 1", first, second)
	}
}

func TestNoNamesNeverMeansTheDefaultCluster(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListClusters", aws.YAML(`{clusterArns: []}`))
	moduletest.Run(t, Module).WantOK().Want("clusters", `[]`)
	moduletest.Run(t, Module, `{name: []}`).WantOK().Want("clusters", `[]`)
	moduletest.Run(t, Module, `{name: [""]}`).WantFailure("name must not be empty")
	aws.WantCalls("ListClusters")
}

func TestOnlyMissingMeansAbsent(t *testing.T) {
	aws := awstest.Start(t)
	for answer, cause := range map[string]string{`{failures: [{arn: prod, reason: ACCESS_DENIED}]}`: "prod: ACCESS_DENIED", `{}`: "neither the resource"} {
		aws.On("DescribeClusters", aws.YAML(answer))
		moduletest.Run(t, Module, `{name: prod}`).WantFailure(cause)
	}
}
