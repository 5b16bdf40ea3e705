package verify

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs"
)

// services have no SDK client here. id names one in the settings for endpoints.
var services = map[string]struct{ id, version string }{
	"elasticloadbalancing": {"Elastic Load Balancing v2", "2015-12-01"},
	"iam":                  {"IAM", "2010-05-08"},
	"s3":                   {"S3", ""},
	"secretsmanager":       {"Secrets Manager", "secretsmanager"},
	"ssm":                  {"SSM", "AmazonSSM"},
	"sts":                  {"STS", "2011-06-15"},
}

// patience keeps a host that drops packets, as behind VPC endpoints, from holding up a release.
const patience = 10 * time.Second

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
func (v verifier) locate(ctx context.Context, prefix, region string) (aws.RawAPI, error) {
	api := aws.RawAPI{Prefix: prefix, Version: services[prefix].version, Region: region, Patience: patience}
	if region != "" && !smithyhttp.ValidHostLabel(region) {
		return api, fault(fmt.Sprintf("names %q, which is no region", region))
	}
	api, err := v.ecs.Locate(ctx, api, services[prefix].id)
	if errors.Is(err, ecs.ErrUnknownIAM) {
		return api, unknowable(err.Error())
	}
	return api, err
}
