"""The document that docker_stack_info makes of a running stack."""

import json

import pytest

from ..bed.docker import REGISTRY
from .stacks import CHECK, FILES, Stack, service


@pytest.fixture
def stack(swarm, ansible):
    stack = Stack("shop", swarm, ansible.env | {"GREETING": "hello $there"})
    yield stack
    stack.deploy(state="absent", wait=True)


def exported(stack):
    """Return the document, once it has deployed with no write."""
    found = stack.module("docker_stack_info", name="shop", compose=True)
    assert "warnings" not in found, found["warnings"]
    writes = stack.engine.writes()
    again = stack.deploy(found["compose"], prune=True, rotate=True)
    assert (again["changed"], stack.engine.writes()) == (False, writes), again.get("diff")
    return found["compose"]


def test_a_stack_of_the_docker_program_is_adopted(stack):
    stack.docker("stack", "deploy", "-c", FILES / "full.yml", "shop")
    document = exported(stack)
    assert document["services"].keys() == stack.specs().keys()
    assert all("@sha256:" in found["image"] for found in document["services"].values())


@pytest.mark.both_engines
def test_rotated_names_networks_and_an_image_set_by_hand_survive(stack):
    back = {"driver_opts": {"encrypted": ""}, "attachable": True, "labels": {"a": "$$b"}, "ipam": {"config": [{"subnet": "10.77.0.0/24"}]}}
    idle = {"deploy": {"replicas": 0}}
    for content in ("first-word", "second-word"):
        services = {"web": service(secrets=["token"], networks=["back"], **idle), "agent": service(networks=["host"], **idle)}
        networks = {"back": back, "host": {"external": True}}
        stack.deploy({"services": services, "networks": networks, "secrets": {"token": {"content": content}}}, rotate=True)
    stack.docker("service", "update", "--detach", "--image", f"{REGISTRY}/app:2", "shop_web")
    document = exported(stack)
    assert document["services"]["web"]["image"].startswith(f"{REGISTRY}/app:2@sha256:")
    assert document["secrets"] == {"token_v2": {"external": True, "name": "shop_token_v2"}}
    pools = {"config": [{"subnet": "10.77.0.0/24", "gateway": "10.77.0.1"}]}
    assert document["networks"] == {"back": back | {"driver": "overlay", "ipam": pools}, "host": {"external": True, "name": "host"}}
    document["services"]["web"]["image"] = f"{REGISTRY}/app:1"
    assert stack.deploy(document, **CHECK)["changed"]


def test_the_result_can_be_used_and_is_not_printed(stack, ansible):
    stack.deploy({"services": {"web": service(environment={"MODE": "quiet-value {{.Task.Slot}}"}, deploy={"replicas": 0})}})
    tasks = [
        {"longshore.containers.docker_stack_info": {"name": "shop", "compose": True}, "register": "found"},
        {"longshore.containers.docker_stack": {"name": "shop", "compose": ["{{ found.compose }}"]}},
    ]
    playbook = ansible.folder / "adopt.yml"
    playbook.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    output = ansible.playbook(playbook, "-v").check().stdout
    assert "ok=2    changed=0" in output
    assert "quiet-value" not in output
