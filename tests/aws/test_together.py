"""rollback_together on ECS, when a run is killed and another takes the release up."""

import pytest

from ..bed import binaries
from ..resilience.proxy import Call, proxy
from ..resilience.scenario import AWS

TAGS = {"team": "shop"}


@pytest.fixture(autouse=True)
def services(aws):
    aws.call("ecs", "CreateCluster", clusterName="default")
    for name in ("web", "worker"):
        aws.call("ecs", "RegisterTaskDefinition", family=name, containerDefinitions=[{"name": "app", "image": "app:1", "memory": 64}])
        aws.call("ecs", "CreateService", serviceName=name, taskDefinition=name, desiredCount=1, tags=[{"key": "team", "value": "shop"}])


def release(aws, worker, web="app:2", fault=()):
    items = [{"name": name, "images": {"app": image}} for name, image in (("web", web), ("worker", worker))]
    args = {"state": "present", "tags": TAGS, "on_failure": "rollback", "rollback_together": True, "concurrency": 1, "for_each": items}
    with proxy(AWS(aws).connect) as between:
        between.arm(*fault)
        between.victim = binaries.start("ecs_service", args | {"endpoint_url": f"http://{between.address}"}, aws.env)
        return binaries.finish(between.victim)


def plain(aws, name, **args):
    payload = binaries.run("ecs_service", {"name": name, "state": "present"} | args, aws.env)
    assert (payload["changed"], payload.get("failed", False)) == (True, False), payload
    return payload


def state(aws):
    """Each service's revision and tags."""
    found = aws.call("ecs", "DescribeServices", services=["web", "worker"], include=["TAGS"])["services"]
    return {each["taskDefinition"].rpartition("/")[2]: {tag["key"]: tag["value"] for tag in each["tags"]} for each in found}


@pytest.mark.parametrize("killed_at", [Call("TagResource", 0), Call("UpdateService", 0), Call("UpdateService", 1)], ids=str)
def test_a_rerun_takes_back_what_the_killed_run_had_finished(aws, killed_at):
    assert release(aws, "app:unpullable", fault=(killed_at, "kill")) is None
    assert state(aws).get("web:1", state(aws).get("web:2"))["longshore:release"].startswith("web:1 to web:2 in ")
    scaled = plain(aws, "web", desired_count=2, tags=TAGS)
    assert scaled["service"]["tags"] == TAGS
    web, _ = release(aws, "app:unpullable")["results"]
    assert (web["changed"], web["rollout"]["rollback"], web["service"]["tags"]) == (True, "completed", TAGS)
    assert state(aws) == {"web:1": TAGS, "worker:1": TAGS}


def test_a_release_that_a_rerun_has_seen_through_stays(aws):
    assert release(aws, "app:2", fault=(Call("UpdateService", 1), "kill")) is None
    rerun = release(aws, "app:2")
    assert (rerun["changed"], rerun.get("failed", False), rerun.get("warnings")) == (False, False, None)
    assert state(aws) == {"web:2": TAGS, "worker:2": TAGS}
    assert release(aws, "app:unpullable")["failed"]
    assert state(aws) == {"web:2": TAGS, "worker:2": TAGS}


def test_a_deploy_since_the_kill_is_not_taken_back(aws):
    assert release(aws, "app:2", fault=(Call("UpdateService", 0), "kill")) is None
    plain(aws, "web", images={"app": "app:3"})
    assert state(aws)["web:3"] == TAGS
    assert release(aws, "app:unpullable", web="app:3")["failed"]
    assert state(aws) == {"web:3": TAGS, "worker:1": TAGS}


def test_another_release_does_not_take_back_a_killed_one(aws):
    assert release(aws, "app:2", fault=(Call("UpdateService", 0), "kill")) is None
    plain(aws, "worker", images={"app": "app:2"})
    assert release(aws, "app:unpullable")["failed"]
    assert state(aws) == {"web:2": TAGS, "worker:2": TAGS}


def test_a_role_that_may_not_tag_still_releases(aws):
    done = release(aws, "app:2", fault=(Call("TagResource", 0), "refusal"))
    assert "a rerun may not take ECS service web" in done["warnings"][0]
    assert state(aws) == {"web:2": TAGS, "worker:2": TAGS}


@pytest.mark.parametrize("change", [{"desired_count": 3}, {"enable_execute_command": True}], ids=str)
def test_an_item_that_started_no_deployment_goes_back(aws, change):
    items = [{"name": "web"} | change, {"name": "worker", "images": {"app": "app:unpullable"}}]
    args = {"state": "present", "on_failure": "rollback", "rollback_together": True, "concurrency": 1, "wait_timeout": 40}
    web, _ = binaries.run("ecs_service", args | {"for_each": items}, aws.env)["results"]
    (found,) = aws.call("ecs", "DescribeServices", services=["web"])["services"]
    assert (web["rollout"]["rollback"], found["desiredCount"], found["enableExecuteCommand"]) == ("completed", 1, False)
