"""Under strict_check, check mode fails for what AWS would refuse."""

import json

import pytest

from ..bed import binaries

TARGET = {"service_namespace": "ecs", "resource_id": "service/default/wbe", "scalable_dimension": "ecs:service:DesiredCount"}
RANGE = {"minimum_tasks": 1, "maximum_tasks": 2}
TRACKING = {"PredefinedMetricSpecification": {"PredefinedMetricType": "ECSServiceAverageCPUUtilization"}, "TargetValue": 50}
POLICY = {"policy_name": "cpu", "policy_type": "TargetTrackingScaling", "target_tracking_scaling_policy_configuration": TRACKING}
NIGHT = {"name": "night", "schedule": "cron(0 3 * * ? *)"}
QUEUE = {"job_queue_name": "jobs", "priority": 1, "compute_environment_order": [{"order": 1, "compute_environment": "typo"}]}
CRON = NIGHT | {"task_definition": "web", "role_arn": "arn:aws:iam::123456789012:role/cron"}
REFUSED = {
    "ecs_ecr": ({"name": "web", "state": "absent"}, "ECR repository web holds images"),
    "ecs_cluster": ({"name": "default", "state": "absent"}, "ECS cluster default has active services"),
    "ecs_schedule": (CRON | {"schedule_group": "typo"}, "schedule group typo does not exist"),
    "batch_job_queue": (QUEUE, "Batch compute environment typo does not exist"),
    "application_autoscaling_policy": (TARGET | POLICY | RANGE, "ECS service wbe in cluster default does not exist"),
    "application_autoscaling_schedule": (TARGET | NIGHT | RANGE | {"initial_range": RANGE}, "ECS service wbe in cluster default does not"),
}


@pytest.fixture(autouse=True)
def account(aws):
    aws.call("ecs", "CreateCluster", clusterName="default")
    aws.call("ecs", "RegisterTaskDefinition", family="web", containerDefinitions=[{"name": "web", "image": "web:1", "memory": 64}])
    aws.call("ecs", "CreateService", serviceName="web", taskDefinition="web", desiredCount=1)
    aws.call("ecr", "CreateRepository", repositoryName="web")
    index = {"schemaVersion": 2, "mediaType": "application/vnd.oci.image.index.v1+json", "manifests": []}
    aws.call("ecr", "PutImage", repositoryName="web", imageTag="1", imageManifest=json.dumps(index))


@pytest.mark.parametrize("module", REFUSED)
def test_a_review_finds_it(aws, module):
    args, cause = REFUSED[module]
    review = {"state": "present", "_ansible_check_mode": True} | args
    lenient = binaries.run(module, review, aws.env)
    assert lenient["changed"] and cause in lenient["warnings"][0], lenient
    assert cause in binaries.run(module, review | {"strict_check": True}, aws.env)["msg"]


def test_a_review_passes_what_will_work(ansible, aws):
    aws.call("scheduler", "CreateScheduleGroup", Name="jobs")
    tasks = [
        ("ecs_schedule", CRON | {"schedule_group": "jobs"}),
        ("application_autoscaling_policy", TARGET | POLICY | RANGE | {"resource_id": "service/default/web", "state": "present"}),
        ("ecs_ecr", {"name": "web", "state": "absent", "force_absent": True}),
        ("ecs_service", {"name": "web", "state": "absent", "force_deletion": True}),
        ("ecs_cluster", {"name": "default", "state": "absent"}),
    ]
    ran = ansible.tasks([{f"longshore.containers.{module}": args | {"strict_check": True}} for module, args in tasks], "--check").check()
    assert [result["changed"] for result in ran.results] == [True] * len(tasks)
