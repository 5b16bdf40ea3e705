package judge

import (
	"slices"
	"strings"
)

// A task's error has no code, so it is told by its text. This file holds all of that text.

// meansNoSuchImage reports whether a task's error says that its node could not get the image.
// From Engine 29.6 it is the pull's own error.
func meansNoSuchImage(taskError string) bool {
	return slices.ContainsFunc([]string{"No such image", "failed to resolve reference", "pull access denied", "manifest unknown"},
		func(phrase string) bool { return strings.Contains(taskError, phrase) })
}

// meansExit reports whether a task's error is only its container's exit code.
func meansExit(taskError string) bool { return strings.Contains(taskError, "non-zero exit") }

// meansCancelled reports whether a task's error is the engine's own: a busy one can cut a start short and reject the task.
func meansCancelled(taskError string) bool { return strings.Contains(taskError, "context canceled") }

// meansUnhealthy reports whether a task's error says that its health check failed.
func meansUnhealthy(taskError string) bool { return strings.Contains(taskError, "unhealthy container") }
