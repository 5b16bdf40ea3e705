package aws

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
)

// settings is the content of aws_config.
type settings struct {
	Retries                   retrySettings     `arg:"retries"`
	ConnectTimeout            float64           `arg:"connect_timeout" default:"60"`
	ReadTimeout               float64           `arg:"read_timeout" default:"60"`
	Proxies                   map[string]string `arg:"proxies"`
	ProxyTLS                  proxySettings     `arg:"proxies_config"`
	ClientCert                []string          `arg:"client_cert" elements:"path"`
	Region                    string            `arg:"region_name"`
	UserAgent                 string            `arg:"user_agent"`
	UserAgentExtra            string            `arg:"user_agent_extra"`
	AppID                     string            `arg:"user_agent_appid"`
	FIPS                      *bool             `arg:"use_fips_endpoint"`
	DualStack                 *bool             `arg:"use_dualstack_endpoint"`
	IgnoreConfiguredEndpoints bool              `arg:"ignore_configured_endpoint_urls"`
}

// botocoreOnly are settings that tune botocore itself or services that no module calls.
var botocoreOnly = []string{
	"account_id_endpoint_mode", "auth_scheme_preference", "client_context_params", "disable_request_compression",
	"endpoint_discovery_enabled", "inject_host_prefix", "max_pool_connections", "parameter_validation",
	"request_checksum_calculation", "request_min_compression_size_bytes", "response_checksum_validation",
	"s3", "signature_version", "sigv4a_signing_region_set", "tcp_keepalive",
}

func parseSettings(task *ansible.Task, given map[string]any) (settings, error) {
	given = maps.Clone(given)
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for _, name := range botocoreOnly {
		if given[name] != nil {
			task.Warn("aws_config.%s is a botocore setting and has no effect here", name)
			delete(given, name)
		}
	}
	parsed, err := argspec.Decode[settings](task.Name(), given)
	if parsed.UserAgent == "" { // CloudTrail then shows which module made a call.
		parsed.UserAgentExtra = "module/" + task.Name() + " " + parsed.UserAgentExtra
	}
	for _, proxy := range parsed.Proxies {
		if address, err := proxyURL(proxy); err == nil {
			password, _ := address.User.Password()
			task.Hide(password)
		}
	}
	if err == nil && (parsed.ConnectTimeout <= 0 || parsed.ReadTimeout <= 0) {
		err = errors.New("connect_timeout and read_timeout must be above zero")
	}
	if err != nil {
		return parsed, fmt.Errorf("aws_config: %w", err)
	}
	return parsed, nil
}

func (s settings) loadOptions() []loadOption {
	options := []loadOption{config.WithAppID(s.AppID)}
	if s.FIPS != nil {
		states := map[bool]awssdk.FIPSEndpointState{true: awssdk.FIPSEndpointStateEnabled, false: awssdk.FIPSEndpointStateDisabled}
		options = append(options, config.WithUseFIPSEndpoint(states[*s.FIPS]))
	}
	if s.DualStack != nil {
		states := map[bool]awssdk.DualStackEndpointState{true: awssdk.DualStackEndpointStateEnabled, false: awssdk.DualStackEndpointStateDisabled}
		options = append(options, config.WithUseDualStackEndpoint(states[*s.DualStack]))
	}
	return append(options, config.WithAPIOptions([]func(*middleware.Stack) error{s.addUserAgent, carryDocuments}))
}

func (s settings) addUserAgent(stack *middleware.Stack) error {
	return stack.Build.Add(middleware.BuildMiddlewareFunc("LongshoreUserAgent", func(
		ctx context.Context, in middleware.BuildInput, next middleware.BuildHandler,
	) (middleware.BuildOutput, middleware.Metadata, error) {
		if request, ok := in.Request.(*smithyhttp.Request); ok {
			agent := cmp.Or(s.UserAgent, request.Header.Get("User-Agent")+" "+ansible.Collection)
			request.Header.Set("User-Agent", strings.TrimSpace(agent+" "+s.UserAgentExtra))
		}
		return next.HandleBuild(ctx, in)
	}), middleware.After)
}

func (s settings) httpClient(validateCerts bool) (*awshttp.BuildableClient, error) {
	certificates, err := loadClientCert(s.ClientCert)
	if err != nil {
		return nil, fmt.Errorf("client_cert: %w", err)
	}
	connect := time.Duration(s.ConnectTimeout * float64(time.Second))
	read := time.Duration(s.ReadTimeout * float64(time.Second))
	useProxies, err := s.proxyOptions(connect, validateCerts)
	if err != nil {
		return nil, err
	}
	return awshttp.NewBuildableClient().
		WithDialerOptions(func(dialer *net.Dialer) { dialer.Timeout = connect }).
		WithTransportOptions(func(transport *http.Transport) {
			transport.TLSClientConfig.InsecureSkipVerify = !validateCerts
			transport.TLSClientConfig.Certificates = certificates
			transport.MaxIdleConnsPerHost = transport.MaxIdleConns // The items of a for_each all call one host.
		}, useProxies).
		WithReadTimeout(read).
		WithTimeout(connect + 2*read), nil // Also ends a reply that trickles forever.
}

// loadClientCert takes one file that holds certificate and key, or the two files.
func loadClientCert(files []string) ([]tls.Certificate, error) {
	if len(files) == 0 {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(files[0], files[len(files)-1])
	return []tls.Certificate{certificate}, err
}
