package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/rollout"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func template(image string) swarm.TaskSpec {
	return swarm.TaskSpec{ContainerSpec: &swarm.ContainerSpec{Image: image}}
}

// runsOf reads "slot image state desired-state", oldest first. The ids are t0, t1 and so on; slot 2 is on node n2.
func runsOf(lines ...string) (runs []Run) {
	for i, line := range lines {
		task := swarm.Task{ID: fmt.Sprint("t", i), Meta: swarm.Meta{CreatedAt: now.Add(time.Duration(i) * time.Millisecond)}}
		var image string
		if _, err := fmt.Sscan(line, &task.Slot, &image, &task.Status.State, &task.DesiredState); err != nil {
			panic(err)
		}
		task.Spec, task.NodeID, task.Status.Timestamp = template(image), fmt.Sprint("n", task.Slot), now
		switch task.Status.State {
		case swarm.TaskStateFailed:
			task.Status.ContainerStatus = &swarm.ContainerStatus{ContainerID: "c", ExitCode: 3}
		case swarm.TaskStateComplete:
			task.Status.ContainerStatus = &swarm.ContainerStatus{ContainerID: "c"}
		case swarm.TaskStateRejected:
			task.Status.Err = "failed to lookup digest: Canceled: context canceled"
		case swarm.TaskStatePending:
			task.Status.Err = "no suitable node (insufficient resources on 2 nodes)"
		}
		began := now.Add(-100 * time.Millisecond)
		runs = slices.Insert(runs, 0, Run{Task: task, Began: began, Up: now.Add(-swarmspec.DefaultMonitor), Answer: Alive})
	}
	return runs
}

type tweak func(*Goal, *Observation)

func steady(d time.Duration) tweak {
	return func(_ *Goal, o *Observation) {
		o.Steady = d
		for i := range o.Runs {
			o.Runs[i].Up = now.Add(-d)
		}
	}
}

func restart(condition swarm.RestartPolicyCondition, delay time.Duration, attempts uint64) tweak {
	policy := &swarm.RestartPolicy{Condition: condition, Delay: &delay, MaxAttempts: &attempts}
	return func(g *Goal, o *Observation) {
		g.Spec.TaskTemplate.RestartPolicy, o.Service.Spec.TaskTemplate.RestartPolicy = policy, policy
		for i := range o.Runs {
			o.Runs[i].Spec.RestartPolicy = policy
		}
	}
}

func lived(d time.Duration) tweak {
	return func(_ *Goal, o *Observation) {
		for i := range o.Runs {
			o.Runs[i].Began = now.Add(-d)
		}
	}
}

// expected is what [Expect] made of the record and the files.
func expected(k Kind) tweak { return func(g *Goal, _ *Observation) { g.Expected = k } }

func answered(a Answer) tweak {
	return func(_ *Goal, o *Observation) {
		for i := range o.Runs {
			o.Runs[i].Answer = a
		}
	}
}

func stated(k Kind) tweak {
	return spec(func(s *swarm.ServiceSpec) { s.Labels = map[string]string{KindLabel: string(k)} })
}

func update(state swarm.UpdateState) tweak {
	return func(_ *Goal, o *Observation) { o.Service.UpdateStatus = &swarm.UpdateStatus{State: state} }
}

func spec(change func(*swarm.ServiceSpec)) tweak {
	return func(g *Goal, o *Observation) { change(&g.Spec); change(&o.Service.Spec) }
}

func mode(m swarm.ServiceMode) tweak { return spec(func(s *swarm.ServiceSpec) { s.Mode = m }) }

func existed(_ *Goal, o *Observation) {
	for i, r := range o.Runs {
		o.Runs[i].Before = r.Status.State
	}
}

func unchanged(g *Goal, o *Observation) { existed(g, o); g.Action = swarmspec.Keep }

func justWritten(_ *Goal, o *Observation) { o.Service.UpdatedAt = now }

func rollingBack(g *Goal, _ *Observation) { g.RollingBack = true }

var (
	global        = mode(swarm.ServiceMode{Global: &swarm.GlobalService{}})
	once, nightly = restart("on-failure", time.Second, 0), restart("any", 24*time.Hour, 0)
)

