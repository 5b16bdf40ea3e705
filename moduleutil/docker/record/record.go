// Package record keeps the releases of a stack, or of a single service, in the swarm.
//
// It only stores: package release decides what goes into a record. The format is in people's
// swarms, and docs/releasing-to-swarm.md describes it. A change to it needs a new [Version] and a migration.
package record

import (
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Version is that of the format.
const Version = "1"

// Status is how a release stands.
type Status string

// A release is Pending until a task has seen how it ends, or the next one begins.
const (
	Pending    Status = "pending"
	Good       Status = "good"
	Failed     Status = "failed"
	RolledBack Status = "rolled_back"
	Overtaken  Status = "overtaken"
)

// Record is the releases of one owner, oldest first.
type Record struct {
	Releases []*Release `json:"releases"`
	// Keep is how many releases are kept.
	Keep int `json:"keep,omitempty"`
	// Writer names the task that is writing services just now. Others wait for it.
	Writer string `json:"writer,omitempty"`
}

// Release is the whole of a stack as one deploy wants it.
type Release struct {
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Status Status    `json:"status"`
	Cause  string    `json:"cause,omitempty"`
	// Services are by name, in lower case.
	Services map[string]*Entry `json:"services"`
	// Networks holds the names of the networks in the specs, by id.
	Networks map[string]string `json:"networks,omitempty"`
	// Vaulted are the texts in the specs that hold something from Ansible Vault.
	Vaulted []string `json:"vaulted,omitempty"`
	// Restores is the number of the release that this one returns to.
	Restores int `json:"restores,omitempty"`
	// Leaves is the image that a service's rollback_from named.
	Leaves string `json:"leaves,omitempty"`
}

// Entry is one service in a release.
type Entry struct {
	// Spec is nil if the release prunes the service.
	Spec *swarm.ServiceSpec `json:"spec,omitempty"`
	Kind judge.Kind         `json:"kind,omitempty"`
	// Worked says that Spec was seen to come up or, if it is work that ends, to succeed.
	Worked bool `json:"worked,omitempty"`
	// Left says that a service's rollback_from has gone back from Spec.
	Left bool `json:"left,omitempty"`

	// Changed marks a service that the release writes, or that an unfinished one before it wrote.
	Changed bool `json:"changed,omitempty"`
	// Gated marks a service that is written only once what it depends on has converged.
	Gated bool `json:"gated,omitempty"`
	// Added marks a service that a rollback removes.
	Added bool `json:"added,omitempty"`
	// Before is what a rollback puts back: the last spec known to have worked, if there is one.
	Before     *swarm.ServiceSpec `json:"before,omitempty"`
	BeforeKind judge.Kind         `json:"before_kind,omitempty"`
	// Stored is a service that the release removes, with the members that are newer than Docker's structs.
	Stored docker.StoredSpec `json:"stored,omitzero"`
}

// IsOpen reports whether the release has neither succeeded nor been undone. Nil is not.
func (r *Release) IsOpen() bool { return r != nil && r.Status != Good && r.Status != RolledBack }

// CanBeRestored reports whether it is known to have worked, and nobody has gone back from it.
func (r *Release) CanBeRestored() bool {
	for _, entry := range r.Services {
		if entry.Left {
			return false
		}
	}
	return r.Status == Good
}

// Entry returns a service's entry, or an empty one. The release may be nil.
func (r *Release) Entry(service string) *Entry {
	if r == nil || r.Services[Key(service)] == nil {
		return &Entry{}
	}
	return r.Services[Key(service)]
}

// Last returns the newest release, or nil.
func (r *Record) Last() *Release {
	if len(r.Releases) == 0 {
		return nil
	}
	return r.Releases[len(r.Releases)-1]
}

// Find returns the release with a number, or nil.
func (r *Record) Find(number int) *Release {
	if i := slices.IndexFunc(r.Releases, func(release *Release) bool { return release.Number == number }); i >= 0 {
		return r.Releases[i]
	}
	return nil
}

// HasGoneBad reports whether a release's services were deployed again later, and the last time failed or were gone back from.
// A restart that fails says nothing against what it restarts.
func (r *Record) HasGoneBad(release *Release) bool {
	for _, later := range slices.Backward(r.Releases) {
		switch {
		case !later.Matches(release, swarmspec.SameSettings):
		case later == release, later.Status == Good:
			return false
		case (later.Status == Failed || later.Status == RolledBack) && !later.isRestart():
			return true
		}
	}
	return false
}

func (r *Release) isRestart() bool {
	for _, entry := range r.Services {
		if entry.Changed && !swarmspec.SameSettings(entry.Before, entry.Spec) {
			return false
		}
	}
	return true
}

// Vaulted returns the texts of all releases that hold something from Ansible Vault.
func (r *Record) Vaulted() (texts []string) {
	for _, release := range r.Releases {
		texts = append(texts, release.Vaulted...)
	}
	return texts
}

// Add numbers a release and appends it.
func (r *Record) Add(release *Release) {
	release.Number = 1
	if last := r.Last(); last != nil {
		release.Number = last.Number + 1
	}
	r.Releases = append(r.Releases, release)
}

// Trim keeps the newest releases. If those differ only in scale, the last good one that differs in more stays too.
func (r *Record) Trim() {
	keep := r.Keep
	last, first := r.Last(), len(r.Releases)-keep
	if first <= 0 {
		return
	}
	isWayBack := func(earlier *Release) bool { return earlier.CanBeRestored() && !earlier.RunsTheSame(last) }
	if !slices.ContainsFunc(r.Releases, isWayBack) {
		isWayBack = func(earlier *Release) bool { return earlier.replacedOtherThan(last) }
	}
	kept := r.Releases[first:]
	for _, earlier := range slices.Backward(r.Releases[:first]) {
		if keep > 1 && isWayBack(earlier) && !slices.ContainsFunc(kept, isWayBack) {
			kept = slices.Concat([]*Release{earlier}, kept)
		}
	}
	r.Releases = kept
}

// replacedOtherThan reports whether the release remembers a version from before the record that the other does not run.
func (r *Release) replacedOtherThan(other *Release) bool {
	for name, entry := range r.Services {
		if entry.Before != nil && !swarmspec.SameVersion(entry.Before, other.Entry(name).Spec) {
			return true
		}
	}
	return false
}

// isAbandoned reports whether all its services were removed by other means. exists holds the keys of the swarm's services.
// An open release may be about to create them, or hold the only copy of one that it has removed.
func (r *Record) isAbandoned(exists map[string]bool, now time.Time) bool {
	last := swarmspec.OrZero(r.Last())
	for name, entry := range last.Services {
		if exists[name] || last.IsOpen() && entry.Before != nil && (entry.Spec == nil || swarmspec.Mode(*entry.Spec) != swarmspec.Mode(*entry.Before)) {
			return false
		}
	}
	return r.Writer == "" || now.Sub(last.Time) > time.Hour
}

// RunsTheSame reports whether two releases have the same services, apart from scale and restarts.
func (r *Release) RunsTheSame(other *Release) bool { return r.Matches(other, swarmspec.SameVersion) }

// Matches reports whether two releases have the same services, with specs that pass a comparison.
func (r *Release) Matches(other *Release, same func(a, b *swarm.ServiceSpec) bool) bool {
	for _, services := range []map[string]*Entry{r.Services, other.Services} {
		for name := range services {
			if ours, theirs := r.Entry(name).Spec, other.Entry(name).Spec; ours != theirs && !same(ours, theirs) {
				return false
			}
		}
	}
	return true
}

// addNeeds adds what a return to any of the releases would need, and no more.
func (r *Record) addNeeds(needs *swarmservice.Needs) {
	for _, release := range r.Releases {
		isLast := release == r.Last()
		for _, entry := range release.Services {
			if entry.Spec != nil && (release.Status == Good || isLast && release.IsOpen()) {
				needs.Add(*entry.Spec)
			}
			if entry.Before != nil && isLast {
				needs.Add(*entry.Before)
			}
		}
	}
}
