// Package api declares the names that docker/cli's `docker service` commands take from SwarmKit.
//
// Docker's Compose converter imports those commands and never runs them. The
// real package registers its messages at start-up, so the linker would keep
// them all, with Raft: 4 MB in docker_stack. go.mod puts this module in its place.
package api

import (
	"time"

	"github.com/gogo/protobuf/types"
)

type (
	ServiceSpec struct {
		Task             TaskSpec
		Update, Rollback *UpdateConfig
	}
	TaskSpec struct {
		Restart      *RestartPolicy
		GetContainer func() *ContainerSpec
	}
	ContainerSpec struct{ StopGracePeriod *types.Duration }
	RestartPolicy struct {
		Condition     int32
		Delay, Window *types.Duration
		MaxAttempts   uint64
	}
	UpdateConfig struct {
		Parallelism     uint64
		Delay           time.Duration
		Monitor         *types.Duration
		FailureAction   int32
		MaxFailureRatio float32
		Order           UpdateConfig_UpdateOrder
	}
	UpdateConfig_UpdateOrder int32

	GenericResource                      struct{ Resource any }
	GenericResource_DiscreteResourceSpec struct{ DiscreteResourceSpec *resource[int64] }
	GenericResource_NamedResourceSpec    struct{ NamedResourceSpec *resource[string] }

	resource[T any] struct {
		Kind  string
		Value T
	}
)

const (
	RestartOnNone = iota
	RestartOnFailure
	RestartOnAny
)

const (
	UpdateConfig_STOP_FIRST = iota
	UpdateConfig_START_FIRST
)

var UpdateConfig_FailureAction_name map[int32]string
