package swarmutil

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/rollout"
	"longshore.containers/moduleutil/wait"
)

// maxNamed is how many services one line names.
const maxNamed = 3

// stackWatcher judges every service of a stack from the same few lists.
type stackWatcher struct {
	*Stack
	rollingBack bool
	members     []*stackMember
}

type stackMember struct {
	watcher
	last standing
	// judged is the sum of the versions that last was judged on.
	judged   uint64
	forgiven bool
}

// standing is the verdict on one service.
type standing struct {
	name string
	rollout.Verdict
}

// isStarting reports whether a service is on its way up with nothing wrong.
// One that was forgiven is not, or two that keep exiting would excuse each other.
func (m *stackMember) isStarting() bool {
	return m.last.State == rollout.InProgress && m.last.Cause == "" && !m.forgiven
}

func (w *stackWatcher) observe(ctx context.Context) (rollout.Verdict, error) {
	view, err := w.look(ctx)
	if err != nil {
		return rollout.Verdict{}, err
	}
	for _, change := range w.changes[len(w.members):] {
		member := &stackMember{watcher: watcher{
			Change: change, goal: goal{rollingBack: w.rollingBack}, failures: map[string]swarm.Task{}, containers: map[string]*container.State{},
		}}
		member.aim(view.tasks[change.ID])
		w.members = append(w.members, member)
	}
	var standings []standing
	for _, member := range w.members {
		member.judge(ctx, view)
		standings = append(standings, member.last)
	}
	if slices.ContainsFunc(w.members, (*stackMember).isStarting) {
		for _, member := range w.members {
			member.forgive()
		}
	}
	stopping := 0
	for _, service := range w.removed {
		stopping += view.live(service.ID)
	}
	return combine(standings, stopping), nil
}

func (m *stackMember) judge(ctx context.Context, view stackView) {
	m.last.name = m.Wanted.Name
	service, found := view.services[m.ID]
	if !found {
		m.last.Verdict = rollout.Verdict{State: rollout.Failed, Cause: "someone else removed the service"}
		return
	}
	seen := observation{service: service, tasks: view.tasks[m.ID], nodes: view.nodes, containers: m.containers, now: wait.Now(ctx)}
	versions := service.Version.Index
	for _, task := range seen.tasks {
		versions += task.Version.Index
	}
	if m.last.State == rollout.Completed && versions == m.judged {
		return
	}
	m.remember(ctx, &seen)
	m.last.Verdict, m.judged = judge(m.goal, seen), versions
}

// forgive stops counting the exits so far. Swarm ignores depends_on, so a
// service may well exit again and again until the one that it needs is up.
func (m *stackMember) forgive() {
	for id, task := range m.failures {
		if task.Status.State != swarm.TaskStateRejected && !wasOver(m.goal, task) {
			m.goal.earlier[id], m.forgiven = task.Status.State, true
		}
	}
}

func (w *stackWatcher) logs(ctx context.Context, failed rollout.FailedTask) ([]string, error) {
	for _, member := range w.members {
		if _, found := member.failures[failed.ID]; found {
			return member.logs(ctx, failed)
		}
	}
	return nil, nil
}

// combine says how a stack stands. stopping counts the tasks of removed services that still run.
// Causes, failed tasks and events are those of the services that decide the outcome.
func combine(services []standing, stopping int) rollout.Verdict {
	var failed, pending []standing
	for _, service := range services {
		switch service.State {
		case rollout.Completed:
		case rollout.InProgress:
			pending = append(pending, service)
		default:
			failed = append(failed, service)
		}
	}
	verdict := rollout.Verdict{State: rollout.InProgress}
	verdict.Progress = fmt.Sprintf("%d/%d services ready", len(services)-len(failed)-len(pending), len(services))
	if len(pending) > 0 {
		verdict.Progress += " (" + enumerate(pending, func(s standing) string { return s.name + ": " + s.Progress }) + ")"
	}
	if stopping > 0 {
		verdict.Progress += fmt.Sprintf(", %d removed tasks stopping", stopping)
	}
	deciding := pending
	switch {
	case len(failed) > 0:
		verdict.State, deciding = failed[0].State, failed
	case len(pending)+stopping == 0:
		verdict.State, deciding = rollout.Completed, services
	}
	var explained []standing
	for _, service := range deciding {
		verdict.FailedTasks = append(verdict.FailedTasks, service.FailedTasks...)
		for _, event := range service.Events {
			when, what, _ := strings.Cut(event, " ")
			verdict.Events = append(verdict.Events, when+" "+service.name+": "+what)
		}
		if service.Cause != "" || len(failed) > 0 {
			explained = append(explained, service)
		}
	}
	slices.Sort(verdict.Events)
	verdict.Cause = enumerate(explained, func(s standing) string { return "service " + s.name + ": " + cmp.Or(s.Cause, s.Progress) })
	return verdict
}

func enumerate(services []standing, describe func(standing) string) string {
	var parts []string
	for _, service := range services[:min(len(services), maxNamed)] {
		parts = append(parts, describe(service))
	}
	if more := len(services) - maxNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}
