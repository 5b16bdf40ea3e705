package aws

import (
	"context"
	"net/url"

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

// DescribeEC2 makes a reading call to EC2 and decodes its XML reply.
// The SDK's EC2 client is too large to link for two look-ups.
func (s *Session) DescribeEC2(ctx context.Context, endpoint, action string, query url.Values, reply any) error {
	api := RawAPI{Prefix: "ec2", Endpoint: endpoint, Region: s.Config.Region, Version: "2016-11-15"}
	return s.ReadXML(ctx, api, action, query, reply)
}
