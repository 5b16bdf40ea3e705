import json
import re

import pytest

from ..bed import binaries, cluster, docker
from ..bed.host import ROOT, need_programs

PLAYBOOKS = sorted(ROOT.glob("tests/swarm/cluster/*.yml"))
EXAMPLE = ROOT / "docs/examples/swarm_cluster.yml"


@pytest.fixture
def engines(ansible):
    """Three engines in no swarm, with `ansible` pointed at node1. A forced recovery can spoil one for the next test."""
    with cluster.cluster() as started:
        ansible.env |= started["node1"].env
        yield started


@pytest.mark.parametrize("playbook", PLAYBOOKS, ids=lambda path: f"cluster/{path.stem}")
def test_playbook(ansible, engines, playbook):
    need_programs(openssl="openssl")
    known = {name: {"host": engine.host, "folder": str(engine.folder)} for name, engine in engines.items()}
    ansible.playbook(playbook, "-e", json.dumps(known | {"scratch": str(ansible.folder)})).check()


def test_a_drain_does_not_wait_for_a_node_that_is_down(ansible, engines):
    manager, worker = engines["node1"], engines["node2"]
    often = {"Dispatcher": {"HeartbeatPeriod": 10**9}}
    manager.call("POST", "/swarm/init", {"ListenAddr": "0.0.0.0:2377", "AdvertiseAddr": cluster.ADDRESSES["node1"], "Spec": often})
    token = manager.call("GET", "/swarm")["JoinTokens"]["Worker"]
    worker.call("POST", "/swarm/join", {"ListenAddr": "0.0.0.0:2377", "RemoteAddrs": [cluster.ADDRESSES["node1"]], "JoinToken": token})
    web = {"name": "web", "image": f"{docker.REGISTRY}/app:1", "command": "sleep 600", "replicas": 2, "wait": True}
    assert binaries.run("docker_swarm_service", web | {"restart_config": {"condition": "any"}}, ansible.env)["changed"]
    assert len(worker.call("GET", "/containers/json")) == 1
    cluster.configure(worker.pid, "link set eth0 down")
    drained = binaries.run("docker_node", {"hostname": "node2", "availability": "drain", "wait": True, "wait_timeout": 120}, ansible.env)
    assert not drained.get("failed"), drained["msg"]
    assert drained["node"]["Status"]["State"] == "down"
    assert len(manager.call("GET", "/containers/json")) == 2


@pytest.mark.newest_core
def test_the_example_takes_bare_hosts_to_a_running_stack(ansible, engines):
    hosts = [f"{name} swarm_address={cluster.ADDRESSES[name]} docker_socket={engine.host}" for name, engine in engines.items()]
    inventory, compose = ansible.folder / "inventory.ini", ansible.folder / "compose.yml"
    inventory.write_text("\n".join(["[swarm]", *hosts]))
    compose.write_text(EXAMPLE.with_suffix(".compose.yml").read_text().replace("busybox:1.37", f"{docker.REGISTRY}/app:1"))
    manager = engines["node1"]

    def run(*flags):
        """Return the output, how many tasks changed something on each host, and whether any wrote."""
        before = [engine.writes() for engine in engines.values()]
        output = ansible.playbook(EXAMPLE, "-i", inventory, "-c", "local", "-e", f"compose_file={compose}", *flags).check().stdout
        assert "SWMTKN" not in output
        return output, [int(count) for count in re.findall(r" changed=(\d+)", output)], before != [e.writes() for e in engines.values()]

    assert run("--check", "--diff")[1:] == ([2, 1, 1], False)
    assert run("--diff")[1:] == ([2, 1, 1], True)
    assert [node["ManagerStatus"]["Reachability"] for node in manager.call("GET", "/nodes")] == ["reachable"] * 3
    assert [len(engine.call("GET", "/containers/json")) for engine in engines.values()] == [1, 1, 1]
    assert run()[1:] == ([0, 0, 0], False)

    compose.write_text(compose.read_text().replace("replicas: 3", "replicas: 5"))
    output, changes, wrote = run("--check", "--diff")
    assert (changes, wrote) == ([1, 0, 0], False)
    assert re.findall(r"^([-+]) +(.+)", output, re.MULTILINE) == [("-", '"Replicas": 3'), ("+", '"Replicas": 5')]
