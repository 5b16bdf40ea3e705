package ecsservice

// A model of the ECS scheduler for one service, in steps of a second. It shares no code with the judge.
// Each rule names its source: SDK (a doc comment in service/ecs/types), Guide (a page of the
// ECS Developer Guide), Reported (by users of ECS), or Assumed.

import (
	"fmt"
	"slices"
)

type scheduler struct {
	now, desired, serial int
	config               simConfig
	deployments          []*simDeployment // The primary one is first.
	live, stopped        []*simTask
	lastCompleted        *simDeployment
	events               []any
	history              []*simDeployment
	lastRepeated         string
	// drain is how long a task takes to stop. Assumed.
	drain int
	// reusesID is whether ECS's own rollback revives the old deployment. The documents do not say.
	reusesID bool
	// The record, which the module cannot see. Each is a time, or 0.
	steadySince, lastSteady, lastTrouble, gaveUp int
}

func (s *scheduler) say(format string, args ...any) {
	s.serial++
	entry := map[string]any{"id": fmt.Sprint(s.serial), "createdAt": s.now, "message": "(service web) " + fmt.Sprintf(format, args...)}
	s.events = append([]any{entry}, s.events[:min(len(s.events), 99)]...) // Guide, "Service event messages": the latest 100.
}

// sayOnce follows Guide, "Service event messages": a repeated event is left out.
func (s *scheduler) sayOnce(format string, args ...any) {
	if key := s.deployments[0].id + fmt.Sprintf(format, args...); key != s.lastRepeated {
		s.lastRepeated = key
		s.say(format, args...)
	}
}

// defers follows SDK DeploymentEarlySuccessCriteria: under DEFERRED, success comes before the old tasks go.
func (s *scheduler) defers(d *simDeployment) bool {
	early := s.config.EarlySuccessCriteria
	return early.Enable && early.SourceServiceRevisionCleanup == "DEFERRED" && !d.isRollback
}

// isHeld reports whether the primary deployment has done all that it can, and only protected tasks are left of others.
func (s *scheduler) isHeld() bool {
	d := s.deployments[0]
	others := s.count(func(t *simTask) bool { return t.of != d && t.lastStatus() == "RUNNING" })
	protected := s.count(func(t *simTask) bool { return t.of != d && t.isProtected && t.stopping == 0 })
	return d.state == "IN_PROGRESS" && protected > 0 && others == protected && s.healthyIn(d) == s.desired && s.hasBaked(d)
}

// deploy starts a deployment. SDK Deployment: it begins IN_PROGRESS, and the most recent is PRIMARY.
func (s *scheduler) deploy(revision *simRevision) *simDeployment {
	s.serial++
	d := &simDeployment{
		id: fmt.Sprint("ecs-svc/", s.serial), state: "IN_PROGRESS", revision: revision,
		created: s.now, updated: s.now, nextLaunch: s.now + 2, status: "IN_PROGRESS", source: s.lastCompleted,
	}
	if len(s.deployments) > 0 && s.deployments[0].status == "IN_PROGRESS" { // SDK ServiceDeployment.Status: a new one stops it.
		s.deployments[0].status = "STOPPED"
	}
	s.history = append(s.history, d)
	d.reason = "ECS deployment " + d.id + " in progress."
	s.deployments = append([]*simDeployment{d}, s.deployments...)
	s.steadySince = 0
	return d
}

func (s *scheduler) count(keep func(*simTask) bool) (n int) {
	for _, task := range s.live {
		if keep(task) {
			n++
		}
	}
	return n
}

func (s *scheduler) healthyIn(d *simDeployment) int {
	return s.count(func(t *simTask) bool { return t.of == d && t.healthy && t.stopping == 0 })
}

func (s *scheduler) advanceTo(then int) {
	for s.now < then {
		s.now++
		if len(s.deployments) == 0 {
			continue
		}
		for _, task := range s.live {
			s.age(task)
		}
		s.live = slices.DeleteFunc(s.live, func(t *simTask) bool { return t.stoppedAt != 0 })
		s.guard(s.deployments[0])
		s.retire(s.deployments[0])
		s.launch(s.deployments[0])
		s.settle(s.deployments[0])
	}
}

