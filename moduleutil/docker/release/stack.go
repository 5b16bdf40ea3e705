// Package release applies changes to Swarm services, records them, watches them and rolls them back.
//
//	stack.Read(ctx)            // the record, and then the module reads the services
//	stack.Add(current, wanted) // for each service
//	stack.Decide(ctx)          // draft.go: what the release is, and what a rollback would put back
//	stack.Plan(plan)           // write.go: save the release, then write the services
//	stack.Follow(plan, report) // watch.go: judge, write what was waiting its turn (order.go), and close the release or undo it (rollback.go)
package release

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// Keeping holds the options of a module that records its releases.
type Keeping struct {
	// How many releases to keep in the swarm, to go back to. The number is remembered, so a task that leaves it out
	// does not shorten the record. What they need is spared by every kind of pruning.
	KeepReleases int `arg:"keep_releases" default:"10"`
}

// CheckKeeping refuses a record with no room.
func (k Keeping) CheckKeeping() error {
	if k.KeepReleases < 1 {
		return fmt.Errorf("keep_releases must be at least 1, not %d", k.KeepReleases)
	}
	return nil
}

// Stack is the services of a stack, or one service on its own, as one task changes them.
type Stack struct {
	Name    string
	Engine  *docker.Client
	Task    *ansible.Task
	Rollout rollout.Options
	Keeping
	// KeepReplicas has a return to an earlier release leave the numbers of replicas as they are.
	KeepReplicas bool
	// FromFiles marks a task that says which services the stack should have.
	FromFiles bool
	// Auth is as in [swarmservice.Writer].
	Auth func(image string) (string, error)
	// Prepare, if set, completes a spec just before it is recorded, with the ids of what earlier steps have made.
	Prepare func(*swarm.ServiceSpec)
	// NetworkNames, if set, returns the names of the networks in the specs, by id.
	NetworkNames func() map[string]string
	// AfterWrite, if set, is told how each write went, and returns the error to report.
	AfterWrite func(context.Context, *Change, error) error

	// isLone marks one service on its own.
	isLone bool
	// changes are in the order of their writes. others are the stack's services that the task leaves alone.
	changes, others []*Change

	// store is nil until the record has been read.
	store *record.Store
	// release is this task's. Its number is 0 unless the record has it or is to get it.
	release *record.Release
	// isDrafted is set once release has its services.
	isDrafted bool
	// isSaved is set once the swarm has the release, and turnTakenAt while this task has the turn to write services.
	isSaved     bool
	turnTakenAt time.Time
	// changesRecord marks a release that counts even if it writes no service: its files drop
	// a service that was removed by hand, or it leaves a release that another task may be about to write.
	changesRecord bool
	// isAwaitedOnly marks an earlier task's release, of which nothing is left to write.
	isAwaitedOnly bool
	// isUnrecorded marks a task that cannot, or need not, keep a record.
	isUnrecorded bool
	// leaves is the release that this one goes back from.
	leaves *record.Release
	// stackStore is the record of the stack that a lone service belongs to, if its rollback_from has read that.
	stackStore *record.Store

	// refusal is Swarm's answer to a write that it would not make.
	refusal error
	// isCalledOff marks a release that is undone for the failure of another.
	isCalledOff bool
	// back holds the changes that undo these, left says what they do not put back, and lost what should have been.
	back       *Stack
	left, lost []string
}

// Read reads a stack's record. Call it before its services are read: a deploy that comes
// between is then noticed when the release is saved, and the task plans again.
func (s *Stack) Read(ctx context.Context) error {
	s.store = record.OfStack(s.Engine, s.Name)
	return s.readStackRecord(ctx, s.store)
}

func (s *Stack) readStackRecord(ctx context.Context, store *record.Store) error {
	err := store.Read(ctx)
	s.Task.HideVaulted(store.Vaulted()...)
	return err
}

// Record returns the record as it will be once the release is saved.
func (s *Stack) Record() *record.Store { return s.store }

// Alone returns the stack of one service, whose record is read only if it is needed.
func Alone(change *Change, options rollout.Options, keeping Keeping) *Stack {
	return &Stack{
		Engine: change.Engine, Task: change.Task, Auth: change.Auth, Rollout: options, Keeping: keeping,
		isLone: true, changes: []*Change{change},
	}
}

// Add makes a service part of the stack. current is nil if it does not exist.
func (s *Stack) Add(current *swarm.Service, wanted swarm.ServiceSpec) *Change {
	change := s.newChange(current, wanted)
	s.changes = append(s.changes, change)
	return change
}

// Prune has the release remove a service.
func (s *Stack) Prune(service swarm.Service) {
	change := s.Add(&service, service.Spec)
	change.IsPruned, change.decided = true, true
}

// Leave notes a service of the stack that the task neither writes nor watches.
func (s *Stack) Leave(service swarm.Service) {
	s.others = append(s.others, s.newChange(&service, service.Spec))
}

