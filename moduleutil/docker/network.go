package docker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/network"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/wait"
)

// ShortID is the length of an id as Docker lists it. Anything shorter may be a name such as "db".
const ShortID = 12

// FindNetwork returns the network with this name, id or short id, and the
// engine's own description of it. Both are nil if there is none.
func (c *Client) FindNetwork(ctx context.Context, name string) (*network.Inspect, Doc, error) {
	networks, err := c.ListNetworks(ctx)
	if err != nil {
		return nil, nil, err
	}
	return c.FindNetworkAmong(ctx, networks, name)
}

// ListNetworks returns all of the engine's networks.
func (c *Client) ListNetworks(ctx context.Context) (networks []network.Summary, err error) {
	if err := c.Get(ctx, "/networks", nil, &networks); err != nil {
		return nil, fmt.Errorf("listing networks: %w", err)
	}
	return networks, nil
}

// FindNetworkAmong is [Client.FindNetwork] for a caller that has listed the networks.
func (c *Client) FindNetworkAmong(ctx context.Context, networks []network.Summary, name string) (*network.Inspect, Doc, error) {
	i := slices.IndexFunc(networks, func(found network.Summary) bool { return found.Name == name })
	if i < 0 && len(name) >= ShortID {
		i = slices.IndexFunc(networks, func(found network.Summary) bool { return strings.HasPrefix(found.ID, name) })
	}
	if i < 0 {
		return nil, nil, nil
	}
	return c.InspectNetwork(ctx, networks[i].ID)
}

// InspectNetwork is [Client.FindNetwork] for a whole id.
func (c *Client) InspectNetwork(ctx context.Context, id string) (inspected *network.Inspect, doc Doc, err error) {
	if _, err := c.Find(ctx, "/networks/"+id, &inspected, &doc); err != nil {
		return nil, nil, fmt.Errorf("reading network %s: %w", id, err)
	}
	return inspected, doc, nil
}

// CreateNetwork creates a network and returns its id. It must run in a step that may write.
func (c *Client) CreateNetwork(ctx context.Context, task *ansible.Task, name string, options network.CreateOptions) (id string, err error) {
	body := network.CreateRequest{Name: name, CreateOptions: options, CheckDuplicate: new(true)} // Engines before API 1.44 allow duplicates.
	err = Write(ctx, func(ctx context.Context) error {
		var reply network.CreateResponse
		err := c.Post(ctx, "/networks/create", nil, nil, body, &reply)
		if id = reply.ID; reply.Warning != "" {
			task.Warn("%s", reply.Warning)
		}
		return err
	}, func(ctx context.Context) (bool, error) {
		found, _, err := c.FindNetwork(ctx, name)
		if found != nil {
			id = found.ID
		}
		return found != nil, err
	})
	if err != nil {
		return id, c.explainLostSwarm(ctx, err)
	}
	if options.Driver != "overlay" && options.Scope != "swarm" {
		return id, nil
	}
	switch created, _, err := c.AwaitNetwork(ctx, id); {
	case err != nil:
		return id, err
	case created == nil:
		return id, ansible.Conflict(errors.New("someone else removed it"))
	case created.Driver == "":
		err = errors.New("Swarm could not set the network up; its subnet may overlap with another network's")
		return id, errors.Join(err, c.Delete(ctx, "/networks/"+id))
	}
	return id, nil
}

// explainLostSwarm recognises the two ways in which a manager refuses overlay networks after a forced recovery.
func (c *Client) explainLostSwarm(ctx context.Context, err error) error {
	const advice = "the engine's networking has lost its swarm, as it can after a forced recovery; restart Docker on this manager"
	switch {
	case says(err, noVNI):
		return fmt.Errorf("%w: %s", err, advice)
	case IsNotManager(err) && c.Get(ctx, "/swarm", nil) == nil:
		return errors.New("the engine manages a swarm but answered that it does not: " + advice)
	}
	return err
}

// AwaitNetwork is [Client.InspectNetwork] for one that may be new. Swarm accepts a network first, and gives
// it a driver and addresses later. If it cannot, it only logs that, and the network comes back without a driver.
func (c *Client) AwaitNetwork(ctx context.Context, id string) (inspected *network.Inspect, doc Doc, err error) {
	err = wait.Poll{Timeout: 10 * time.Second, MaxPause: time.Second}.Until(ctx, func(ctx context.Context) (_ bool, err error) {
		inspected, doc, err = c.InspectNetwork(ctx, id)
		return inspected == nil || inspected.Driver != "", err
	})
	if errors.Is(err, wait.ErrTimeout) {
		err = nil
	}
	return inspected, doc, err
}
