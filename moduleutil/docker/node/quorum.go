package node

import (
	"errors"
	"fmt"

	"github.com/docker/docker/api/types/swarm"
)

// Votes reports whether the node is among the managers that make up the quorum.
// That lags behind its role by some seconds.
func (n Node) Votes() bool { return n.ManagerStatus != nil }

// IsReachable reports whether the node votes and the leader hears it.
func (n Node) IsReachable() bool {
	return n.Votes() && n.ManagerStatus.Reachability == swarm.ReachabilityReachable
}

// CheckDemotion fails if the other managers would have no quorum once this one has given up its vote.
func (nodes Nodes) CheckDemotion(id string) error { return nodes.checkQuorum(id, 0) }

// CheckDeparture fails if the other managers would have no quorum once this one
// has gone without being demoted: it then still counts, as unreachable.
func (nodes Nodes) CheckDeparture(id string) error { return nodes.checkQuorum(id, 1) }

func (nodes Nodes) checkQuorum(id string, emptySeats int) error {
	// A manager that is being demoted cannot be counted on, nor one that is still being promoted.
	staying := nodes.Where(func(n Node) bool { return n.ID != id && n.Votes() && n.Spec.Role == swarm.NodeRoleManager })
	seats, reachable := len(staying)+emptySeats, len(staying.Where(Node.IsReachable))
	switch needed := seats/2 + 1; {
	case len(staying) == 0:
		return errors.New("it is the last manager, and the swarm's state would be lost with it")
	case reachable < needed:
		return fmt.Errorf("the swarm would lose its quorum: %d of %d managers would be reachable, and it takes %d", reachable, seats, needed)
	}
	return nil
}
