package verify

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// services have no SDK client here. id names one in the settings for endpoints.
var services = map[string]struct{ id, version string }{
	"elasticloadbalancing": {"Elastic Load Balancing v2", "2015-12-01"},
	"iam":                  {"IAM", "2010-05-08"},
	"secretsmanager":       {"Secrets Manager", "secretsmanager"},
	"ssm":                  {"SSM", "AmazonSSM"},
	"sts":                  {"STS", "2011-06-15"},
}

// iamHomes has IAM's one region and host in each partition.
var iamHomes = map[string]struct{ region, host string }{
	"aws":        {"us-east-1", "iam.amazonaws.com"},
	"aws-cn":     {"cn-north-1", "iam.cn-north-1.amazonaws.com.cn"},
	"aws-us-gov": {"us-gov-west-1", "iam.us-gov.amazonaws.com"},
}

func (v verifier) readXML(ctx context.Context, action, region string, query url.Values, reply any) error {
	prefix, name, _ := strings.Cut(action, ":")
	api, err := v.locate(ctx, prefix, region)
	if err != nil {
		return err
	}
	return calling(action, v.ecs.Session.ReadXML(ctx, api, name, query, reply))
}

func (v verifier) readJSON(ctx context.Context, action, region string, request document.Doc, reply any) error {
	prefix, name, _ := strings.Cut(action, ":")
	api, err := v.locate(ctx, prefix, region)
	if err != nil {
		return err
	}
	return calling(action, v.ecs.Session.ReadJSON(ctx, api, name, request, reply))
}

// locate finds a service in a region; "" is the task's own.
func (v verifier) locate(ctx context.Context, prefix, region string) (api aws.RawAPI, err error) {
	session := v.ecs.Session
	api = aws.RawAPI{
		Prefix: prefix, Version: services[prefix].version, Region: cmp.Or(region, session.Config.Region),
		Endpoint: session.ConfiguredEndpoint(ctx, services[prefix].id),
	}
	if !smithyhttp.ValidHostLabel(api.Region) {
		return api, fault(fmt.Sprintf("names %q, which is no region", api.Region))
	}
	if prefix == "iam" {
		return v.locateIAM(api, v.ecs.UsesFIPS())
	}
	return v.ecs.Locate(ctx, api, services[prefix].id)
}

func (v verifier) locateIAM(api aws.RawAPI, useFIPS bool) (aws.RawAPI, error) {
	own, _ := arn.Parse(v.ecs.Session.PredictARN("iam", "role"))
	home, isKnown := iamHomes[own.Partition]
	if !isKnown && api.Endpoint == "" {
		return api, unknowable("set AWS_ENDPOINT_URL_IAM to the address of IAM in partition " + own.Partition)
	}
	if useFIPS && own.Partition == "aws" {
		home.host = "iam-fips.amazonaws.com"
	}
	api.Region = cmp.Or(home.region, api.Region)
	api.Endpoint = cmp.Or(api.Endpoint, "https://"+home.host)
	return api, nil
}
