// Package genericresource exists so that docker/cli compiles; see package api.
package genericresource

import "github.com/moby/swarmkit/v2/api"

var Parse func([]string) ([]*api.GenericResource, error)
