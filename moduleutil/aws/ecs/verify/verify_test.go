package verify

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/ecs"
)

type options struct {
	Definition map[string]any `arg:"definition"`
	aws.Connection
}

var module = ansible.Module[options]{Name: "verify", Plan: func(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts.Connection)
	plan := &ansible.Plan{}
	plan.Check(Definition(task, client, opts.Definition))
	return plan, err
}}

// An outcome has a fragment of the failure or of the warning; the zero value is a clean pass.
type outcome struct{ failure, warning string }

func (want outcome) of(t *testing.T, definition string) {
	t.Helper()
	result := moduletest.Run(t, module, `{validate_certs: false, definition: `+definition+`}`)
	if want.failure != "" {
		result.WantFailure(want.failure)
		return
	}
	warnings := result.WantOK().Get("warnings.0").Str
	if !strings.Contains(warnings, want.warning) || want.warning == "" && warnings != "" {
		t.Errorf("want warning %q, got %q", want.warning, warnings)
	}
}

func role(statements string) http.HandlerFunc {
	return awstest.Raw(200, `<R><GetRoleResult><Role><Arn>arn:aws:iam::1:role/run</Arn><AssumeRolePolicyDocument>`+
		url.PathEscape(`{"Statement": `+statements+`}`)+`</AssumeRolePolicyDocument></Role></GetRoleResult></R>`)
}

func refuseXML(status int, code string) http.HandlerFunc {
	return awstest.Raw(status, `<ErrorResponse><Error><Code>`+code+`</Code><Message>no</Message></Error></ErrorResponse>`)
}

func reply(body string) http.HandlerFunc { return awstest.Raw(200, body) }

var withAValue = reply(`{"VersionIdsToStages": {"1": ["AWSCURRENT"]}}`)

func listing(key string) http.HandlerFunc {
	return reply(`<ListBucketResult><Contents><Key>` + key + `</Key></Contents></ListBucketResult>`)
}

