"""The record of releases: what it holds, what it spares from pruning, and doing without it."""

import base64
import json
import socket

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, USERNAME
from ..resilience.proxy import Handler, proxy
from .releases import (
    SERVICE_RECORD,
    STACK_RECORD,
    app,
    container,
    deploy_each,
    deploy_lone,
    go_back,
    idle,
    live,
    lone,
    lone_image,
    names,
    no_writes,
    project,
    record,
    refused_return,
    rotating,
    statuses,
    succeed,
    versions,
)
from .stacks import CHECK, FILES, SECRET, Stack


@pytest.mark.both_engines
@pytest.mark.parametrize("wait", [False, True])
def test_each_change_is_a_release_and_no_change_writes_nothing(stack, wait):
    with no_writes(stack.engine):
        assert stack.deploy(project(web=idle()), **CHECK)["release"] == 1
    assert deploy_each(stack, "one", "two", "one", wait=wait) == [1, 2, 3]
    assert statuses(stack.engine) == {1: "good", 2: "good", 3: "good" if wait else "pending"}
    stored = stack.engine.call("GET", f"/configs/{STACK_RECORD}")
    with no_writes(stack.engine):
        again = stack.deploy(project(web=idle()), wait=wait)
    assert (again["changed"], again["release"]) == (False, 3)
    assert stack.engine.call("GET", f"/configs/{STACK_RECORD}") == stored


@pytest.mark.parametrize(("wait", "stack_calls", "service_calls"), [(False, 6, 3), (True, 8, 5)])
def test_the_record_costs_a_run_with_no_change_one_call(stack, wait, stack_calls, service_calls):
    """The counts are those of the last version of the collection that kept no record."""

    def calls(task):
        assert task()["changed"]
        before = len(stack.engine.calls())
        assert not task()["changed"]
        return stack.engine.calls()[before:]

    compose = project(web=idle(configs=["site"]), other=idle()) | {"configs": {"site": {"file": str(FILES / "minimal.yml")}}}
    assert len(calls(lambda: stack.deploy(compose, wait=wait))) <= stack_calls + 1
    assert len(calls(lambda: deploy_lone(stack, app(1), wait=wait))) <= service_calls + 1


def test_keep_releases(stack):
    assert "keep_releases must be at least 1" in stack.refusal(project(web=idle()), keep_releases=0)
    deploy_each(stack, *(f"v{number}" for number in range(1, 13)))
    assert list(statuses(stack.engine)) == list(range(3, 13))
    deploy_each(stack, "v13", keep_releases=3)
    assert "has no release 10; those that are kept are 11, 12, 13" in refused_return(stack, rollback_to=10)


def test_a_return_to_the_oldest_release_can_be_run_again(stack):
    deploy_each(stack, *(f"v{number}" for number in range(1, 11)))
    assert [go_back(stack, rollback_to=1)["changed"] for _ in "12"] == [True, False]
    assert versions(stack) == {"web": "v1"}


def test_going_back_does_not_shorten_a_longer_record(stack):
    deploy_each(stack, *(f"v{number}" for number in range(1, 14)), keep_releases=20)
    go_back(stack, rollback_from=13)
    assert list(statuses(stack.engine)) == list(range(1, 15))


@pytest.mark.parametrize("pruner", ["docker_prune", "prune"])
def test_pruning_spares_what_kept_releases_need_and_no_more(stack, pruner):
    for version in ("one", "two", "three", "four", "five"):
        stack.deploy(rotating(version), rotate=True, prune=pruner == "prune", keep_releases=3)
    if pruner == "docker_prune":
        succeed(stack, "docker_prune", secrets=True, configs=True)
    assert names(stack.engine, "secrets") == {f"shop_token_v{number}" for number in (3, 4, 5)}
    assert names(stack.engine, "configs") == {f"shop_site_v{number}" for number in (3, 4, 5)} | {STACK_RECORD}
    go_back(stack, rollback_to=3)
    assert container(stack.specs()["web"])["Secrets"][0]["SecretName"] == "shop_token_v3"


def test_docker_prune_spares_the_network_of_a_pruned_service(stack):
    stack.deploy(project(web=idle(), old=idle(networks=["back"])) | {"networks": {"host": {"external": True}, "back": {}}})
    stack.deploy(project(web=idle()), prune=True)
    assert succeed(stack, "docker_prune", networks=True)["networks"] == []
    deploy_each(stack, "two", keep_releases=2)
    assert succeed(stack, "docker_prune", networks=True)["networks"] == ["shop_back"]


def test_docker_prune_spares_nothing_for_a_service_that_was_removed_by_hand(stack):
    succeed(stack, "docker_secret", name="key", data="content-of-key")
    deploy_lone(stack, app(1), secrets=[{"secret_name": "key"}])
    stack.docker("service", "rm", "lone")
    succeed(stack, "docker_prune", secrets=True, configs=True)
    assert names(stack.engine, "secrets") | names(stack.engine, "configs") == set()


