// Package docker connects modules to a Docker engine.
//
// A module embeds [Connection] in its options and gets a [Client]:
//
//	engine, err := opts.Connect(ctx, task)
//	err = engine.Get(ctx, "/nodes", nil, &nodes)
//
// Every request has a deadline, and a writing one is refused outside a step
// that may write. Reads and deletes are retried. A POST that may have arrived
// is sent again only through [Write], which looks first. A fault that outlasts
// the retries and may yet pass is marked with [wait.Outage], so that a wait goes on.
package docker

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/cli/cli/config"
	clicontext "github.com/docker/cli/cli/context"
	"github.com/docker/cli/cli/context/store"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
)

// Connection holds the options that every Docker module has.
type Connection struct {
	// Where the engine listens: `unix:///path`, `tcp://host:port`, `https://host:port` or `ssh://user@host`.
	Host string `arg:"docker_host" aliases:"docker_url" env:"DOCKER_HOST" default:"unix:///var/run/docker.sock"`
	// Docker context to take the address and certificates from, in place of
	// `docker_host` and the TLS options. If the task names no engine, `DOCKER_CONTEXT`
	// is used, and where the default socket does not exist, the current context.
	Context string `arg:"cli_context"`
	// Version of the Engine API to speak. `auto` picks the newest that the engine has.
	APIVersion string `arg:"api_version" aliases:"docker_api_version" env:"DOCKER_API_VERSION" default:"auto"`
	// Seconds that one request may take.
	Timeout int `arg:"timeout" env:"DOCKER_TIMEOUT" default:"60"`
	// Whether to encrypt a TCP connection, without checking who answers.
	TLS bool `arg:"tls" env:"DOCKER_TLS" default:"false"`
	// Whether to encrypt a TCP connection and check the engine's certificate.
	ValidateCerts bool `arg:"validate_certs" aliases:"tls_verify" env:"DOCKER_TLS_VERIFY" default:"false"`
	// Name that the engine's certificate must hold, if not the one in `docker_host`.
	TLSHostname string `arg:"tls_hostname" env:"DOCKER_TLS_HOSTNAME"`
	// PEM file of the authorities to trust. Falls back on `ca.pem` in `DOCKER_CERT_PATH`.
	CAPath string `arg:"ca_path" type:"path" aliases:"ca_cert,tls_ca_cert,cacert_path"`
	// PEM file of the client's certificate. Falls back on `cert.pem` in `DOCKER_CERT_PATH`.
	ClientCert string `arg:"client_cert" type:"path" aliases:"tls_client_cert,cert_path"`
	// PEM file of the client's key. Falls back on `key.pem` in `DOCKER_CERT_PATH`.
	ClientKey string `arg:"client_key,not_secret" type:"path" aliases:"tls_client_key,key_path"`
	// Makes no difference: `ssh://` always runs the `ssh` program, with its configuration and agent.
	UseSSHClient bool `arg:"use_ssh_client" default:"false"`
	// Whether to return `api_calls`, the method, path and status of every request.
	Debug bool `arg:"debug" default:"false"`
}

// ModuleFamily names the action group and the doc fragment of the modules that embed these options.
func (Connection) ModuleFamily() string { return "docker" }

// Rules are the checks between the connection options.
func (Connection) Rules() argspec.Rules {
	return argspec.Rules{RequiredTogether: [][]string{{"client_cert", "client_key"}}}
}

// Place returns the engine's address, whether an option, a variable or a context names it. Two swarms never
// share a place. Two managers of one swarm have a place each, since telling that would take a call.
func (c Connection) Place() string {
	host := cmp.Or(c.Host, defaultHost)
	if name, _ := c.contextName(host != defaultHost); name != "" && name != "default" {
		found, _ := contextEndpoint(name) // Connect reports what is wrong with it.
		host = cmp.Or(found.host, "context://"+name)
	}
	switch scheme, address, _ := strings.Cut(host, "://"); scheme {
	case "unix", "http+unix":
		machine, _ := os.Hostname()
		return machine + " " + filepath.Join("/", address)
	case "tcp", "http", "https":
		return strings.TrimSuffix(address, "/")
	}
	return host
}

const defaultHost = "unix:///var/run/docker.sock"

