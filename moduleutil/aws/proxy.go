package aws

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible"
)

// proxySettings is aws_config.proxies_config: how to talk TLS to the proxy itself.
type proxySettings struct {
	CABundle   string   `arg:"proxy_ca_bundle" type:"path"`
	ClientCert []string `arg:"proxy_client_cert" elements:"path"`
	Forwarding bool     `arg:"proxy_use_forwarding_for_https"`
}

func proxyURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil { // The parser's error quotes the URL, which may hold a password.
		return nil, errors.New("a proxy's address is not a URL")
	}
	return parsed, nil
}

// proxyOptions applies aws_config.proxies, which replaces the *_PROXY variables.
func (s settings) proxyOptions(connectTimeout time.Duration, validateCerts bool) (func(*http.Transport), error) {
	proxyTLS, err := s.ProxyTLS.tlsConfig(validateCerts)
	if err != nil {
		return nil, fmt.Errorf("proxies_config: %w", err)
	}
	return func(transport *http.Transport) {
		if s.Proxies != nil {
			transport.Proxy = func(request *http.Request) (*url.URL, error) {
				if address := s.Proxies[request.URL.Scheme]; address != "" {
					return proxyURL(address)
				}
				return nil, nil
			}
		}
		if proxy, _ := transport.Proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: "amazonaws.com"}}); proxy == nil || proxyTLS == nil {
			return
		}
		// net/http dials this way for the first hop only, which is the proxy.
		dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: connectTimeout}, Config: proxyTLS}
		transport.DialTLSContext = dialer.DialContext
	}, nil
}

func (p proxySettings) tlsConfig(validateCerts bool) (*tls.Config, error) {
	if p.Forwarding {
		return nil, errors.New("proxy_use_forwarding_for_https is not supported: https requests always go through a CONNECT tunnel")
	}
	if p.CABundle == "" && p.ClientCert == nil {
		return nil, nil
	}
	certificates, err := loadClientCert(p.ClientCert)
	if err != nil {
		return nil, fmt.Errorf("proxy_client_cert: %w", err)
	}
	config := &tls.Config{Certificates: certificates, InsecureSkipVerify: !validateCerts}
	if p.CABundle != "" {
		pem, err := ansible.ReadFile(p.CABundle)
		if err != nil {
			return nil, fmt.Errorf("proxy_ca_bundle: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("proxy_ca_bundle: %s holds no PEM certificate", p.CABundle)
		}
	}
	return config, nil
}
