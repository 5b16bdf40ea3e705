// Package kind exists so that compose-go compiles; see package jsonschema.
package kind

import "math/big"

type (
	Type struct {
		kind
		Want []string
	}
	Minimum struct {
		kind
		Want *big.Rat
	}
	Maximum struct {
		kind
		Want *big.Rat
	}
	AdditionalProperties struct{ kind }

	kind interface{ LocalizedString(printer any) string }
)
