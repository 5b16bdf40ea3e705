"""Runs the examples of the manual's pages on releasing to a swarm as they stand, each page as one play."""

import re

from ..bed.docker import REGISTRY
from ..bed.host import ROOT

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
