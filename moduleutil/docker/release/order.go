package release

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/docker/record"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

// CheckOrder refuses dependencies that go in a circle. Each service has those that it depends on, by name.
func CheckOrder(dependencies map[string]map[string]swarmspec.Condition) error {
	done := map[string]bool{}
	var visit func(path []string) error
	visit = func(path []string) error {
		name := path[len(path)-1]
		if first := slices.Index(path, name); first < len(path)-1 {
			return fmt.Errorf("depends_on goes in a cycle: %s", strings.Join(path[first:], " needs "))
		}
		for _, needed := range slices.Sorted(maps.Keys(dependencies[name])) {
			if !done[needed] {
				if err := visit(append(path, needed)); err != nil {
					return err
				}
			}
		}
		done[name] = true
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		if err := visit([]string{name}); err != nil {
			return err
		}
	}
	return nil
}

// order sorts the changes as they are written: removals first, as in Docker, then so that
// a port is free before another service takes it, and each after what it depends on.
func (s *Stack) order() {
	turns, byKey := map[*Change]int{}, map[string]*Change{}
	for _, c := range s.changes {
		turns[c], byKey[record.Key(c.Wanted.Name)], c.GoesLast = turn(c), c, s.isPrunedLast(c)
	}
	slices.SortStableFunc(s.changes, func(a, b *Change) int { return cmp.Compare(turns[a], turns[b]) })
	var ordered []*Change
	placed := map[*Change]bool{}
	var place func(*Change)
	place = func(c *Change) {
		if placed[c] {
			return
		}
		placed[c], c.gates = true, nil
		for _, name := range slices.Sorted(maps.Keys(c.DependsOn)) {
			if needed := byKey[record.Key(name)]; needed != nil {
				place(needed)
				c.gates = append(c.gates, needed.gates...)
				if c.DependsOn[name] != swarmspec.Started {
					c.gates = append(c.gates, needed)
				}
			}
		}
		slices.SortFunc(c.gates, func(a, b *Change) int { return strings.Compare(a.Wanted.Name, b.Wanted.Name) })
		c.gates, ordered = slices.Compact(c.gates), append(ordered, c)
	}
	for _, c := range s.changes {
		place(c)
	}
	atOnce := filter(ordered, func(c *Change) bool { return !c.isGated() && !c.GoesLast })
	s.changes = slices.Concat(atOnce, filter(ordered, (*Change).isGated), filter(ordered, (*Change).isLeftToPrune))
}

// isPrunedLast reports whether a removal waits until the release is kept. A rollback could not bring
// finished work back without running it again. A service whose ports another may need goes first all the same.
func (s *Stack) isPrunedLast(c *Change) bool {
	if !c.IsPruned || !s.Rollout.RollsBack() {
		return false
	}
	hasSucceeded := c.entry.BeforeKind == judge.OneShot && swarmspec.SameVersion(c.entry.Before, &c.Wanted)
	return hasSucceeded && len(swarmspec.IngressPorts(c.Wanted)) == 0
}

func turn(c *Change) int {
	switch {
	case c.IsPruned:
		return 0
	case !c.Writes():
		return 2
	case c.Current == nil:
		return 3
	}
	wanted := slices.Sorted(slices.Values(swarmspec.IngressPorts(c.Wanted)))
	isFreed := func(port string) bool { _, stays := slices.BinarySearch(wanted, port); return !stays }
	if slices.ContainsFunc(swarmspec.IngressPorts(c.Current.Spec), isFreed) {
		return 1
	}
	return 2
}

// isGated reports whether the write waits for other services.
func (c *Change) isGated() bool { return len(c.gates) > 0 && c.Writes() && !c.isRenewal() }

func (c *Change) isWaiting() bool { return c.isGated() && !c.isWritten }

func (c *Change) isLeftToPrune() bool { return c.GoesLast && !c.isWritten }

// Awaits returns the names of the services that must be healthy, or have completed, before this one is written.
func (c *Change) Awaits() (names []string) {
	for _, gate := range c.gates {
		if c.isGated() && gate.last.State != rollout.Completed {
			names = append(names, gate.Wanted.Name)
		}
	}
	return names
}

// isAGate reports whether a write still waits for this service.
func (s *Stack) isAGate(gate *Change) bool {
	return slices.ContainsFunc(s.changes, func(c *Change) bool { return c.isWaiting() && slices.Contains(c.gates, gate) })
}

// awaited returns the keys of the services that another waits for to complete.
func (s *Stack) awaited() map[string]bool {
	keys := map[string]bool{}
	for _, c := range s.changes {
		for name, condition := range c.DependsOn {
			keys[record.Key(name)] = keys[record.Key(name)] || condition == swarmspec.Completed
		}
	}
	return keys
}
