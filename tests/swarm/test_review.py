"""A review in check mode, with strict_check, agrees with the real run."""

import json

import pytest

from .releases import app, idle
from .stacks import CHECK


def task(module, **args):
    return {f"longshore.containers.{module}": args | {"strict_check": True}, "ignore_errors": True}


@pytest.mark.parametrize("user", ["docker_swarm_service", "docker_stack"])
def test_it_counts_on_what_earlier_tasks_would_make(ansible, swarm, user):
    external = {"networks": {"net": {"external": True}}, "secrets": {"key": {"external": True}}, "configs": {"site": {"external": True}}}
    use = {
        "docker_swarm_service": {
            "image": app(1),
            "networks": ["net"],
            "secrets": [{"secret_name": "key"}],
            "configs": [{"config_name": "site"}],
        },
        "docker_stack": {"compose": [{"services": {"web": idle(networks=["net"], secrets=["key"], configs=["site"])}} | external]},
    }
    uses = task(user, name="shop", **use[user])
    makes = [task("docker_network", name="net", driver="overlay"), task("docker_secret", name="key", data="hush-hush")]
    makes.append(task("docker_config", name="site", data="text"))
    too_early, *_, in_time, _, too_late = ansible.tasks(
        [uses, *makes, uses, task("docker_secret", name="key", state="absent"), uses], "--check"
    ).results
    assert too_early["failed"]
    assert (in_time["changed"], in_time.get("failed", False), in_time.get("warnings", [])) == (True, False, [])
    assert "key" in too_late["msg"] and "site" not in too_late["msg"]
    assert swarm.call("GET", "/secrets") == []


def test_it_does_not_count_on_a_network_of_one_host(ansible, swarm):
    tasks = [task("docker_network", name="net"), task("docker_swarm_service", name="web", image=app(1), networks=["net"])]
    assert ansible.tasks(tasks, "--check").results[1]["failed"]


def test_it_finds_a_subnet_that_another_network_has(ansible, run):
    first, second = ({"name": name, "driver": "overlay", "ipam_config": [{"subnet": "10.77.0.0/24"}]} for name in ("one", "two"))
    assert run("docker_network", **first)["changed"]
    tasks = [task("docker_network", **second), task("docker_network", name="one", state="absent"), task("docker_network", **second)]
    taken, _, freed = ansible.tasks(tasks, "--check").results
    assert "Pool overlaps" in taken["msg"]
    assert (freed["changed"], freed.get("failed", False)) == (True, False)


def test_it_says_that_it_cannot_compare_a_secret_of_the_docker_program(stack, tmp_path):
    (tmp_path / "key").write_text("hush-hush")
    web = {"image": app(1), "secrets": ["key"], "deploy": {"replicas": 0}}
    path = tmp_path / "compose.json"
    path.write_text(json.dumps({"services": {"web": web}, "secrets": {"key": {"file": str(tmp_path / "key")}}}))
    stack.docker("stack", "deploy", "--detach", "-c", path, stack.name)
    assert "only a real run can compare the content of secret shop_key" in stack.deploy(path, **CHECK)["warnings"][0]
    assert not stack.deploy(path).get("warnings")
