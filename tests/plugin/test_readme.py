"""Runs the README's playbooks as they stand."""

import json
import re

import pytest

from ..bed import docker
from ..bed.host import ROOT

STACK, RELEASE = re.findall(r"^```yaml\n(.*?)^```", (ROOT / "README.md").read_text(), re.MULTILINE | re.DOTALL)

pytestmark = pytest.mark.one_core


def play(ansible, text, image, *args):
    (ansible.folder / "readme.yml").write_text(text)
    return ansible.playbook("readme.yml", "-e", f"image={image}", *args)


def test_the_stack(ansible):
    (ansible.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"manager": {"ansible_connection": "local"}}}}))
    with docker.swarm() as manager:
        ansible.env |= manager.env
        play(ansible, STACK, f"{docker.REGISTRY}/app:1", "-i", "hosts.json").check()
        migration, web = sorted(manager.call("GET", "/tasks"), key=lambda task: task["CreatedAt"])
    assert (migration["Status"]["State"], web["Status"]["State"]) == ("complete", "running")
    assert migration["Status"]["Timestamp"] < web["CreatedAt"]


def test_the_release(ansible, aws):
    aws.call("ecs", "CreateCluster", clusterName="prod")
    aws.call("ecs", "RegisterTaskDefinition", family="web", containerDefinitions=[{"name": "app", "image": "app:1", "memory": 64}])
    aws.call("ecs", "CreateService", cluster="prod", serviceName="web", taskDefinition="web:1", desiredCount=1)
    play(ansible, RELEASE, "app:2").check()
    assert "the previous version is running" in play(ansible, RELEASE, "app:unpullable").stdout
    assert aws.call("ecs", "DescribeServices", cluster="prod", services=["web"])["services"][0]["taskDefinition"].endswith("/web:2")
