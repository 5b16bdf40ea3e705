package awsutil_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/awsutil"
	"longshore.containers/moduleutil/awsutil/awstest"
	"longshore.containers/moduleutil/moduletest"
)

func TestARefusedRoleNamesItselfAndWasAskedForAsGiven(t *testing.T) {
	awstest.Isolate(t)
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = w.Write([]byte("<ErrorResponse><Error><Code>AccessDenied</Code><Message>no " +
			r.FormValue("RoleSessionName") + " with " + r.FormValue("ExternalId") + "</Message></Error></ErrorResponse>"))
	}))
	defer sts.Close()
	module := ansible.Module[awsutil.Connection]{Plan: func(ctx context.Context, task *ansible.Task, opts awsutil.Connection) (*ansible.Plan, error) {
		_, err := opts.Connect(ctx, task)
		return &ansible.Plan{}, err
	}}
	moduletest.Run(t, module, `{access_key: AKID, secret_key: plum-tree, region: us-east-1, endpoint_url: "`+sts.URL+`",
		assume_role: {role_arn: "arn:aws:iam::1:role/deploy", session_name: release, external_id: shop}}`).
		WantFailure("assuming role arn:aws:iam::1:role/deploy: AccessDenied: no release with shop")
}
