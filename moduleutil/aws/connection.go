// Package aws connects modules to AWS and carries documents to and from its APIs.
//
// A module embeds [Connection] in its options, opens a [Session], and makes
// calls with [Call]:
//
//	session, err := opts.Connect(ctx, task)
//	client := ecs.NewFromConfig(session.Config, func(o *ecs.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
//	reply, err := aws.Call(ctx, client.DescribeClusters, document.Doc{"clusters": []string{"prod"}})
//
// Requests and replies are a [document.Doc] with the API's own keys, checked against the
// SDK's schemas. The SDK's structs cannot tell an omitted field from a zero
// one, and results must leave out just what the API left out.
package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// Connection holds the options that every AWS module has.
type Connection struct {
	// Access key id. Without keys or a profile, credentials come from the shared
	// files, web identity, the container's role or the instance's role.
	AccessKey string `arg:"access_key,not_secret" aliases:"aws_access_key_id,aws_access_key,ec2_access_key" env:"AWS_ACCESS_KEY_ID,AWS_ACCESS_KEY,EC2_ACCESS_KEY"`
	// Secret that goes with `access_key`.
	SecretKey string `arg:"secret_key,no_log" aliases:"aws_secret_access_key,aws_secret_key,ec2_secret_key" env:"AWS_SECRET_ACCESS_KEY,AWS_SECRET_KEY,EC2_SECRET_KEY"`
	// Token that goes with temporary keys.
	SessionToken string `arg:"session_token,no_log" aliases:"aws_session_token,security_token,aws_security_token,access_token" env:"AWS_SESSION_TOKEN,AWS_SECURITY_TOKEN,EC2_SECURITY_TOKEN"`
	// Profile in the shared AWS files. It may use SSO, an assumed role or a
	// credential process. It cannot be combined with keys.
	Profile string `arg:"profile" aliases:"aws_profile" env:"AWS_PROFILE,AWS_DEFAULT_PROFILE"`
	// Role to assume with the other credentials, for this task's calls.
	AssumeRole *Role `arg:"assume_role"`
	// Region to work in. The profile's region is the last resort.
	Region string `arg:"region" aliases:"aws_region,ec2_region" env:"AWS_REGION,AWS_DEFAULT_REGION,EC2_REGION"`
	// URL that takes the place of AWS's endpoints, for every service the module calls.
	EndpointURL string `arg:"endpoint_url" aliases:"aws_endpoint_url,ec2_url" env:"AWS_URL,EC2_URL"`
	// PEM file of the certificate authorities to trust instead of the host's.
	CABundle string `arg:"aws_ca_bundle" type:"path" env:"AWS_CA_BUNDLE"`
	// Whether to check the server's TLS certificate.
	ValidateCerts bool `arg:"validate_certs" default:"true"`
	// Client settings under botocore's names: `retries`, `connect_timeout`,
	// `read_timeout`, `proxies`, `proxies_config`, `client_cert`, `region_name`,
	// `user_agent`, `user_agent_extra`, `user_agent_appid`, `use_fips_endpoint`,
	// `use_dualstack_endpoint` and `ignore_configured_endpoint_urls`.
	// Botocore's other settings draw a warning.
	Config map[string]any `arg:"aws_config"`
	// Whether to return the API actions that the task used, as `resource_actions`.
	ListActions bool `arg:"debug_botocore_endpoint_logs" default:"false" env:"ANSIBLE_DEBUG_BOTOCORE_LOGS"`
}

// ModuleFamily names the action group and the doc fragment of the modules that embed these options.
func (Connection) ModuleFamily() string { return "aws" }

// Place names the account, the region and the endpoint, as far as the options and the environment do.
// The account is told by the role to assume, or else by the profile or key.
func (c Connection) Place() string {
	account := cmp.Or(c.Profile, c.AccessKey, os.Getenv("AWS_ROLE_ARN"))
	if c.AssumeRole != nil {
		account = c.AssumeRole.ARN
	}
	region := cmp.Or(c.Region, document.Doc(c.Config).String("region_name"), "the region of profile "+cmp.Or(c.Profile, "default"))
	return strings.Join([]string{account, region, cmp.Or(c.EndpointURL, os.Getenv("AWS_ENDPOINT_URL"))}, " ")
}

// ValidateConnection refuses connection options that cannot work.
func (c Connection) ValidateConnection(task *ansible.Task) error {
	if err := c.check(); err != nil {
		return err
	}
	_, err := parseSettings(task, c.Config)
	return err
}

