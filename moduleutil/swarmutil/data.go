package swarmutil

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

// HashLabel holds the [Hash] of a secret's content, which Swarm never gives out.
// It is community.docker's label and lives in people's swarms, so neither can change.
const HashLabel = "ansible_key"

// Hash returns the value of [HashLabel] for some content.
func Hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum224(data)) }

var dataName = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,62}[a-zA-Z0-9])?$`)

// CheckDataName fails unless Swarm accepts a name for a secret or a config.
func CheckDataName(name string) error {
	if !dataName.MatchString(name) {
		return fmt.Errorf("%q is not a valid name: use up to 64 letters, digits, _, . and -, with a letter or digit at each end", name)
	}
	return nil
}
