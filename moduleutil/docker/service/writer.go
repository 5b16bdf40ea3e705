// Package service reads and writes one Swarm service. Import it as swarmservice.
package service

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	registrytypes "github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Writer creates, updates or rebuilds one service. Each write happens once, even if a reply is lost.
type Writer struct {
	Engine *docker.Client
	Task   *ansible.Task
	// Current is nil if the service does not exist.
	Current *swarm.Service
	// Stored is Current as the engine sent it. Left empty, it is read before the write.
	Stored docker.StoredSpec
	// Wanted is the whole spec, with networks, secrets and configs given by id.
	// Steps read it when they run, so an earlier step may fill in ids.
	Wanted swarm.ServiceSpec
	// Auth returns the credentials that the nodes pull an image with.
	// If it is nil, a service keeps those that it has.
	Auth func(image string) (string, error)
	// ID is the service's id, once it exists.
	ID string
}

// Refresh reads the service again, and reports whether only Swarm has written to it since.
func (w *Writer) Refresh(ctx context.Context) bool {
	fresh, _ := Find(ctx, w.Engine, w.ID)
	if fresh == nil || !swarmspec.Same(fresh.Spec, w.Current.Spec) {
		return false
	}
	w.Current = fresh
	return true
}

// Reread returns a writer of the service as it is now, with no Current if it is gone.
func (w *Writer) Reread(ctx context.Context) (again *Writer, err error) {
	again = &Writer{Engine: w.Engine, Task: w.Task, ID: w.ID}
	again.Current, err = Find(ctx, w.Engine, w.ID, &again.Stored)
	return again, err
}

type portsKey struct{}

// post sends a spec, with the credentials for its image.
func (w *Writer) post(ctx context.Context, path string, query url.Values, spec swarm.ServiceSpec) (id string, err error) {
	header := http.Header{}
	if w.Auth != nil {
		auth, err := w.Auth(swarmspec.Image(spec))
		if err != nil {
			return "", err
		}
		if auth != "" {
			header.Set(registrytypes.AuthHeader, auth)
		}
	}
	if len(swarmspec.OrZero(spec.EndpointSpec).Ports) > 0 { // Swarm grants a port twice to writes that come together.
		claims, _ := ansible.Shared(w.Task, portsKey{}, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
		claims.Lock()
		defer claims.Unlock()
	}
	var reply swarm.ServiceCreateResponse
	err = w.Engine.PostSpec(ctx, path, query, header, spec, w.Stored, &reply)
	for _, warning := range reply.Warnings {
		w.Task.Warn("%s", strings.Join(strings.Fields(warning), " "))
	}
	return reply.ID, err
}

// holds reports whether the service now has spec, which tells that a write with no reply went through.
func (w *Writer) holds(ctx context.Context, spec swarm.ServiceSpec) (bool, error) {
	service, err := Find(ctx, w.Engine, spec.Name)
	if service == nil || !swarmspec.Same(swarmspec.Align(spec, service.Spec), service.Spec) || spec.TaskTemplate.ForceUpdate != service.Spec.TaskTemplate.ForceUpdate {
		return false, err
	}
	w.ID = service.ID
	return w.Current == nil || service.Version != w.Current.Version, nil
}

// Create creates the service, and sets ID.
func (w *Writer) Create(ctx context.Context, spec swarm.ServiceSpec) error {
	return docker.Write(ctx, func(ctx context.Context) (err error) {
		w.ID, err = w.post(ctx, "/services/create", nil, spec)
		return err
	}, func(ctx context.Context) (bool, error) { return w.holds(ctx, spec) })
}

// Update gives the service a spec. A rollback of "previous" has Swarm return to the previous spec instead.
func (w *Writer) Update(ctx context.Context, spec swarm.ServiceSpec, rollback ...string) error {
	query := url.Values{"version": {w.Current.Version.String()}, "rollback": rollback}
	err := docker.Write(ctx, func(ctx context.Context) error {
		_, err := w.post(ctx, "/services/"+w.ID+"/update", query, spec)
		return err
	}, func(ctx context.Context) (bool, error) { return w.holds(ctx, spec) })
	if docker.IsServiceNotFound(err, w.ID) {
		return ansible.Conflict(err)
	}
	return err
}

// Rebuild removes the service and creates it as Wanted. If that fails, it puts the old one back.
func (w *Writer) Rebuild(ctx context.Context) error {
	if err := w.checkWanted(ctx); err != nil {
		return fmt.Errorf("%w; the service was left as it is", err)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := ansible.WithGracePeriod(ctx) // A signal must not leave the name without a service.
	defer cancel()
	err := w.Engine.Delete(ctx, "/services/"+w.Current.ID)
	if err == nil {
		err = w.Create(ctx, w.Wanted)
	}
	if err == nil {
		return nil
	}
	switch restoring := w.Create(ctx, w.Current.Spec); {
	case docker.IsNameTaken(restoring):
		return fmt.Errorf("%w; a service of that name still exists", err)
	case restoring != nil:
		return fmt.Errorf("%w; the old service is gone, and putting it back failed too: %w", err, restoring)
	}
	return fmt.Errorf("%w; the old service was put back", err)
}

// checkWanted has Swarm validate the new spec while the old service runs.
func (w *Writer) checkWanted(ctx context.Context) error {
	try := func(spec swarm.ServiceSpec) error {
		return docker.CheckCreate(ctx, func(ctx context.Context) error {
			_, err := w.post(ctx, "/services/create", nil, spec)
			return err
		})
	}
	err := try(w.Wanted)
	if w.Wanted.EndpointSpec != nil && docker.IsPortInUseBy(err, w.Current.ID) {
		spec := swarmspec.Clone(w.Wanted)
		spec.EndpointSpec.Ports = slices.DeleteFunc(spec.EndpointSpec.Ports, func(port swarm.PortConfig) bool {
			return slices.ContainsFunc(slices.Concat(w.Current.Endpoint.Ports, swarmspec.Canonical(w.Current.Spec).EndpointSpec.Ports),
				func(held swarm.PortConfig) bool { return held.PublishedPort == port.PublishedPort })
		})
		err = try(spec)
	}
	return err
}