// judged judges an update of two replicas to the image "new".
func judged(tasks []string, tweaks []tweak) Judgement {
	wanted := swarm.ServiceSpec{TaskTemplate: template("new"), Mode: swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: new(uint64(2))}}}
	ready := swarm.Node{Spec: swarm.NodeSpec{Availability: "active"}, Status: swarm.NodeStatus{State: "ready"}}
	g := Goal{Spec: wanted, Action: swarmspec.Update}
	seen := Observation{
		Service: swarm.Service{Spec: wanted, Meta: swarm.Meta{Version: swarm.Version{Index: 7}}},
		Runs:    runsOf(tasks...), Nodes: map[string]swarm.Node{"n1": ready, "n2": ready}, Now: now, Steady: time.Second,
	}
	for _, tweak := range tweaks {
		tweak(&g, &seen)
	}
	return Service(g, seen)
}

func TestJudge(t *testing.T) {
	const up1, up2, crash1 = "1 new running running", "2 new running running", "1 new failed shutdown"
	job := mode(swarm.ServiceMode{ReplicatedJob: &swarm.ReplicatedJob{TotalCompletions: new(uint64(2))}})
	reverted := func(_ *Goal, o *Observation) { o.Service.Spec.TaskTemplate = template("old") }
	secondDown := func(_ *Goal, o *Observation) { delete(o.Nodes, "n2") }
	secondLost := func(_ *Goal, o *Observation) {
		o.Nodes["n2"] = swarm.Node{Description: swarm.NodeDescription{Hostname: "two"}}
	}
	never := restart("none", time.Second, 0)
	const done1, done2 = "1 new complete shutdown", "2 new complete shutdown"
	const dropped1 = "1 new rejected shutdown"
	for name, c := range map[string]struct {
		tasks  []string
		tweaks []tweak
		want   rollout.State
		says   string // In the progress or the cause.
	}{
		"all running":           {[]string{up1, up2}, nil, rollout.Completed, "2/2 running"},
		"only just running":     {[]string{up1, up2}, []tweak{steady(0)}, rollout.InProgress, ""},
		"within the monitor":    {[]string{up1, up2}, []tweak{steady(4 * time.Second)}, rollout.InProgress, ""},
		"on another node":       {[]string{up1, up2}, []tweak{answered(Elsewhere)}, rollout.InProgress, ""},
		"its container is gone": {[]string{up1, up2}, []tweak{answered(Gone)}, rollout.InProgress, ""},
		"the engine not asked":  {[]string{up1, up2}, []tweak{answered("")}, rollout.InProgress, ""},
		"no address":            {[]string{up1, "2 new new running"}, []tweak{steady(placementTimeout)}, rollout.Failed, "none left"},
		"one starting":          {[]string{up1, "2 new starting running"}, nil, rollout.InProgress, "1/2 running, 1 starting"},
		"no tasks yet":          {nil, nil, rollout.InProgress, "0/2 running"},
		"old tasks only":        {[]string{"1 old running running", "2 old running running"}, nil, rollout.InProgress, "2 old"},
		"old task stopping":     {[]string{"2 old running shutdown", up1, up2}, nil, rollout.InProgress, "1 old"},
		"old task's node down":  {[]string{"2 old running shutdown", up1, up2}, []tweak{secondDown}, rollout.Completed, ""},
		"too many":              {[]string{up1, up2, "3 new running running"}, nil, rollout.InProgress, "3/2"},
		"Swarm still watches":   {[]string{up1, up2}, []tweak{update("updating")}, rollout.InProgress, ""},
		"stale service":         {[]string{up1, up2}, []tweak{func(g *Goal, _ *Observation) { g.After = 7 }}, rollout.InProgress, "not visible"},
		"ports changed":         {[]string{up1, up2}, []tweak{existed, func(g *Goal, _ *Observation) { g.ReplacesAll = true }}, rollout.InProgress, "2 old"},
		"predecessor runs":      {[]string{up1, up2}, []tweak{func(_ *Goal, o *Observation) { o.Lingering = 1 }}, rollout.InProgress, "1 old"},
		"zero replicas":         {nil, []tweak{steady(0), mode(swarm.ServiceMode{Replicated: &swarm.ReplicatedService{Replicas: new(uint64)}})}, rollout.Completed, "0/0"},
		"monitor not over":      {[]string{up1, up2}, []tweak{spec(func(s *swarm.ServiceSpec) { s.UpdateConfig = &swarm.UpdateConfig{Monitor: time.Minute} })}, rollout.InProgress, ""},

		"unchanged and running":    {[]string{up1, up2}, []tweak{unchanged}, rollout.Completed, ""},
		"unchanged, once paused":   {[]string{up1, up2}, []tweak{unchanged, update("paused")}, rollout.Completed, ""},
		"unchanged, once reverted": {[]string{up1, up2}, []tweak{unchanged, update("rollback_completed")}, rollout.Completed, ""},
		"unchanged and stuck":      {[]string{crash1, "1 new ready ready", "2 old running running"}, []tweak{unchanged, update("paused")}, rollout.Failed, "exit code 3; Swarm paused"},
		"old failures":             {[]string{crash1, crash1, crash1, "1 new ready ready", up2}, []tweak{unchanged}, rollout.InProgress, "exit code 3"},

		"up just after a failure":          {[]string{crash1, up1, up2}, []tweak{steady(time.Second)}, rollout.InProgress, ""},
		"up long after a failure":          {[]string{crash1, up1, up2}, []tweak{steady(5 * time.Second)}, rollout.Completed, ""},
		"fails again and again":            {[]string{crash1, crash1, crash1, up1, up2}, []tweak{steady(time.Second)}, rollout.Failed, "exit code 3; it failed 3 times"},
		"failures spread over slots":       {[]string{crash1, crash1, "2 new failed shutdown", "1 new ready ready", up2}, nil, rollout.InProgress, ""},
		"restart not decided yet":          {[]string{"1 new failed running", up2}, nil, rollout.InProgress, ""},
		"not restarted":                    {[]string{crash1, up2}, nil, rollout.Failed, "does not restart"},
		"paused":                           {[]string{crash1, up1, up2}, []tweak{update("paused")}, rollout.Failed, "Swarm paused"},
		"rolled back":                      {[]string{crash1, "1 old running running", "2 old running running"}, []tweak{reverted, update("rollback_completed")}, rollout.RolledBack, "exit code 3"},
		"rolled back, and called complete": {[]string{crash1, "1 old running running", "2 old running running"}, []tweak{reverted, update("completed")}, rollout.RolledBack, "exit code 3"},
		"the way back undone":              {[]string{"1 old failed shutdown"}, []tweak{rollingBack, reverted, update("rollback_started")}, rollout.InProgress, ""},
		"the way back undone by hand":      {nil, []tweak{rollingBack, reverted, update("rollback_started"), func(g *Goal, o *Observation) { o.Service.PreviousSpec = &g.Spec }}, rollout.RolledBack, ""},
		"overtaken":                        {[]string{up1, up2}, []tweak{reverted}, rollout.Failed, "someone else"},
		"our rollback runs":                {[]string{up1, up2}, []tweak{rollingBack, update("rollback_started")}, rollout.InProgress, ""},
		"Swarm never ends it":              {[]string{up1, up2}, []tweak{rollingBack, update("rollback_started"), steady(time.Minute)}, rollout.Completed, ""},
		"our rollback ends":                {[]string{up1, up2}, []tweak{rollingBack, update("rollback_completed")}, rollout.Completed, ""},
		"paused for what we undo":          {[]string{"1 undone failed shutdown", "1 undone ready ready", up2}, []tweak{rollingBack, update("rollback_paused")}, rollout.InProgress, "1 old"},
		"our rollback fails":               {[]string{crash1, up1, up2}, []tweak{rollingBack, update("rollback_paused")}, rollout.Failed, ""},

		"the engine drops starts":   {[]string{dropped1, dropped1, dropped1, "1 new ready ready", up2}, nil, rollout.InProgress, ""},
		"a crash, then a drop":      {[]string{crash1, dropped1, up2}, nil, rollout.Failed, "exit code 3"},
		"paused for a drop":         {[]string{dropped1, up1, "2 old running running"}, []tweak{update("paused")}, rollout.InProgress, ""},
		"paused for a crash too":    {[]string{dropped1, crash1, up1, "2 old running running"}, []tweak{update("paused")}, rollout.Failed, "exit code 3"},
		"dropped and not restarted": {[]string{dropped1, up2}, nil, rollout.Failed, "context canceled"},

		"must outlive a slow crash": {[]string{crash1, up1, up2}, []tweak{unchanged, lived(9 * time.Second), steady(10 * time.Second)}, rollout.InProgress, ""},
		"has outlived it":           {[]string{crash1, up1, up2}, []tweak{unchanged, lived(9 * time.Second), steady(14 * time.Second)}, rollout.Completed, ""},
		"within max_attempts":       {[]string{crash1, crash1, crash1, up1, up2}, []tweak{steady(time.Second), restart("any", time.Second, 5)}, rollout.InProgress, ""},
		"within the failure ratio":  {[]string{crash1, crash1, crash1, up1, up2}, []tweak{steady(time.Second), spec(func(s *swarm.ServiceSpec) { s.UpdateConfig = &swarm.UpdateConfig{MaxFailureRatio: 0.5} })}, rollout.InProgress, ""},

		"a server exits with 0":                  {[]string{done1, done1, done1, up2}, nil, rollout.Failed, "exit code 0"},
		"one-shot":                               {[]string{done1, done2}, []tweak{once}, rollout.Completed, "2/2 completed"},
		"one-shot, one to go":                    {[]string{done1, up2}, []tweak{once}, rollout.InProgress, "1/2 completed, 1 running"},
		"one-shot pauses its update":             {[]string{"1 old complete shutdown", done1, done2}, []tweak{once, update("paused")}, rollout.Completed, ""},
		"one-shot, done before the last version": {[]string{done1, done2, "1 old complete shutdown", "2 old complete shutdown"}, []tweak{once}, rollout.InProgress, ""},
		"replaced a running server":              {[]string{"1 old shutdown shutdown", done1, done2}, []tweak{once, expected(LongRunning)}, rollout.Failed, "exit code 0"},
		"periodic, with its first run forgotten": {[]string{"1 older shutdown shutdown", "1 old complete shutdown", done1, done2, "1 new ready ready", "2 new ready ready"}, []tweak{nightly}, rollout.Completed, ""},
		"follows work, and runs on":              {[]string{"1 old complete shutdown", up1, up2}, []tweak{once, expected(OneShot), steady(20 * time.Minute)}, rollout.InProgress, ""},
		"its work is on record":                  {nil, []tweak{once, func(g *Goal, _ *Observation) { g.HasSucceeded = true }}, rollout.Completed, ""},
		"stated one-shot":                        {[]string{"1 old shutdown shutdown", done1, done2}, []tweak{once, stated(OneShot)}, rollout.Completed, ""},
		"stated long-running":                    {[]string{done1, done2}, []tweak{once, stated(LongRunning)}, rollout.Failed, "exit code 0"},
		"ignored":                                {[]string{crash1}, []tweak{stated(Ignored)}, rollout.Completed, ""},
		"periodic":                               {[]string{done1, done2, "1 new ready ready", "2 new ready ready"}, []tweak{nightly}, rollout.Completed, ""},
		"periodic fails":                         {[]string{crash1, "1 new ready ready"}, []tweak{nightly}, rollout.Failed, "again only after 24h"},

		"work goes with its node":      {[]string{done1, "2 new running shutdown"}, []tweak{never, secondLost}, rollout.Failed, "node two is down; the command may have done"},
		"a server is stopped for good": {[]string{up1, "2 new shutdown shutdown"}, []tweak{never}, rollout.Failed, "drained or down; Swarm does not restart it"},
		"stopped, and to be restarted": {[]string{up1, "2 new shutdown shutdown"}, nil, rollout.InProgress, ""},
		"stopped within an update":     {[]string{up1, "2 new shutdown shutdown"}, []tweak{never, update("updating")}, rollout.InProgress, ""},
		"scaled away":                  {[]string{up1, up2, "3 new shutdown remove"}, []tweak{never}, rollout.Completed, ""},

		"no room yet":        {[]string{up1, "2 new pending running"}, nil, rollout.InProgress, "no node fits"},
		"no room":            {[]string{up1, "2 new pending running"}, []tweak{steady(placementTimeout)}, rollout.Failed, "no node fits: insufficient resources on 2 nodes"},
		"room is being made": {[]string{"2 old running shutdown", up1, "2 new pending running"}, []tweak{steady(placementTimeout)}, rollout.InProgress, ""},

		"global":                             {[]string{up1}, []tweak{global}, rollout.Completed, "1/1"},
		"global, not begun":                  {nil, []tweak{global}, rollout.InProgress, ""},
		"global, no node":                    {nil, []tweak{global, steady(placementTimeout)}, rollout.Failed, "no node fits"},
		"global, one old":                    {[]string{up1, "2 old running running"}, []tweak{global}, rollout.InProgress, "1/2"},
		"global, one dead":                   {[]string{crash1, up2}, []tweak{global}, rollout.Failed, "does not restart"},
		"global work, resumed":               {[]string{"2 old complete shutdown", done1}, []tweak{global, once, justWritten}, rollout.InProgress, "1/2 completed"},
		"global work, a node no longer fits": {[]string{"2 old complete shutdown", done1}, []tweak{global, once}, rollout.Completed, "1/1 completed"},
		"global, a node left":                {[]string{"2 new failed shutdown", up1}, []tweak{global, secondDown, steady(placementTimeout)}, rollout.Completed, "1/1"},

		"job running":   {[]string{"0 new complete complete", "1 new running complete"}, []tweak{job}, rollout.InProgress, "1/2 completed, 1 running"},
		"job completed": {[]string{"0 new complete complete", crash1, "1 new complete complete"}, []tweak{job, steady(0)}, rollout.Completed, "2/2 completed"},
		"job's last run": {[]string{"0 new complete complete", "1 new complete complete"}, []tweak{job, func(_ *Goal, o *Observation) {
			o.Service.JobStatus = &swarm.JobStatus{JobIteration: swarm.Version{Index: 1}}
			o.Runs[0].JobIteration, o.Runs[1].JobIteration = &swarm.Version{}, &swarm.Version{}
		}}, rollout.InProgress, "0/2 completed"},
	} {
		t.Run(name, func(t *testing.T) {
			got := judged(c.tasks, c.tweaks)
			if got.State != c.want || !strings.Contains(got.Progress+" | "+got.Cause, c.says) {
				t.Errorf("got %s (%s | %s), want %s with %q", got.State, got.Progress, got.Cause, c.want, c.says)
			}
		})
	}
}

