"""Several releases in a row, and a later task that awaits an earlier one's rollout."""

import time

import pytest

from ...bed.docker import REGISTRY
from ..stacks import Stack, service
from .story import until

NOWHERE = {"placement": {"constraints": ["node.labels.tier==typo"]}}
ROLLBACK = {"on_failure": "rollback", "wait_timeout": 120}
ON_THE_HOST = {"networks": {"host": {"external": True}}}


@pytest.fixture
def release_app(run):
    common = {"name": "app", "image": f"{REGISTRY}/app:1", "stop_grace_period": "0s", "networks": ["host"]}
    return lambda command, **args: run("docker_swarm_service", command=command, **common | args)


def template(swarm):
    return swarm.call("GET", "/services/app")["Spec"]["TaskTemplate"]


def test_a_server_stays_one_after_a_release_that_exited_with_zero(swarm, release_app):
    once = {"restart_config": {"condition": "none"}}
    assert not release_app("sleep 1d", wait=True, **once).get("failed")
    assert release_app("echo 2", wait=True, **once)["failed"]
    assert release_app("echo 3", **ROLLBACK, **once)["failed"]
    assert template(swarm)["ContainerSpec"]["Command"] == ["sleep", "1d"]


def test_a_way_back_that_swarm_could_take_for_done_is_forced(swarm, release_app):
    once = {"restart_config": {"condition": "none"}, "update_config": {"order": "start-first"}, "stop_grace_period": "4s"}

    def states():
        return sorted(task["Status"]["State"] for task in swarm.call("GET", "/tasks"))

    assert not release_app("sleep 1d", wait=True, **once).get("failed")
    release_app(["sh", "-c", "sleep 2; exit 1"], **once)
    until(lambda: "running" not in states() and "failed" in states(), "both versions' ends")
    assert release_app("false", **ROLLBACK, **once)["rollout"]["rollback"] == "completed"
    assert (template(swarm)["ForceUpdate"], "running" in states()) == (1, True)
    assert not release_app("sleep 1d", **once)["changed"]


def test_a_later_task_takes_back_a_placement_that_fits_no_node(swarm, release_app):
    assert not release_app("sleep 1d", mode="global", wait=True).get("failed")
    release_app("sleep 1d", mode="global", **NOWHERE)
    until(lambda: {task["Status"]["State"] for task in swarm.call("GET", "/tasks")} == {"shutdown"}, "the eviction")
    assert release_app("sleep 1d", mode="global", **NOWHERE, **ROLLBACK)["rollout"]["rollback"] == "completed"
    assert not template(swarm).get("Placement")


def test_a_later_task_takes_back_replicas_that_fit_no_node(swarm, release_app):
    spread = {"placement": {"replicas_max_per_node": 1}}
    assert not release_app("sleep 1d", replicas=1, wait=True, **spread).get("failed")
    release_app("sleep 1d", replicas=2, **spread)
    until(lambda: "pending" in [task["Status"]["State"] for task in swarm.call("GET", "/tasks")], "the second replica")
    assert release_app("sleep 1d", replicas=2, **spread, **ROLLBACK)["rollout"]["rollback"] == "completed"
    assert swarm.call("GET", "/services/app")["Spec"]["Mode"] == {"Replicated": {"Replicas": 1}}


def test_periodic_work_that_fails_gets_its_failure_action(swarm, release_app):
    hourly = {"restart_config": {"condition": "any", "delay": "1h"}, "update_config": {"failure_action": "rollback"}, "wait": True}
    assert not release_app("true", **hourly).get("failed")
    assert "as its failure_action asks" in release_app("false", **hourly)["msg"]
    assert template(swarm)["ContainerSpec"]["Command"] == ["true"]


def test_work_that_is_cut_short_halfway_runs_once_on_each_replica(swarm, release_app):
    def work(command, delay, **args):
        in_turns = {"failure_action": "rollback", "parallelism": 1, "delay": delay}
        return release_app(command, replicas=2, restart_config={"condition": "none"}, update_config=in_turns, wait=True, **args)

    def runs():
        tasks = swarm.call("GET", "/tasks")
        return sorted(task["Slot"] for task in tasks if task["Spec"]["ContainerSpec"]["Command"] == ["echo", "2"])

    assert not work("echo 1", "0s").get("failed")
    assert "has failure_action pause until" in work("echo 2", "1h", wait_timeout=5)["msg"]
    assert not work("echo 2", "0s", wait_timeout=120).get("failed")
    assert runs() == [1, 2]
    assert swarm.call("GET", "/services/app")["Spec"]["UpdateConfig"]["FailureAction"] == "rollback"


def test_a_later_task_removes_the_service_that_a_failed_release_added(swarm, ansible):
    stack = Stack("awaited", swarm, ansible.env)
    first = {"web": service(networks=["host"]), "db": service(networks=["host"])}
    stack.deploy({"services": first} | ON_THE_HOST, wait=True)
    specs = stack.specs()
    time.sleep(3)  # Writes any closer count as one deploy.
    worker = service(networks=["host"], command="false", deploy={"restart_policy": {"delay": "100ms"}})
    second = {"services": first | {"web": service(networks=["host"], command="sleep 2d"), "worker": worker}} | ON_THE_HOST
    stack.deploy(second)
    until(lambda: any(item.get("UpdateStatus") for item in stack.objects("services")), "the update")
    assert stack.attempt(second, **ROLLBACK)["rollout"]["rollback"] == "completed"
    assert stack.specs() == specs


@pytest.mark.parametrize(("ending", "fails"), [("exit 0", False), ("exit 1", True)])
def test_a_task_that_takes_up_a_release_does_not_take_a_first_run_for_a_server(stack, ending, fails):
    deploy = {"restart_policy": {"condition": "any", "delay": "1h"}, "update_config": {"monitor": "1m"}}
    compose = {"services": {"report": service(command=["sh", "-c", f"sleep 7; {ending}"], networks=["host"], deploy=deploy)}} | ON_THE_HOST
    stack.deploy(compose)
    until(stack.running, "the first run")
    payload = stack.attempt(compose, wait=True)
    assert (payload.get("failed", False), stack.running()) == (fails, {}), payload
