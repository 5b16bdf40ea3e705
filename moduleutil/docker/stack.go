package docker

import (
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// StackConnection holds the connection options of the stack modules.
type StackConnection struct {
	// Makes no difference: the module talks to the engine itself.
	DockerCLI string `arg:"docker_cli" type:"path"`

	Connection
}

// StackOutput is a listing as the docker program would print it.
type StackOutput struct {
	// Always 0.
	RC int `json:"rc" failure:"keep"`
	// The items of `results` as JSON, one a line.
	Stdout string `json:"stdout" failure:"keep"`
	// Always empty.
	Stderr string `json:"stderr" failure:"keep"`
}

// PrintStackItems returns the output that lists items.
func PrintStackItems[T any](items []T) StackOutput {
	var lines []string
	for _, item := range items {
		lines = append(lines, pyvalue.JSON(diff.Plain(item)))
	}
	return StackOutput{Stdout: strings.Join(lines, "\n")}
}

// StackFailure is [UnlessNoSwarm] with the words in which the docker program says that an engine is no manager.
func StackFailure(task *ansible.Task, err error) error {
	if err = UnlessNoSwarm(task, err); IsNotManager(err) {
		return ansible.WithPhrase(err, "Error response from daemon: This node is %s.", notManager)
	}
	return err
}
