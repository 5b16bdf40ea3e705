"""A proxy makes the engine look newer: it has API 1.99, and members of specs that Docker's structs do not know.

As Engine 29 does with its swap settings, it keeps one only if the update sends it back over the newest API.
"""

import json
import re

import jmespath
import pytest

from ..bed import docker
from ..resilience.proxy import Handler, proxy
from ..resilience.scenario import Swarm

NEWEST = "1.99"
# Where the engine has a new member, as JMESPath.
PLACES = (
    "@",
    "TaskTemplate.Resources",
    "TaskTemplate.ContainerSpec.Secrets[0].File",
    "TaskTemplate.ContainerSpec.Mounts[?Target=='/b']|[0]",
)
WEB = {
    "name": "shop_web",
    "image": f"{docker.REGISTRY}/app:1",
    "command": "sleep 600",
    "replicas": 0,
    "labels": {"com.docker.stack.namespace": "shop"},
    "limits": {"memory": "64M"},
    "secrets": [{"secret_name": "key"}],
    "mounts": [{"type": "tmpfs", "target": "/b"}],
}


class NewerEngine(Handler):
    def forward(self, body):
        version, self.path = re.fullmatch(r"(?:/v([\d.]+))?(/.*)", self.path).groups()
        if self.command == "POST" and re.match(r"/(services/|nodes/|swarm/update)", self.path):
            sent = [jmespath.search(place, json.loads(body)) or {} for place in PLACES]
            self.server.kept.append([version == NEWEST and "Later" in section for section in sent])
        status, headers, content = super().forward(body)
        if self.command == "GET" and status == 200 and re.match(r"/(services|nodes|swarm)\b", self.path):
            reply = json.loads(content)
            for found in reply if isinstance(reply, list) else [reply]:
                for place in PLACES:
                    (jmespath.search(place, found.get("Spec")) or {})["Later"] = {"Bytes": 2**53 + 1}
            content = json.dumps(reply).encode()
        return status, [(name, NEWEST if name.lower() == "api-version" else value) for name, value in headers], content


@pytest.fixture
def kept(swarm, run):
    """Runs a task that must change something through the proxy, and returns for each write which members it kept."""
    run("docker_secret", name="key", data="first")
    run("docker_swarm_service", **WEB)
    with proxy(Swarm(swarm).connect, NewerEngine) as server:

        def kept(module, changes=True, **args):
            server.kept = []
            payload = run(module, docker_host=f"tcp://{server.address}", **args)
            assert payload["changed"] == changes, payload
            return server.kept

        yield kept


def test_services(kept):
    everything = [True] * len(PLACES)
    assert kept("docker_swarm_service", changes=False, **WEB) == []
    assert kept("docker_swarm_service", **WEB, env={"A": "1"}, api_version="1.44") == [everything]
    assert kept("docker_swarm_service", **WEB | {"mounts": [{"type": "tmpfs", "target": "/a"}, *WEB["mounts"]]}) == [everything]
    assert kept("docker_secret", name="key", data="second") == [everything] * 3
    nowhere = {"mode": "global", "replicas": -1, "placement": {"constraints": ["node.labels.a == b"]}}
    assert kept("docker_swarm_service", **WEB | nowhere)[-1] == everything
    assert kept("docker_swarm_service", **WEB | nowhere | {"mounts": []}) == [[True, True, True, False]]
    assert kept("docker_swarm_service", **WEB | nowhere | {"mounts": [], "limits": None, "env": {"B": "1"}}) == [[True, True, True, False]]


def test_a_rollback_and_a_stack(kept):
    writes = kept("docker_swarm_service", **WEB | {"command": "false", "replicas": 1}, on_failure="rollback")
    assert [write[:2] for write in writes] == [[True, True]] * 2
    web = {"image": WEB["image"], "deploy": {"replicas": 0, "resources": {"limits": {"memory": "32M"}}}}
    assert kept("docker_stack", name="shop", compose=[{"services": {"web": web}}]) == [[True, True, False, False]]


def test_nodes_and_the_swarm(kept, run):
    assert kept("docker_node", hostname="manager", labels={"a": "c"}) == [[True, False, False, False]]
    assert kept("docker_swarm", labels={"a": "c"}) == [[True, False, False, False]]
    run("docker_node", hostname="manager", labels_state="replace")