// age follows Guide, "Task lifecycle" and "Stopped tasks error codes".
func (s *scheduler) age(t *simTask) {
	app := t.of.revision.app
	up := s.now - t.started
	switch {
	case t.stopping != 0:
		if s.now >= t.stopping+s.drain {
			t.stoppedAt = s.now
			s.stopped = append(s.stopped, t)
		}
	case t.started == 0 && s.now < t.created+app.Pull:
	case t.does == isUnpullable:
		s.fail(t, "TaskFailedToStart", "CannotPullContainerError: pull image manifest has been retried 1 time(s): not found", nil)
	case t.started == 0:
		t.started = s.now
	case t.does == exitsAtOnce && up >= 2, t.does == crashesLater && up >= app.Warmup+app.Lifetime:
		s.fail(t, "EssentialContainerExited", "Essential container in task exited", &app.ExitCode)
	case t.does == neverHealthy && up >= app.Warmup+40:
		s.say("(task %d) failed container health checks.", t.id)
		s.fail(t, "ServiceSchedulerInitiated", "Task failed container health checks", new(0))
	case t.does != neverHealthy && !t.healthy && up >= app.Warmup:
		t.healthy = true
		if orDefault(s.config.DeploymentCircuitBreaker.ResetOnHealthyTask, true) { // SDK DeploymentCircuitBreaker.
			t.of.failures = 0
		}
	}
}

func (s *scheduler) fail(t *simTask, code, reason string, exitCode *int) {
	t.stopping, t.stopCode, t.reason, t.exitCode = s.now, code, reason, exitCode
	t.of.failures++              // SDK Deployment.FailedTasks. Assumed: an exit counts too.
	t.of.nextLaunch = s.now + 10 // Guide, "Service throttle logic"; the length is assumed.
	s.lastTrouble = s.now
}

// guard fails a deployment that is under way. Assumed: ECS does not fail its own rollback.
func (s *scheduler) guard(d *simDeployment) {
	if d.state != "IN_PROGRESS" || d.isRollback {
		return
	}
	limit, does := s.config.DeploymentCircuitBreaker, d.revision.app.Does
	isUp := d.scaledUp != 0 && s.now >= d.scaledUp+15
	switch {
	case limit.Enable && d.failures >= s.config.threshold(s.desired): // SDK DeploymentCircuitBreaker.
		s.giveUp(d, "ECS deployment circuit breaker: tasks failed to start.", limit.Rollback)
	case isUp && does == firesAlarm && s.config.Alarms.Enable: // SDK DeploymentAlarms.
		s.giveUp(d, "ECS deployment failed: alarm detected.", s.config.Alarms.Rollback)
	case isUp && does == failsHook && len(s.config.LifecycleHooks) > 0: // Guide, "Lifecycle hooks": FAILED rolls back.
		s.giveUp(d, "ECS deployment failed: a lifecycle hook failed.", true)
	}
}

// giveUp follows SDK DeploymentCircuitBreaker.Rollback: back to the last deployment that completed.
// Assumed: deploymentConfiguration stays as it is.
func (s *scheduler) giveUp(d *simDeployment, reason string, rollback bool) {
	s.gaveUp, s.lastTrouble = s.now, s.now
	s.rollBack(d, reason, rollback)
}

// rollBack also follows Guide, "Stopping service deployments": the entry in the history is that of the deployment which is undone.
func (s *scheduler) rollBack(d *simDeployment, reason string, rollback bool) {
	d.state, d.reason, d.updated, d.status = "FAILED", reason, s.now, "STOPPED"
	s.say("(deployment %s) deployment failed: %s", d.id, reason)
	if !rollback || s.lastCompleted == nil {
		return
	}
	back := s.lastCompleted
	if s.reusesID {
		s.deployments = append([]*simDeployment{back}, slices.DeleteFunc(s.deployments, func(o *simDeployment) bool { return o == back })...)
	} else {
		back = s.deploy(back.revision)
		s.history = s.history[:len(s.history)-1]
	}
	d.status = "ROLLBACK_SUCCESSFUL"
	back.state, back.isRollback, back.scaledUp, back.updated = "IN_PROGRESS", true, 0, s.now
	back.reason = "ECS deployment circuit breaker: rolling back to deploymentId " + s.lastCompleted.id + "." // Reported.
	s.say("rolling back to deployment %s.", s.lastCompleted.id)
}

// hold is how long a deployment stays IN_PROGRESS at full count. Assumed: a hook takes 20 seconds, and
// a rolling update with alarms bakes for 2 minutes (Guide, "CloudWatch alarms": ECS works the time out).
func (s *scheduler) hold(d *simDeployment) int {
	switch {
	case d.isRollback:
		return 0
	case s.config.Strategy != "ROLLING":
		return s.config.planned() + 20*len(s.config.LifecycleHooks)
	case s.config.Alarms.Enable:
		return 120
	}
	return 0
}

func (s *scheduler) hasBaked(d *simDeployment) bool {
	return d.scaledUp != 0 && s.now >= d.scaledUp+s.hold(d)
}

