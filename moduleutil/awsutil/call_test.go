package awsutil_test

import (
	"context"
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/awsutil/awstest"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/ecsutil"
	"longshore.containers/moduleutil/moduletest"
)

func TestRetries(t *testing.T) {
	throttled := awstest.Refuse("ThrottlingException", "Rate exceeded")
	for name, test := range map[string]struct {
		answer        http.HandlerFunc
		args, message string
		tries         int
	}{
		"throttled": {throttled, `{}`, "ThrottlingException: Rate exceeded (tried 10 times)", 10},
		"fault":     {awstest.Raw(502, "<html>"), `{}`, "the server answered HTTP 502 Bad Gateway", 5},
		"hang-up":   {awstest.HangUp, `{}`, "EOF", 5},
		"cut off":   {awstest.Raw(200, `{"clusterA`), `{}`, "reading the reply", 5},
		"stall":     {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, `{aws_config: {read_timeout: 0.25}}`, "timeout", 5},
		"quota":     {awstest.Refuse("LimitExceededException", "full"), `{}`, "LimitExceededException: full", 1},
		"retries":   {throttled, `{aws_config: {retries: {max_attempts: 1}}}`, "", 2},
		"attempts":  {awstest.Raw(500, ""), `{aws_config: {retries: {total_max_attempts: 7, mode: adaptive}}}`, "", 7},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			aws.On("ListClusters", test.answer)
			moduletest.Run(t, probe, test.args).WantFailure(test.message)
			if got := len(aws.Calls("ListClusters")); got != test.tries {
				t.Errorf("tried %d times, want %d", got, test.tries)
			}
		})
	}
}

func TestListReadsEveryPage(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListClusters", aws.YAML(`{clusterArns: [a], nextToken: "1"}`), aws.YAML(`{clusterArns: [], nextToken: "2"}`), aws.YAML(`{clusterArns: [b]}`))
	moduletest.Run(t, probe).Want("clusters", `[a, b]`)
	aws.Calls("ListClusters")[2].Want("nextToken", `"2"`)
	aws.On("ListClusters", aws.YAML(`{nextToken: again}`))
	moduletest.Run(t, probe).WantFailure("repeats a page")
}

func TestNoWriteOutsideAStep(t *testing.T) {
	aws := awstest.Start(t)
	careless := ansible.Module[awsutil.Connection]{Plan: func(ctx context.Context, task *ansible.Task, opts awsutil.Connection) (*ansible.Plan, error) {
		client, _ := ecsutil.Connect(ctx, task, opts)
		_, err := awsutil.Call(ctx, client.DeleteCluster, awsutil.Doc{"cluster": "prod"})
		return nil, err
	}}
	moduletest.Run(t, careless, moduletest.CheckMode).WantFailure("refusing to call DeleteCluster")
	aws.WantCalls()
}

func TestSnakeCase(t *testing.T) {
	for camel, want := range map[string]string{
		"TargetGroupARNs": "target_group_arns", "ARNs": "arns", "HTTPEndpoint": "http_endpoint", "EC2Instance": "ec2_instance",
		"MY_VAR": "my_var", "subnetIDs": "subnet_i_ds", "sizeInGiB": "size_in_gi_b", "minvCpus": "minv_cpus", "Foo_Bar": "foo__bar",
	} {
		if got := awsutil.SnakeKey(camel); got != want {
			t.Errorf("%s became %s, want %s", camel, got, want)
		}
	}
	got := awsutil.SnakeCase(awsutil.Doc{"aList": moduletest.Parse(t, `[{myKey: 1, tags: {MyTag: x}}]`)}, "tags")
	if !diff.Equal(got, moduletest.Parse(t, `{a_list: [{my_key: 1, tags: {MyTag: x}}]}`)) {
		t.Error(got)
	}
}
