// Package defaults exists so that docker/cli compiles; see package api.
package defaults

import "github.com/moby/swarmkit/v2/api"

var Service *api.ServiceSpec
