"""What is wrong with a stack, what was released, and restarting it."""

import json

import pytest

from ..bed import binaries
from ..resilience.proxy import proxy
from ..resilience.scenario import Swarm
from .rollouts.story import until
from .stacks import CHECK, service

BRIEFLY = {"update_config": {"monitor": "1s"}}
IDLE = {"replicas": 0}


def on_the_host(**services):
    return {
        "services": {name: service(networks=["host"], **keys) for name, keys in services.items()},
        "networks": {"host": {"external": True}},
    }


def health(stack):
    found = stack.module("docker_stack_info", name=stack.name, health=True)
    assert found["healthy"] == all(each["healthy"] for each in found["services"])
    return {each["name"].removeprefix("shop_"): each for each in found["services"]}


def test_health_names_each_cause(stack):
    crash = {"command": ["sh", "-c", "echo using $$DB_PASSWORD; echo no database; exit 3"], "environment": {"DB_PASSWORD": "hunter22"}}
    stack.deploy(
        on_the_host(
            web={},
            job={"command": "true", "deploy": {"mode": "replicated-job"}},
            once={"command": "true", "restart": "no"},
            off={"deploy": IDLE},
            crash=crash,
            slow={"healthcheck": {"test": "echo still warming up; exit 1", "interval": "1s", "retries": 999}},
            homeless={"deploy": {"placement": {"constraints": ["node.labels.tier==none"]}}},
            nowhere={"deploy": {"mode": "global", "placement": {"constraints": ["node.labels.tier==none"]}}},
        )
    )
    causes = {
        "crash": "exit code 3; its log ends with: no database",
        "slow": "has not passed yet (still warming up)",
        "homeless": "no node fits",
        "nowhere": "no node fits",
    }

    def is_as_expected():
        found = health(stack)
        return all(causes[name] in each["cause"] if name in causes else each["healthy"] for name, each in found.items())

    until(is_as_expected, "each service's state")
    found = health(stack)
    assert {name for name, each in found.items() if not each["healthy"]} == set(causes)
    assert [(found[name]["running"], found[name]["wanted"]) for name in ("web", "slow", "off")] == [(1, 1), (0, 1), (0, 0)]
    assert found["crash"]["logs"] == ["using ********", "no database"]
    alone = stack.module("docker_swarm_service_info", name="shop_slow", health=True)
    assert (alone["healthy"], alone["services"]) == (False, [found["slow"]])
    assert stack.module("docker_swarm_service_info", name="shop_web", health=True)["healthy"]
    assert not stack.module("docker_swarm_service_info", name="typo", health=True)["healthy"]
    assert not stack.module("docker_stack_info", name="typo", health=True)["healthy"]


def test_health_says_what_was_changed_by_hand(stack):
    stack.deploy(on_the_host(kept={"deploy": IDLE}, edited={"deploy": IDLE}, removed={"deploy": IDLE}))
    assert not any(each["changed_by_hand"] for each in health(stack).values())
    stack.docker("service", "update", "--detach", "--env-add", "DEBUG=1", "shop_edited")
    stack.docker("service", "rm", "shop_removed")
    assert stack.module("docker_stack_info", name="shop", health=True)["changed_by_hand"] == ["shop_edited", "shop_removed"]


def test_a_restart_does_not_forget_a_service_that_was_removed_by_hand(stack):
    stack.deploy(on_the_host(web={"deploy": IDLE}, db={"deploy": IDLE}), wait=True)
    stack.docker("service", "rm", "shop_db")
    for options in ({"wait": True}, {}, {"on_failure": "rollback"}):
        stack.deploy(force_update=["web"], **options)
        assert {name: each["healthy"] for name, each in health(stack).items()} == {"web": True, "db": False}
    stack.deploy(on_the_host(web={"deploy": IDLE, "hostname": "two"}), wait=True)
    assert list(health(stack)) == ["web"]


@pytest.mark.parametrize("wait", [False, True])
def test_a_service_that_is_gone_from_the_swarm_and_the_files_is_not_missed(stack, wait):
    stack.deploy(on_the_host(web={"deploy": IDLE}, old={"deploy": IDLE}), wait=wait)
    stack.docker("service", "rm", "shop_old")
    kept = on_the_host(web={"deploy": IDLE})
    runs = [stack.deploy(kept, wait=wait, **mode)["changed"] for mode in (CHECK, {}, {})]
    assert (runs, list(health(stack))) == ([True, True, False], ["web"])


