// Package node reads and changes the nodes of a swarm, and guards its quorum.
package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/wait"
)

// ErrNotManager is the error of an engine that is a worker or in no swarm. Playbooks match on its text.
var ErrNotManager = errors.New("Error running docker swarm module: must run on swarm manager node")

// Failure describes a failed read from a manager.
func Failure(doing string, err error) error {
	switch {
	case docker.IsNotManager(err) && wait.IsOutage(err):
		return wait.Outage(ErrNotManager)
	case docker.IsNotManager(err):
		return ErrNotManager
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// Node is a member of a swarm.
type Node struct {
	swarm.Node
	// Doc is the node as the engine sent it, for results.
	Doc docker.Doc
}

// Nodes are members of one swarm.
type Nodes []Node

// List returns every node of the swarm.
func List(ctx context.Context, engine *docker.Client) (Nodes, error) {
	var listed []swarm.Node
	var docs []docker.Doc
	if err := engine.Get(ctx, "/nodes", nil, &listed, &docs); err != nil {
		return nil, Failure("listing nodes", err)
	}
	nodes := make(Nodes, len(listed))
	for i := range listed {
		nodes[i] = newNode(listed[i], docs[i])
	}
	return nodes, nil
}

// Read returns the node with this whole id.
func Read(ctx context.Context, engine *docker.Client, id string) (Node, error) {
	var node Node
	if err := engine.Get(ctx, "/nodes/"+id, nil, &node.Node, &node.Doc); err != nil {
		return node, Failure("reading node "+id, err)
	}
	return newNode(node.Node, node.Doc), nil
}

// newNode gives the leader the address that it advertises: it talks to itself over a
// local socket, so the engine may have recorded 0.0.0.0 or 127.0.0.1.
func newNode(node swarm.Node, doc docker.Doc) Node {
	if status, ok := doc["Status"].(docker.Doc); ok && node.ManagerStatus != nil && node.ManagerStatus.Leader {
		if host, _, _ := net.SplitHostPort(node.ManagerStatus.Addr); host != "" && !net.ParseIP(host).IsUnspecified() {
			status["Addr"] = host
		}
	}
	return Node{node, doc}
}

// Local returns what an engine knows of its own place in a swarm. Any engine can tell.
func Local(ctx context.Context, engine *docker.Client) (swarm.Info, error) {
	var info struct{ Swarm swarm.Info }
	if err := engine.Get(ctx, "/info", nil, &info); err != nil {
		return info.Swarm, fmt.Errorf("reading the engine's swarm state: %w", err)
	}
	return info.Swarm, nil
}

// IsMember reports whether an engine belongs to a swarm, even one that it cannot reach.
func IsMember(local swarm.Info) bool { return local.LocalNodeState != swarm.LocalNodeStateInactive }

// UnlockKey returns the key that unlocks a restarted manager, or "" if managers are not locked.
func UnlockKey(ctx context.Context, engine *docker.Client) (string, error) {
	var reply swarm.UnlockKeyResponse
	if err := engine.Get(ctx, "/swarm/unlockkey", nil, &reply); err != nil {
		return "", Failure("reading the unlock key", err)
	}
	return reply.UnlockKey, nil
}

// String returns what messages call the node.
func (n Node) String() string { return n.Description.Hostname + " (" + n.ID + ")" }

// IsDown reports whether the managers have given up on the node.
func (n Node) IsDown() bool { return n.Status.State == swarm.NodeStateDown }

// Named returns the nodes with this id or, failing that, this host name or short id.
// A host that left and joined again is there twice.
func (nodes Nodes) Named(name string) Nodes {
	for _, matches := range []func(Node) bool{
		func(n Node) bool { return n.ID == name },
		func(n Node) bool { return name != "" && strings.EqualFold(n.Description.Hostname, name) },
		func(n Node) bool { return len(name) >= docker.ShortID && strings.HasPrefix(n.ID, name) },
	} {
		if found := nodes.Where(matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Where returns the nodes that pass a test.
func (nodes Nodes) Where(passes func(Node) bool) Nodes {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return !passes(n) })
}

// NotFound is the error for a name that none of these nodes has. It gives the names that they do have, the similar ones first.
func (nodes Nodes) NotFound(name string) error {
	const mostShown = 10
	short := func(host string) string { return strings.ToLower(strings.Split(host, ".")[0]) }
	var names []string
	for _, node := range slices.Concat(nodes.Where(func(n Node) bool { return short(n.Description.Hostname) == short(name) }), nodes) {
		if !slices.Contains(names, node.Description.Hostname) {
			names = append(names, node.Description.Hostname)
		}
	}
	if len(names) > mostShown {
		names = append(names[:mostShown], "...")
	}
	return fmt.Errorf("node %s not found in the swarm, which has %s", name, strings.Join(names, ", "))
}

// Ambiguous is the error for a name that all these nodes have.
func (nodes Nodes) Ambiguous(name string) error {
	var choices []string
	for _, node := range nodes {
		choices = append(choices, fmt.Sprintf("%s (%s)", node.ID, node.Status.State))
	}
	return fmt.Errorf("node %s is ambiguous; give one of these ids: %s", name, strings.Join(choices, ", "))
}

// Update gives a node a new spec. It must run in a step that may write.
func Update(ctx context.Context, engine *docker.Client, node Node, spec swarm.NodeSpec) error {
	version := url.Values{"version": {strconv.FormatUint(node.Version.Index, 10)}}
	return docker.Write(ctx, func(ctx context.Context) error {
		return engine.Update(ctx, "/nodes/"+node.ID, version, spec)
	}, func(ctx context.Context) (bool, error) {
		now, err := Read(ctx, engine, node.ID)
		return diff.Equal(Settings(now.Spec), Settings(spec)), err
	})
}

// Settings returns a node's spec under the names of the options, for a diff.
func Settings(spec swarm.NodeSpec) map[string]any {
	return diff.Rules{}.Normalize(map[string]any{"role": spec.Role, "availability": spec.Availability, "labels": spec.Labels})
}
