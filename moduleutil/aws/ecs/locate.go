package ecs

import (
	"cmp"
	"context"
	"errors"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/aws"
)

// ErrUnknownIAM is what [Client.Locate] returns in a partition whose IAM it does not know.
var ErrUnknownIAM = errors.New("set AWS_ENDPOINT_URL_IAM to the address of IAM in this partition")

// iamHomes has IAM's one region in each partition, and its hosts.
var iamHomes = map[string]struct{ region, host, dualStackHost string }{
	"aws":        {"us-east-1", "iam.amazonaws.com", "iam.global.api.aws"},
	"aws-cn":     {"cn-north-1", "iam.cn-north-1.amazonaws.com.cn", "iam.global.api.amazonwebservices.com.cn"},
	"aws-us-gov": {"us-gov-west-1", "iam.us-gov.amazonaws.com", "iam.us-gov.api.aws"},
}

// Locate gives an API that has no SDK client here its endpoint and, unless it has one, the task's region.
// id names the API in the settings for endpoints.
func (c Client) Locate(ctx context.Context, api aws.RawAPI, id string) (aws.RawAPI, error) {
	api.Region = cmp.Or(api.Region, c.Options().Region)
	api.Endpoint = c.Session.ConfiguredEndpoint(ctx, id)
	fips := c.Options().EndpointOptions.UseFIPSEndpoint == awssdk.FIPSEndpointStateEnabled
	dualStack := c.Options().EndpointOptions.UseDualStackEndpoint == awssdk.DualStackEndpointStateEnabled
	if api.Prefix == "iam" {
		return c.locateIAM(api, fips, dualStack)
	}
	if api.Endpoint != "" {
		return api, nil
	}
	// The hosts follow ECS's rules for partitions, with these exceptions.
	isGovCloud, infix := strings.HasPrefix(api.Region, "us-gov-"), ""
	switch api.Prefix {
	case "s3":
		if dualStack {
			infix, dualStack = ".dualstack", false
		}
	case "secretsmanager": // Its ordinary host has both kinds of address.
		dualStack = false
	case "scheduler":
	case "events":
		fips = fips && !isGovCloud
	default: // In GovCloud the ordinary host is the FIPS one.
		fips = fips && (!isGovCloud || dualStack)
	}
	found, err := c.Options().EndpointResolverV2.ResolveEndpoint(ctx, ecssdk.EndpointParameters{Region: &api.Region, UseFIPS: &fips, UseDualStack: &dualStack})
	api.Endpoint = strings.Replace(found.URI.String(), "://ecs", "://"+api.Prefix, 1)
	api.Endpoint = strings.Replace(api.Endpoint, ".", infix+".", 1)
	return api, err
}

func (c Client) locateIAM(api aws.RawAPI, fips, dualStack bool) (aws.RawAPI, error) {
	own, _ := arn.Parse(c.Session.PredictARN("iam", "role"))
	home, isKnown := iamHomes[own.Partition]
	if !isKnown && api.Endpoint == "" {
		return api, ErrUnknownIAM
	}
	if dualStack {
		home.host = home.dualStackHost
	}
	if fips && own.Partition == "aws" {
		home.host = strings.Replace(home.host, "iam", "iam-fips", 1)
	}
	api.Region = cmp.Or(home.region, api.Region)
	api.Endpoint = cmp.Or(api.Endpoint, "https://"+home.host)
	return api, nil
}
