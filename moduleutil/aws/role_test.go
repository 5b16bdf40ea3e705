package aws_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestARefusedRoleNamesItselfAndWasAskedForAsGiven(t *testing.T) {
	awstest.Isolate(t)
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = w.Write([]byte("<ErrorResponse><Error><Code>AccessDenied</Code><Message>no " +
			r.FormValue("RoleSessionName") + " with " + r.FormValue("ExternalId") + "</Message></Error></ErrorResponse>"))
	}))
	defer sts.Close()
	module := ansible.Module[aws.Connection]{Plan: func(ctx context.Context, task *ansible.Task, opts aws.Connection) (*ansible.Plan, error) {
		_, err := opts.Connect(ctx, task)
		return &ansible.Plan{}, err
	}}
	moduletest.Run(t, module, `{access_key: AKID, secret_key: plum-tree, region: us-east-1, endpoint_url: "`+sts.URL+`",
		assume_role: {role_arn: "arn:aws:iam::1:role/deploy", session_name: release, external_id: shop}}`).
		WantFailure("assuming role arn:aws:iam::1:role/deploy: AccessDenied: no release with shop")
}