def test_health_asks_only_about_the_sick(stack, swarm):
    def calls():
        with proxy(Swarm(swarm).connect) as counted:
            binaries.run("docker_stack_info", {"name": "shop", "health": True, "docker_host": f"tcp://{counted.address}"}, stack.env)
            return len(counted.calls)

    sick = {"sick": {"command": "false", "restart": "no"}}
    stack.attempt(on_the_host(**sick), wait=True)
    few = calls()
    done = {f"done{n}": {"command": "true", "restart": "no"} for n in range(3)}
    stack.deploy(on_the_host(web={}, **done, **{f"idle{n}": {"deploy": IDLE} for n in range(295)}), resolve_image="never")
    until(lambda: sum(each["healthy"] for each in health(stack).values()) == 299, "the others")
    assert calls() == few


def test_history_has_causes_and_no_values(stack):
    probe = {"test": "echo cannot reach $$UPSTREAM; exit 1", "interval": "1s", "retries": 1}
    stack.deploy(on_the_host(web={"deploy": BRIEFLY}), wait=True)
    assert stack.attempt(on_the_host(web={"healthcheck": probe, "environment": {"UPSTREAM": "db.internal"}}), on_failure="rollback")[
        "failed"
    ]
    good, bad = history = stack.module("docker_stack_info", name="shop", history=True)["history"]
    assert [(each["number"], each["status"]) for each in history] == [(1, "good"), (2, "rolled_back")]
    assert (good["images"], good["cause"]) == ({"shop_web": service()["image"]}, "")
    assert "the health check fails (cannot reach " in bad["cause"] and "db.internal" not in json.dumps(history)


def test_force_update_restarts_servers_and_leaves_finished_work(stack):
    job = {"command": "true", "deploy": {"mode": "replicated-job"}}
    stack.deploy(
        on_the_host(web={"deploy": BRIEFLY}, worker={"deploy": BRIEFLY}, job=job, once={"command": "true", "restart": "no"}), wait=True
    )

    def restart(what, **args):
        payload = stack.module("docker_stack", name="shop", force_update=what, wait=True, **args)
        assert payload["changed"] and not payload.get("failed"), payload
        return {name: spec["TaskTemplate"]["ForceUpdate"] for name, spec in stack.specs().items()}

    running, images = stack.running(), [spec["TaskTemplate"]["ContainerSpec"] for spec in stack.specs().values()]
    assert not any(restart(True, **CHECK).values())
    assert restart(True) == {"web": 1, "worker": 1, "job": 0, "once": 0}
    assert len(stack.running()) == 2 and not set(running) & set(stack.running())
    assert restart(["shop_web", "job"]) == {"web": 2, "worker": 1, "job": 1, "once": 0}
    assert [spec["TaskTemplate"]["ContainerSpec"] for spec in stack.specs().values()] == images
    assert "has no service typo; it has: job, once, web, worker" in stack.refusal(force_update=["web", "typo"])


def test_a_restart_that_fails_goes_back(stack, tmp_path):
    """Only the first container can start. Without the check, Swarm might see the second run for a moment and stop the first."""
    web = {"command": ["sh", "-c", "mkdir /state/taken && touch /tmp/up && sleep 1d"], "volumes": [f"{tmp_path}:/state"]}
    web["healthcheck"] = {"test": "ls /tmp/up", "interval": "300ms", "retries": 100}
    stack.deploy(on_the_host(web=web | {"deploy": {"update_config": {"monitor": "2s", "order": "start-first"}}}), wait=True)
    running = stack.running()
    failure = stack.module("docker_stack", name="shop", force_update=True, on_failure="rollback")
    assert "exit code 1" in failure["msg"] and failure["rollout"]["rollback"] == "completed", failure
    assert (stack.specs()["web"]["TaskTemplate"]["ForceUpdate"], stack.running()) == (0, running)


def test_a_release_that_was_only_restarted_can_still_be_left(stack):
    for version in "12":
        stack.deploy(on_the_host(web={"deploy": IDLE, "environment": {"VERSION": version}}), wait=True)
    stack.deploy(force_update=True, wait=True)
    assert [stack.deploy(rollback_from=2, wait=True)["changed"] for _ in range(2)] == [True, False]
    assert stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Env"] == ["VERSION=1"]
