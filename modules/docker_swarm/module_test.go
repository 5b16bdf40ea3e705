package dockerswarm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

type reply struct {
	status int
	body   string
}

func ok(body string) reply { return reply{http.StatusOK, body} }

func unavailable(message string) reply {
	return reply{http.StatusServiceUnavailable, fmt.Sprintf(`{"message": %q}`, message)}
}

func local(state string) reply { return ok(`{"Swarm": {"LocalNodeState": "` + state + `"}}`) }

var manager = ok(`{"Swarm": {"LocalNodeState": "active", "ControlAvailable": true}}`)

// script maps "GET /info" to its replies, of which the last repeats. Any other request fails the test.
type script map[string][]reply

// serve returns the argument that points a module at the script.
func (s script) serve(t *testing.T) string {
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Api-Version", "1.41")
		call := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/v1.41")
		if len(s[call]) == 0 {
			if call != "GET /_ping" {
				t.Errorf("unexpected %s", call)
			}
			return
		}
		w.WriteHeader(s[call][0].status)
		fmt.Fprint(w, s[call][0].body)
		if len(s[call]) > 1 {
			s[call] = s[call][1:]
		}
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf(`{docker_host: %q}`, server.URL)
}

const join = `{state: join, remote_addrs: [a], join_token: SWMTKN-1-x}`

func TestAJoinThatGoesOnInTheBackgroundIsNoSuccess(t *testing.T) {
	engine := script{
		"GET /info":        {local("inactive"), local("pending")},
		"POST /swarm/join": {unavailable("The attempt to join the swarm will continue in the background."), ok("")},
	}.serve(t)
	moduletest.Run(t, Module, engine, join).WantFailure("joining the swarm at a", "background").Want("changed", `true`)
	moduletest.Run(t, Module, engine, join).WantFailure("still trying to reach its swarm")
}

func TestABrokenMemberIsNotTakenForJoined(t *testing.T) {
	engine := script{"GET /info": {ok(`{"Swarm": {"LocalNodeState": "error", "Error": "certificate expired"}}`)}}.serve(t)
	moduletest.Run(t, Module, engine, join).WantFailure("certificate expired", "state=absent")
}

func TestALockedManagerIsLeftAlone(t *testing.T) {
	engine := script{"GET /info": {local("locked")}, "GET /swarm": {unavailable("Swarm is encrypted and needs to be unlocked")}}.serve(t)
	moduletest.Run(t, Module, engine).WantFailure("needs to be unlocked")
	moduletest.Run(t, Module, engine, `{force: true}`).WantFailure("autolock_managers")
	moduletest.Run(t, Module, engine, `{state: absent}`).WantFailure("locked manager")
	moduletest.Run(t, Module, engine, join).WantOK()
}

func TestAManagerWithoutAQuorumDoesNotLeave(t *testing.T) {
	engine := script{"GET /info": {manager}, "GET /nodes": {unavailable("The swarm does not have a leader")}}.serve(t)
	moduletest.Run(t, Module, engine, `{state: absent}`).WantFailure("refusing to leave", "does not have a leader")
}

func TestANodeThatStaysUpIsNotRemoved(t *testing.T) {
	const node = `{"ID": "n1", "Spec": {"Role": "worker"}, "Status": {"State": "ready"}}`
	engine := script{"GET /nodes": {ok("[" + node + "]")}, "GET /nodes/n1": {ok(node)}}.serve(t)
	result := moduletest.Run(t, Module, engine, `{state: remove, node_id: n1}`).WantFailure("it is not down")
	result.Want("actions", `[]`)
	if result.Waited != 40*time.Second {
		t.Errorf("waited %s", result.Waited)
	}
}

func swarmWith(token string) reply {
	return ok(fmt.Sprintf(`{"ID": "s1", "JoinTokens": {"Worker": %q}}`, token))
}

func TestATokenIsRotatedOnceWhenTheReplyIsLost(t *testing.T) {
	engine := script{
		"GET /info":          {manager},
		"GET /swarm":         {swarmWith("old"), swarmWith("new")},
		"POST /swarm/update": {unavailable("gateway gave up"), {http.StatusBadRequest, "sent twice"}},
	}.serve(t)
	moduletest.Run(t, Module, engine, `{rotate_worker_token: true}`).WantChanged().Want("swarm_facts.JoinTokens.Worker", `new`)
}

func TestTheEnginesMessageLosesItsTokens(t *testing.T) {
	engine := script{
		"GET /info":          {manager},
		"GET /swarm":         {swarmWith("SWMTKN-1-abc")},
		"POST /swarm/update": {{http.StatusBadRequest, "cannot keep SWMTKN-1-abc"}},
	}.serve(t)
	moduletest.Run(t, Module, engine, `{election_tick: 5}`).WantFailure("updating swarm s1: cannot keep ********")
}

func TestARootRotationThatStallsWarns(t *testing.T) {
	engine := script{
		"GET /info":          {manager},
		"GET /swarm":         {swarmWith("old"), ok(`{"RootRotationInProgress": true, "Spec": {"CAConfig": {"ForceRotate": 1}}}`)},
		"POST /swarm/update": {ok("")},
	}.serve(t)
	result := moduletest.Run(t, Module, engine, `{ca_force_rotate: 1}`).WantChanged()
	if !strings.Contains(result.Get("warnings.0").String(), "new root certificate") {
		t.Errorf("warnings: %s", result.Get("warnings"))
	}
}

func TestAHeartbeatMeantInSecondsWarns(t *testing.T) {
	engine := script{"GET /info": {local("inactive")}}.serve(t)
	moduletest.Run(t, Module, engine, `{dispatcher_heartbeat_period: 5}`, moduletest.CheckMode).WantChanged().
		Want("warnings", `["dispatcher_heartbeat_period is in nanoseconds; at 5ns, nodes will be taken for down"]`)
}

func TestAJoinRefusesLabels(t *testing.T) {
	moduletest.Run(t, Module, script{}.serve(t), join, `{labels: {disk: ssd}}`).WantFailure("labels", "docker_node")
}

func TestCheckModePredictsTheOriginalsAction(t *testing.T) {
	engine := script{"GET /info": {local("inactive")}}.serve(t)
	moduletest.Run(t, Module, engine, moduletest.CheckMode).WantChanged().Want("actions", `["New Swarm cluster created: "]`)
}
