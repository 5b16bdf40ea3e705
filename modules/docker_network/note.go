package dockernetwork

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/network"
)

// These labels live in people's engines, so they cannot change.
const (
	noteForLabel = "ansible_note_for"
	noteLabel    = "ansible_note"
)

// A note holds what a re-create is about to take apart, so that the run after a kill can mend it.
// The engine keeps it as a label of a config_only network, which takes no addresses and which a prune spares.
type note struct {
	Network network.Inspect
	// Endpoints holds how each container was connected, by its id.
	Endpoints map[string]network.EndpointSettings
}

// readNotes gathers what interrupted re-creates have left.
func (p *planner) readNotes(networks []network.Summary) error {
	p.noted = map[string]network.EndpointSettings{}
	holders := slices.DeleteFunc(slices.Clone(networks), func(n network.Summary) bool { return !n.ConfigOnly || n.Labels[noteForLabel] != p.Name })
	slices.SortFunc(holders, func(a, b network.Summary) int { return a.Created.Compare(b.Created) })
	for _, holder := range holders {
		var found note
		if err := json.Unmarshal([]byte(holder.Labels[noteLabel]), &found); err != nil {
			return fmt.Errorf("reading the note of an interrupted re-create; remove network %s to go on without it: %w", holder.Name, err)
		}
		p.noteIDs = append(p.noteIDs, holder.ID)
		maps.Copy(p.noted, found.Endpoints)
		p.notedID = found.Network.ID
		if p.existing == nil {
			p.old = &found.Network
		}
	}
	return nil
}

func (p *planner) writeNote(ctx context.Context, members []*member) error {
	if !p.engine.Speaks("1.30") {
		return nil // It has no config_only networks.
	}
	written := note{Network: *p.old, Endpoints: map[string]network.EndpointSettings{}}
	written.Network.Containers = nil
	for _, container := range members {
		written.Endpoints[container.ID] = container.endpoint
	}
	text, err := json.Marshal(written)
	if err != nil {
		return err
	}
	request := network.CreateOptions{Driver: "null", ConfigOnly: true, Labels: map[string]string{noteForLabel: p.Name, noteLabel: string(text)}}
	id, err := p.engine.CreateNetwork(ctx, p.task, p.Name+"_note_"+strings.ToLower(rand.Text()[:6]), request)
	if err != nil {
		return fmt.Errorf("noting its containers: %w", err)
	}
	p.noteIDs = append(p.noteIDs, id)
	return nil
}

func (p *planner) removeNotes(ctx context.Context) error {
	for _, id := range p.noteIDs {
		if err := p.engine.Delete(ctx, "/networks/"+id); err != nil {
			return fmt.Errorf("removing the note of its containers: %w", err)
		}
	}
	p.noteIDs = nil
	return nil
}
