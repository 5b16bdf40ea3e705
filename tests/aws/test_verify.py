"""verify against moto. The registries, denials and finer cases are in moduleutil/aws/ecs/verify."""

import json

import pytest

from ..bed import binaries

REGISTRY = "123456789012.dkr.ecr.us-east-1.amazonaws.com"


def trusting(service):
    return json.dumps(
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}}]}
    )


@pytest.fixture
def sound(aws):
    """A definition, and a target group, whose every reference holds."""
    index = {
        "mediaType": "application/vnd.oci.image.index.v1+json",
        "manifests": [{"digest": "x", "platform": {"os": "linux", "architecture": "amd64"}}],
    }
    aws.call("ecs", "CreateCluster", clusterName="default")
    aws.call("ecr", "CreateRepository", repositoryName="web")
    aws.call("ecr", "PutImage", repositoryName="web", imageTag="1", imageManifest=json.dumps(index))
    aws.call("iam", "CreateRole", RoleName="run", AssumeRolePolicyDocument=trusting("ecs-tasks.amazonaws.com"))
    aws.call("iam", "CreateRole", RoleName="host", AssumeRolePolicyDocument=trusting("ec2.amazonaws.com"))
    aws.call("ssm", "PutParameter", Name="/web/key", Type="SecureString", Value="x")
    aws.call("logs", "CreateLogGroup", logGroupName="web")
    secret = aws.call("secretsmanager", "CreateSecret", Name="db", SecretString="x")["ARN"]
    container = {
        "name": "web",
        "image": f"{REGISTRY}/web:1",
        "memory": 64,
        "portMappings": [{"containerPort": 80}],
        "secrets": [
            {"name": "KEY", "valueFrom": "arn:aws:ssm:us-east-1:123456789012:parameter/web/key"},
            {"name": "DB", "valueFrom": f"{secret}:password:AWSCURRENT:"},
        ],
        "logConfiguration": {"logDriver": "awslogs", "options": {"awslogs-group": "web", "awslogs-region": "us-east-1"}},
    }
    return {"family": "web", "state": "present", "verify": True, "execution_role_arn": "run", "containers": [container]}


def balancer(group):
    return [{"targetGroupArn": group, "containerName": "web", "containerPort": 80}]


def test_a_sound_release_passes_and_a_rerun_looks_at_nothing(aws, sound):
    vpc = aws.call("ec2", "DescribeVpcs")["Vpcs"][0]["VpcId"]
    group = aws.call("elbv2", "CreateTargetGroup", Name="web", Protocol="HTTP", Port=80, VpcId=vpc)["TargetGroups"][0]["TargetGroupArn"]
    front = aws.call("elbv2", "CreateLoadBalancer", Name="web", Subnets=aws.network()["subnets"])["LoadBalancers"][0]["LoadBalancerArn"]
    forward = [{"Type": "forward", "TargetGroupArn": group}]
    aws.call("elbv2", "CreateListener", LoadBalancerArn=front, Protocol="HTTP", Port=80, DefaultActions=forward)
    service = {"name": "web", "state": "present", "task_definition": "web:1", "load_balancers": balancer(group), "verify": True}
    looks = {"BatchGetImage", "GetRole", "DescribeSecret", "DescribeParameters", "DescribeLogGroups"}
    for module, args, expected in [("ecs_taskdefinition", sound, looks), ("ecs_service", service, looks | {"DescribeTargetGroups"})]:
        start = len(aws.calls())
        result = binaries.run(module, args, aws.env)
        assert (result["changed"], result.get("msg"), result.get("warnings")) == (True, None, None)
        assert expected <= set(aws.calls()[start:])
        start = len(aws.calls())
        assert not binaries.run(module, args, aws.env)["changed"]
        assert not expected & set(aws.calls()[start:])


def test_one_message_names_every_fault_and_nothing_is_written(aws, sound):
    binaries.run("ecs_taskdefinition", sound | {"verify": False, "task_role_arn": "host"}, aws.env)
    aws.call("ssm", "DeleteParameter", Name="/web/key")
    aws.call("logs", "DeleteLogGroup", logGroupName="web")
    group = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/gone/0123456789abcdef"
    args = {"name": "web", "state": "present", "task_definition": "web:1", "images": {"web": f"{REGISTRY}/web:2"}}
    start = len(aws.calls())
    result = binaries.run("ecs_service", args | {"load_balancers": balancer(group), "verify": True}, aws.env)
    for fault in [
        "5 faults",
        f"image {REGISTRY}/web:2 does not exist",
        "host does not trust ecs-tasks.amazonaws.com",
        "parameter/web/key does not exist",
        "log group web in us-east-1 does not exist",
        f"target group {group} does not exist",
    ]:
        assert fault in result["msg"]
    assert (result["failed"], result["changed"]) == (True, False)
    assert [call for call in aws.calls()[start:] if not call.startswith(("Describe", "BatchGet", "GetRole", "GetCaller"))] == []