func TestDescribe(t *testing.T) {
	exited := func(code int) *swarm.ContainerStatus { return &swarm.ContainerStatus{ContainerID: "c", ExitCode: code} }
	for _, c := range []struct {
		status swarm.TaskStatus
		state  *Inspection
		want   string
	}{
		{swarm.TaskStatus{Err: "No such image: app:1@sha256:0"}, nil, "the image app:1 cannot be pulled"},
		{swarm.TaskStatus{Err: "task: non-zero exit (3)", ContainerStatus: exited(3)}, nil, "exit code 3"},
		{swarm.TaskStatus{Err: "task: non-zero exit (137)", ContainerStatus: exited(137)}, &Inspection{State: container.State{OOMKilled: true}}, "ran out of memory"},
		{swarm.TaskStatus{Err: "task: non-zero exit (137)", ContainerStatus: exited(137)}, nil, "most likely for running out of memory"},
		{swarm.TaskStatus{Err: "task: non-zero exit (137): dockerexec: unhealthy container", ContainerStatus: exited(137)}, nil, "the health check fails"},
		{swarm.TaskStatus{Err: "invalid mount config"}, nil, "cannot start: invalid mount config"},
	} {
		if got := (Run{Task: swarm.Task{Spec: template("app:1@sha256:0"), Status: c.status}, Container: c.state}).describe().Reason; !strings.Contains(got, c.want) {
			t.Errorf("%q is described as %q, want %q", c.status.Err, got, c.want)
		}
	}
}
