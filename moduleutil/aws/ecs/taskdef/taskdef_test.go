package taskdef

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/aws/awstest"
)

func TestRulesFitTheSchema(t *testing.T) {
	awstest.CheckRules(t, sameness, schemas.RegisterTaskDefinitionRequest, namesOrARNs...)
}

func TestParseImage(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for name, want := range map[string]Image{
		"nginx":              {"docker.io", "library/nginx", "latest"},
		"team/app:1.2-rc_3":  {"docker.io", "team/app", "1.2-rc_3"},
		"localhost:5000/app": {"localhost:5000", "app", "latest"},
		"1.dkr.ecr.eu-west-1.amazonaws.com/a/b:1@" + digest: {"1.dkr.ecr.eu-west-1.amazonaws.com", "a/b", digest},
		"app:": {}, ":42": {}, "App": {}, "app:1 ": {}, "https://example.com/app": {}, "app@sha256:12": {}, "<IMAGE>": {}, "app:feature/x": {}, "/app": {},
	} {
		if got, err := ParseImage(name); got != want || (err == nil) != (want != Image{}) {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
}

func TestFargateSizes(t *testing.T) {
	for size, want := range map[[2]string]string{
		{"256", "512"}: "", {"0.25 vCPU", "2GB"}: "", {"8192", "20480"}: "", {"32768", "61440"}: "",
		{"256", "4096"}: "512 1024 2048", {"8192", "17408"}: "in steps of 4096", {"300", "512"}: "no Fargate size", {"", "512"}: "needs cpu and memory",
	} {
		if err := checkFargateSize(size[0], size[1]); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", size, err, want)
		}
	}
}
