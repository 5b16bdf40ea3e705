package ecsecrlogininfo

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/awstest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

func TestALogin(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("GetAuthorizationToken", aws.YAML(`{authorizationData: [{authorizationToken: QVdTOnBsdW06dHJlZQ==, expiresAt: 1,
		proxyEndpoint: "https://111111111111.dkr.ecr.eu-west-1.amazonaws.com"}]}`))
	moduletest.Run(t, Module, moduletest.CheckMode).WantOK().Want("[registry,registry_auth,expires_at]",
		`[111111111111.dkr.ecr.eu-west-1.amazonaws.com, {username: AWS, password: "plum:tree"}, "1970-01-01T00:00:01+00:00"]`)
	moduletest.Run(t, Module, `{registry_id: "022222222222"}`).Want("registry_url", `"https://022222222222.dkr.ecr.eu-west-1.amazonaws.com"`)
	moduletest.Run(t, Module, `{registry_id: 22222222222}`).WantFailure("12 digits")
	aws.On("GetAuthorizationToken", aws.YAML(`{authorizationData: []}`))
	moduletest.Run(t, Module).WantFailure("no user and password")
}
