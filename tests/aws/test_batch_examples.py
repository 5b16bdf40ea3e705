import pytest

from ..bed.host import ROOT

pytestmark = pytest.mark.newest_core

UP, DOWN = (ROOT / f"docs/examples/batch_{name}.yml" for name in ("up", "down"))


def counts(aws):
    return [
        len(aws.call("batch", "DescribeComputeEnvironments")["computeEnvironments"]),
        len(aws.call("batch", "DescribeJobQueues")["jobQueues"]),
        len(aws.call("batch", "DescribeJobDefinitions", status="ACTIVE")["jobDefinitions"]),
    ]


def test_up_and_down(ansible, aws):
    network = aws.network()
    role = "arn:aws:iam::123456789012:role/execution"
    variables = f"subnet={network['subnets'][0]} security_group={network['security_groups'][0]} execution_role_arn={role}"

    assert "changed=4" in ansible.playbook(UP, "-e", variables, "--check").check().stdout
    assert counts(aws) == [0, 0, 0]
    assert "SUCCEEDED with exit code 0: Hello Batch" in ansible.playbook(UP, "-e", variables).check().stdout
    assert "changed=1" in ansible.playbook(UP, "-e", variables).check().stdout  # Only the job runs again.

    assert "changed=3" in ansible.playbook(DOWN, "--check").check().stdout
    assert counts(aws) == [1, 1, 1]
    assert "changed=3" in ansible.playbook(DOWN).check().stdout
    assert counts(aws) == [0, 0, 0]