// retire stops old and surplus tasks. SDK DeploymentConfiguration.MinimumHealthyPercent: rounded up.
// SDK ServiceDeployment.LifecycleStage: under the other strategies, blue runs until the bake is over.
func (s *scheduler) retire(d *simDeployment) {
	for _, t := range slices.Backward(s.live) {
		if t.stopping != 0 || d.state == "FAILED" {
			continue
		}
		var goes bool
		switch {
		case t.of == d:
			goes = s.count(func(o *simTask) bool { return o.of == d && o.stopping == 0 }) > s.desired
		case !t.healthy:
			goes = true
		case s.defers(d) && s.healthyIn(d) == s.desired: // Assumed: until then they make room as usual, and the rest go after half an hour.
			goes = d.state == "COMPLETED" && s.now > d.updated+1800
		case s.config.Strategy == "ROLLING":
			goes = s.count(func(o *simTask) bool { return o.healthy && o.stopping == 0 }) > percentUp(s.desired, s.config.MinimumHealthyPercent)
		default:
			goes = s.hasBaked(d)
		}
		if goes && t.isProtected { // Guide, "Task scale-in protection", and "Service event messages".
			s.sayOnce("was unable to scale in due to (reason %d tasks under protection).", s.count(func(o *simTask) bool { return o.isProtected && o.stopping == 0 }))
		} else if goes {
			t.stopping, t.stopCode, t.reason = s.now, "ServiceSchedulerInitiated", "Scaling activity initiated by (deployment "+t.of.id+")"
			if t.started != 0 {
				t.exitCode = new(143)
			}
			s.say("has stopped 1 running tasks: (task %d).", t.id)
		}
	}
}

// launch follows SDK DeploymentConfiguration.MaximumPercent (rounded down) and Deployment.RolloutState (FAILED launches nothing).
func (s *scheduler) launch(d *simDeployment) {
	app := d.revision.app
	for d.state != "FAILED" && s.now >= d.nextLaunch && s.count(func(t *simTask) bool { return t.of == d && t.stopping == 0 }) < s.desired {
		if s.config.Strategy == "ROLLING" && len(s.live) >= s.desired*s.config.MaximumPercent/100 {
			return
		}
		if app.Does == hasNoRoom {
			d.failures++ // SDK Deployment.FailedTasks: a task that cannot be launched.
			d.nextLaunch, s.lastTrouble = s.now+60, s.now
			if d.complainedAbout != s.desired { // Guide, "Service event messages": a repeated event is left out.
				s.say("was unable to place a task because no container instance met all of its requirements.")
			}
			d.complainedAbout = s.desired
			return
		}
		if app.Does == awaitsRoom && s.now < d.created+app.Lifetime { // Reported: Fargate's words, and ECS tries again.
			d.nextLaunch = s.now + 30
			s.sayOnce("was unable to place a task. Reason: Capacity is unavailable at this time.")
			return
		}
		s.serial++
		d.launches++
		t := &simTask{id: s.serial, of: d, does: app.Does, created: s.now}
		if app.Does == isFlaky && d.launches <= app.Flakes || app.Does == isPatchy && d.launches%3 == 0 {
			t.does = exitsAtOnce
		}
		s.live = append(s.live, t)
		s.say("has started 1 tasks: (task %d).", t.id)
	}
}

// settle follows SDK Deployment: a deployment is listed while it has tasks, and COMPLETED at the steady state.
// Assumed: it stays COMPLETED through later scaling and crashes.
func (s *scheduler) settle(d *simDeployment) {
	s.deployments = slices.DeleteFunc(s.deployments, func(o *simDeployment) bool {
		return o != d && s.count(func(t *simTask) bool { return t.of == o }) == 0
	})
	isFull := s.healthyIn(d) == s.desired
	if isFull && d.scaledUp == 0 {
		d.scaledUp = s.now
	}
	if !isFull || len(s.deployments) > 1 && !s.defers(d) || d.state == "FAILED" || d.state == "IN_PROGRESS" && !s.hasBaked(d) {
		s.steadySince = 0
		return
	}
	if d.state == "IN_PROGRESS" {
		d.state, d.reason, d.updated = "COMPLETED", "ECS deployment "+d.id+" completed.", s.now
		s.lastCompleted, d.status = d, "SUCCESSFUL"
		s.say("(deployment %s) deployment completed.", d.id)
	}
	if s.steadySince == 0 {
		s.steadySince = s.now
		s.say("has reached a steady state.")
	}
	s.lastSteady = s.now
}
