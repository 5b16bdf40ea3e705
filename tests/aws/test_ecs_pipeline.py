"""Runs the ECS pipeline of docs/examples as a team would."""

import json

import pytest

from ..bed.host import ROOT

pytestmark = pytest.mark.newest_core

EVERYTHING = ["Repository", "Cluster", "Cluster tags", "Task definition", "Migration", "Service", "Autoscaling"]
RELEASE = ["Task definition", "Migration", "Service"]
REMOVAL = ["Autoscaling, and its scalable target", "Service", "Task definitions", "Cluster", "Repository"]


@pytest.fixture
def play(ansible, aws):
    def play(name, *args, **variables):
        # The test bed's containers obey the command `exit N`.
        given = aws.network() | {"execution_role": "arn:aws:iam::123456789012:role/pull", "version": "1", "migrate": ["exit", "0"]}
        path = ROOT / f"docs/examples/ecs_{name}.yml"
        return ansible.playbook(path, "-e", json.dumps(given | variables), *args, env={"ANSIBLE_STDOUT_CALLBACK": "results"})

    return play


def changed(run):
    return [result["_task"]["name"] for result in run.check().results if result["changed"]]


def writes(aws):
    return [call for call in aws.calls() if not call.startswith(("Describe", "List", "Get"))]


def service(aws):
    return aws.call("ecs", "DescribeServices", cluster="prod", services=["shop"])["services"][0]


def targets(aws):
    return aws.call("application-autoscaling", "DescribeScalableTargets", ServiceNamespace="ecs")["ScalableTargets"]


def test_from_an_empty_account_and_back(play, aws):
    assert changed(play("pipeline", "--check")) == EVERYTHING
    assert writes(aws) == []

    assert changed(play("pipeline")) == EVERYTHING
    definition = aws.call("ecs", "DescribeTaskDefinition", taskDefinition=service(aws)["taskDefinition"])["taskDefinition"]
    assert (
        definition["containerDefinitions"][0]["image"] == aws.call("ecr", "DescribeRepositories")["repositories"][0]["repositoryUri"] + ":1"
    )
    assert [(target["MinCapacity"], target["MaxCapacity"]) for target in targets(aws)] == [(2, 10)]

    so_far = writes(aws)
    assert changed(play("pipeline")) == []
    assert changed(play("pipeline", "--check")) == []
    assert changed(play("pipeline", "--check", version="2")) == RELEASE
    assert changed(play("teardown", "--check")) == REMOVAL
    assert writes(aws) == so_far

    broken = play("pipeline", version="2", migrate=["exit", "3"]).results[-1]
    assert broken["failed"] and broken["msg"].endswith("container web ended with exit code 3")
    assert service(aws)["taskDefinition"].endswith("/shop:1")
    assert changed(play("pipeline", version="2")) == ["Migration", "Service"]
    assert service(aws)["taskDefinition"].endswith("/shop:2")

    assert changed(play("teardown")) == REMOVAL
    assert targets(aws) == []
    assert aws.call("ecr", "DescribeRepositories")["repositories"] == []
    assert aws.call("ecs", "ListTaskDefinitions", status="ACTIVE")["taskDefinitionArns"] == []
    assert aws.call("ecs", "DescribeClusters", clusters=["prod"])["clusters"][0]["status"] == "INACTIVE"
    assert changed(play("teardown")) == []
