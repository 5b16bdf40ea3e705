// Log in to a registry, or out of it.
//
// The engine tries the credentials, and they are then stored where `docker login` would put them:
// with the credential helper that the Docker configuration names, or else in that file, unencrypted.
// Credentials that are stored already are not tried again, and check mode tries none.
package dockerlogin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/cli/cli/config/credentials"
	registrytypes "github.com/docker/docker/api/types/registry"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_login.
var Module = ansible.Module[options]{Name: "docker_login", Plan: plan}

type options struct {
	// The registry, such as `registry.example.com:5000`. The default is Docker Hub.
	Registry string `arg:"registry_url" aliases:"registry,url" default:"https://index.docker.io/v1/"`
	// User to log in as.
	Username string `arg:"username"`
	// The user's password or access token.
	Password string `arg:"password,no_log"`
	// Whether to try and store the credentials even if they are stored already. That is always a change.
	Reauthorize bool `arg:"reauthorize" aliases:"reauth" default:"false"`
	// The Docker configuration file. `DOCKER_CONFIG` does not change the default.
	ConfigPath string `arg:"config_path" type:"path" aliases:"dockercfg_path" default:"~/.docker/config.json"`
	// Whether the credentials should be stored. `absent` needs no engine.
	State string `arg:"state" choices:"present,absent" default:"present"`

	docker.Connection
}

func (o options) Rules() argspec.Rules {
	return argspec.Rules{RequiredIf: []argspec.RequiredIf{{Option: "state", Value: "present", Needs: []string{"username", "password"}}}}
}

func (o options) Resource() string { return "credentials in " + filepath.Clean(o.ConfigPath) }

func (o options) Part() string { return o.server() }

// Place is the same for every engine, since they share the file.
func (options) Place() string { return "this host" }

type result struct {
	// `serveraddress` and `username`, and the engine's `Status` and `IdentityToken` if it was asked. Empty for `absent`.
	Login docker.Doc `json:"login_result"`
}

// server returns the name to store the credentials under. Docker looks for those of its Hub under one name only.
func (o options) server() string {
	if slices.Contains([]string{"docker.io", "index.docker.io", "registry-1.docker.io"}, o.Registry) {
		return "https://index.docker.io/v1/"
	}
	return o.Registry
}

func (o options) check() error {
	switch {
	case o.Registry == "" || o.ConfigPath == "":
		return errors.New("registry_url and config_path must not be empty")
	case o.State == "absent":
		return nil
	case o.Username == "" || o.Password == "":
		return errors.New("username and password must not be empty")
	case strings.Contains(o.Username, ":"):
		return errors.New("username must not hold a colon, which Docker takes for the start of the password")
	}
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	server := opts.server()
	file, err := readConfig(opts.ConfigPath)
	if err != nil {
		return nil, fmt.Errorf("reading the Docker configuration %s: %w", opts.ConfigPath, err)
	}
	keeper := file.storeFor(server)
	stored, err := keeper.get(ctx, server)
	if err != nil {
		return nil, fmt.Errorf("reading the credentials for %s: %w", server, err)
	}
	if host := credentials.ConvertToHostname(server); host != server && file.has(host) {
		task.Warn("%s also has credentials under %s, which Docker prefers; give that as registry_url", opts.ConfigPath, host)
	}
	found := &result{Login: docker.Doc{}}
	p := &ansible.Plan{Result: found}
	if stored != nil {
		task.Hide(stored.password, stored.encoded())
		p.Before = map[string]any{"username": stored.username, "password": "(hidden)"}
	}
	if opts.State == "present" {
		err = opts.planLogin(ctx, task, p, keeper, stored, found)
	} else if stored != nil {
		p.Do("logging out of "+server, func(ctx context.Context) error { return keeper.erase(ctx, server) })
	}
	if p.Exclusive = p.Changes(); p.Exclusive {
		p.Refuse(keeper.checkWritable())
	}
	return p, err
}

func (o options) planLogin(ctx context.Context, task *ansible.Task, p *ansible.Plan, keeper store, stored *login, found *result) error {
	server, wanted := o.server(), login{o.Username, o.Password}
	task.Hide(wanted.encoded())
	engine, err := o.Connect(ctx, task)
	if err != nil {
		return err
	}
	found.Login = docker.Doc{"serveraddress": server, "username": o.Username, "email": nil}
	after := map[string]any{"username": o.Username, "password": "(hidden)"}
	if stored != nil && stored.password != o.Password {
		after["password"] = "(hidden, new)"
	}
	p.After = after
	if stored != nil && *stored == wanted && !o.Reauthorize {
		return nil
	}
	p.Do(fmt.Sprintf("Logging into %s for user %s failed", o.Registry, o.Username), func(ctx context.Context) error {
		request := registrytypes.AuthConfig{Username: o.Username, Password: o.Password, ServerAddress: server}
		var reply registrytypes.AuthenticateOKBody
		err := docker.Write(ctx, func(ctx context.Context) error { return engine.Post(ctx, "/auth", nil, nil, request, &reply) }, nil)
		if err != nil {
			return err
		}
		task.Hide(reply.IdentityToken)
		found.Login["Status"], found.Login["IdentityToken"] = reply.Status, reply.IdentityToken
		return keeper.put(ctx, server, wanted)
	})
	return nil
}
