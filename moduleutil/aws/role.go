package aws

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Role is the assume_role option.
type Role struct {
	// ARN of the role.
	ARN string `arg:"role_arn,required" aliases:"arn"`
	// Name under which CloudTrail lists the task's calls.
	SessionName string `arg:"session_name" aliases:"role_session_name" default:"longshore"`
	// Value that the role's trust policy asks for as `sts:ExternalId`.
	ExternalID string `arg:"external_id"`
}

func (r *Role) check() error {
	parsed, err := arn.Parse(r.ARN)
	if err != nil || parsed.Service != "iam" || !strings.HasPrefix(parsed.Resource, "role/") {
		return fmt.Errorf("assume_role.role_arn must be the ARN of a role, such as arn:aws:iam::123456789012:role/deploy, not %q", r.ARN)
	}
	return nil
}

// assume trades the session's credentials for the role's, which are renewed during a long wait.
func (s *Session) assume(ctx context.Context, role Role) error {
	client := sts.NewFromConfig(s.Config, func(o *sts.Options) { o.BaseEndpoint = s.endpointOr(o.BaseEndpoint) })
	s.Config.Credentials = awssdk.NewCredentialsCache(stscreds.NewAssumeRoleProvider(client, role.ARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = cmp.Or(role.SessionName, "longshore")
		if role.ExternalID != "" {
			o.ExternalID = &role.ExternalID
		}
	}))
	s.noteAction("sts:AssumeRole")
	found, err := s.Config.Credentials.Retrieve(ctx)
	if err != nil {
		return fmt.Errorf("assuming role %s: %w", role.ARN, explain(err))
	}
	s.secrets = append(s.secrets, found.SecretAccessKey, found.SessionToken)
	parsed, _ := arn.Parse(role.ARN)
	s.account = parsed.AccountID
	return nil
}
