package swarmutil

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/rollout"
)

// Action is what it takes to get from one spec to another.
type Action int

// The actions.
const (
	Keep Action = iota
	Create
	Update
	// Rebuild removes and creates, for what Swarm cannot change in place.
	Rebuild
)

// Change takes one service from what it is to what is wanted.
type Change struct {
	Engine *dockerutil.Client
	Task   *ansible.Task
	// Current is nil if the service does not exist.
	Current *swarm.Service
	// Stored is Current as the engine sent it. Left empty, it is read before the write.
	Stored dockerutil.StoredSpec
	// Wanted is the whole spec, with networks, secrets and configs given by id.
	// [Change.Decide] respells it with [Align]. Steps read it when they run, so
	// an earlier step may fill in ids.
	Wanted swarm.ServiceSpec
	// Force replaces the tasks even if nothing differs.
	Force bool
	// Auth returns the credentials that the nodes pull an image with; see
	// [RegistryAuth]. If it is nil, a service keeps those that it has.
	Auth    func(image string) (string, error)
	Rollout rollout.Options

	// ID is the service's id, once it exists.
	ID string

	action  Action
	decided bool
	// rollingBack marks the change that undoes another.
	rollingBack bool
	// toPrevious asks for Swarm's own rollback, which also restores the registry credentials.
	toPrevious bool
	watched
}

// watched is what the wait knows of a change.
type watched struct {
	history *history
	last    judgement
	// judged is the sum of the versions that last was judged on.
	judged uint64
	// excused marks a service whose exits have been put down to another's start.
	excused, troubledBefore bool
	// isSoftened: see [Change.softened]. isStopped: see [Stack.stopIfEndless].
	isSoftened, isStopped bool
	// isTakenOver marks an update that needed no write before the wait.
	isTakenOver bool
}

// Decide settles Wanted and returns what has to be done.
func (c *Change) Decide() Action {
	if !c.decided {
		c.decided, c.action = true, c.decide()
	}
	return c.action
}

func (c *Change) decide() Action {
	if c.Current == nil {
		return Create
	}
	current, asked := c.Current.Spec, Image(c.Wanted)
	c.ID, c.Wanted.Name = c.Current.ID, current.Name
	c.Wanted = Align(c.Wanted, current)
	if c.Force {
		c.Wanted.TaskTemplate.ForceUpdate++
		if asked != "" { // Unpinned, the nodes pull the tag anew.
			c.Wanted.TaskTemplate.ContainerSpec.Image = asked
		}
	}
	networks := func(spec swarm.ServiceSpec) swarm.TaskSpec {
		return swarm.TaskSpec{Networks: Canonical(spec).TaskTemplate.Networks}
	}
	switch {
	case Same(c.Wanted, current):
		return Keep
	case Mode(c.Wanted) != Mode(current), !c.Engine.Speaks("1.29") && !sameTask(networks(c.Wanted), networks(current)):
		return Rebuild
	}
	return Update
}

// ReturnToPrevious makes this the change back to the service's previous spec, which must exist.
func (c *Change) ReturnToPrevious() {
	c.ID, c.Wanted = c.Current.ID, *c.Current.PreviousSpec
	c.decided, c.action, c.rollingBack, c.toPrevious = true, Update, true, c.Engine.Speaks("1.28")
}

// Check refuses a spec that the wait could not make sense of.
func (c *Change) Check() error { return checkKindLabel(c.Wanted) }

// Plan adds the step that makes the change, if one is needed.
func (c *Change) Plan(plan *ansible.Plan) Action {
	plan.Refuse(c.Check())
	if action := c.Decide(); action != Keep {
		plan.Check(c.alone().CheckWayBack)
		plan.Do(map[Action]string{Create: "creating", Update: "updating", Rebuild: "rebuilding"}[action]+" service "+c.Wanted.Name, c.Apply)
	}
	return c.action
}

// Apply makes the change. It must run in a step that may write.
func (c *Change) Apply(ctx context.Context) error {
	if c.Decide() == Keep {
		return nil
	}
	if err := c.noteWhatIs(ctx); err != nil {
		return err
	}
	switch {
	case c.action == Create:
		return c.create(ctx, c.Wanted)
	case c.action == Rebuild:
		return c.rebuild(ctx)
	case c.toPrevious:
		return c.update(ctx, c.Wanted, "previous")
	}
	spec := c.softened()
	// An interrupted run has written this. Swarm would forget the update's state and the previous spec.
	if c.isTakenOver = c.isSoftened && Same(spec, c.Current.Spec); c.isTakenOver {
		return nil
	}
	return c.update(ctx, spec)
}

// noteWhatIs reads, just before the write, what the write and the wait need of the old service.
func (c *Change) noteWhatIs(ctx context.Context) error {
	if c.Current == nil {
		return nil
	}
	if err := c.Engine.ReadSpec(ctx, "/services/"+c.ID, &c.Stored); err != nil {
		return err
	}
	if c.history != nil {
		return nil
	}
	return c.alone().survey(ctx)
}

// catchUp reads the service again, and reports whether only Swarm has written to it since.
func (c *Change) catchUp(ctx context.Context) bool {
	fresh, _ := FindService(ctx, c.Engine, c.ID)
	if fresh == nil || !Same(fresh.Spec, c.Current.Spec) {
		return false
	}
	c.Current = fresh
	return true
}

