package swarmutil

import (
	"crypto/sha256"
	"fmt"
)

// HashLabel holds the [Hash] of a secret's content, which Swarm never gives out.
// It is community.docker's label and lives in people's swarms, so neither can change.
const HashLabel = "ansible_key"

// Hash returns the value of [HashLabel] for some content.
func Hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum224(data)) }
