"""Runs the examples of the manual's pages on Swarm as they stand, each page as one play."""

import re

from ..bed import binaries
from ..bed.docker import REGISTRY
from ..bed.host import ROOT
from .stacks import Stack, service

VARIABLES = {
    "image": f"{REGISTRY}/app:1",
    "next_image": f"{REGISTRY}/app:2",
    "serve": ["sh", "-c", "trap exit TERM; sleep 1d & wait"],
    "migrate": "sleep 1",
    "report": "echo sent",
}


def play(ansible, page):
    tasks = "\n".join(re.findall(r"^```yaml\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL))
    results = ansible.tasks(tasks, vars=VARIABLES).check().results
    assert [result["warnings"] for result in results if result.get("warnings")] == []
    return results


def test_releasing(swarm, ansible):
    first, second, periodic, left, returned = play(ansible, "releasing-to-swarm.md")
    assert (first["release"], second["release"], second["rollout"]["exit_code"]) == (1, 2, 0)
    assert periodic["rollout"]["logs"] == ["sent"]
    assert (left["changed"], returned["changed"]) == (True, False)
    assert swarm.call("GET", "/services/shop_web")["Spec"]["TaskTemplate"]["ContainerSpec"]["Image"].startswith(VARIABLES["image"])
    assert len(swarm.call("GET", '/tasks?filters={"service":["shop_migrate"]}')) == 1


def test_on_call(swarm, ansible):
    sick = service(command=["sh", "-c", "echo no database; exit 3"], restart="no")
    web = service(deploy={"update_config": {"monitor": "1s"}})
    stack = Stack("shop", swarm, ansible.env)
    stack.deploy({"services": {"web": web}}, wait=True)
    assert stack.attempt({"services": {"web": web, "sick": sick}}, wait=True)["failed"]
    binaries.run("docker_swarm_service", {"name": "shop_sick", "replicas": 0, "omitted_options": "keep"}, ansible.env)
    health, _, past, answer, restarted, _, deployed = play(ansible, "on-call.md")
    assert (health["healthy"], health["changed_by_hand"]) == (True, ["shop_sick"])
    assert [(release["status"], "exit code 3" in release["cause"]) for release in past["history"]] == [("good", False), ("failed", True)]
    assert (answer["stdout"], restarted["rollout"]["state"], deployed["changed"]) == ("1", "completed", False)
