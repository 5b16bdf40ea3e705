// Package ending reads how an ECS task ended: which containers decide that, and which one is the cause of a failure.
package ending

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"longshore.containers/moduleutil/rollout"
)

// Task is what a judge reads of a task.
type Task struct {
	TaskArn, StartedBy                      string
	LastStatus, DesiredStatus, HealthStatus string
	StopCode, StoppedReason                 string
	StartedAt, StoppingAt, StoppedAt        time.Time
	Containers                              []container
	Overrides                               struct{ ContainerOverrides []override }
}

type container struct {
	Name, Reason, HealthStatus string
	ExitCode                   *int
}

type override struct {
	Name    string
	Command []string
}

// Definition is what a judge reads of a task definition. In the zero value every container is essential.
type Definition struct{ ContainerDefinitions []containerDefinition }

type containerDefinition struct {
	Name      string
	Essential *bool
	DependsOn []struct{ ContainerName string }
}

// Ending is how a task has ended.
type Ending struct {
	Failed bool
	// Decider is the container that caused a failure, or else one whose success decided.
	Decider rollout.FailedTask
	// Cause says in plain words why the task stopped.
	Cause string
	// Warnings tell of essential containers that ended badly and did not decide.
	Warnings []string
}

// HasEnded reports whether ECS is done with the task.
func (t Task) HasEnded() bool { return t.LastStatus == "STOPPED" || t.LastStatus == "DELETED" }

// Read says how a task has ended. The named containers decide; without any, those
// whose command is overridden; without any, the essential ones.
func Read(t Task, d Definition, named []string) Ending {
	if len(named) == 0 {
		named = t.overridden()
	}
	return read(t, d, named)
}

func (t Task) overridden() (names []string) {
	for _, o := range t.Overrides.ContainerOverrides {
		if len(o.Command) > 0 {
			names = append(names, o.Name)
		}
	}
	return names
}

func read(t Task, d Definition, chosen []string) (e Ending) {
	essential := t.containers(d.isEssential)
	deciders := essential
	if len(chosen) > 0 {
		deciders = t.containers(func(name string) bool { return slices.Contains(chosen, name) })
	}
	// Once one essential container has ended, ECS stops the others.
	isSidecar := func(c container) bool {
		return len(chosen) == 0 && c.wasStopped() && slices.ContainsFunc(essential, container.succeeded)
	}
	unsuccessful := slices.DeleteFunc(slices.Clone(deciders), func(c container) bool { return c.succeeded() || isSidecar(c) })
	// A container that is told to stop may well exit with 0, but it has not done its work.
	e.Failed = t.wasInterrupted() || len(unsuccessful) > 0 || len(deciders) < max(len(chosen), 1)
	succeeded := slices.DeleteFunc(slices.Clone(deciders), func(c container) bool { return !c.succeeded() })
	var decider container
	if candidates := slices.Concat(t.suspects(d, unsuccessful, essential, e.Failed), unsuccessful, succeeded, t.Containers); len(candidates) > 0 {
		decider = candidates[0]
	}
	e.Decider, e.Cause = t.explain(decider)
	for _, c := range essential {
		if !e.Failed && c.ExitCode != nil && !c.succeeded() && (len(chosen) == 0 || !c.wasStopped()) {
			e.Warnings = append(e.Warnings, fmt.Sprintf(
				"container %s ended with exit code %d, which does not count: container %s decides, and ended with 0", c.Name, *c.ExitCode, decider.Name))
		}
	}
	return e
}

