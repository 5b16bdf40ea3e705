package docker

import (
	"context"
	"fmt"

	"github.com/docker/docker/api/types/volume"

	"longshore.containers/moduleutil/ansible"
)

// FindVolume returns the volume with this name, and the engine's own description of it. Both are nil if there is none.
func (c *Client) FindVolume(ctx context.Context, name string) (found *volume.Volume, doc Doc, err error) {
	exists, err := c.Find(ctx, "/volumes/"+name, &found, &doc)
	if err != nil {
		return nil, nil, ansible.WithPhrase(fmt.Errorf("reading volume %s: %w", name, err), "Error inspecting volume")
	}
	if !exists || found.Name != name { // A manager also answers for a cluster volume whose id starts with the name.
		return nil, nil, nil
	}
	return found, doc, nil
}
