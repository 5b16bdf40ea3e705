package ecsutil

// PlacementRule is one entry of a placement strategy.
type PlacementRule struct {
	// `spread`, `binpack` or `random`.
	Type string `arg:"type" json:",omitempty"`
	// What to spread over or pack by, such as `instanceId` or `memory`.
	Field string `arg:"field" json:",omitempty"`
}