// suspects returns the containers that broke by themselves, the likeliest cause first.
func (t Task) suspects(d Definition, unsuccessful, essential []container, failed bool) []container {
	if !failed {
		return nil
	}
	var needed []container
	for _, c := range unsuccessful {
		if c.ExitCode == nil { // It never started, perhaps for want of another.
			needed = append(needed, t.containers(func(name string) bool { return d.needs(c.Name, name, len(d.ContainerDefinitions)) })...)
		}
	}
	// Among those that a container needs, one that ran is the cause before one that was waiting too.
	slices.SortStableFunc(needed, func(a, b container) int { return cmp.Compare(b.code(), a.code()) })
	ran := slices.DeleteFunc(slices.Clone(essential), func(c container) bool { return c.ExitCode == nil })
	if len(d.ContainerDefinitions) == 0 && t.StopCode == "TaskFailedToStart" {
		needed = ran
	}
	suspects := slices.Concat(needed, unsuccessful, essential)
	if t.StopCode == "TaskFailedToStart" {
		suspects = append(suspects, t.Containers...)
	}
	return slices.DeleteFunc(suspects, func(c container) bool { return !c.broke() })
}

func (t Task) containers(keep func(name string) bool) []container {
	return slices.DeleteFunc(slices.Clone(t.Containers), func(c container) bool { return !keep(c.Name) })
}

func (t Task) wasInterrupted() bool {
	return t.StopCode != "" && t.StopCode != "EssentialContainerExited"
}

// IsDecided reports whether a failure is certain, which it is as soon as the
// containers are down, while ECS is still releasing the network interface.
func (t Task) IsDecided() bool {
	isDown := !slices.ContainsFunc(t.Containers, func(c container) bool { return c.ExitCode == nil })
	return t.HasEnded() || t.LastStatus == "DEPROVISIONING" && (t.wasInterrupted() || isDown && len(t.Containers) > 0)
}

func (t Task) explain(c container) (task rollout.FailedTask, cause string) {
	reason := t.StoppedReason
	if !strings.Contains(reason, c.Reason) {
		reason = strings.TrimPrefix(reason+": "+c.Reason, ": ")
	}
	task = rollout.FailedTask{ID: t.TaskArn, Container: c.Name, Reason: reason, ExitCode: c.ExitCode}
	switch {
	case strings.Contains(reason, "CannotPullContainer"):
		return task, "the image cannot be pulled: " + reason
	case strings.Contains(reason, "OutOfMemory"):
		return task, fmt.Sprintf("container %s ran out of memory", c.Name)
	case strings.Contains(reason, "health check"):
		return task, "the health check fails: " + reason
	case c.ExitCode != nil && (!t.wasInterrupted() || t.StopCode == "TaskFailedToStart" && c.broke()):
		return task, fmt.Sprintf("container %s ended with exit code %d", c.Name, *c.ExitCode)
	}
	return task, cmp.Or(reason, "the task stopped, and ECS gave no reason")
}

func (c container) code() int { return *cmp.Or(c.ExitCode, new(0)) }

func (c container) succeeded() bool { return c.ExitCode != nil && *c.ExitCode == 0 }

// wasStopped reports an end by SIGKILL or SIGTERM that was not for memory.
func (c container) wasStopped() bool {
	const killed, terminated = 137, 143
	return (c.code() == killed || c.code() == terminated) && !strings.Contains(c.Reason, "OutOfMemory")
}

func (c container) broke() bool {
	return c.code() != 0 && !c.wasStopped() || c.HealthStatus == "UNHEALTHY" || c.ExitCode == nil && c.Reason != ""
}

func (d Definition) find(name string) (containerDefinition, bool) {
	i := slices.IndexFunc(d.ContainerDefinitions, func(c containerDefinition) bool { return c.Name == name })
	if i < 0 {
		return containerDefinition{}, false
	}
	return d.ContainerDefinitions[i], true
}

// isEssential is false for what the definition does not list: ECS added that, as it does GuardDuty's agent.
func (d Definition) isEssential(name string) bool {
	found, listed := d.find(name)
	return len(d.ContainerDefinitions) == 0 || listed && *cmp.Or(found.Essential, new(true))
}

// needs reports whether one container depends on another, through at most depth others.
func (d Definition) needs(name, other string, depth int) bool {
	found, _ := d.find(name)
	return depth > 0 && slices.ContainsFunc(found.DependsOn, func(on struct{ ContainerName string }) bool {
		return on.ContainerName == other || d.needs(on.ContainerName, other, depth-1)
	})
}
