"""Renewing a stack's login, keeping its replica counts, and rotating its secrets and configs."""

import base64
import json

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, USERNAME
from .stacks import CHECK, Stack, service

IDLE = service(deploy={"replicas": 0})


@pytest.fixture
def stack(swarm, ansible):
    return Stack("upkeep", swarm, ansible.env)


def test_a_new_login_restarts_and_reruns_nothing(stack):
    once = service(command="true", deploy={"restart_policy": {"condition": "none"}})
    compose = {"services": {"web": service(), "once": once, "job": service(command="true", deploy={"mode": "replicated-job"})}}
    stack.deploy(compose, wait=True)
    tasks = {task["ID"] for task in stack.objects("tasks")}
    for password in ("monday-token", "tuesday-token"):
        login = {"username": "deploy", "password": password}
        renewed = stack.deploy(compose, registry_auth=login, wait=True)
        assert [line.split()[2] for line in renewed["stdout"].splitlines()] == ["upkeep_web"]
        assert password not in json.dumps(stack.objects("services"))
        assert stack.specs()["web"]["Labels"]["longshore.login"] not in json.dumps(renewed)
        assert not stack.deploy(compose, registry_auth=login)["changed"]
    assert not stack.deploy(compose)["changed"]
    assert {task["ID"] for task in stack.objects("tasks")} == tasks


def test_the_nodes_pull_with_the_renewed_login(stack):
    compose = {"services": {"web": IDLE | {"image": f"{PRIVATE_REGISTRY}/app:1"}, "public": IDLE}}
    login = {"username": USERNAME, "password": PASSWORD}
    assert "set registry_auth.registry" in stack.refusal(compose, registry_auth=login)
    login["registry"] = PRIVATE_REGISTRY
    stack.deploy(compose, registry_auth=login | {"password": "expired-token"}, resolve_image="never")
    assert stack.deploy(compose, registry_auth=login, resolve_image="never")["changed"]
    assert "longshore.login" not in stack.specs()["public"]["Labels"]
    stack.docker("image", "rm", "--force", f"{PRIVATE_REGISTRY}/app:1")
    stack.docker("service", "scale", "--detach", "upkeep_web=1")
    assert not stack.deploy(compose, keep_replicas=True, resolve_image="never", wait=True)["changed"]
    assert list(stack.running().values()) == ["app:1"]


def test_keep_replicas(stack):
    def compose(**more):
        return {"services": {"web": service(deploy={"replicas": 2, "placement": {"constraints": ["node.labels.never==yes"]}}, **more)}}

    def replicas():
        return stack.specs()["web"]["Mode"]["Replicated"]["Replicas"]

    stack.deploy(compose(), keep_replicas=True)
    assert replicas() == 2
    stack.docker("service", "scale", "--detach", "upkeep_web=0")
    assert not stack.deploy(compose(), keep_replicas=True)["changed"]
    assert stack.deploy(compose(hostname="other"), keep_replicas=True)["changed"]
    assert replicas() == 0
    stack.deploy(compose())
    assert replicas() == 2


def test_rotate_and_prune(stack):
    def deploy(text, **args):
        web = service(secrets=["token"], configs=["site"])
        data = {"secrets": {"token": {"content": f"secret-{text}"}}, "configs": {"site": {"content": text}}}
        return stack.deploy({"services": {"web": web, "other": IDLE}} | data, **args)

    deploy("one", wait=True)
    assert not deploy("one", rotate=True, prune=True)["changed"]
    assert deploy("two", rotate=True, **CHECK)["changed"]
    assert set(stack.specs("secrets")) == {"token"}

    deploy("two", rotate=True, prune=True, wait=True)
    assert len(stack.objects("tasks")) == 2
    (container,) = stack.docker("ps", "-q", "-f", "name=upkeep_web").split()
    assert stack.docker("exec", container, "cat", "/run/secrets/token", "/site") == "secret-twotwo"
    assert set(stack.specs("secrets")) == {"token", "token_v2"}

    deploy("three", rotate=True, wait=True)  # Until it has come up, the way back is the second.
    assert set(stack.specs("secrets")) == {"token", "token_v2", "token_v3"}
    deploy("four", rotate=True, prune=True, keep_releases=1)
    assert not deploy("four", rotate=True, prune=True)["changed"]
    assert (set(stack.specs("secrets")), set(stack.specs("configs"))) == ({"token_v3", "token_v4"}, {"site_v3", "site_v4"})
    assert base64.b64decode(stack.specs("configs")["site_v4"]["Data"]) == b"four"
    assert "Creating" not in deploy("three", rotate=True)["stdout"]
    assert stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Secrets"][0]["SecretName"] == "upkeep_token_v3"


@pytest.mark.parametrize(("content", "versions"), [("as-it-was", 1), ("rotated", 2)])
def test_rotate_a_secret_that_has_no_hash_and_the_longest_name(stack, content, versions):
    name = "n" * 64
    made = {"Name": name, "Labels": {"com.docker.stack.namespace": stack.name}, "Data": base64.b64encode(b"as-it-was").decode()}
    stack.engine.call("POST", "/secrets/create", made)
    compose = {"services": {"web": IDLE | {"secrets": ["token"]}}, "secrets": {"token": {"name": name, "content": content}}}
    assert [stack.deploy(compose, rotate=True)["changed"] for _ in "12"] == [True, False]
    assert len(stack.specs("secrets")) == versions
