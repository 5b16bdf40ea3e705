"""A network's re-create that is killed after each of its writes, and then run again."""

import socket

import pytest

from ..bed import binaries
from ..resilience.proxy import proxy
from .test_engine_rules import pool, start

OLD = pool("10.77.0.0/24")
NEW = OLD | {"labels": {"new": "yes"}}
REFUSED = OLD | {"driver_options": {"com.docker.network.driver.mtu": "many"}}


@pytest.mark.parametrize("again", [NEW, OLD, REFUSED], ids=["new", "old", "refused"])
def test_the_rerun_connects_the_containers_again(run, swarm, ansible, again):
    def connect():
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(swarm.socket))
        return connection

    def recreate(at):
        between.arm(at, "kill")
        between.victim = binaries.start("docker_network", NEW | {"docker_host": f"tcp://{between.address}"}, ansible.env)
        return binaries.finish(between.victim)

    run("docker_network", **OLD)
    start(swarm, "box")
    endpoint = {"Aliases": ["db"], "IPAMConfig": {"IPv4Address": "10.77.0.9"}}
    swarm.call("POST", "/networks/lan/connect", {"Container": "box", "EndpointConfig": endpoint})
    with proxy(connect) as between:
        assert recreate(None)["changed"]
        for at in between.writes:
            run("docker_network", **OLD, labels={}, force=True)
            assert recreate(at) is None
            rerun = run("docker_network", **again)
            assert rerun.get("failed", False) == (again is REFUSED), rerun
            found = swarm.call("GET", "/containers/box/json")["NetworkSettings"]["Networks"]["lan"]
            assert (found["IPAddress"], "db" in found["Aliases"]) == ("10.77.0.9", True), (at, rerun)
            assert [item["Name"] for item in swarm.call("GET", "/networks") if item["Name"].startswith("lan")] == ["lan"]
