package spec

// Action is what it takes to get from one spec to another.
type Action int

// The actions.
const (
	Keep Action = iota
	Create
	Update
	// Rebuild removes and creates, for what Swarm cannot change in place.
	Rebuild
)
