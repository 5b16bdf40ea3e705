package node

import (
	"fmt"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
)

// members makes a node for each letter: a reachable or unreachable manager, one being demoted or promoted, or a worker.
func members(letters string) (nodes Nodes) {
	for i, letter := range letters {
		node := swarm.Node{ID: fmt.Sprint(i), Spec: swarm.NodeSpec{Role: swarm.NodeRoleManager}}
		switch letter {
		case 'r', 'd':
			node.ManagerStatus = &swarm.ManagerStatus{Reachability: swarm.ReachabilityReachable}
		case 'u':
			node.ManagerStatus = &swarm.ManagerStatus{Reachability: swarm.ReachabilityUnreachable}
		}
		if letter == 'd' || letter == 'w' {
			node.Spec.Role = swarm.NodeRoleWorker
		}
		nodes = append(nodes, Node{Node: node})
	}
	return nodes
}

func TestQuorumWithoutTheFirstNode(t *testing.T) {
	for letters, want := range map[string]struct{ demote, depart bool }{
		"rww":   {false, false},
		"rd":    {false, false},
		"rp":    {false, false},
		"rr":    {true, false},
		"rrr":   {true, true},
		"rrd":   {true, false},
		"rru":   {false, false},
		"urr":   {true, true},
		"rrru":  {true, false},
		"rrrru": {true, true},
		"rrruu": {false, false},
	} {
		demotion, departure := members(letters).CheckDemotion("0"), members(letters).CheckDeparture("0")
		if (demotion == nil) != want.demote || (departure == nil) != want.depart {
			t.Errorf("%s: demotion: %v; departure: %v; want allowed: %+v", letters, demotion, departure, want)
		}
	}
}

func TestNamed(t *testing.T) {
	var nodes Nodes
	for _, pair := range [][2]string{{"db0123456789abc", "web"}, {"x", "Web"}, {"y", "x"}, {"z", ""}} {
		nodes = append(nodes, Node{Node: swarm.Node{ID: pair[0], Description: swarm.NodeDescription{Hostname: pair[1]}}})
	}
	for name, want := range map[string]string{"web": "db0123456789abc x", "x": "x", "db": "", "db0123456789": "db0123456789abc", "": ""} {
		var ids []string
		for _, node := range nodes.Named(name) {
			ids = append(ids, node.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("Named(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestTheLeaderHasTheAddressThatItAdvertises(t *testing.T) {
	for advertised, want := range map[string]string{"10.0.0.1:2377": "10.0.0.1", "[fd00::1]:2377": "fd00::1", "0.0.0.0:2377": "127.0.0.1"} {
		status := docker.Doc{"Addr": "127.0.0.1"}
		newNode(swarm.Node{ManagerStatus: &swarm.ManagerStatus{Leader: true, Addr: advertised}}, docker.Doc{"Status": status})
		if status["Addr"] != want {
			t.Errorf("advertising %s: got %s, want %s", advertised, status["Addr"], want)
		}
	}
}
