package aws

import (
	"context"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
)

// ConfiguredEndpoint returns the endpoint that the user chose for a service that has no SDK client here, or "".
func (s *Session) ConfiguredEndpoint(ctx context.Context, serviceID string) string {
	type perService interface {
		GetServiceBaseEndpoint(context.Context, string) (string, bool, error)
	}
	configured := s.Config.BaseEndpoint
	for _, source := range s.Config.ConfigSources {
		if source, ok := source.(perService); ok {
			if endpoint, found, _ := source.GetServiceBaseEndpoint(ctx, serviceID); found {
				configured = &endpoint
				break
			}
		}
	}
	return awssdk.ToString(s.endpointOr(configured))
}
