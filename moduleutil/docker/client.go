package docker

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/docker/cli/cli/connhelper"
	"github.com/docker/docker/api/types/versions"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

const oldestAPI = "1.25"

// Client is a guarded connection to an engine, with the API version settled.
type Client struct {
	transport *transport
	base      url.URL
	// version is the API version agreed on, and newest the latest that the engine speaks.
	version, newest string
	// skew is how far the engine's clock is ahead of ours.
	skew time.Duration
}

// Doc is an object as the engine sent it, for results: Docker's structs would add and drop keys.
type Doc = map[string]any

var apiVersion = regexp.MustCompile(`^\d+\.\d+$`)

// pinnedVersion returns the version that api_version names, or "" for auto.
func (c Connection) pinnedVersion() string {
	if pinned := strings.TrimPrefix(strings.ToLower(c.APIVersion), "v"); pinned != "auto" {
		return pinned
	}
	return ""
}

// ValidateConnection refuses connection options that no engine could make right.
func (c Connection) ValidateConnection(task *ansible.Task) error {
	switch pinned := c.pinnedVersion(); {
	case pinned != "" && !apiVersion.MatchString(pinned):
		return fmt.Errorf("api_version must be auto or a version such as 1.41, not %q", c.APIVersion)
	case c.Timeout <= 0:
		return fmt.Errorf("timeout must be at least 1 second, not %d", c.Timeout)
	}
	if c.Context != "" && task.Given("docker_host", "docker_url") {
		return errors.New("parameters are mutually exclusive: docker_host|cli_context")
	}
	if _, _, err := (endpoint{host: cmp.Or(c.Host, defaultHost)}).open(); err != nil && c.Context == "" {
		return fmt.Errorf("docker_host %s: %w", c.Host, err)
	}
	return nil
}

// Connect reaches the engine and agrees on an API version.
func (c Connection) Connect(ctx context.Context, task *ansible.Task) (*Client, error) {
	engine := &Client{transport: &transport{timeout: wait.Seconds(c.Timeout), pacer: task.Pacer()}}
	if c.Debug {
		task.Report("api_calls", engine.transport.history)
	}
	key := connectionKey{c, task.Given("docker_host", "docker_url")}
	first, err := ansible.Shared(task, key, func() (*Client, error) { return engine, engine.reach(ctx, task, c) })
	if err != nil {
		return nil, err
	}
	if first != engine {
		engine.transport.next, engine.base, engine.newest, engine.skew = first.transport.next, first.base, first.newest, first.skew
	}
	engine.version, err = agree(c.pinnedVersion(), engine.newest)
	return engine, err
}

// connectionKey is equal for the items of a for_each that can share their connections.
type connectionKey struct {
	Connection
	hostGiven bool
}

func (c *Client) reach(ctx context.Context, task *ansible.Task, connection Connection) error {
	target, err := connection.endpoint(task)
	if err != nil {
		return err
	}
	if c.transport.next, c.base, err = target.open(); err != nil {
		return fmt.Errorf("docker_host %s: %w", target.host, err)
	}
	if c.newest, err = c.ping(ctx); err != nil {
		err = fmt.Errorf("Error connecting to the Docker engine at %s: %w%s", target.host, err, advice(err))
	}
	return ansible.WithPhrase(err, "Error connecting: Error while fetching server API version")
}

// open returns the way to the endpoint, and the URL under which requests take it.
func (e endpoint) open() (*http.Transport, url.URL, error) {
	network, base := &http.Transport{MaxIdleConnsPerHost: 64}, url.URL{Scheme: "http", Host: "docker"}
	scheme, address, found := strings.Cut(e.host, "://")
	if !found {
		scheme, address = "tcp", e.host
	}
	switch scheme {
	case "unix", "http+unix":
		network.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", "/"+strings.TrimPrefix(address, "/"))
		}
	case "ssh":
		helper, err := connhelper.GetConnectionHelperWithSSHOpts(e.host, []string{"-o", "BatchMode=yes"})
		if err != nil {
			return nil, base, err
		}
		network.DialContext, network.MaxConnsPerHost = helper.Dialer, 1 // Each connection is a login.
	case "tcp", "http", "https":
		parsed, err := url.Parse("tcp://" + address)
		if err != nil || parsed.Hostname() == "" {
			return nil, base, errors.New("not a valid address; write tcp://host:port or unix:///path")
		}
		port := "2375"
		if e.tls != nil {
			base.Scheme, port = "https", "2376"
		}
		base.Host, base.Path = net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), port)), strings.TrimSuffix(parsed.Path, "/")
		network.TLSClientConfig, network.Proxy = e.tls, http.ProxyFromEnvironment
	default:
		return nil, base, errors.New("the scheme must be unix, tcp, http, https or ssh")
	}
	return network, base, nil
}

// ping returns the newest API version that the engine speaks.
func (c *Client) ping(ctx context.Context) (string, error) {
	_, header, err := c.do(ctx, http.MethodGet, "/_ping", nil, nil, nil)
	if err != nil {
		return "", err
	}
	if header.Get("Api-Version") == "" {
		return "", errors.New("the reply names no API version, so this is not Docker 1.13 or later")
	}
	// The header is cut to the second, so a small difference says nothing.
	if date, err := http.ParseTime(header.Get("Date")); err == nil && time.Until(date).Abs() > 2*time.Second {
		c.skew = time.Until(date)
	}
	return header.Get("Api-Version"), nil
}

// Now returns the time on the engine's clock, which its timestamps go by.
func (c *Client) Now(ctx context.Context) time.Time { return wait.Now(ctx).Add(c.skew) }

func agree(pinned, offered string) (string, error) {
	version := cmp.Or(pinned, offered)
	switch {
	case versions.LessThan(version, oldestAPI):
		return "", fmt.Errorf("Docker API version is %s. Minimum version required is %s.", version, oldestAPI)
	case versions.GreaterThan(version, offered):
		return "", fmt.Errorf("api_version is %s, but the engine speaks %s at most; leave api_version out", pinned, offered)
	}
	return version, nil
}

func advice(err error) string {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "; use become, or add the user to the group that owns the socket"
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return "; start Docker on this host, or set docker_host to where it listens"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "; set ca_path to the engine's certificate authority, and tls_hostname to a name in its certificate"
	case isClientDistrusted(err):
		return "; set client_cert and client_key to a pair that the engine trusts"
	case isTLSWanted(err):
		return "; the engine wants TLS: set validate_certs or tls"
	}
	return ""
}

// Version returns the agreed API version.
func (c *Client) Version() string { return c.version }

// Speaks reports whether the agreed API version is at least version.
func (c *Client) Speaks(version string) bool {
	return versions.GreaterThanOrEqualTo(c.version, version)
}

// Require fails, naming both versions, if an option is used and the API is too old for it.
func (c *Client) Require(version, option string, used bool) error {
	if !used || c.Speaks(version) {
		return nil
	}
	return fmt.Errorf("Docker API version is %s. Minimum version required is %s to set %s option.", c.version, version, option)
}
