package record

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

// A record is in the labels of a config, because Swarm changes those only if nobody else has since they were read.
// The config does not have the stack's label, or `docker stack rm` and a deploy's prune would take it for the stack's.
const (
	versionLabel = "longshore.record"
	dataLabel    = "longshore.record.data"
	// stackLabel names the stack, on its own record and on those of its services.
	stackLabel = "longshore.record.stack"
	content    = "Longshore keeps a history of releases in this config's labels. Without it, a rollback has only Swarm's previous spec.\n"

	// maxStoredBytes leaves room in Swarm's 1.5 MiB for an object, and maxPlainBytes bounds what is unpacked.
	maxStoredBytes = 1 << 20
	maxPlainBytes  = 256 << 20

	// turnTimeout is how long a writer may give no sign of life before others take it for killed.
	turnTimeout = 5 * time.Second
	// maxTries bounds how often an update starts over because others wrote first.
	maxTries = 100
)

// ErrUnavailable is in the error of a record that this engine or user cannot keep.
var ErrUnavailable = errors.New("releases cannot be recorded in this swarm")

// Key returns a service's key in a release. Swarm ignores case in names.
func Key(service string) string { return strings.ToLower(service) }

// Store holds the record of one stack or service.
type Store struct {
	Record
	engine      *docker.Client
	name, stack string
	// config is as it was last read or written; nil if there is none.
	config *swarm.Config
	// token tells this task's turn from another's.
	token       string
	unavailable error
}

var plainName = regexp.MustCompile(`^[\w.-]{0,44}[a-zA-Z0-9]$`)

func newStore(engine *docker.Client, kind, owner, stack string) *Store {
	if owner = Key(owner); !plainName.MatchString(owner) { // A config's name has 64 characters at most.
		owner = fmt.Sprintf("%.16x", sha256.Sum256([]byte(owner)))
	}
	return &Store{engine: engine, name: "longshore." + kind + "." + owner, stack: stack, token: rand.Text()}
}

// OfStack returns the store of a stack, not yet read.
func OfStack(engine *docker.Client, stack string) *Store {
	return newStore(engine, "stack", stack, stack)
}

// OfService returns the store of a single service, not yet read. stack is the one that it belongs to, if any.
func OfService(engine *docker.Client, service, stack string) *Store {
	return newStore(engine, "service", service, stack)
}

// Exists reports whether the swarm had the record when it was read.
func (s *Store) Exists() bool { return s.config != nil }

// Predates reports whether a service has been written since the record was. All of a swarm's objects share one count of versions.
func (s *Store) Predates(service swarm.Service) bool {
	return s.config == nil || s.config.Version.Index < service.Version.Index
}

// Read reads the record, once no other task is writing services. One that cannot be kept here is empty.
func (s *Store) Read(ctx context.Context) error {
	var seen swarm.Version
	var since time.Time
	return wait.Poll{Timeout: 10 * time.Minute, MaxPause: 100 * time.Millisecond}.Until(ctx, func(ctx context.Context) (bool, error) {
		if err := s.Peek(ctx); err != nil || s.Writer == "" || s.Writer == s.token {
			return true, lasting(err)
		}
		if s.config.Version != seen {
			seen, since = s.config.Version, wait.Now(ctx)
		}
		const clockTolerance = 3 * time.Second
		isOld := s.engine.Now(ctx).Sub(s.config.UpdatedAt) > turnTimeout+clockTolerance
		return isOld || wait.Now(ctx).Sub(since) > turnTimeout, nil
	})
}

// lasting keeps an engine that is down from being waited for as long as another task would be.
func lasting(err error) error {
	if wait.IsOutage(err) {
		return errors.New(err.Error())
	}
	return err
}

// Peek reads the record without waiting for anyone.
func (s *Store) Peek(ctx context.Context) error {
	s.Record, s.config = Record{}, nil
	if !s.engine.Speaks("1.30") {
		s.unavailable = errors.New("the engine's API has no configs")
		return nil
	}
	var config swarm.Config
	switch found, err := s.engine.Find(ctx, "/configs/"+s.name, &config); {
	case isForbidden(err):
		s.unavailable = err
	case docker.IsNotManager(err): // The caller's next call says so in its own words.
	case err != nil:
		return fmt.Errorf("reading the record of releases: %w", err)
	case found:
		s.config = &config
		return s.decode(config.Spec.Annotations)
	}
	return nil
}

func isForbidden(err error) bool {
	return errdefs.IsPermissionDenied(err) || errdefs.IsUnauthorized(err) || errdefs.IsNotImplemented(err)
}

func (r *Record) decode(config swarm.Annotations) error {
	if version := config.Labels[versionLabel]; version != Version {
		return fmt.Errorf("config %s is not a record of releases in format %s, which this version of the collection reads: upgrade it, or remove that config",
			config.Name, Version)
	}
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(config.Labels[dataLabel])))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unpacked, maxPlainBytes)).Decode(r)
	}
	if err != nil {
		return fmt.Errorf("the record of releases in config %s is damaged; remove that config to start a new one: %w", config.Name, err)
	}
	return nil
}

