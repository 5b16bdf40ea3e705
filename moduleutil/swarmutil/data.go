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
		return fmt.Errorf("%q is not a valid name: use up to 64 letters, digits, _, . and -, with a letter or digit at each end "+
			"(invalid name, only 64 [a-zA-Z0-9-_.] characters allowed)", name)
	}
	return nil
}

// dataLimits are the sizes that Swarm's secrets and configs must stay under.
var dataLimits = map[string]int{"secret": 500 * 1024, "config": 1000 * 1024}

// CheckDataSize fails unless Swarm accepts this much content for a kind, which is "secret" or "config".
// what names the content in the message.
func CheckDataSize(kind, what string, content []byte) error {
	rule := fmt.Sprintf("%s data must be larger than 0 and less than %d bytes", kind, dataLimits[kind])
	switch {
	case len(content) == 0:
		return fmt.Errorf("%s is empty, which Swarm does not allow: %s", what, rule)
	case len(content) >= dataLimits[kind]:
		return fmt.Errorf("%s has %d bytes, which Swarm does not allow: %s", what, len(content), rule)
	}
	return nil
}