func TestWhatAWSHolds(t *testing.T) {
	type script map[string][]http.HandlerFunc
	const (
		withRole = `{taskRoleArn: "arn:aws:iam::1:role/run"}`
		tasks    = `"Action": "sts:AssumeRole", "Principal": {"Service": ["ec2.amazonaws.com", "ecs-tasks.amazonaws.com"]}}`
		allow    = `{"Effect": "Allow", ` + tasks
		secret   = "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbCdEf"
		inECR    = `{runtimePlatform: {cpuArchitecture: ARM64}, containerDefinitions: [{image: "123456789012.dkr.ecr.eu-west-1.amazonaws.com/hub/web:1"}]}`
		withFile = `{containerDefinitions: [{environmentFiles: [{value: "arn:aws:s3:::settings/a b.env"}]}]}`
		logs     = `{containerDefinitions: [{logConfiguration: {logDriver: awslogs, options: {awslogs-group: web, awslogs-create-group: "%t"}}}]}`
	)
	from := func(source string) string {
		return `{containerDefinitions: [{secrets: [{valueFrom: "` + source + `"}]}]}`
	}
	denied := awstest.Refuse("AccessDeniedException", "no")
	noImage := reply(`{"failures": [{"failureCode": "ImageNotFound"}]}`)
	oneImage := reply(`{"images": [{"imageManifest": "{\"config\": {\"digest\": \"sha256:1\"}}"}]}`)
	storage := httptest.NewServer(reply(`{"os": "linux", "architecture": "amd64"}`))
	defer storage.Close()
	caller := reply(`<R><GetCallerIdentityResult><Account>1</Account></GetCallerIdentityResult></R>`)
	for name, test := range map[string]struct {
		definition string
		script     script
		want       outcome
	}{
		"a throttled role":  {withRole, script{"GetRole": {refuseXML(400, "Throttling"), role(allow)}}, outcome{}},
		"a new role":        {withRole, script{"GetRole": {refuseXML(404, "NoSuchEntity"), role(allow)}}, outcome{}},
		"no role":           {withRole, script{"GetRole": {refuseXML(404, "NoSuchEntity")}}, outcome{failure: "role/run does not exist"}},
		"a denied role":     {withRole, script{"GetRole": {refuseXML(403, "AccessDenied")}}, outcome{warning: "needs iam:GetRole"}},
		"a failed read":     {withRole, script{"GetRole": {refuseXML(500, "ServiceFailure")}}, outcome{failure: "iam:GetRole: ServiceFailure"}},
		"trust taken back":  {withRole, script{"GetRole": {role(`[` + allow + `, {"Effect": "Deny", ` + tasks + `]`)}}, outcome{failure: "does not trust"}},
		"a foreign role":    {`{taskRoleArn: "arn:aws:iam::2:role/run"}`, script{"GetRole": {role(allow)}}, outcome{failure: "not in this account"}},
		"no secret":         {from(secret), script{"DescribeSecret": {awstest.Refuse("ResourceNotFoundException", "")}}, outcome{failure: "does not exist"}},
		"a deleted secret":  {from(secret), script{"DescribeSecret": {reply(`{"DeletedDate": 1.5e9}`)}}, outcome{failure: "scheduled for deletion"}},
		"no such stage":     {from(secret + "::OLD:"), script{"DescribeSecret": {reply(`{}`)}}, outcome{failure: "no version in stage OLD"}},
		"a denied secret":   {from(secret), script{"DescribeSecret": {denied}}, outcome{warning: "needs secretsmanager:DescribeSecret"}},
		"a later page":      {from("key"), script{"DescribeParameters": {reply(`{"NextToken": "a"}`), reply(`{"Parameters": [{"Name": "/key"}]}`)}}, outcome{}},
		"endless pages":     {from("key"), script{"DescribeParameters": {reply(`{"NextToken": "a"}`)}}, outcome{failure: "repeats a page"}},
		"denied parameters": {from("key"), script{"DescribeParameters": {denied}}, outcome{warning: "needs ssm:DescribeParameters"}},
		"a shared parameter": {from("arn:aws:ssm:us-east-1:2:parameter/key"),
			script{"DescribeParameters": {reply(`{}`)}, "GetCallerIdentity": {caller}}, outcome{warning: "in account 2"}},
		"a host for a region":     {from("arn:aws:ssm:a.b/:1:parameter/key"), nil, outcome{failure: "is no region"}},
		"a group that ECS makes":  {fmt.Sprintf(logs, true), nil, outcome{}},
		"only a longer log group": {fmt.Sprintf(logs, false), script{"DescribeLogGroups": {reply(`{"logGroups": [{"logGroupName": "web2"}]}`)}}, outcome{failure: "does not exist"}},
		"a denied image":          {inECR, script{"BatchGetImage": {denied}}, outcome{warning: "needs ecr:BatchGetImage"}},
		"no image":                {inECR, script{"BatchGetImage": {noImage}, "DescribePullThroughCacheRules": {denied}}, outcome{failure: "does not exist"}},
		"an image yet to be cached": {inECR, script{"BatchGetImage": {noImage},
			"DescribePullThroughCacheRules": {reply(`{"pullThroughCacheRules": [{"ecrRepositoryPrefix": "hub"}]}`)}}, outcome{warning: "pull through cache"}},
		"another architecture": {inECR, script{"BatchGetImage": {oneImage}, "GetDownloadUrlForLayer": {reply(`{"downloadUrl": "` + storage.URL + `"}`)}},
			outcome{failure: "is built for linux/amd64, but the definition runs on linux/arm64"}},
		"another path":           {`{taskRoleArn: "arn:aws:iam::1:role/team/run"}`, script{"GetRole": {role(allow)}}, outcome{failure: "has another path"}},
		"IAM out of reach":       {withRole, script{"GetRole": {awstest.HangUp}}, outcome{warning: "iam:GetRole got no answer"}},
		"a secret with no value": {from(secret), script{"DescribeSecret": {reply(`{}`)}}, outcome{failure: "no version in stage AWSCURRENT"}},
		"a secret's version":     {from(secret + ":::v1"), script{"DescribeSecret": {reply(`{}`)}}, outcome{}},
		"a key alone":            {from(secret + ":key"), script{"DescribeSecret": {withAValue}}, outcome{failure: "end it in :key::"}},
		"a new parameter":        {from("key"), script{"DescribeParameters": {reply(`{}`), reply(`{"Parameters": [{"Name": "key"}]}`)}}, outcome{}},
		"a busy upstream":        {inECR, script{"BatchGetImage": {reply(`{"failures": [{"failureCode": "UpstreamTooManyRequests"}]}`)}}, outcome{warning: "UpstreamTooManyRequests"}},
		"a file":                 {withFile, script{"ListBucket": {listing("a b.env")}}, outcome{}},
		"only a longer file":     {withFile, script{"ListBucket": {listing("a b.env.old")}}, outcome{failure: "a b.env does not exist"}},
		"no bucket":              {withFile, script{"ListBucket": {awstest.Raw(404, `<Error><Code>NoSuchBucket</Code></Error>`)}}, outcome{failure: "nor does its bucket"}},
		"a denied bucket":        {withFile, script{"ListBucket": {awstest.Raw(403, `<Error><Code>AccessDenied</Code></Error>`)}}, outcome{warning: "needs s3:ListBucket"}},
		"a denied layer":         {inECR, script{"BatchGetImage": {oneImage}, "GetDownloadUrlForLayer": {denied}}, outcome{warning: "needs ecr:GetDownloadUrlForLayer"}},
	} {
		t.Run(name, func(t *testing.T) {
			aws := awstest.Start(t)
			for operation, answers := range test.script {
				aws.On(operation, answers...)
			}
			test.want.of(t, test.definition)
		})
	}
}

