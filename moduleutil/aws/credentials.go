package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/ssooidc"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const credentialsTimeout = 2 * time.Minute

// metadataClient asks the instance's metadata service. The SDK wants it before it has read the profile that configures it.
type metadataClient struct{ *imds.Client }

func (m *metadataClient) configure(sources []any) {
	// Off EC2 nothing answers the metadata probe, so retrying it only delays the error.
	m.Client = imds.NewFromConfig(awssdk.Config{ConfigSources: sources}, func(o *imds.Options) { o.Retryer = awssdk.NopRetryer{} })
}

// missingProfile names the files, since under become they are in another user's home.
func missingProfile(cause error) error {
	return fmt.Errorf("loading the AWS configuration: %w: it is in neither %s nor %s (the task's user has the folder %s)", cause,
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename()),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename()),
		filepath.Dir(config.DefaultSharedConfigFilename()))
}

func credentialOptions(metadata *metadataClient, ignoreConfiguredEndpoints bool) []loadOption {
	options := []loadOption{config.WithEC2RoleCredentialOptions(func(o *ec2rolecreds.Options) { o.Client = metadata })}
	endpoint := os.Getenv("AWS_ENDPOINT_URL")
	if endpoint == "" || ignoreConfiguredEndpoints || strings.EqualFold(os.Getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"), "true") {
		return options
	}
	// botocore fetches credentials from this endpoint too; the SDK makes those clients before it reads the variable.
	redirect := func(configured **string) { *configured = cmp.Or(*configured, &endpoint) }
	redirectSTS := func(o *sts.Options) { redirect(&o.BaseEndpoint) }
	return append(options,
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = sts.New(client.Options(), redirectSTS)
			}
		}),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = sts.New(client.Options(), redirectSTS)
			}
		}),
		config.WithSSOProviderOptions(func(o *ssocreds.Options) {
			if client, ok := o.Client.(*sso.Client); ok {
				o.Client = sso.New(client.Options(), func(o *sso.Options) { redirect(&o.BaseEndpoint) })
			}
		}),
		config.WithSSOTokenProviderOptions(func(o *ssocreds.SSOTokenProviderOptions) {
			if client, ok := o.Client.(*ssooidc.Client); ok {
				o.Client = ssooidc.New(client.Options(), func(o *ssooidc.Options) { redirect(&o.BaseEndpoint) })
			}
		}),
	)
}

func (s *Session) findCredentials(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
	defer cancel()
	found, err := s.Config.Credentials.Retrieve(ctx)
	switch {
	case err == nil:
		s.secrets = append(s.secrets, found.SecretAccessKey, found.SessionToken)
		s.account = found.AccountID
		return nil
	case strings.Contains(err.Error(), "no EC2 IMDS role found"): // The last link of the SDK's chain.
		return errors.New("Unable to locate credentials: set access_key and secret_key, or profile, or their AWS_* variables, or run on a host that has an IAM role")
	case strings.Contains(err.Error(), "parse failed of process output"): // The SDK quotes the output, keys and all.
		return errors.New("getting AWS credentials: the profile's credential_process did not print valid JSON")
	case strings.Contains(err.Error(), "SSO"):
		return fmt.Errorf("getting AWS credentials (try `aws sso login`): %w", err)
	}
	return fmt.Errorf("getting AWS credentials: %w", err)
}
