"""Runs the examples of docs/releasing-to-ecs.md as they stand on the page, as one play."""

import json
import re

from ..bed.host import ROOT
from .test_verify import trusting

PAGE = (ROOT / "docs/releasing-to-ecs.md").read_text()
INDEX = "application/vnd.oci.image.index.v1+json"


def blocks(language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


def container(aws, revision):
    return aws.call("ecs", "DescribeTaskDefinition", taskDefinition=revision)["taskDefinition"]["containerDefinitions"][0]


def test_the_examples(ansible, aws):
    aws.call("ecs", "CreateCluster", clusterName="prod")
    repository = aws.call("ecr", "CreateRepository", repositoryName="web")["repository"]["repositoryUri"]
    for tag in ("1.9", "1.10"):
        index = {"mediaType": INDEX, "manifests": [{"digest": tag, "platform": {"os": "linux", "architecture": "amd64"}}]}
        aws.call("ecr", "PutImage", repositoryName="web", imageTag=tag, imageManifest=json.dumps(index))
    aws.call("iam", "CreateRole", RoleName="ecsTaskExecutionRole", AssumeRolePolicyDocument=trusting("ecs-tasks.amazonaws.com"))
    (ansible.folder / "task-definition.json").write_text(blocks("json"), encoding="utf-8-sig", newline="\r\n")
    variables = aws.network() | {"repository": repository, "release": "1.9", "next_release": "1.10", "migrate_command": ["exit", "0"]}

    predicted = ansible.tasks(blocks("yaml"), "--check", vars=variables).check().results
    assert [call for call in aws.calls() if not call.startswith(("Describe", "List", "Get", "BatchGet"))] == []
    assert predicted[-3]["changed"]

    results = {result["_task"]["name"]: result for result in ansible.tasks(blocks("yaml"), vars=variables).check().results}
    assert [result["warnings"] for result in results.values() if result.get("warnings")] == []
    assert "password" not in results["Get a login to ECR"]
    assert aws.call("logs", "DescribeLogGroups")["logGroups"][0]["retentionInDays"] == 30
    assert [container(aws, name)["image"].rpartition(":")[2] for name in ("web:1", "web-migrate:1", "web:2")] == ["1.9", "1.10", "1.10"]
    assert container(aws, "web:2")["environment"] == [{"name": "RELEASE", "value": "1.10"}]
    assert results["Release"]["previous_task_definition"].endswith("/web:1")
    assert results["Undo the release"]["previous_task_definition"].endswith("/web:2")
    assert aws.call("ecs", "DescribeServices", cluster="prod", services=["web"])["services"][0]["taskDefinition"].endswith("/web:1")
    (stopped,) = results["The last tasks that stopped"]["tasks"]
    assert stopped["taskDefinitionArn"].endswith("/web-migrate:1") and stopped["cause"]
