package judge

import (
	"testing"
	"time"

	"github.com/docker/docker/api/types/swarm"
)

func TestHealth(t *testing.T) {
	const up1, up2, done1, done2 = "1 new running running", "2 new running running", "1 new complete shutdown", "2 new complete shutdown"
	port := spec(func(s *swarm.ServiceSpec) {
		s.EndpointSpec = &swarm.EndpointSpec{Ports: []swarm.PortConfig{{TargetPort: 80}}}
	})
	for name, c := range map[string]struct {
		tasks  []string
		tweaks []tweak
		want   bool
	}{
		"only just up":                {[]string{up1, up2}, []tweak{steady(0)}, true},
		"up between two crashes":      {[]string{"1 new failed shutdown", up1, up2}, []tweak{steady(time.Second)}, false},
		"work that is under way":      {[]string{done1, up2}, []tweak{once}, true},
		"work that has ended":         {[]string{done1, done2}, []tweak{once}, true},
		"a server that has ended":     {[]string{done1, done2}, []tweak{once, port}, false},
		"down, and left out of waits": {[]string{"1 new failed shutdown"}, []tweak{stated(Ignored)}, false},
	} {
		look := judged(c.tasks, append(c.tweaks, unchanged))
		if got := HealthOf(look.Goal, look.Observation); got.IsHealthy != c.want || (got.Cause == "") != c.want {
			t.Errorf("%s: healthy is %t, with the cause %q", name, got.IsHealthy, got.Cause)
		}
	}
}
