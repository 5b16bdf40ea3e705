package aws_test

import (
	"context"
	"crypto/sha1"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/awstest"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
)

// probe lists clusters.
var probe = ansible.Module[aws.Connection]{Name: "probe", Plan: func(ctx context.Context, task *ansible.Task, opts aws.Connection) (*ansible.Plan, error) {
	client, err := ecs.Connect(ctx, task, opts)
	if err != nil {
		return nil, err
	}
	clusters, err := aws.List[string](ctx, client.ListClusters, nil, "clusterArns")
	return &ansible.Plan{Result: document.Doc{"clusters": clusters}}, err
}}

func start(t *testing.T) *awstest.Server {
	aws := awstest.Start(t)
	aws.On("ListClusters", aws.YAML(`{}`))
	return aws
}

// bare returns a server that nothing in the environment points to.
func bare(t *testing.T) *awstest.Server {
	aws := start(t)
	awstest.Isolate(t)
	return aws
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantSigned(t *testing.T, aws *awstest.Server, key, region, token string) {
	t.Helper()
	header := aws.Only("ListClusters").Header
	if got := header.Get("Authorization"); !strings.Contains(got, "="+key+"/") || !strings.Contains(got, "/"+region+"/") || header.Get("X-Amz-Security-Token") != token {
		t.Errorf("want key %s, region %s and token %q, got %v", key, region, token, header)
	}
}

func TestEnvironmentVariables(t *testing.T) {
	for _, names := range [][5]string{
		{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION", "AWS_URL"},
		{"AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_SECURITY_TOKEN", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL_ECS"},
		{"EC2_ACCESS_KEY", "EC2_SECRET_KEY", "EC2_SECURITY_TOKEN", "EC2_REGION", "EC2_URL"},
	} {
		aws := bare(t)
		for i, value := range []string{"KEY", "hush", "tok", "eu-west-3", aws.URL} {
			t.Setenv(names[i], value)
		}
		moduletest.Run(t, probe).WantOK().Want("invocation.module_args.secret_key", "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER")
		wantSigned(t, aws, "KEY", "eu-west-3", "tok")
	}
}

func TestOptionsBeatTheEnvironment(t *testing.T) {
	aws := start(t)
	t.Setenv("AWS_ENDPOINT_URL_ECS", start(t).URL)
	moduletest.Run(t, probe, `{access_key: MINE, secret_key: hush, region: eu-north-1, debug_botocore_endpoint_logs: true, endpoint_url: "`+aws.URL+`",
		aws_config: {user_agent_extra: deploy/1, user_agent_appid: shop, tcp_keepalive: true}}`).WantOK().
		Want("[resource_actions,warnings]", `[["ecs:ListClusters"], [aws_config.tcp_keepalive is a botocore setting and has no effect here]]`)
	wantSigned(t, aws, "MINE", "eu-north-1", "")
	if agent := aws.Only("ListClusters").Header.Get("User-Agent"); !strings.HasSuffix(agent, " deploy/1") || !strings.Contains(agent, "app/shop") {
		t.Error(agent)
	}
}

func TestProfiles(t *testing.T) {
	const assumed = `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>hush</SecretAccessKey>
		<SessionToken>tok</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`
	const config = `
[profile keys]
region = eu-west-1
aws_access_key_id = KEYS
aws_secret_access_key = hush
aws_session_token = tok
[profile role]
region = eu-west-1
role_arn = arn:aws:iam::1:role/deploy
source_profile = keys
[profile mfa]
role_arn = arn:aws:iam::1:role/deploy
source_profile = keys
mfa_serial = device
[profile process]
region = eu-west-1
credential_process = echo '{"Version": 1, "AccessKeyId": "PROCESS", "SecretAccessKey": "hush", "SessionToken": "tok"}'
[profile garbled]
region = eu-west-1
credential_process = echo '{"SecretAccessKey": "hush"'
[profile sso]
region = eu-west-1
sso_session = company
sso_account_id = 1
sso_role_name = deploy
[profile loggedout]
region = eu-west-1
sso_start_url = http://127.0.0.1/other
sso_region = eu-west-1
sso_account_id = 1
sso_role_name = deploy
[sso-session company]
sso_region = eu-west-1
sso_start_url = http://127.0.0.1/start
`
	for profile, failure := range map[string]string{
		"keys": "", "role": "", "process": "", "sso": "",
		"mfa": "needs an MFA code", "garbled": "did not print valid JSON", "loggedout": "aws sso login", "absent": "profile, absent",
	} {
		t.Run(profile, func(t *testing.T) {
			aws := bare(t)
			aws.On("AssumeRole", awstest.Raw(200, assumed))
			aws.On("credentials", aws.YAML(`{roleCredentials: {accessKeyId: SSO, secretAccessKey: hush, sessionToken: tok, expiration: 32472144000000}}`))
			home := os.Getenv("HOME")
			write(t, fmt.Sprintf("%s/.aws/sso/cache/%x.json", home, sha1.Sum([]byte("company"))), `{"accessToken": "a", "expiresAt": "2999-01-01T00:00:00Z"}`)
			t.Setenv("AWS_CONFIG_FILE", write(t, home+"/config", config))
			t.Setenv("AWS_ENDPOINT_URL", aws.URL)
			t.Setenv("AWS_DEFAULT_PROFILE", profile)
			result := moduletest.Run(t, probe)
			if strings.Contains(result.JSON, "hush") {
				t.Error("the secret leaked:", result.JSON)
			}
			if failure != "" {
				result.WantFailure(failure)
				return
			}
			result.WantOK()
			wantSigned(t, aws, strings.ToUpper(profile), "eu-west-1", "tok")
		})
	}
}

func TestClearErrors(t *testing.T) {
	for args, message := range map[string]string{
		`{access_key: a, secret_key: hush}`:             "The probe module requires a region",
		`{aws_config: {region_name: eu-west-1}}`:        "Unable to locate credentials",
		`{profile: p, access_key: a, secret_key: hush}`: "Passing both a profile and access tokens is not supported.",
		`{access_key: a}`:                               "access_key and secret_key must be given together",
		`{endpoint_url: "localhost:4566"}`:              "is not an http or https URL",
		`{aws_ca_bundle: /no/such.pem}`:                 "reading aws_ca_bundle: open /no/such.pem",
		`{aws_config: {read_timout: 1}}`:                "Did you mean 'read_timeout' for 'read_timout'?",
	} {
		awstest.Isolate(t)
		moduletest.Run(t, probe, args).WantFailure(message)
	}
}

func TestInstanceMetadataIsAskedOnce(t *testing.T) {
	aws := bare(t)
	aws.On("token", awstest.Raw(500, ""))
	aws.On("security-credentials", awstest.Raw(500, ""))
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", aws.URL)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "false")
	moduletest.Run(t, probe, `{region: eu-west-1}`).WantFailure("Unable to locate credentials")
	aws.Only("security-credentials")
}

// serveTLS returns the URL of a TLS server, and a file with its certificate and key.
func serveTLS(t *testing.T, handler http.Handler, clients tls.ClientAuthType) (url, pemFile string) {
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: clients}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	content := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	return server.URL, write(t, t.TempDir()+"/server.pem", string(content))
}

func TestTLS(t *testing.T) {
	url, bundle := serveTLS(t, start(t), tls.NoClientCert)
	t.Setenv("AWS_URL", url)
	moduletest.Run(t, probe).WantFailure("certificate")
	moduletest.Run(t, probe, `{aws_ca_bundle: `+bundle+`}`).WantOK()
	t.Setenv("AWS_CA_BUNDLE", "/no/such.pem")
	moduletest.Run(t, probe, `{validate_certs: false}`).WantOK()

	url, bundle = serveTLS(t, start(t), tls.RequireAnyClientCert)
	t.Setenv("AWS_URL", url)
	t.Setenv("AWS_CA_BUNDLE", bundle)
	moduletest.Run(t, probe).WantFailure()
	moduletest.Run(t, probe, `{aws_config: {client_cert: `+bundle+`}}`).WantOK()
}

func TestProxies(t *testing.T) {
	target, bundle := serveTLS(t, start(t), tls.NoClientCert)
	var asked atomic.Value
	// The proxy tunnels only to this test's own server, and refuses any other host.
	proxy, _ := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Store(r.Host); "https://"+r.Host != target {
			http.Error(w, "", http.StatusForbidden)
			return
		}
		server, _ := net.Dial("tcp", r.Host)
		client, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client) }()
		go func() { _, _ = io.Copy(client, server) }()
	}), tls.RequireAnyClientCert)
	through := fmt.Sprintf(`{aws_ca_bundle: %[1]s, aws_config: {proxies: {https: %[2]q}, proxies_config: {proxy_ca_bundle: %[1]s, proxy_client_cert: %[1]s}}}`,
		bundle, strings.Replace(proxy, "://", "://me:hush@", 1))

	// The way to a plain endpoint may still need the bundle. Only a trusted proxy gets to refuse.
	plain := fmt.Sprintf(`{aws_ca_bundle: %[1]s, aws_config: {client_cert: %[1]s, proxies: {http: %[2]q}}}`, bundle, proxy)
	moduletest.Run(t, probe, plain).WantFailure("Forbidden")

	result := moduletest.Run(t, probe, through, `{endpoint_url: "`+target+`"}`).WantOK()
	if asked.Load() == nil || strings.Contains(result.JSON, "hush") {
		t.Errorf("the proxy was passed by, or its password leaked: %s", result.JSON)
	}
	t.Setenv("AWS_ENDPOINT_URL", target)
	for setting, host := range map[string]string{"use_fips_endpoint": "ecs-fips.us-east-1.amazonaws.com:443", "use_dualstack_endpoint": "ecs.us-east-1.api.aws:443"} {
		moduletest.Run(t, probe, through, `{endpoint_url: "", aws_config: {ignore_configured_endpoint_urls: true, `+setting+`: true}}`).WantFailure("Forbidden")
		if asked.Load() != host {
			t.Errorf("%s asked the proxy for %s, want %s", setting, asked.Load(), host)
		}
	}
}