func (s *Stack) newChange(current *swarm.Service, wanted swarm.ServiceSpec) *Change {
	return &Change{Writer: swarmservice.Writer{
		Engine: s.Engine, Task: s.Task, Current: current, Wanted: wanted, Auth: s.Auth, ID: swarmspec.OrZero(current).ID,
	}}
}

// Changes returns the stack's changes, in the order of their writes once [Stack.Decide] has run.
func (s *Stack) Changes() []*Change { return s.changes }

// Writes returns the changes that write or remove a service.
func (s *Stack) Writes() []*Change { return filter(s.changes, (*Change).Writes) }

func filter(changes []*Change, test func(*Change) bool) []*Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !test(c) })
}

// Decide settles what the release is, once all its services have been added. It reads no more than that takes.
func (s *Stack) Decide(ctx context.Context) error {
	for _, c := range s.changes {
		s.Task.NoteVariables(c.Wanted, c.Current)
	}
	if s.store == nil {
		if err := s.readOwnRecord(ctx); err != nil {
			return err
		}
	}
	s.changesRecord = s.changesRecord || s.FromFiles && len(s.missing()) > 0
	mayRunAgain := slices.ContainsFunc(s.changes, s.mayHaveFailed)
	if mayRunAgain || len(s.Writes()) > 0 && !s.isUnrecorded || s.changesRecord || s.overtakesUnwritten() {
		var seen view
		var err error
		if existing := s.asRead(); len(existing) > 0 {
			seen, err = s.lookAtTasks(ctx, existing)
		}
		if err := docker.UnlessNoSwarm(s.Task, err); err != nil {
			return err
		}
		s.draft(ctx, seen)
	}
	s.order()
	return nil
}

// readOwnRecord reads a lone service's record. A task that does not wait starts one only for a write that would lose the way back.
func (s *Stack) readOwnRecord(ctx context.Context) error {
	c := s.changes[0]
	s.Name, s.store = c.Wanted.Name, record.OfService(s.Engine, c.Wanted.Name, c.Wanted.Labels[swarmspec.StackLabel])
	if s.Rollout.Waits() || c.Writes() {
		if err := s.store.Read(ctx); err != nil {
			return err
		}
	}
	live := swarmspec.OrZero(c.Current)
	replacesPrevious := live.PreviousSpec != nil && swarmspec.SameVersion(&c.Wanted, &live.Spec) && !swarmspec.SameVersion(live.PreviousSpec, &live.Spec)
	needsRecord := s.Rollout.Waits() || c.Decide() == swarmspec.Rebuild || c.Writes() && replacesPrevious
	s.isUnrecorded = !needsRecord && !s.store.Exists()
	return nil
}

// Number returns the number of the release that the stack runs after the task, or 0 if the record has none such.
func (s *Stack) Number() int {
	if s.release != nil && s.release.Number != 0 && !s.isUnrecorded {
		return s.release.Number
	}
	for _, release := range slices.Backward(s.store.Releases) {
		if !s.isUnrecorded && release.Status != record.RolledBack && s.wantsTheSameAs(release, sameByNames) && (len(s.changes) > 0 || s.runs(release)) {
			return release.Number
		}
	}
	return 0
}

// sameByNames is [swarmspec.SameSettings], but takes a secret or config that was replaced under its name for the same.
func sameByNames(a, b *swarm.ServiceSpec) bool {
	withoutIDs := func(spec swarm.ServiceSpec) *swarm.ServiceSpec {
		spec = swarmspec.Clone(spec)
		for _, used := range swarmspec.References(spec) {
			if used.Name != nil {
				*used.ID = *used.Name
			}
		}
		return &spec
	}
	return swarmspec.SameSettings(a, b) || a != nil && b != nil && swarmspec.SameSettings(withoutIDs(*a), withoutIDs(*b))
}

// runs reports whether the services that the task leaves alone have a release's versions. Going back leaves one-shot work as it is.
func (s *Stack) runs(release *record.Release) bool {
	return !slices.ContainsFunc(s.others, func(c *Change) bool {
		entry := release.Entry(c.Wanted.Name)
		return entry.Spec != nil && entry.Kind != judge.OneShot && !swarmspec.SameVersion(entry.Spec, &c.Wanted)
	})
}

// IsSaved reports whether the swarm has the release.
func (s *Stack) IsSaved() bool { return s.isSaved && s.isRecorded() }

// Apply makes and watches a lone change inside a step, with no record: it is a part of something else, such as a rotation.
func (s *Stack) Apply(ctx context.Context) error {
	c := s.changes[0]
	s.Name = c.Wanted.Name
	s.store, s.isUnrecorded = record.OfService(s.Engine, s.Name, ""), true
	c.Decide()
	seen, err := s.lookAtTasks(ctx, s.asRead())
	if err != nil {
		return err
	}
	s.draft(ctx, seen)
	return s.write(ctx, c)
}

// Watch waits for what [Stack.Apply] has written.
func (s *Stack) Watch(ctx context.Context) error {
	_, err := s.target().Watch(ctx, s.Task)
	return err
}
