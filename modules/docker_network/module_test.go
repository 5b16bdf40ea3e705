package dockernetwork

import (
	"testing"

	"longshore.containers/moduleutil/ansible/docgen"
	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/docker/dockertest"
)

func TestDocs(t *testing.T) { docgen.Check[result](t, Module) }

const create = "POST /networks/create"

func TestOptionsThatTheTestEngineLacks(t *testing.T) {
	engine := dockertest.New(t, "1.48")
	engine.On("GET /networks", "200 []")
	engine.On(create, "201 {Id: n1}")
	engine.On("GET /networks/n1", "200 {Id: n1}")
	moduletest.Run(t, Module, engine.Args, `{name: net, enable_ipv4: false, ipam_driver: infoblox}`).WantChanged()
	engine.Sent(create)[0].Want("[EnableIPv4,IPAM.Driver]", "[false, infoblox]")

	moduletest.Run(t, Module, engine.Args, `{name: net, enable_ipv4: false, api_version: "1.47"}`).WantFailure("is 1.47", "1.48 to set enable_ipv4")
}

func TestEngineThatCannotSwitchIPv4OffHasIt(t *testing.T) {
	engine := dockertest.New(t, "1.47")
	engine.On("GET /networks", "200 [{Id: n1, Name: net}]")
	engine.On("GET /networks/n1", "200 {Id: n1, Name: net, Driver: bridge}")
	moduletest.Run(t, Module, engine.Args, `{name: net, enable_ipv4: true}`).WantOK()
}

func TestOldEngineTakesHostBits(t *testing.T) {
	engine := dockertest.New(t, "1.43")
	engine.On("GET /networks", "200 []")
	engine.On(create, "201 {Id: n1}")
	engine.On("GET /networks/n1", "200 {Id: n1}")
	moduletest.Run(t, Module, engine.Args, `{name: net, ipam_config: [{subnet: 10.0.0.1/24}]}`).WantChanged()
}

func TestRecreateKeepsTheMACAddressWhereTheEngineCan(t *testing.T) {
	const box = `{Id: c1, Names: [/box], NetworkSettings: {Networks: {net: {EndpointID: e1, MacAddress: "02:11:22:33:44:55"}}}}`
	engine := dockertest.New(t, "1.54")
	engine.On("GET /networks", "200 [{Id: n1, Name: net}]")
	engine.On("GET /networks/n1", "200 {Id: n1, Name: net, Driver: bridge}")
	engine.On("GET /containers/json", "200 ["+box+"]")
	engine.On("GET /containers/c1/json", "200 "+box)
	engine.On("POST /networks/n1/disconnect", "200 {}")
	engine.On("DELETE /networks/n1", "200 {}")
	engine.On(create, "201 {Id: note}", "201 {Id: n2}")
	engine.On("DELETE /networks/note", "200 {}")
	engine.On("GET /networks/n2", "200 {Id: n2}")
	engine.On("POST /networks/n2/connect", "200 {}")
	moduletest.Run(t, Module, engine.Args, `{name: net, force: true}`).WantChanged()
	engine.Sent("POST /networks/n2/connect")[0].Want("EndpointConfig.MacAddress", `"02:11:22:33:44:55"`)
}

func TestCreateWithLostReplyMakesOne(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /networks", "200 []", "200 [{Id: n1, Name: net}]")
	engine.On(create, dockertest.Drop)
	engine.On("GET /networks/n1", "200 {Id: n1}")
	moduletest.Run(t, Module, engine.Args, `{name: net}`).WantChanged().Want("network.Id", "n1")
	engine.WantCount(create, 1)
}

func TestNetworkThatSwarmCannotSetUp(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /networks", "200 []")
	engine.On(create, "201 {Id: n1}")
	engine.On("GET /networks/n1", `200 {Id: n1, Driver: ""}`)
	engine.On("DELETE /networks/n1", "200 {}")
	moduletest.Run(t, Module, engine.Args, `{name: net, driver: overlay}`).WantFailure("may overlap")
	engine.WantCount("DELETE /networks/n1", 1)
}

