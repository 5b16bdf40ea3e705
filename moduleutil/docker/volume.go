package docker

import (
	"context"
	"errors"
	"fmt"

	"longshore.containers/moduleutil/ansible"

	"github.com/docker/docker/api/types/volume"
)

// FindVolume returns the volume with this name, and the engine's own description of it. Both are nil if there is none.
func (c *Client) FindVolume(ctx context.Context, name string) (found *volume.Volume, doc Doc, err error) {
	if name == "" {
		return nil, nil, errors.New("the name of the volume is empty")
	}
	exists, err := c.Find(ctx, "/volumes/"+name, &found, &doc)
	if err != nil {
		return nil, nil, ansible.WithPhrase(fmt.Errorf("reading volume %s: %w", name, err), "Error inspecting volume")
	}
	if !exists || found.Name != name { // A manager also answers for a cluster volume whose id starts with the name.
		return nil, nil, nil
	}
	return found, doc, nil
}