// Connect finds the region and the credentials, and fails at once if either is missing.
func (c Connection) Connect(ctx context.Context, task *ansible.Task) (*Session, error) {
	settings, err := parseSettings(task, c.Config)
	if err != nil {
		return nil, err
	}
	key, _ := json.Marshal(c)
	opened, err := ansible.Shared(task, connectionKey(key), func() (*Session, error) { return c.open(ctx, task, settings) })
	if err != nil {
		return nil, err
	}
	task.Hide(opened.secrets...)
	session := &Session{
		Transport: opened.Transport, retries: opened.retries,
		Config: opened.Config, key: connectionKey(key), account: opened.account, actions: maps.Clone(opened.actions),
		endpoint: c.EndpointURL, ignoreConfiguredEndpoints: settings.IgnoreConfiguredEndpoints,
	}
	if c.ListActions {
		task.Report("resource_actions", func() any { return session.usedActions() })
	}
	return session, nil
}

type connectionKey string

// open makes the session whose credentials and connections the items of a for_each share.
func (c Connection) open(ctx context.Context, task *ansible.Task, settings settings) (*Session, error) {
	retries, metadata := &retryRule{settings: settings.Retries, pacer: task.Pacer()}, &metadataClient{}
	options, err := c.loadOptions(ctx, settings, retries, metadata)
	if err != nil {
		return nil, err
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	if errors.As(err, new(config.AssumeRoleTokenProviderNotSetError)) {
		return nil, errors.New("the AWS profile needs an MFA code, which a module cannot ask for: get temporary keys first, or use a credential_process")
	}
	if errors.As(err, new(config.SharedConfigProfileNotExistError)) {
		return nil, missingProfile(err)
	}
	if err != nil {
		return nil, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	retries.readProfile(loaded.ConfigSources)
	metadata.configure(loaded.ConfigSources)
	if loaded.Region == "" {
		return nil, fmt.Errorf("The %s module requires a region and none was found in configuration, environment variables or module parameters", task.Name())
	}
	buildable := loaded.HTTPClient.(*awshttp.BuildableClient)
	loaded.HTTPClient = buildable.Freeze() // Each SDK client would copy it, and connect anew.
	session := &Session{
		Config: loaded, Transport: buildable.GetTransport, retries: retries,
		endpoint: c.EndpointURL, ignoreConfiguredEndpoints: settings.IgnoreConfiguredEndpoints,
	}
	err = session.findCredentials(ctx)
	task.Hide(session.secrets...)
	if err == nil && c.AssumeRole != nil {
		err = session.assume(ctx, *c.AssumeRole)
	}
	if err == nil {
		retries.renewWhenExpired(ctx, session.Config.Credentials)
	}
	return session, err
}

func (c Connection) check() error {
	if c.Profile != "" && c.AccessKey+c.SecretKey+c.SessionToken != "" {
		return errors.New("Passing both a profile and access tokens is not supported. Either may have come from an environment variable")
	}
	if (c.AccessKey == "") != (c.SecretKey == "") {
		return errors.New("partial AWS credentials: access_key and secret_key must be given together")
	}
	endpoint, err := url.Parse(c.EndpointURL)
	if c.EndpointURL != "" && (err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return fmt.Errorf("endpoint_url %q is not an http or https URL", c.EndpointURL)
	}
	if c.AssumeRole != nil {
		return c.AssumeRole.check()
	}
	return nil
}

type loadOption = func(*config.LoadOptions) error

func (c Connection) loadOptions(ctx context.Context, settings settings, retries *retryRule, metadata *metadataClient) ([]loadOption, error) {
	client, err := settings.httpClient(c.ValidateCerts)
	if err != nil {
		return nil, fmt.Errorf("aws_config: %w", err)
	}
	options := append(settings.loadOptions(),
		config.WithRegion(cmp.Or(c.Region, settings.Region)),
		config.WithSharedConfigProfile(c.Profile),
		config.WithHTTPClient(client),
		config.WithRetryer(func() awssdk.Retryer { return retries.newRetryer(ctx) }),
		config.WithLogger(logging.Nop{}),
		config.WithAPIOptions([]func(*middleware.Stack) error{retries.addTo}),
	)
	options = append(options, credentialOptions(metadata, settings.IgnoreConfiguredEndpoints)...)
	if c.AccessKey != "" {
		options = append(options, config.WithCredentialsProvider(
			credentials.NewStaticCredentialsProvider(c.AccessKey, c.SecretKey, c.SessionToken)))
	}
	roots, err := c.rootOptions(settings)
	return append(options, roots...), err
}