// encode drops the oldest releases until the record fits.
func (r *Record) encode() (string, error) {
	for {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		if err := errors.Join(json.NewEncoder(packer).Encode(r), packer.Close()); err != nil {
			return "", err
		}
		if text := base64.StdEncoding.EncodeToString(packed.Bytes()); len(text) <= maxStoredBytes {
			return text, nil
		}
		if len(r.Releases) == 1 {
			return "", fmt.Errorf("%w: one release is larger than %d MiB", ErrUnavailable, maxStoredBytes>>20)
		}
		r.Releases = r.Releases[1:]
	}
}

// Save writes the record. With turn, other tasks wait until it is saved without. If one
// of them has written it since it was read, the error is an [ansible.Conflict].
func (s *Store) Save(ctx context.Context, turn bool) error {
	if s.unavailable != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, s.unavailable)
	}
	if s.Writer = ""; turn {
		s.Writer = s.token
	}
	data, err := s.encode()
	if err != nil {
		return err
	}
	spec := swarm.ConfigSpec{Annotations: swarm.Annotations{Name: s.name, Labels: map[string]string{versionLabel: Version, dataLabel: data}}}
	if spec.Data = []byte(content); s.stack != "" {
		spec.Labels[stackLabel] = s.stack
	}
	path, query := "/configs/create", url.Values(nil)
	if s.config != nil {
		spec.Data, path, query = nil, "/configs/"+s.config.ID+"/update", url.Values{"version": {s.config.Version.String()}}
	}
	var now swarm.Config
	isOurs := func(ctx context.Context) (bool, error) {
		now = swarm.Config{}
		_, err := s.engine.Find(ctx, "/configs/"+s.name, &now)
		return maps.Equal(now.Spec.Labels, spec.Labels), err
	}
	ctx = ansible.Bookkeeping(ctx)
	err = docker.Write(ctx, func(ctx context.Context) error { return s.engine.Post(ctx, path, query, nil, spec) }, isOurs)
	switch {
	case isForbidden(err):
		s.unavailable = err
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	case errdefs.IsNotFound(err):
		return ansible.Conflict(errors.New("someone else removed the record of releases"))
	case err != nil:
		return fmt.Errorf("writing the record of releases: %w", err)
	}
	// Swarm does not tell the new version. If another task has written since, the old one stays, and the next Save conflicts.
	if same, _ := isOurs(ctx); same {
		s.config = &now
	} else if s.config == nil {
		s.config = &swarm.Config{ID: s.name}
	}
	return nil
}

// Update changes the record and saves it, from a new read whenever another task was first.
func (s *Store) Update(ctx context.Context, turn bool, change func(*Record) error) (err error) {
	for range maxTries {
		if err := change(&s.Record); err != nil {
			return err
		}
		if err = s.Save(ctx, turn); !ansible.IsConflict(err) {
			return err
		}
		if err := s.Read(ctx); err != nil {
			return err
		}
	}
	return errors.New(err.Error()) // To plan again would not help.
}

// NeedsRenewal reports whether a writer that has its turn must save again to keep it.
func (s *Store) NeedsRenewal(savedAt, now time.Time) bool { return now.Sub(savedAt) > turnTimeout/4 }

// IDs returns the id of the record, if there is one.
func (s *Store) IDs() []string {
	if s.config == nil {
		return nil
	}
	return []string{s.config.ID}
}

func list(ctx context.Context, engine *docker.Client, label string) (configs []swarm.Config, err error) {
	if engine.Speaks("1.30") {
		err = engine.Get(ctx, "/configs", docker.Filter("label", label), &configs)
	}
	if err != nil && !isForbidden(err) {
		return nil, fmt.Errorf("listing the records of releases: %w", err)
	}
	return configs, nil
}

// IDsOfStack returns the ids of the records of a stack and of its services.
func IDsOfStack(ctx context.Context, engine *docker.Client, stack string) (ids []string, err error) {
	configs, err := list(ctx, engine, stackLabel+"="+stack)
	for _, config := range configs {
		ids = append(ids, config.ID)
	}
	return ids, err
}

// PlanRemoval adds the step that removes records.
func PlanRemoval(task *ansible.Task, plan *ansible.Plan, engine *docker.Client, ids []string) {
	for _, id := range ids {
		plan.Do("removing the record of releases", func(ctx context.Context) error {
			err := engine.Delete(ctx, swarmspec.Config.Path()+"/"+id)
			if isForbidden(err) {
				task.Warn("the record of releases, config %s, may not be removed and stays: %v", id, err)
				return nil
			}
			return err
		})
	}
}

// AllNeeds returns what services, their previous specs and every recorded release need, and the records themselves.
// A record that is about to be written is given as instead.
func AllNeeds(ctx context.Context, engine *docker.Client, services []swarm.Service, instead *Store) (swarmservice.Needs, error) {
	needs := swarmservice.NeedsOf(services)
	configs, err := list(ctx, engine, versionLabel)
	exists := map[string]bool{}
	for _, service := range services {
		exists[Key(service.Spec.Name)] = true
	}
	for _, config := range configs {
		var found Record
		if instead != nil && strings.EqualFold(config.Spec.Name, instead.name) {
			needs.IDs[config.ID] = true
		} else if err := found.decode(config.Spec.Annotations); err != nil {
			return needs, err
		} else if !found.isAbandoned(exists, engine.Now(ctx)) {
			needs.IDs[config.ID] = true
			found.addNeeds(&needs)
		}
	}
	if instead != nil {
		instead.addNeeds(&needs)
	}
	return needs, err
}