func TestNetworkThatSwarmIsStillSettingUpIsNotReplaced(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /networks", "200 [{Id: n1, Name: net}]")
	engine.On("GET /networks/n1", `200 {Id: n1, Name: net, Scope: swarm, Driver: ""}`, `200 {Id: n1, Name: net, Scope: swarm, Driver: overlay}`)
	moduletest.Run(t, Module, engine.Args, `{name: net, driver: overlay}`).WantOK().Want("network.Driver", "overlay")
}

func TestNewNetworkThatSomeoneRemovesIsPlannedAgain(t *testing.T) {
	engine := dockertest.New(t, "1.41")
	engine.On("GET /networks", "200 []", "200 [{Id: n2, Name: net}]")
	engine.On(create, "201 {Id: n1}")
	engine.On("GET /networks/n1", "404 not found")
	engine.On("GET /networks/n2", `200 {Id: n2, Name: net, Scope: swarm, Driver: overlay}`)
	moduletest.Run(t, Module, engine.Args, `{name: net, driver: overlay}`).WantChanged().Want("network.Id", "n2")
}

func TestOnlyAManagerIsToldThatItsNetworkingLostTheSwarm(t *testing.T) {
	const notManager = "503 This node is not a swarm manager."
	for _, test := range []struct{ refusal, swarm, advice string }{
		{"500 no VNI provided", "200 {ID: s1}", "restart Docker on this manager"},
		{notManager, "200 {ID: s1}", "restart Docker on this manager"},
		{notManager, notManager, "Run the task on a manager"},
	} {
		engine := dockertest.New(t, "1.45")
		engine.On("GET /networks", "200 []")
		engine.On("GET /swarm", test.swarm)
		engine.On(create, test.refusal)
		moduletest.Run(t, Module, engine.Args, `{name: net, driver: overlay}`).WantFailure(test.advice)
		engine.WantCount(create, 1)
	}
}

func TestBadPools(t *testing.T) {
	for pool, message := range map[string]string{
		`{subnet: 10.0.0.0}`:                       "not a valid CIDR",
		`{subnet: 10.0.0.0/24, gateway: 10.1.0.1}`: "invalid gateway 10.1.0.1: parent subnet 10.0.0.0/24 doesn't contain it",
	} {
		engine := dockertest.New(t, "1.41")
		engine.On("GET /networks", "200 []")
		moduletest.Run(t, Module, engine.Args, `{name: net, ipam_config: [`+pool+`]}`).WantFailure(message)
	}
}

func TestWhatTheTaskLeavesOutStays(t *testing.T) {
	engine := dockertest.New(t, "1.45")
	engine.On("GET /networks", "200 [{Id: n1, Name: net}]")
	engine.On("GET /networks/n1", `200 {Id: n1, Name: net, Driver: macvlan, Scope: local, Internal: true, Labels: {keep: x}, Options: {parent: eth1},
		IPAM: {Driver: default, Config: [{Subnet: 10.1.0.0/24, Gateway: 10.1.0.9}]}}`)
	moduletest.Run(t, Module, engine.Args, `{name: net}`).WantOK()

	engine.On("GET /containers/json", "200 []")
	engine.On(create, "201 {Id: note}", "201 {Id: n2}")
	engine.On("DELETE /networks/n1", "200 {}")
	engine.On("DELETE /networks/note", "200 {}")
	engine.On("GET /networks/n2", "200 {Id: n2}")
	moduletest.Run(t, Module, engine.Args, `{name: net, labels: {team: a}}`).WantChanged()
	engine.Sent(create)[1].Want("[Driver,Internal,Labels,Options,IPAM.Config]", `[macvlan, true, {keep: x, team: a}, {parent: eth1}, [{Subnet: 10.1.0.0/24, Gateway: 10.1.0.9}]]`)
	moduletest.Run(t, Module, engine.Args, `{name: net, connected: [gone]}`).WantFailure("container gone does not exist")
}
