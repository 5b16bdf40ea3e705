package ecs

import (
	"cmp"
	"context"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/aws"
)

// UsesFIPS reports whether the task asks for FIPS endpoints.
func (c Client) UsesFIPS() bool {
	return c.Options().EndpointOptions.UseFIPSEndpoint == awssdk.FIPSEndpointStateEnabled
}

// Locate gives a regional API that has no SDK client here its endpoint and, unless it has one, the task's region.
// id names the API in the settings for endpoints.
func (c Client) Locate(ctx context.Context, api aws.RawAPI, id string) (aws.RawAPI, error) {
	api.Region = cmp.Or(api.Region, c.Session.Config.Region)
	if api.Endpoint = c.Session.ConfiguredEndpoint(ctx, id); api.Endpoint != "" {
		return api, nil
	}
	isOrdinaryHostFIPS := strings.HasPrefix(api.Region, "us-gov-") && api.Prefix != "secretsmanager"
	// The hosts follow ECS's rules for partitions.
	parameters := ecssdk.EndpointParameters{Region: &api.Region, UseFIPS: new(c.UsesFIPS() && !isOrdinaryHostFIPS)}
	found, err := c.Options().EndpointResolverV2.ResolveEndpoint(ctx, parameters)
	api.Endpoint = strings.Replace(found.URI.String(), "://ecs", "://"+api.Prefix, 1)
	return api, err
}
