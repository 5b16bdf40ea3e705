package ecs

import (
	"strings"
	"testing"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/aws"
)

// The hosts are those that botocore's rules give.
func TestHosts(t *testing.T) {
	for asked, want := range map[string]string{
		"ssm eu-west-1":                      "ssm.eu-west-1.amazonaws.com",
		"ssm eu-west-1 dual":                 "ssm.eu-west-1.api.aws",
		"ssm cn-north-1 dual":                "ssm.cn-north-1.api.amazonwebservices.com.cn",
		"ec2 us-gov-west-1 fips":             "ec2.us-gov-west-1.amazonaws.com",
		"ec2 us-gov-west-1 fips dual":        "ec2-fips.us-gov-west-1.api.aws",
		"events us-gov-west-1 fips dual":     "events.us-gov-west-1.api.aws",
		"scheduler us-gov-west-1 fips":       "scheduler-fips.us-gov-west-1.amazonaws.com",
		"secretsmanager eu-west-1 fips dual": "secretsmanager-fips.eu-west-1.amazonaws.com",
		"s3 eu-west-1":                       "s3.eu-west-1.amazonaws.com",
		"s3 us-gov-west-1 fips dual":         "s3-fips.dualstack.us-gov-west-1.amazonaws.com",
		"iam eu-west-1":                      "iam.amazonaws.com",
		"iam eu-west-1 fips dual":            "iam-fips.global.api.aws",
		"iam us-gov-west-1 fips dual":        "iam.us-gov.api.aws",
	} {
		words := strings.Fields(asked)
		options := ecssdk.Options{Region: words[1]}
		if strings.Contains(asked, "fips") {
			options.EndpointOptions.UseFIPSEndpoint = awssdk.FIPSEndpointStateEnabled
		}
		if strings.Contains(asked, "dual") {
			options.EndpointOptions.UseDualStackEndpoint = awssdk.DualStackEndpointStateEnabled
		}
		client := Client{Client: ecssdk.New(options), Session: &aws.Session{Config: awssdk.Config{Region: words[1]}}}
		if got, err := client.Locate(t.Context(), aws.RawAPI{Prefix: words[0]}, ""); got.Endpoint != "https://"+want {
			t.Errorf("%s: got %s (%v), want %s", asked, got.Endpoint, err, want)
		}
	}
}
