package data

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

var dataName = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,62}[a-zA-Z0-9])?$`)

// CheckName fails unless Swarm accepts a name for a secret or a config.
func CheckName(name string) error {
	if !dataName.MatchString(name) {
		return ansible.WithPhrase(fmt.Errorf("%q is not a valid name: use up to 64 letters, digits, _, . and -, with a letter or digit at each end", name),
			"invalid name, only 64 [a-zA-Z0-9-_.] characters allowed")
	}
	return nil
}

// dataLimits are the sizes that Swarm's secrets and configs must stay under.
var dataLimits = map[swarmspec.Kind]int{swarmspec.Secret: 500 * 1024, swarmspec.Config: 1000 * 1024}

// CheckSize fails unless Swarm accepts this much content for a secret or a config.
// what names the content in the message.
func CheckSize(kind swarmspec.Kind, what string, content []byte) error {
	rule := fmt.Sprintf("%s data must be larger than 0 and less than %d bytes", kind, dataLimits[kind])
	switch {
	case len(content) == 0:
		return fmt.Errorf("%s is empty, which Swarm does not allow: %s", what, rule)
	case len(content) >= dataLimits[kind]:
		return fmt.Errorf("%s has %d bytes, which Swarm does not allow: %s", what, len(content), rule)
	}
	return nil
}

// Store reads and writes an engine's secrets or its configs. A config's JSON fits a secret's structs.
type Store struct {
	Engine *docker.Client
	Kind   swarmspec.Kind
}

// List returns the objects whose names start with one of the prefixes, in any case.
func (s Store) List(ctx context.Context, prefixes ...string) (objects []swarm.Secret, err error) {
	if len(prefixes) > 0 {
		err = s.Engine.Get(ctx, s.Kind.Path(), docker.Filter("name", prefixes...), &objects)
	}
	return objects, err
}

// Create makes an object, once, and returns its id.
func (s Store) Create(ctx context.Context, spec swarm.SecretSpec) (id string, err error) {
	return s.write(ctx, "/create", nil, spec)
}

// checkCreate has Swarm validate a spec whose name is taken.
func (s Store) checkCreate(ctx context.Context, spec swarm.SecretSpec) error {
	return docker.CheckCreate(ctx, func(ctx context.Context) error { return s.Engine.Post(ctx, s.Kind.Path()+"/create", nil, nil, spec) })
}

// Relabel gives an object the labels of spec. Swarm refuses a spec that differs in anything else.
func (s Store) Relabel(ctx context.Context, current swarm.Secret, spec swarm.SecretSpec) error {
	_, err := s.write(ctx, "/"+current.ID+"/update", url.Values{"version": {current.Version.String()}}, spec)
	if docker.IsImmutable(err) {
		refuted.Store(current.ID+digest(spec.Data), true)
	}
	return err
}

// refuted holds the id and digest of each content that Swarm has said an object does not have. It outlives a plan.
var refuted sync.Map

// IsRefuted reports whether [Store.Relabel] has shown that an object does not have this content.
// That is the only way to learn it of a secret with no hash.
func IsRefuted(current swarm.Secret, content []byte) bool {
	_, found := refuted.Load(current.ID + digest(content))
	return found
}

// Remove removes an object.
func (s Store) Remove(ctx context.Context, id string) error {
	return s.Engine.Delete(ctx, s.Kind.Path()+"/"+id)
}

func (s Store) write(ctx context.Context, action string, query url.Values, spec swarm.SecretSpec) (id string, err error) {
	var written swarm.Secret
	err = docker.Write(ctx, func(ctx context.Context) error {
		return s.Engine.Post(ctx, s.Kind.Path()+action, query, nil, spec, &written)
	}, func(ctx context.Context) (bool, error) {
		objects, err := s.List(ctx, spec.Name)
		for _, found := range objects {
			if strings.EqualFold(found.Spec.Name, spec.Name) && maps.Equal(found.Spec.Labels, spec.Labels) {
				written = found
				return true, nil
			}
		}
		return false, err
	})
	return written.ID, err
}

// Shown returns what --diff shows of a spec, with hidden in place of content that must not show.
// Even a hash would help to guess a secret.
func (s Store) Shown(spec swarm.SecretSpec, hidden string) map[string]any {
	shown := map[string]any{"labels": withoutHashes(spec.Labels), "driver": spec.Driver, "data": hidden}
	if spec.Templating != nil {
		shown["template_driver"] = spec.Templating.Name
	}
	if s.Kind == swarmspec.Config && utf8.Valid(spec.Data) {
		shown["data"] = string(spec.Data)
	}
	return diff.Rules{}.Normalize(shown)
}

// CheckVersion refuses a spec that the engine's API is too old for.
func (s Store) CheckVersion(spec swarm.SecretSpec) error {
	return cmp.Or(s.Engine.Require("1.37", "template_driver", spec.Templating != nil), s.Engine.Require("1.30", "a config", s.Kind == swarmspec.Config))
}