func TestASecretIsLookedForInItsOwnRegion(t *testing.T) {
	const secret = "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbCdEf"
	aws := awstest.Start(t)
	aws.On("DescribeSecret", withAValue)
	outcome{}.of(t, `{containerDefinitions: [{secrets: [{valueFrom: "`+secret+`:password::"}]}]}`)
	call := aws.Only("DescribeSecret")
	call.Want("SecretId", `"`+secret+`"`)
	if signature := call.Header.Get("Authorization"); !strings.Contains(signature, "/eu-west-1/secretsmanager/") {
		t.Errorf("signed as %s", signature)
	}
}

func TestAFileIsLookedForInItsBucketsRegion(t *testing.T) {
	aws := awstest.Start(t)
	aws.On("ListBucket", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		w.WriteHeader(http.StatusMovedPermanently)
	}, listing("a.env"))
	outcome{}.of(t, `{containerDefinitions: [{environmentFiles: [{value: "arn:aws:s3:::settings/a.env"}]}]}`)
	if signature := aws.Calls("ListBucket")[1].Header.Get("Authorization"); !strings.Contains(signature, "/eu-west-1/s3/") {
		t.Errorf("signed as %s", signature)
	}
}

func TestParametersAreListedFiftyAtATime(t *testing.T) {
	var secrets, found []string
	for i := range 60 {
		secrets, found = append(secrets, fmt.Sprintf(`{valueFrom: /web/%d}`, i)), append(found, fmt.Sprintf(`{"Name": "/web/%d"}`, i))
	}
	aws := awstest.Start(t)
	aws.On("DescribeParameters", reply(`{"NextToken": "a", "Parameters": [`+strings.Join(found[:50], ",")+`]}`), reply(`{"Parameters": [`+strings.Join(found[50:], ",")+`]}`))
	outcome{}.of(t, `{containerDefinitions: [{secrets: [`+strings.Join(secrets, ",")+`]}]}`)
	aws.WantCalls("DescribeParameters", "DescribeParameters")
	aws.Calls("DescribeParameters")[1].Want("ParameterFilters.0.Values.#", "10")
}

func TestCheckModePullsNothingFromECR(t *testing.T) {
	const task = `{definition: {requiresCompatibilities: [FARGATE], containerDefinitions: [{image: "123456789012.dkr.ecr.eu-west-1.amazonaws.com/web:1"}]}}`
	aws := awstest.Start(t)
	aws.On("DescribeImages", reply(`{"imageDetails": [{}]}`), awstest.Refuse("ImageNotFoundException", ""))
	aws.On("DescribePullThroughCacheRules", reply(`{}`))
	moduletest.Run(t, module, task, moduletest.CheckMode).WantOK().Want("warnings", "null")
	moduletest.Run(t, module, task, moduletest.CheckMode, `{strict_check: true}`).WantFailure("web:1 does not exist")
}

// startRegistry serves a registry that, like Docker Hub, wants a token even for a public image.
func startRegistry(t *testing.T) string {
	documents := map[string]string{
		"/v2/web/manifests/both":  `{"manifests": [{"platform": {"os": "linux", "architecture": "arm64"}}, {"platform": {"os": "linux", "architecture": "amd64"}}]}`,
		"/v2/web/manifests/arm":   `{"config": {"digest": "sha256:1"}}`,
		"/v2/web/blobs/sha256:1":  `{"os": "linux", "architecture": "arm64"}`,
		"/v2/web/manifests/login": `<html>`,
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"token": %q}`, r.FormValue("service")+" "+r.FormValue("scope"))
		case r.Header.Get("Authorization") != "Bearer hub repository:web:pull":
			w.Header().Set("WWW-Authenticate", `Bearer realm="https://`+r.Host+`/token",service="hub"`)
			w.WriteHeader(http.StatusUnauthorized)
		case documents[r.URL.Path] == "":
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, documents[r.URL.Path])
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestOtherRegistries(t *testing.T) {
	host := startRegistry(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	const fargate = `requiresCompatibilities: [FARGATE]`
	for name, test := range map[string]struct {
		definition, container string
		want                  outcome
	}{
		"one of several architectures": {fargate, host + `/web:both"`, outcome{}},
		"another architecture":         {fargate, host + `/web:arm"`, outcome{failure: "is built for linux/arm64, but the definition runs on linux/amd64"}},
		"any architecture":             {`family: web`, host + `/web:arm"`, outcome{}},
		"no such tag":                  {fargate, host + `/web:2"`, outcome{failure: "/web:2 does not exist"}},
		"private":                      {fargate, host + `/private:1"`, outcome{warning: "needs permission to pull"}},
		"not a manifest":               {fargate, host + `/web:login"`, outcome{warning: "did not answer with JSON"}},
		"out of reach":                 {fargate, closed.Listener.Addr().String() + `/web:1"`, outcome{warning: "connection refused"}},
		"hidden without a login":       {fargate, host + `/web:2", repositoryCredentials: {credentialsParameter: hub}`, outcome{warning: "repositoryCredentials"}},
	} {
		t.Run(name, func(t *testing.T) {
			awstest.Start(t).On("DescribeSecret", withAValue)
			test.want.of(t, `{`+test.definition+`, containerDefinitions: [{image: "`+test.container+`}]}`)
		})
	}
}
