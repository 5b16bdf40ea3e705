package dockerstack

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"longshore.containers/moduleutil/docker/judge"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker/registry"
	"longshore.containers/moduleutil/docker/release"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// hashRounds makes guessing a password from the label slow.
const hashRounds = 600_000

type login struct {
	registry.Login
	// Host of the registry that the login is for, such as `ghcr.io` or `docker.io`.
	// Needed if the stack's images come from several.
	Registry string `arg:"registry"`
}

// loginRegistry returns the one registry that may be shown registry_auth.
func (p *planner) loginRegistry(specs []swarm.ServiceSpec) (string, error) {
	if p.RegistryAuth == nil {
		return "", nil
	}
	var used []string
	for _, spec := range specs {
		if host := registry.Host(swarmspec.Image(spec)); host != "" && !slices.Contains(used, host) {
			used = append(used, host)
		}
	}
	slices.Sort(used)
	named := registry.HostOfAddress(p.RegistryAuth.Registry)
	switch {
	case named == "" && len(used) > 1:
		return "", fmt.Errorf("the images come from %s; set registry_auth.registry to the one that the login is for", strings.Join(used, " and "))
	case named == "":
		return cmp.Or(used...), nil
	case !slices.Contains(used, named):
		p.task.Warn("registry_auth is not used: it is for %s, and the images come from %s", named, strings.Join(used, " and "))
	}
	return named, nil
}

// auth returns a source of credentials that asks once for each registry, since a helper is a program to run.
func (p *planner) auth(specs []swarm.ServiceSpec) func(image string) (string, error) {
	loginRegistry, err := p.loginRegistry(specs)
	p.refuse(err)
	var mu sync.Mutex
	known := map[string]string{}
	return func(image string) (auth string, err error) {
		host := registry.Host(image)
		var given *registry.Login
		if p.RegistryAuth != nil && host == loginRegistry {
			given = &p.RegistryAuth.Login
		}
		if given == nil && !p.WithRegistryAuth {
			return "", nil
		}
		mu.Lock()
		defer mu.Unlock()
		auth, found := known[host]
		if !found {
			if auth, err = registry.Auth(p.task, image, given); err == nil {
				known[host] = auth
			}
		}
		return auth, err
	}
}

// labelLogins makes new credentials a difference in a service's own labels, which restarts no task.
func (p *planner) labelLogins(ctx context.Context, changes []*release.Change, current []swarm.Service) error {
	salt, labels := stackSalt(current), map[string]string{}
	for _, change := range changes {
		if change.Current != nil && change.Current.Spec.Labels[swarmspec.LoginLabel] != "" { // A write without credentials keeps the old ones.
			change.Wanted.Labels[swarmspec.LoginLabel] = change.Current.Spec.Labels[swarmspec.LoginLabel]
		}
		auth, err := p.stack.Auth(swarmspec.Image(change.Wanted))
		if err != nil {
			return err
		}
		if auth == "" {
			continue
		}
		if labels[auth] == "" {
			hash, err := pbkdf2.Key(sha256.New, auth, []byte(salt), hashRounds, 16)
			if err != nil {
				return err
			}
			labels[auth] = fmt.Sprintf("%s:%x", salt, hash)
		}
		if change.Wanted.Labels[swarmspec.LoginLabel] == labels[auth] {
			continue
		}
		wouldHarm, err := p.renewalWouldHarm(ctx, *change)
		if err != nil {
			return err
		}
		if !wouldHarm {
			change.Wanted.Labels[swarmspec.LoginLabel] = labels[auth]
		}
	}
	return nil
}

// labelRestoredLogins is for the services that come back from the record, which holds their label but not their credentials.
func (p *planner) labelRestoredLogins(ctx context.Context, current []swarm.Service) error {
	restored := slices.DeleteFunc(p.stack.Writes(), func(c *release.Change) bool { return c.Current != nil })
	for _, change := range restored {
		auth, err := p.stack.Auth(swarmspec.Image(change.Wanted))
		if err != nil {
			return err
		}
		if auth == "" && change.Wanted.Labels[swarmspec.LoginLabel] != "" {
			p.task.Warn("service %s comes back without its registry login, so a node that lacks its image may not be able to pull it; "+
				"give this task or the next deploy registry_auth or with_registry_auth", change.Wanted.Name)
		}
		delete(change.Wanted.Labels, swarmspec.LoginLabel)
	}
	return p.labelLogins(ctx, restored, current)
}

// renewalWouldHarm reports whether nothing else would write a service, and a write would run finished work
// again or take further an update that Swarm has paused. It takes a copy, since a decision is final.
func (p *planner) renewalWouldHarm(ctx context.Context, trial release.Change) (bool, error) {
	if trial.Decide() != swarmspec.Keep {
		return false, nil
	}
	if judge.IsUnsettled(*trial.Current) && judge.KindIfItEnds(trial.Current.Spec) != judge.Periodic {
		return true, nil
	}
	return release.IsFinishedWork(ctx, p.engine, p.task, *trial.Current)
}

// stackSalt returns the salt that the services share, so that a run hashes each login once.
func stackSalt(current []swarm.Service) string {
	for _, service := range current {
		if salt, _, found := strings.Cut(service.Spec.Labels[swarmspec.LoginLabel], ":"); found {
			return salt
		}
	}
	return rand.Text()
}

// hideLogin returns a copy of spec that tells only whether its credentials are other than those of old.
func hideLogin(spec, old *swarm.ServiceSpec) *swarm.ServiceSpec {
	if spec == nil || spec.Labels[swarmspec.LoginLabel] == "" {
		return spec
	}
	shown := swarmspec.Clone(*spec)
	shown.Labels[swarmspec.LoginLabel] = "(hidden)"
	if old != nil && old.Labels[swarmspec.LoginLabel] != spec.Labels[swarmspec.LoginLabel] {
		shown.Labels[swarmspec.LoginLabel] = "(hidden, new)"
	}
	return &shown
}
