package docker

import (
	"regexp"
	"slices"
	"strings"
)

// The engine's errors have no codes, so they are told apart by their text. This file holds all of that text.

const (
	notManager      = "not a swarm manager"
	managerStarting = "Manager is being prepared"
	outOfSequence   = "update out of sequence"
	notMember       = "not part of a swarm"
	alreadyMember   = "already part of a swarm"
	locked          = "needs to be unlocked"
	stillJoining    = "continue in the background"
	activeEndpoints = "active endpoints"
	noVNI           = "no VNI provided"
	ambiguous       = "is ambiguous"
)

var nameTaken = regexp.MustCompile(`name conflicts with an existing object|code = AlreadyExists|network with name \S+ already exists`)

func holds(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func says(err error, phrases ...string) bool { return err != nil && holds(err.Error(), phrases...) }

// isLasting recognises the considered refusals to which the engine gives a 5xx status.
func isLasting(message string) bool {
	return holds(message, notManager, outOfSequence, notMember, alreadyMember, locked, activeEndpoints, noVNI, ambiguous,
		"code = InvalidArgument", "code = AlreadyExists", "code = NotFound", "code = FailedPrecondition", "code = PermissionDenied",
		"code = Unimplemented", "unauthorized", "no basic auth", "manifest unknown", "already exists", "Pool overlaps", "pool overlaps",
		"is not connected", "not supported", "no available IPv4 addresses", "no available IPv6 addresses", "Address already in use",
		"login attempt to")
}

func isIdleClosed(err error) bool { return says(err, "server closed idle connection") }

func isClientDistrusted(err error) bool { return says(err, "remote error: tls") }

func isTLSWanted(err error) bool {
	return says(err, "HTTP request to an HTTPS server", "malformed HTTP response")
}

// isSSHDown recognises a failure of the ssh program, or of the docker program behind it, to reach the other side.
func isSSHDown(err error) bool {
	return says(err, "has exited with") &&
		says(err, "Connection refused", "Connection reset", "Connection closed", "closed by remote host", "timed out", "No route to host", "Is the docker daemon running", "dial unix")
}

// IsInUse reports whether an object cannot be removed because something uses it.
func IsInUse(err error) bool {
	return says(err, activeEndpoints, "in use", "is using", "being used", "is running", "running container", "dependent child")
}

// IsNotManager reports whether a swarm call went to an engine that is no manager.
func IsNotManager(err error) bool { return says(err, notManager) }

// IsNotMember reports whether the engine is in no swarm.
func IsNotMember(err error) bool { return says(err, notMember) }

// IsAlreadyMember reports whether the engine is in a swarm already.
func IsAlreadyMember(err error) bool { return says(err, alreadyMember) }

// IsLocked reports whether a manager waits for its unlock key.
func IsLocked(err error) bool { return says(err, locked) }

// IsUnreachable reports whether the engine could not reach a manager.
func IsUnreachable(err error) bool { return says(err, "code = Unavailable") }

// IsStillJoining reports whether the engine goes on with a join that it has stopped waiting for.
func IsStillJoining(err error) bool { return says(err, stillJoining) }

// IsJoinVerdict reports whether the engine has done its own retrying of a join, for 10 seconds or more, or has no reason to.
func IsJoinVerdict(err error) bool {
	return says(err, "rpc error", "join token", "fingerprint", stillJoining)
}

// IsStillManager reports whether a node cannot be removed because it has a vote.
func IsStillManager(err error) bool { return says(err, "must be demoted") }

// IsOutOfSequence reports whether an update was refused because the object had changed since it was read.
func IsOutOfSequence(err error) bool { return says(err, outOfSequence) }

// IsNameTaken reports whether a create was refused because an object has that name.
func IsNameTaken(err error) bool { return err != nil && nameTaken.MatchString(err.Error()) }

// IsAmbiguous reports whether nothing has a name, and several ids start with it.
func IsAmbiguous(err error) bool { return says(err, ambiguous) }

// IsImmutable reports whether an update of a secret or a config changes more than its labels.
func IsImmutable(err error) bool { return says(err, "only updates to Labels are allowed") }

// IsHeldByTask reports whether a network cannot be removed until a task has stopped.
func IsHeldByTask(err error) bool { return says(err, "in use by task") }

// IsHeldByContainer reports whether a network cannot be removed because containers are on it.
func IsHeldByContainer(err error) bool { return says(err, activeEndpoints) }

// IsAlreadyConnected reports whether a container is on the network that it was to join.
func IsAlreadyConnected(err error) bool { return says(err, "already exists in network") }

// IsNetworkNotFound reports whether a service was refused because Swarm lacks the network with this id.
func IsNetworkNotFound(err error, id string) bool { return says(err, id+" not found") }

// IsServiceNotFound reports whether a 404 is about the service with this id, and not about something that its spec names.
func IsServiceNotFound(err error, id string) bool {
	return IgnoreNotFound(err) == nil && says(err, "service "+id)
}

// IsPortInUseBy reports whether a service was refused because the one with this id publishes one of its ports.
func IsPortInUseBy(err error, serviceID string) bool { return says(err, "("+serviceID+") as ") }
