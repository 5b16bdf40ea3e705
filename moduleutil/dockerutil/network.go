package dockerutil

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/network"
)

// ShortID is the length of an id as Docker lists it. Anything shorter may be a name such as "db".
const ShortID = 12

// FindNetwork returns the network with this name, id or short id, and the
// engine's own description of it. Both are nil if there is none.
func (c *Client) FindNetwork(ctx context.Context, name string) (*network.Inspect, Doc, error) {
	if name == "" {
		return nil, nil, errors.New("name must not be empty")
	}
	var networks []network.Summary
	if err := c.Get(ctx, "/networks", nil, &networks); err != nil {
		return nil, nil, fmt.Errorf("listing networks: %w", err)
	}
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
