package awstest

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyTheModulesOwnRowAllowsACall(t *testing.T) {
	const manual = "### Actions by module\n\n| `a` | `ecs:ListTasks`, `batch:TagResource` |\n| `b` | `ecs:RunTask` |\n\n### More\n\n| `c` | `ecs:RunTask` |\n"
	for _, c := range []struct {
		module, service, path, operation string
		allowed                          bool
	}{
		{"a", "ecs", "/", "ListTasks", true},
		{"a", "batch", "/v1/tags/arn", "arn", true},
		{"a", "ecs", "/", "TagResource", false},
		{"a", "ecs", "/", "ListTask", false},
		{"a", "ecs", "/", "RunTask", false},
		{"c", "ecs", "/", "RunTask", false},
	} {
		request := httptest.NewRequest(http.MethodPost, c.path, nil)
		request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=KEY/20240101/us-east-1/"+c.service+"/aws4_request")
		if err := policyIn(manual, c.module).check(request, c.operation); (err == nil) != c.allowed {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAModulesFolderChoosesItsRow(t *testing.T) {
	t.Chdir("../../../modules/ecs_tag")
	if got := Start(t).policy; got.module != "ecs_tag" || got.row == "" {
		t.Errorf("got %+v", got)
	}
}
