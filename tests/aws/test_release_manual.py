"""Runs the examples of docs/releasing-to-ecs.md as they stand on the page."""

import json

import pytest

from ..bed import manual
from .test_verify import trusting

INDEX = "application/vnd.oci.image.index.v1+json"


@pytest.fixture
def repository(aws):
    aws.call("ecs", "CreateCluster", clusterName="prod")
    aws.call("iam", "CreateRole", RoleName="ecsTaskExecutionRole", AssumeRolePolicyDocument=trusting("ecs-tasks.amazonaws.com"))
    uri = aws.call("ecr", "CreateRepository", repositoryName="web")["repository"]["repositoryUri"]
    for tag in ("1.8", "1.9", "1.10"):
        index = {"mediaType": INDEX, "manifests": [{"digest": tag, "platform": {"os": "linux", "architecture": "amd64"}}]}
        aws.call("ecr", "PutImage", repositoryName="web", imageTag=tag, imageManifest=json.dumps(index))
    return uri


def version(aws, revision):
    definition = aws.call("ecs", "DescribeTaskDefinition", taskDefinition=revision)["taskDefinition"]
    return definition["containerDefinitions"][0]["image"].rpartition(":")[2]


def service(aws, name):
    return aws.call("ecs", "DescribeServices", cluster="prod", services=[name], include=["TAGS"])["services"][0]


def writes(aws):
    return [call for call in aws.calls() if not call.startswith(("Describe", "List", "Get", "BatchGet"))]


def test_a_whole_release(ansible, aws, repository):
    network = {"awsvpcConfiguration": {"subnets": aws.network()["subnets"], "securityGroups": aws.network()["security_groups"]}}
    for name in ("web", "worker"):
        app = {"name": "app", "image": f"{repository}:1.8", "memory": 64}
        aws.call("ecs", "RegisterTaskDefinition", family=name, networkMode="awsvpc", containerDefinitions=[app])
        settings = {"desiredCount": 1, "launchType": "FARGATE", "networkConfiguration": network}
        aws.call("ecs", "CreateService", cluster="prod", serviceName=name, taskDefinition=f"{name}:1", **settings)
    outputs = {"cluster": "prod", "repository": repository, "scheduler_role": "arn:aws:iam::123456789012:role/cron"}

    def changed(*args, **variables):
        results = manual.release(ansible, outputs, *args, **variables).check().results
        return [result["_task"]["name"] for result in results if result["changed"]]

    def active():
        return sorted(arn.rpartition("/")[2] for arn in aws.call("ecs", "ListTaskDefinitions", status="ACTIVE")["taskDefinitionArns"])

    def versions():
        cron = aws.call("scheduler", "GetSchedule", Name="prod-nightly")["Target"]["EcsParameters"]["TaskDefinitionArn"]
        return {
            version(aws, revision) for revision in (service(aws, "web")["taskDefinition"], service(aws, "worker")["taskDefinition"], cron)
        }

    everything = ["Verify", "Migrate", "Web and worker", "Cron"]
    assert "web:typo does not exist" in manual.release(ansible, outputs, version="typo").results[-1]["msg"]
    assert changed("--check", version="1.9") == everything
    assert active() == ["web:1", "worker:1"] and "RunTask" not in aws.calls()

    assert (changed(version="1.9"), versions()) == (everything, {"1.9"})
    (migration,) = aws.call("ecs", "ListTasks", cluster="prod", desiredStatus="STOPPED")["taskArns"]
    ran = aws.call("ecs", "DescribeTasks", cluster="prod", tasks=[migration])["tasks"][0]["taskDefinitionArn"]
    assert ran == service(aws, "web")["taskDefinition"]
    assert changed(version="1.9") == []
    assert changed("--check", version="1.10") == everything, "the schedule would follow the worker"
    assert (changed(version="1.10"), versions()) == (everything, {"1.10"})

    assert (changed(back_from={"web": 3, "worker": 3}), versions()) == (["Go back", "Cron"], {"1.9"})
    assert (changed(back_from={"web": 2, "worker": 2}), versions()) == (["Go back", "Cron"], {"1.8"})
    assert active() == ["web:1", "worker:1", "worker:2", "worker:3"], "the schedule named the worker's"
    assert changed(back_from={"web": 2, "worker": 2}) == ["Go back"] and "worker:2" not in active()


def test_the_other_examples(ansible, aws, repository):
    for name, text in zip(("task-definition.json", "ecs-service-def.json"), manual.blocks("json"), strict=True):
        (ansible.folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    tasks, variables = "\n".join(manual.blocks("yaml")[1:]), aws.network() | {"repository": repository, "release": "1.10"}

    predicted = ansible.tasks(tasks, "--check", vars=variables).check().results
    assert writes(aws) == [] and predicted[-2]["changed"]

    results = {result["_task"]["name"]: result for result in ansible.tasks(tasks, vars=variables).check().results}
    assert [result["warnings"] for result in results.values() if result.get("warnings")] == []
    assert "password" not in results["Get a login to ECR"]
    assert aws.call("logs", "DescribeLogGroups")["logGroups"][0]["retentionInDays"] == 30
    web = service(aws, "web")
    assert (version(aws, web["taskDefinition"]), web["tags"]) == ("1.10", [{"key": "team", "value": "shop"}])
    assert web["networkConfiguration"]["awsvpcConfiguration"]["subnets"] == variables["subnets"][:1]
    assert results["The last tasks that stopped"]["tasks"] == []
