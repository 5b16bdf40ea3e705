package aws

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Session is a region and credentials, from which a module makes its clients.
type Session struct {
	// Transport returns a new transport with the task's proxies and certificates, for servers other than AWS.
	Transport func() *http.Transport
	Config    awssdk.Config

	endpoint                  string
	ignoreConfiguredEndpoints bool
	account                   string
	secrets                   []string
	key                       connectionKey
	retries                   *retryRule

	mu      sync.Mutex
	actions map[string]bool
}

// Key is equal for the sessions of a for_each that share their credentials and connections, for [ansible.Shared].
func (s *Session) Key() any { return s.key }

// Adapt prepares a client for [Call]. Give it the two fields of the client's options.
func (s *Session) Adapt(protocol *smithyhttp.ClientProtocol, endpoint **string) {
	if name := (*protocol).ID().Name; !strings.Contains(name, "Json") {
		panic("aws: replies are read as JSON, but the client speaks " + name)
	}
	*protocol = documentProtocol{*protocol, s}
	*endpoint = s.endpointOr(*endpoint)
}

// endpointOr chooses between endpoint_url and the endpoint that the environment
// or the profile configures. Nil means AWS's own.
func (s *Session) endpointOr(configured *string) *string {
	switch {
	case s.endpoint != "":
		return &s.endpoint
	case s.ignoreConfiguredEndpoints:
		return nil
	}
	return configured
}

// PredictARN returns the ARN that check mode reports for a resource not yet made.
// The account is all zeros unless the credentials name it: asking would cost a call.
func (s *Session) PredictARN(service, resource string) string {
	partition := "aws"
	for prefix, name := range map[string]string{
		"cn-": "aws-cn", "us-gov-": "aws-us-gov", "eusc-": "aws-eusc",
		"us-iso-": "aws-iso", "us-isob-": "aws-iso-b", "eu-isoe-": "aws-iso-e", "us-isof-": "aws-iso-f",
	} {
		if strings.HasPrefix(s.Config.Region, prefix) {
			partition = name
		}
	}
	return arn.ARN{
		Partition: partition, Service: service, Region: s.Config.Region,
		AccountID: cmp.Or(s.account, "000000000000"), Resource: resource,
	}.String()
}

// noteAction records an action such as "ecs:DescribeServices" for resource_actions.
func (s *Session) noteAction(action string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.actions == nil {
		s.actions = map[string]bool{}
	}
	s.actions[action] = true
}

func (s *Session) usedActions() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Keys(s.actions))...)
}
