"""Items of for_each that bear on each other."""

import pytest

from ..bed import binaries

NAMES = ["a", "b", "c", "d", "e", "f"]


@pytest.fixture
def run(aws, ansible):
    return lambda module, **args: binaries.run(module, args, ansible.env)


@pytest.fixture
def services(aws):
    aws.call("ecs", "CreateCluster", clusterName="default")
    aws.call("ecs", "RegisterTaskDefinition", family="app", containerDefinitions=[{"name": "app", "image": "app:1", "memory": 64}])
    for name in NAMES:
        aws.call("ecs", "CreateService", serviceName=name, taskDefinition="app:1", desiredCount=0)


@pytest.mark.usefixtures("services")
def test_services_of_one_family_share_a_new_revision(aws, run):
    assert run("ecs_service", state="present", images={"app": "app:2"}, for_each=[{"name": name} for name in NAMES])["changed"]
    running = {service["taskDefinition"] for service in aws.call("ecs", "DescribeServices", services=NAMES)["services"]}
    assert list(running) == [arn for arn in aws.call("ecs", "ListTaskDefinitions")["taskDefinitionArns"] if not arn.endswith(":1")]


@pytest.mark.usefixtures("services")
def test_the_target_goes_with_the_last_of_its_policies(aws, run):
    common = {
        "service_namespace": "ecs",
        "resource_id": "service/default/a",
        "scalable_dimension": "ecs:service:DesiredCount",
        "policy_type": "StepScaling",
        "step_scaling_policy_configuration": {
            "AdjustmentType": "ChangeInCapacity",
            "StepAdjustments": [{"MetricIntervalLowerBound": 0, "ScalingAdjustment": 1}],
        },
        "minimum_tasks": 1,
        "maximum_tasks": 4,
        "for_each": [{"policy_name": name} for name in NAMES],
    }
    for state, targets in (("present", 1), ("absent", 0)):
        assert run("application_autoscaling_policy", state=state, **common).get("msg") is None
        assert len(aws.call("application-autoscaling", "DescribeScalableTargets", ServiceNamespace="ecs")["ScalableTargets"]) == targets


JOB = {"image": "app", "vcpus": 1, "type": "container"}
CONTAINER = {"name": "app", "image": "app", "memory": 64}


@pytest.mark.parametrize(
    ("module", "good", "bad", "cause"),
    [
        ("ecs_ecr", {"name": "a"}, {"name": "b", "lifecycle_policy": "{oops"}, "lifecycle_policy"),
        ("batch_job_definition", JOB | {"job_definition_name": "a", "memory": 64}, JOB | {"job_definition_name": "b"}, "memory"),
        (
            "ecs_taskdefinition",
            {"family": "a", "containers": [CONTAINER]},
            {"family": "b", "containers": [CONTAINER | {"cpus": 1}]},
            "cpus",
        ),
    ],
)
def test_one_invalid_item_runs_none(run, module, good, bad, cause):
    message = run(module, state="present", for_each=[good, bad])["msg"]
    assert message.startswith("no item was run: for_each[1]")
    assert cause in message
    assert run(module, state="present", **good)["changed"]
