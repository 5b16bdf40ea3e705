package ecs

import (
	"testing"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/aws"
)

func TestEC2InGovCloudUnderFIPS(t *testing.T) {
	for dualStack, want := range map[awssdk.DualStackEndpointState]string{
		awssdk.DualStackEndpointStateDisabled: "https://ec2.us-gov-west-1.amazonaws.com",
		awssdk.DualStackEndpointStateEnabled:  "https://ec2-fips.us-gov-west-1.api.aws",
	} {
		options := ecssdk.Options{Region: "us-gov-west-1"}
		options.EndpointOptions.UseFIPSEndpoint, options.EndpointOptions.UseDualStackEndpoint = awssdk.FIPSEndpointStateEnabled, dualStack
		if got, err := (Client{Client: ecssdk.New(options), Session: &aws.Session{}}).ec2Endpoint(t.Context()); got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
