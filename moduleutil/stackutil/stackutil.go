// Package stackutil holds what the stack modules keep from community.docker's, which run the docker program.
package stackutil

import (
	"strings"

	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/dockerutil"
	"longshore.containers/moduleutil/pyvalue"
)

// Connection holds the connection options of the stack modules.
type Connection struct {
	// Makes no difference: the module talks to the engine itself.
	DockerCLI string `arg:"docker_cli" type:"path"`

	dockerutil.Connection
}

// Output is a listing as the docker program would print it.
type Output struct {
	// Always 0.
	RC int `json:"rc" failure:"keep"`
	// The items of `results` as JSON, one a line.
	Stdout string `json:"stdout" failure:"keep"`
	// Always empty.
	Stderr string `json:"stderr" failure:"keep"`
}

// Print returns the output that lists items.
func Print[T any](items []T) Output {
	var lines []string
	for _, item := range items {
		lines = append(lines, pyvalue.JSON(diff.Plain(item)))
	}
	return Output{Stdout: strings.Join(lines, "\n")}
}
