"""A single service's rollback_from."""

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME
from .releases import app, deploy_lone, idle, lone, lone_image, lone_spec, project, succeed


@pytest.mark.parametrize("wait", [False, True])
@pytest.mark.parametrize("scaler", ["module", "docker"])
def test_a_service_goes_back_after_scaling(stack, scaler, wait):
    for tag in (1, 2):
        deploy_lone(stack, app(tag), wait=wait or scaler == "docker")
    if scaler == "module":
        lone(stack, replicas=1, omitted_options="keep", wait=wait)
    else:
        stack.docker("service", "scale", "--detach", "lone=1")
    assert [lone(stack, rollback_from=app(2), wait=wait)["changed"] for _ in "12"] == [True, False]
    assert (lone_image(stack), lone_spec(stack)["Mode"]) == (app(1), {"Replicated": {"Replicas": 1}})


def test_a_service_goes_back_after_a_renewed_login(stack):
    def deploy(tag, password):
        login = {"username": USERNAME, "password": password}
        return stack.deploy(project(web=idle(image=app(tag, PRIVATE_REGISTRY))), registry_auth=login, resolve_image="never")

    assert [deploy(*step)["release"] for step in ((1, "monday-token"), (2, "monday-token"), (2, PASSWORD))] == [1, 2, 2]
    renewed = stack.specs()["web"]["Labels"]["longshore.login"]
    back = {"name": "shop_web", "rollback_from": app(2, PRIVATE_REGISTRY)}
    assert [succeed(stack, "docker_swarm_service", **back)["changed"] for _ in "12"] == [True, False]
    assert stack.specs()["web"]["Labels"]["longshore.login"] == renewed
    stack.docker("image", "rm", "--force", app(1, PRIVATE_REGISTRY))
    succeed(stack, "docker_swarm_service", name="shop_web", replicas=1, omitted_options="keep", wait=True)
    assert list(stack.running().values()) == ["app:1"]


def test_a_service_that_is_scaled_often_can_still_go_back(stack):
    for tag in (1, 2):
        deploy_lone(stack, app(tag), wait=False, placement={"constraints": ["node.labels.never==yes"]})
    for replicas in (1, 0) * 6:
        lone(stack, replicas=replicas, omitted_options="keep")
    lone(stack, rollback_from=app(2))
    assert lone_image(stack) == app(1)


def test_a_service_goes_back_on_a_tag_that_moves(stack):
    moving, pinned = f"{REGISTRY}/moves:latest", []
    for tag in (1, 2, "latest"):
        stack.engine.call("POST", f"/images/{app(tag)}/tag?repo={REGISTRY}/moves&tag=latest")
        stack.engine.call("POST", f"/images/{REGISTRY}/moves/push?tag=latest", headers={"X-Registry-Auth": "e30="})
        deploy_lone(stack, moving, resolve_image=True)
        pinned.append(lone_image(stack))
    assert len(set(pinned)) == 3
    assert [lone(stack, rollback_from=moving)["changed"] for _ in "12"] == [True, False]
    assert lone_image(stack) == pinned[1]
    assert lone(stack, rollback_from=pinned[1])["changed"]
    assert lone_image(stack) == pinned[0]
    assert "is not known to have run" in stack.module("docker_swarm_service", name="lone", rollback_from=app(2))["msg"]