// reread returns a change of the service as it is now, with no Current if it is gone.
func (c *Change) reread(ctx context.Context) (again *Change, err error) {
	again = &Change{Engine: c.Engine, Task: c.Task, ID: c.ID}
	again.Current, err = FindService(ctx, c.Engine, c.ID, &again.Stored)
	return again, err
}

type portsKey struct{}

// post sends a spec, with the credentials for its image.
func (c *Change) post(ctx context.Context, path string, query url.Values, spec swarm.ServiceSpec) (id string, err error) {
	header := http.Header{}
	if c.Auth != nil {
		auth, err := c.Auth(Image(spec))
		if err != nil {
			return "", err
		}
		if auth != "" {
			header.Set(registry.AuthHeader, auth)
		}
	}
	if len(orZero(spec.EndpointSpec).Ports) > 0 { // Swarm grants a port twice to writes that come together.
		claims, _ := ansible.Shared(c.Task, portsKey{}, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
		claims.Lock()
		defer claims.Unlock()
	}
	var reply swarm.ServiceCreateResponse
	err = c.Engine.PostSpec(ctx, path, query, header, spec, c.Stored, &reply)
	for _, warning := range reply.Warnings {
		c.Task.Warn("%s", strings.Join(strings.Fields(warning), " "))
	}
	return reply.ID, err
}

// holds reports whether the service now has spec, which tells that a write with no reply went through.
func (c *Change) holds(ctx context.Context, spec swarm.ServiceSpec) (bool, error) {
	service, err := FindService(ctx, c.Engine, spec.Name)
	if service == nil || !Same(Align(spec, service.Spec), service.Spec) || spec.TaskTemplate.ForceUpdate != service.Spec.TaskTemplate.ForceUpdate {
		return false, err
	}
	c.ID = service.ID
	return c.Current == nil || service.Version != c.Current.Version, nil
}

func (c *Change) create(ctx context.Context, spec swarm.ServiceSpec) error {
	return dockerutil.Write(ctx, func(ctx context.Context) (err error) {
		c.ID, err = c.post(ctx, "/services/create", nil, spec)
		return err
	}, func(ctx context.Context) (bool, error) { return c.holds(ctx, spec) })
}

func (c *Change) update(ctx context.Context, spec swarm.ServiceSpec, rollback ...string) error {
	query := url.Values{"version": {c.Current.Version.String()}, "rollback": rollback}
	err := dockerutil.Write(ctx, func(ctx context.Context) error {
		_, err := c.post(ctx, "/services/"+c.ID+"/update", query, spec)
		return err
	}, func(ctx context.Context) (bool, error) { return c.holds(ctx, spec) })
	if dockerutil.IsServiceNotFound(err, c.ID) {
		return ansible.Stale(err)
	}
	return err
}

func (c *Change) rebuild(ctx context.Context) error {
	if err := c.checkWanted(ctx); err != nil {
		return fmt.Errorf("%w; the service was left as it is", err)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := ansible.Unbroken(ctx) // A signal must not leave the name without a service.
	defer cancel()
	err := c.Engine.Delete(ctx, "/services/"+c.Current.ID)
	if err == nil {
		err = c.create(ctx, c.Wanted)
	}
	if err == nil {
		return nil
	}
	switch restoring := c.create(ctx, c.Current.Spec); {
	case dockerutil.IsNameTaken(restoring):
		return fmt.Errorf("%w; a service of that name still exists", err)
	case restoring != nil:
		return fmt.Errorf("%w; the old service is gone, and putting it back failed too: %w", err, restoring)
	}
	return fmt.Errorf("%w; the old service was put back", err)
}

// checkWanted has Swarm validate the new spec while the old service runs.
func (c *Change) checkWanted(ctx context.Context) error {
	try := func(spec swarm.ServiceSpec) error {
		return dockerutil.CheckCreate(ctx, func(ctx context.Context) error {
			_, err := c.post(ctx, "/services/create", nil, spec)
			return err
		})
	}
	err := try(c.Wanted)
	if c.Wanted.EndpointSpec != nil && dockerutil.IsPortInUseBy(err, c.Current.ID) {
		spec := Clone(c.Wanted)
		spec.EndpointSpec.Ports = slices.DeleteFunc(spec.EndpointSpec.Ports, func(port swarm.PortConfig) bool {
			return slices.ContainsFunc(slices.Concat(c.Current.Endpoint.Ports, Canonical(c.Current.Spec).EndpointSpec.Ports),
				func(held swarm.PortConfig) bool { return held.PublishedPort == port.PublishedPort })
		})
		err = try(spec)
	}
	return err
}

// Remove adds the steps that remove a service and, if the options say so, wait until its tasks have stopped.
func Remove(plan *ansible.Plan, engine *dockerutil.Client, service swarm.Service, options rollout.Options) {
	var tasks []swarm.Task
	plan.Do("removing service "+service.Spec.Name, func(ctx context.Context) (err error) {
		if options.Waits() {
			if tasks, err = listTasks(ctx, engine, service.ID); err != nil {
				return err
			}
		}
		return engine.Delete(ctx, "/services/"+service.ID)
	})
	if options.Waits() {
		plan.Await("waiting for the tasks of service "+service.Spec.Name+" to stop", func(ctx context.Context) error {
			return poll(options).Until(ctx, func(ctx context.Context) (bool, error) {
				left, err := stillRunning(ctx, engine, tasks)
				return left == 0, err
			})
		})
	}
}
