"""Waiting for a stack, and going back."""

import itertools

import pytest

from ..bed.docker import REGISTRY
from .releases import ONCE, container, live, project
from .rollouts.stage import until
from .stacks import FILES, Stack, service

NAMES = (f"rolled{number}" for number in itertools.count())
QUICK = {"restart_policy": {"delay": "100ms"}}
NEWER = f"{REGISTRY}/app:2"


@pytest.fixture
def stack(swarm, ansible):
    """Each has a name of its own, so that no test waits for the last one's network to go."""
    return Stack(next(NAMES), swarm, ansible.env)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ({"image": f"{REGISTRY}/app:nope"}, "app:nope cannot be pulled"),
        (
            {"healthcheck": {"test": "echo bad $$(cat /run/secrets/token); false", "interval": "100ms", "retries": 1}},
            "health check fails (bad ********)",
        ),
        (
            {"command": "dd if=/dev/zero of=/dev/null bs=500M", "deploy": QUICK | {"resources": {"limits": {"memory": "8M"}}}},
            "out of memory",
        ),
    ],
    ids=["image", "health", "memory"],
)
def test_a_failure_names_the_service_and_the_cause(stack, broken, cause):
    services = {"bad": service(secrets=["token"], **{"deploy": QUICK} | broken), "good": service()}
    failed = stack.attempt(
        {"services": services, "secrets": {"token": {"file": str(FILES / "token.txt")}}}, on_failure="rollback", wait_timeout=120
    )
    assert failed["msg"].startswith(f"rolling out stack {stack.name}: service {stack.name}_bad: ")
    assert cause in failed["msg"]
    assert failed["msg"].endswith("not rolled back, because this task replaced no earlier version")
    assert (failed["changed"], failed["rc"], failed["rollout"]["state"]) == (True, 1, "failed")
    assert failed["rollout"]["failed_tasks"]
    assert failed["stderr"] == failed["rollout"]["cause"]


def test_rollback_puts_the_whole_stack_back(stack):
    secrets = {"token": {"file": str(FILES / "token.txt")}}
    old = {"services": {"a": service(), "b": service(), "pruned": service(), "same": service()}, "secrets": secrets}
    stack.deploy(old, wait=True)
    specs, tasks = stack.specs(), stack.running()
    crashes = service(command="sh -c 'echo token is $$(cat /run/secrets/token); exit 3'", secrets=["token"])
    new = {"services": {"a": service(image=NEWER), "b": crashes, "added": service(image=NEWER), "same": service()}, "secrets": secrets}

    failed = stack.attempt(new, prune=True, on_failure="rollback", wait_timeout=120)
    assert f"service {stack.name}_b: the container ended with exit code 3" in failed["msg"]
    assert failed["msg"].endswith("rolled back, and the previous version is running")
    assert (failed["rollout"]["rollback"], failed["rollout"]["logs"]) == ("completed", ["token is ********"])
    assert stack.specs() == specs
    assert list(stack.running().values()) == ["app:1"] * 4
    assert tasks.keys() & stack.running().keys()


def test_a_refused_write_undoes_those_before_it(stack):
    stack.deploy({"services": {"a": service(), "b": service()}}, wait=True)
    specs = stack.specs()
    refused = {"services": {"a": service(image=NEWER), "b": service(hostname="{{.NoSuchField}}")}}
    failed = stack.attempt(refused, on_failure="rollback", wait_timeout=120)
    assert failed["msg"].startswith(f"updating service {stack.name}_b")
    assert failed["msg"].endswith("the other services were rolled back")
    assert stack.specs() == specs
    assert list(stack.running().values()) == ["app:1"] * 2


def test_a_service_may_exit_until_the_one_it_needs_is_up(stack, tmp_path):
    """db gets healthy only after web has exited more often than a service on its own may."""
    shared = {"volumes": [f"{tmp_path}:/shared"]}
    db = service(healthcheck={"test": "test $$(wc -l </shared/exits) -gt 3", "interval": "200ms", "retries": 1000}, **shared)
    web = service(
        command="sh -c 'test $$(wc -l </shared/exits) -gt 3 && exec sleep 1d; echo >>/shared/exits; exit 1'", deploy=QUICK, **shared
    )
    (tmp_path / "exits").touch()
    assert stack.deploy({"services": {"db": db, "web": web}}, wait=True, wait_timeout=120)["rollout"]["state"] == "completed"
    assert len(stack.running()) == 2


def test_the_deadline_and_pruned_tasks(stack):
    slow = service(healthcheck={"test": "false", "interval": "1h"})
    late = stack.attempt({"services": {"slow": slow, "old": service(stop_grace_period="1s")}}, wait=True, wait_timeout=1)
    assert late["rollout"]["state"] == "timed_out"
    assert f"{stack.name}_slow: 0/1 running" in late["msg"]

    job = service(command="true", deploy={"mode": "replicated-job", "restart_policy": {"condition": "none"}})
    stack.deploy({"services": {"job": job}}, prune=True, wait=True, wait_timeout=120)
    assert stack.running() == {}
    assert not stack.deploy({"services": {"job": job}}, wait=True, wait_timeout=120)["changed"]


def scale_away(stack, compose):
    """Returns as soon as Swarm has marked the tasks for removal."""
    stack.deploy(compose)
    until(lambda: all(task["DesiredState"] == "remove" for task in stack.objects("tasks")), "Swarm to scale down", pause=0.01)


def test_a_replica_that_is_never_restarted_comes_back_right_after_it_was_scaled_away(stack):
    def compose(replicas):  # The server takes a while to stop, and Swarm counts it until then.
        server = live(ONCE | {"replicas": replicas, "labels": {"longshore.rollout": "long-running"}}, stop_grace_period="3s")
        return project(server=server, work=live(ONCE | {"replicas": replicas}, command="true"))

    stack.deploy(compose(1), wait=True)
    (first,) = stack.running()
    scale_away(stack, compose(0))
    stack.deploy(compose(1), wait=True, wait_timeout=90)
    (second,) = stack.running()
    assert second != first


def test_work_that_is_scaled_away_and_back_is_judged_by_its_new_run(stack, tmp_path):
    def compose(replicas):
        command = "sh -c 'echo run >>/out/runs; sleep 1; test ! -f /out/fail'"
        return project(work=live(ONCE | {"replicas": replicas}, command=command, volumes=[f"{tmp_path}:/out"]))

    stack.deploy(compose(1), wait=True)
    (tmp_path / "fail").touch()
    scale_away(stack, compose(0))
    assert "exit code 1" in stack.attempt(compose(1), wait=True, wait_timeout=90).get("msg", "")
    assert (tmp_path / "runs").read_text() == "run\nrun\n"


def test_periodic_work_is_updated_stop_first_and_keeps_its_order(stack):
    def compose(version):
        deploy = {"restart_policy": {"delay": "1h"}, "update_config": {"order": "start-first", "monitor": "300ms"}}
        return project(report=live(deploy, command="true", hostname=version))

    for version in ("one", "two"):
        stack.deploy(compose(version), wait=True)
    (found,) = stack.objects("services")
    interim, final = found["PreviousSpec"], found["Spec"]
    assert [(container(spec)["Hostname"], spec["UpdateConfig"]["Order"]) for spec in (interim, final)] == [
        ("two", "stop-first"),
        ("two", "start-first"),
    ]
