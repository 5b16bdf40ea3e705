"""The program behind `make test-aws`, against moto."""

import subprocess
import sys

import pytest

from ..bed.host import ROOT
from .test_verify import trusting


@pytest.fixture
def run(ansible, aws):
    network = aws.network()
    aws.call("iam", "CreateRole", RoleName="execution", AssumeRolePolicyDocument=trusting("ecs-tasks.amazonaws.com"))
    settings = {
        "AWS_TEST_ACCOUNT": "123456789012",
        "AWS_TEST_SUBNET": network["subnets"][0],
        "AWS_TEST_SECURITY_GROUP": network["security_groups"][0],
        "AWS_TEST_EXECUTION_ROLE": "arn:aws:iam::123456789012:role/execution",
        "AWS_TEST_SCHEDULER_ROLE": "arn:aws:iam::123456789012:role/scheduler",
    }

    def run(**changes):
        command = [sys.executable, "-m", "tests.account"]
        return subprocess.run(command, cwd=ROOT, env=ansible.env | settings | changes, capture_output=True, text=True, timeout=300)

    return run


def contents(aws):
    clusters = aws.call("ecs", "DescribeClusters", clusters=aws.call("ecs", "ListClusters")["clusterArns"])["clusters"]
    return [
        *(cluster["clusterName"] for cluster in clusters if cluster["status"] != "INACTIVE"),
        *(arn.rpartition("/")[2] for arn in aws.call("ecs", "ListTaskDefinitions", status="ACTIVE")["taskDefinitionArns"]),
        *aws.call("scheduler", "ListSchedules")["Schedules"],
        *aws.call("logs", "DescribeLogGroups", logGroupNamePrefix="longshore")["logGroups"],
        *aws.call("batch", "DescribeComputeEnvironments")["computeEnvironments"],
        *aws.call("batch", "DescribeJobQueues")["jobQueues"],
        *aws.call("batch", "DescribeJobDefinitions", status="ACTIVE")["jobDefinitions"],
    ]


def test_a_run_removes_its_own_and_nothing_else(aws, run):
    aws.call("ecs", "CreateCluster", clusterName="prod")
    aws.call(
        "ecs", "RegisterTaskDefinition", family="longshore-test-other", containerDefinitions=[{"name": "a", "image": "a", "memory": 64}]
    )
    done = run()
    assert done.returncode == 0, done.stdout + done.stderr
    assert "rolled back, and the previous version is running" in done.stdout
    assert done.stdout.count("The release playbook") == 4
    assert "submitjob" in aws.calls()
    assert contents(aws) == ["prod", "longshore-test-other:1"]


def test_a_run_that_fails_removes_its_own(aws, run):
    done = run(AWS_TEST_SECURITY_GROUP="no-such-group")
    assert done.returncode == 1 and "no-such-group" in done.stderr
    assert "RegisterTaskDefinition" in aws.calls()
    assert contents(aws) == []


def test_what_a_killed_run_left_is_removed(aws, run):
    aws.call("ecs", "CreateCluster", clusterName="longshore-test-0a1b2c3d")
    assert run(AWS_TEST_REMOVE="longshore-test-0a1b2c3d").returncode == 0
    assert contents(aws) == [] and "CreateLogGroup" not in aws.calls()


@pytest.mark.parametrize(
    ("changes", "cause", "calls"),
    [
        ({"AWS_TEST_ACCOUNT": ""}, "set AWS_TEST_ACCOUNT", []),
        ({"AWS_TEST_ACCOUNT": "210987654321"}, "those of account 123456789012, not 210987654321", ["GetCallerIdentity"]),
        ({"AWS_TEST_REMOVE": "prod"}, "must be the prefix that a run printed", []),
    ],
)
def test_only_the_named_account_is_touched(aws, run, changes, cause, calls):
    done = run(**changes)
    assert done.returncode == 1 and cause in done.stderr
    assert aws.calls() == calls
