// Set the role, availability and labels of a swarm's node.
//
// Run it on a manager. It refuses a demotion that would cost the swarm its
// quorum, and can wait until a drained node's tasks run elsewhere.
package dockernode

import (
	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_node.
var Module = ansible.Module[options]{Name: "docker_node", Validate: validate, Plan: plan}

type options struct {
	// Host name of the node, or at least 12 characters of its id. Where several
	// nodes have the name and all but one are down, that one is meant.
	Hostname string `arg:"hostname,required"`
	// Whether the node takes part in running the swarm. Omitted, it keeps its role.
	Role string `arg:"role" choices:"manager,worker"`
	// `pause` gives the node no new tasks, and `drain` also moves away those that it has. Omitted, it stays as it is.
	Availability string `arg:"availability" choices:"active,pause,drain"`
	// Labels for the node, which placement constraints read as `node.labels.NAME`.
	Labels map[string]any `arg:"labels"`
	// `merge` keeps the node's other labels. `replace` drops them, so with no `labels` it drops all.
	LabelsState string `arg:"labels_state" choices:"merge,replace" default:"merge"`
	// Names of labels to take off. One that is also in `labels` stays, with a warning.
	LabelsToRemove []string `arg:"labels_to_remove"`
	// Whether to ask for a demotion even if it would lose the quorum. Swarm makes a check of its own, which nothing overrides.
	Force bool `arg:"force" default:"false"`
	// Whether to wait until `role` is in effect and, with `availability=drain`, until the
	// node's tasks have stopped and their replacements run. A task that no other node can take gives a warning.
	Wait bool `arg:"wait" default:"false"`
	// Seconds to wait at most.
	WaitTimeout int `arg:"wait_timeout" default:"600"`

	docker.Connection

	labels map[string]string
}

func (o options) Resource() string { return "node " + o.Hostname }

type result struct {
	// The node under the API's keys, such as `ID`, `Spec`, `Status` and `ManagerStatus`. In check mode its `Spec` is the predicted one.
	Node docker.Doc `json:"node" failure:"keep"`
}
