package aws_test

import (
	"context"
	"net/http"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
	"longshore.containers/moduleutil/diff"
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
			server := awstest.Start(t)
			server.On("ListClusters", test.answer)
			moduletest.Run(t, probe, test.args).WantFailure(test.message)
			if got := len(server.Calls("ListClusters")); got != test.tries {
				t.Errorf("tried %d times, want %d", got, test.tries)
			}
		})
	}
}

func TestListReadsEveryPage(t *testing.T) {
	server := awstest.Start(t)
	server.On("ListClusters", server.YAML(`{clusterArns: [a], nextToken: "1"}`), server.YAML(`{clusterArns: [], nextToken: "2"}`), server.YAML(`{clusterArns: [b]}`))
	moduletest.Run(t, probe).Want("clusters", `[a, b]`)
	server.Calls("ListClusters")[2].Want("nextToken", `"2"`)
	server.On("ListClusters", server.YAML(`{nextToken: again}`))
	moduletest.Run(t, probe).WantFailure("repeats a page")
}

func TestNoWriteOutsideAStep(t *testing.T) {
	server := awstest.Start(t)
	careless := ansible.Module[aws.Connection]{Plan: func(ctx context.Context, task *ansible.Task, opts aws.Connection) (*ansible.Plan, error) {
		client, _ := ecs.Connect(ctx, task, opts)
		_, err := aws.Call(ctx, client.DeleteCluster, document.Doc{"cluster": "prod"})
		return nil, err
	}}
	moduletest.Run(t, careless, moduletest.CheckMode).WantFailure("refusing to call DeleteCluster")
	server.WantCalls()
}

func TestSnakeCase(t *testing.T) {
	for camel, want := range map[string]string{
		"TargetGroupARNs": "target_group_arns", "ARNs": "arns", "HTTPEndpoint": "http_endpoint", "EC2Instance": "ec2_instance",
		"MY_VAR": "my_var", "subnetIDs": "subnet_i_ds", "sizeInGiB": "size_in_gi_b", "minvCpus": "minv_cpus", "Foo_Bar": "foo__bar",
	} {
		if got := document.SnakeKey(camel); got != want {
			t.Errorf("%s became %s, want %s", camel, got, want)
		}
	}
	got := document.SnakeCase(document.Doc{"aList": moduletest.Parse(t, `[{myKey: 1, tags: {MyTag: x}}]`)}, "tags")
	if !diff.Equal(got, moduletest.Parse(t, `{a_list: [{my_key: 1, tags: {MyTag: x}}]}`)) {
		t.Error(got)
	}
}