@pytest.mark.parametrize("kind", ["secret", "config"])
def test_versions_to_keep_spares_what_kept_releases_need_and_no_more(stack, kind):
    def rotate(number):
        return succeed(stack, f"docker_{kind}", name="key", data=f"content-{number}", rolling_versions=True, versions_to_keep=1)

    for number in range(1, 6):
        used = {f"{kind}_name": rotate(number)[f"{kind}_name"], "filename": "key"}
        deploy_lone(stack, app(1), keep_releases=3, **{f"{kind}s": [used]})
    assert list(statuses(stack.engine, SERVICE_RECORD)) == [3, 4, 5]
    rotate(6)
    assert names(stack.engine, f"{kind}s") - {SERVICE_RECORD} == {f"key_v{number}" for number in (3, 4, 5, 6)}


def test_absent_removes_the_record(stack):
    deploy_each(stack, "one", "two")
    succeed(stack, "docker_swarm_service", name="shop_web", image=app(2), omitted_options="keep", wait=True)
    deploy_lone(stack, app(1))
    assert names(stack.engine, "configs") == {STACK_RECORD, SERVICE_RECORD, "longshore.service.shop_web"}
    assert [go_back(stack, state="absent")["changed"] for _ in "12"] == [True, False]
    assert names(stack.engine, "configs") == {SERVICE_RECORD}
    assert [lone(stack, state="absent")["changed"] for _ in "12"] == [True, False]
    assert names(stack.engine, "configs") == set()
    assert deploy_each(stack, "one") == [1]


def test_a_stack_that_was_removed_by_hand_starts_with_nothing_to_go_back_to(stack):
    stack.deploy(project(web=idle(), old=idle()), wait=True)
    stack.docker("stack", "rm", stack.name)
    failed = stack.attempt(project(web=live(command="false")), on_failure="rollback")
    assert failed["msg"].endswith("not rolled back, because this task replaced no earlier version")


def test_the_record_holds_no_secret_and_no_password(stack):
    login = {"username": USERNAME, "password": PASSWORD}
    secrets = {"secrets": {"token": {"file": str(FILES / "token.txt")}}}
    web = live(image=app(1, PRIVATE_REGISTRY), secrets=["token"])
    stack.deploy(project(web=web) | secrets, registry_auth=login, wait=True)
    tells = {"test": "cat /run/secrets/token; false", "interval": "100ms", "retries": 1}
    sick = web | {"healthcheck": tells}
    assert stack.attempt(project(web=sick) | secrets, registry_auth=login, wait=True)["failed"]
    deploy_lone(stack, app(1, PRIVATE_REGISTRY), registry_auth=login, secrets=[{"secret_name": "shop_token"}])
    assert "the health check fails (" in record(stack.engine)["releases"][-1]["cause"]
    stored = json.dumps([record(stack.engine), record(stack.engine, SERVICE_RECORD), stack.engine.call("GET", "/configs")])
    for text in (SECRET, PASSWORD):
        assert text not in stored
        for padding in ("", "-", "--"):  # Base64 spells a text in three ways, by where it starts.
            assert base64.b64encode((padding + text).encode()).decode()[4:-4] not in stored


class NoConfigWrites(Handler):
    def forward(self, body):
        if self.command != "GET" and "/configs" in self.path:
            return 403, [("Content-Type", "application/json")], b'{"message": "authorization denied by plugin"}'
        return super().forward(body)


@pytest.fixture
def restricted(stack):
    """The stack, for a user who may not write configs."""

    def connect():
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(stack.engine.socket))
        return connection

    with proxy(connect, NoConfigWrites) as between:
        yield Stack(stack.name, stack.engine, stack.env | {"DOCKER_HOST": f"tcp://{between.address}"})


def test_without_a_record_a_stack_goes_back_to_the_previous_spec(restricted):
    first = restricted.deploy(project(web=live()), wait=True)
    (warning,) = first["warnings"]
    assert "authorization denied by plugin" in warning
    assert "Swarm's previous spec" in warning
    assert first["release"] is None
    specs = restricted.specs()
    assert restricted.deploy(project(web=live()))["changed"] is False
    failed = restricted.attempt(project(web=live(command="false")), on_failure="rollback")
    assert failed["msg"].endswith("rolled back, and the previous version is running")
    assert (restricted.specs(), failed["release"], names(restricted.engine, "configs")) == (specs, None, set())


def test_a_user_who_may_not_remove_the_record_can_remove_the_stack(stack, restricted):
    deploy_each(stack, "one")
    assert "authorization denied by plugin" in go_back(restricted, state="absent")["warnings"][0]
    assert stack.specs() == {}


def test_without_a_record_a_service_goes_back_to_the_previous_spec(restricted):
    for tag in (1, 2):
        assert "Swarm's previous spec" in deploy_lone(restricted, app(tag))["warnings"][0]
    assert [lone(restricted, rollback_from=app(2))["changed"] for _ in "12"] == [True, False]
    assert lone_image(restricted) == app(1)
