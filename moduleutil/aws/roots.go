package aws

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"github.com/aws/aws-sdk-go-v2/config"

	"longshore.containers/moduleutil/ansible"
)

// rootOptions chooses the certificate authorities. Parsing a full set of them
// takes about as long as the rest of a task, so it is skipped or started early.
func (c Connection) rootOptions(settings settings) ([]loadOption, error) {
	if !c.ValidateCerts { // The SDK would read the file by itself, and fail if it is broken.
		return nil, os.Unsetenv("AWS_CA_BUNDLE")
	}
	bundle := cmp.Or(c.CABundle, os.Getenv("REQUESTS_CA_BUNDLE"))
	if bundle == "" {
		if c.mayUseTLS(settings) {
			go func() { _, _ = x509.SystemCertPool() }() // The handshake finds them loaded.
		}
		return nil, nil
	}
	pem, err := ansible.ReadFile(bundle)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading aws_ca_bundle: %w", err)
	case !c.mayUseTLS(settings):
		return nil, os.Unsetenv("AWS_CA_BUNDLE")
	}
	return []loadOption{config.WithCustomCABundle(bytes.NewReader(pem))}, nil
}

// mayUseTLS is false if the only server is a plain endpoint_url: no proxy, and no credentials to fetch.
func (c Connection) mayUseTLS(settings settings) bool {
	endpoint, err := url.Parse(c.EndpointURL)
	if err != nil || endpoint.Scheme != "http" || c.AccessKey == "" || settings.Proxies != nil {
		return true
	}
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: endpoint})
	return proxy != nil || err != nil
}
