package docker

import (
	"longshore.containers/moduleutil/ansible"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Outlook is what check mode expects to become of a network, secret or config. Empty means that it expects nothing.
type Outlook string

// The outlooks. Usable is for what a service can use, which a network of one host is not.
const (
	Usable Outlook = "usable"
	Gone   Outlook = "gone"
)

// Predict tells an outlook to later tasks in check mode.
func Predict(task *ansible.Task, kind swarmspec.Kind, name string, outlook Outlook) {
	task.Predict(string(kind)+" "+name, string(outlook))
}

// Predicted returns the outlook that an earlier task gave. In a real run it is empty.
func Predicted(task *ansible.Task, kind swarmspec.Kind, name string) Outlook {
	return Outlook(task.Predicted(string(kind) + " " + name))
}
