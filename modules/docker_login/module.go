// Log in to a registry, or out of it.
//
// The engine tries the credentials, and they are then stored where `docker login` would put them:
// with the credential helper that the Docker configuration names, or the platform's if it is installed and the file has no logins, or else in that file, unencrypted.
// Credentials that are stored already are not tried again, and check mode tries none.
package dockerlogin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	registrytypes "github.com/docker/docker/api/types/registry"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/registry"
)

// Module is docker_login.
var Module = ansible.Module[options]{Name: "docker_login", Validate: validate, Plan: plan}

type options struct {
	// The registry, such as `registry.example.com:5000`. Of a URL only the host counts. The default is Docker Hub.
	Registry string `arg:"registry_url" aliases:"registry,url" default:"https://index.docker.io/v1/"`
	// User to log in as.
	Username string `arg:"username"`
	// The user's password or access token.
	Password string `arg:"password,no_log"`
	// Whether to try and store the credentials even if they are stored already. That is always a change.
	Reauthorize bool `arg:"reauthorize" aliases:"reauth" default:"false"`
	// The Docker configuration file. Omitted, it is `config.json` in `DOCKER_CONFIG` if that is set.
	ConfigPath string `arg:"config_path" type:"path" aliases:"dockercfg_path" default:"~/.docker/config.json"`
	// Whether the credentials should be stored. `absent` needs no engine.
	State string `arg:"state" choices:"present,absent" default:"present"`

	docker.Connection
}

func (o options) Rules() argspec.Rules {
	return argspec.Rules{RequiredIf: []argspec.RequiredIf{{Option: "state", Value: "present", Needs: []string{"username", "password"}}}}
}

func (o options) Resource() string { return "credentials in " + filepath.Clean(o.ConfigPath) }

func (o options) Part() string { return registry.Key(o.Registry) }

// Place is the same for every engine, since they share the file.
func (options) Place() string { return "this host" }

type result struct {
	// `serveraddress` and `username`, and the engine's `Status` and `IdentityToken` if it was asked. Empty for `absent`.
	Login docker.Doc `json:"login_result"`
}

func validate(task *ansible.Task, opts *options) error {
	if !task.Given("config_path", "dockercfg_path") && os.Getenv("DOCKER_CONFIG") != "" {
		opts.ConfigPath = registry.ConfigPath()
	}
	switch {
	case registry.Key(opts.Registry) == "" || opts.ConfigPath == "":
		return errors.New("registry_url and config_path must not be empty")
	case opts.State == "absent":
		return nil
	case opts.Username == "" || opts.Password == "":
		return errors.New("username and password must not be empty")
	case strings.Contains(opts.Username, ":"):
		return errors.New("username must not hold a colon, which Docker takes for the start of the password")
	}
	return nil
}

type planner struct {
	options
	ansible.Plan
	task   *ansible.Task
	config *registry.Config
	// stored is nil if Docker would find no login.
	stored *registry.Credentials
	result result
}

func plan(ctx context.Context, task *ansible.Task, opts options) (_ *ansible.Plan, err error) {
	p := &planner{options: opts, task: task, result: result{Login: docker.Doc{}}}
	p.Result = &p.result
	if p.config, err = registry.ReadConfig(opts.ConfigPath); err != nil {
		return nil, err
	}
	if p.stored, err = p.config.Find(ctx, opts.Registry); err != nil {
		return nil, fmt.Errorf("reading the credentials for %s: %w", opts.Registry, err)
	}
	if p.stored != nil {
		p.stored.Hide(task)
		p.Before = map[string]any{"username": p.stored.Username, "password": "(hidden)"}
	}
	if opts.State == "present" {
		err = p.planLogin(ctx)
	} else {
		err = p.planLogout(ctx)
	}
	if p.Exclusive = p.Changes(); p.Exclusive {
		if fault := p.config.CheckWritable(opts.Registry); fault != nil {
			p.Refuse(fmt.Errorf("config_path: %w", fault))
		}
	}
	return &p.Plan, err
}

func (p *planner) planLogout(ctx context.Context) error {
	holds, err := p.config.Holds(ctx, p.Registry)
	if !holds {
		p.Before = nil
		return err
	}
	if p.Before == nil {
		p.Before = map[string]any{"password": "(hidden)"}
	}
	p.Do("logging out of "+p.Registry, func(ctx context.Context) error { return p.config.Erase(ctx, p.Registry) })
	return nil
}

func (p *planner) planLogin(ctx context.Context) error {
	wanted := registry.Credentials{Username: p.Username, Password: p.Password}
	wanted.Hide(p.task)
	engine, err := p.Connect(ctx, p.task)
	if err != nil {
		return err
	}
	server := p.Registry // A scheme tells the engine how to reach the registry.
	if !strings.Contains(server, "://") {
		server = registry.Key(server)
	}
	p.result.Login = docker.Doc{"serveraddress": server, "username": p.Username, "email": nil}
	after := map[string]any{"username": p.Username, "password": "(hidden)"}
	if p.stored != nil && p.stored.Password != p.Password {
		after["password"] = "(hidden, new)"
	}
	p.After = after
	strays := p.config.Strays(p.Registry)
	if len(strays) > 0 {
		after["removed_entries"] = slices.Compact(slices.Sorted(slices.Values(strays)))
	} else if p.stored != nil && *p.stored == wanted && !p.Reauthorize {
		return nil
	}
	phrase := fmt.Sprintf("Logging into %s for user %s failed", p.Registry, p.Username)
	p.Do("logging in to "+p.Registry, ansible.StepWithPhrase(phrase, func(ctx context.Context) error {
		request := registrytypes.AuthConfig{Username: p.Username, Password: p.Password, ServerAddress: server}
		var reply registrytypes.AuthenticateOKBody
		err := docker.Write(ctx, func(ctx context.Context) error { return engine.Post(ctx, "/auth", nil, nil, request, &reply) }, nil)
		if err != nil {
			return err
		}
		p.task.Hide(reply.IdentityToken)
		p.result.Login["Status"], p.result.Login["IdentityToken"] = reply.Status, reply.IdentityToken
		return p.config.Store(ctx, p.Registry, wanted)
	}))
	return nil
}