// endpoint is where an engine listens. Without tls the connection is plain.
type endpoint struct {
	host string
	tls  *tls.Config
}

func (c Connection) endpoint(task *ansible.Task) (endpoint, error) {
	name, err := c.contextName(task.Given("docker_host", "docker_url"))
	if err != nil {
		return endpoint{}, err
	}
	if name != "" && name != "default" {
		found, err := contextEndpoint(name)
		if err != nil {
			return found, fmt.Errorf("reading Docker context %s: %w", name, err)
		}
		return found, nil
	}
	found := endpoint{host: cmp.Or(c.Host, defaultHost)}
	if c.TLS || c.ValidateCerts || strings.HasPrefix(c.Host, "https://") {
		found.tls, err = c.tlsConfig()
	}
	return found, err
}

// contextName never lets a context that the task does not name take over from an engine that is there.
func (c Connection) contextName(hostGiven bool) (string, error) {
	switch {
	case c.Context != "" || hostGiven || os.Getenv("DOCKER_HOST") != "":
		return c.Context, nil
	case os.Getenv("DOCKER_CONTEXT") != "":
		return os.Getenv("DOCKER_CONTEXT"), nil
	}
	if _, err := os.Stat(strings.TrimPrefix(defaultHost, "unix://")); !errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	file, err := config.Load(ConfigDir())
	if err != nil {
		return "", err
	}
	return file.CurrentContext, nil
}

// ConfigDir returns the folder of the Docker client's configuration.
func ConfigDir() string { return cmp.Or(os.Getenv(config.EnvOverrideConfigDir), config.Dir()) }

// contextEndpoint reads the store itself, since the package cli/context/docker would link Docker's client and OpenTelemetry.
func contextEndpoint(name string) (endpoint, error) {
	const engineKey = "docker"
	kind := store.EndpointTypeGetter(engineKey, func() any { return &clicontext.EndpointMetaBase{} })
	contexts := store.New(filepath.Join(ConfigDir(), "contexts"), store.NewConfig(nil, kind))
	metadata, err := contexts.GetMetadata(name)
	if err != nil {
		return endpoint{}, err
	}
	meta, hasEngine := metadata.Endpoints[engineKey].(clicontext.EndpointMetaBase)
	if !hasEngine {
		return endpoint{}, errors.New("it names no Docker engine")
	}
	stored, err := clicontext.LoadTLSData(contexts, name, engineKey)
	found := endpoint{host: meta.Host}
	switch {
	case err != nil:
	case stored != nil:
		found.tls, err = newTLSConfig(stored.CA, stored.Cert, stored.Key, !meta.SkipTLSVerify)
	case meta.SkipTLSVerify:
		found.tls, err = newTLSConfig(nil, nil, nil, false)
	}
	return found, err
}

func (c Connection) tlsConfig() (*tls.Config, error) {
	ca, caErr := readPEM("ca_path", c.CAPath, "ca.pem")
	cert, certErr := readPEM("client_cert", c.ClientCert, "cert.pem")
	key, keyErr := readPEM("client_key", c.ClientKey, "key.pem")
	if err := cmp.Or(caErr, certErr, keyErr); err != nil {
		return nil, err
	}
	settings, err := newTLSConfig(ca, cert, key, c.ValidateCerts || !c.TLS)
	if err == nil {
		settings.ServerName = c.TLSHostname
	}
	return settings, err
}

// readPEM reads the file that an option names, or else the usual one in DOCKER_CERT_PATH if it is there.
func readPEM(option, path, usual string) ([]byte, error) {
	folder := os.Getenv("DOCKER_CERT_PATH")
	if path == "" && folder == "" {
		return nil, nil
	}
	content, err := ansible.ReadFile(cmp.Or(path, filepath.Join(folder, usual)))
	if err != nil && (path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("reading %s: %w", option, err)
	}
	return content, nil
}

func newTLSConfig(ca, cert, key []byte, verify bool) (*tls.Config, error) {
	settings := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: !verify}
	if ca != nil && verify {
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(ca) {
			return nil, errors.New("the certificate authority's file holds no PEM certificate")
		}
	}
	if cert != nil || key != nil {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return nil, fmt.Errorf("loading the client certificate and key: %w", err)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return settings, nil
}
