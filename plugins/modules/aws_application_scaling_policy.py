#!/usr/bin/python
# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations

DOCUMENTATION = r"""
attributes:
  check_mode:
    description: Predicts the result and changes nothing.
    support: full
  diff_mode:
    description: Shows the fields that change.
    support: full
author:
  - Longshore contributors (!UNKNOWN)
description:
  - Create, change and delete an Application Auto Scaling policy.
  - It does step scaling and target tracking, on predefined and custom metrics. The configurations take the keys of PutScalingPolicy; an unknown key is an
    error.
  - 'A resource''s first policy registers it as a scalable target, with the tag C(longshore:managed) set to C(true). With C(state=absent), a target that has
    this tag is deregistered once no policy or scheduled action uses it. A target without the tag always stays: remove the tag to keep one.'
  - For that the caller needs the C(application-autoscaling) actions C(TagResource), C(ListTagsForResource), C(DescribeScheduledActions) and
    C(DeregisterScalableTarget). Without them the policy is still put or deleted, with a warning, and the target stays.
  - An older name of C(application_autoscaling_policy).
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: aws_application_scaling_policy
options:
  maximum_tasks:
    description:
      - Highest capacity to scale to. Needed to register the target.
    type: int
  minimum_tasks:
    description:
      - Lowest capacity to scale to. Needed to register the target, which at once moves the resource into the range.
    type: int
  override_task_capacity:
    description:
      - 'What to do when a registered target has another range: true changes it, and false leaves it. Omitted, a target that this module registered is changed,
        and any other fails the task; a bound that an action of C(application_autoscaling_schedule) has set then stays.'
    type: bool
  policy_name:
    description:
      - Name of the policy.
    required: true
    type: str
  policy_type:
    choices:
      - StepScaling
      - TargetTrackingScaling
    description:
      - Kind of policy. A new policy needs the configuration of its kind; an existing one keeps its own if none is given.
    required: true
    type: str
  resource_id:
    description:
      - The resource to scale, such as C(service/prod/web) for service web in ECS cluster prod.
    required: true
    type: str
  scalable_dimension:
    choices:
      - ecs:service:DesiredCount
      - ec2:spot-fleet-request:TargetCapacity
      - elasticmapreduce:instancegroup:InstanceCount
      - appstream:fleet:DesiredCapacity
      - dynamodb:table:ReadCapacityUnits
      - dynamodb:table:WriteCapacityUnits
      - dynamodb:index:ReadCapacityUnits
      - dynamodb:index:WriteCapacityUnits
    description:
      - The property of the resource that is scaled.
    required: true
    type: str
  service_namespace:
    choices:
      - appstream
      - dynamodb
      - ec2
      - ecs
      - elasticmapreduce
    description:
      - The AWS service that the resource belongs to.
    required: true
    type: str
  state:
    choices:
      - present
      - absent
    description:
      - Whether the policy should exist.
    required: true
    type: str
  step_scaling_policy_configuration:
    description:
      - 'The configuration for C(StepScaling): C(AdjustmentType), C(StepAdjustments), C(Cooldown), C(MetricAggregationType) and C(MinAdjustmentMagnitude). Keys
        that are left out keep their values.'
    type: dict
  target_tracking_scaling_policy_configuration:
    description:
      - The configuration for C(TargetTrackingScaling). Keys that are left out keep their values, also inside a metric, unless it is another metric.
    suboptions:
      CustomizedMetricSpecification:
        description:
          - A CloudWatch metric (C(MetricName), C(Namespace), C(Dimensions), C(Statistic), C(Unit)), or metric math under C(Metrics).
        type: dict
      DisableScaleIn:
        description:
          - Whether the policy only ever adds capacity.
        type: bool
      PredefinedMetricSpecification:
        description:
          - 'One of AWS''s metrics: C(PredefinedMetricType) and, for a load balancer''s, C(ResourceLabel).'
        type: dict
      ScaleInCooldown:
        description:
          - Seconds between one scale-in and the next.
        type: int
      ScaleOutCooldown:
        description:
          - Seconds that a scale-out is given to take effect.
        type: int
      TargetValue:
        description:
          - Value at which to hold the metric.
        type: float
    type: dict
short_description: Create, change and delete an Application Auto Scaling policy
"""

EXAMPLES = r"""
- name: Hold a service's CPU at 60 per cent, with 2 to 20 tasks
  longshore.containers.application_autoscaling_policy:
    state: present
    policy_name: cpu
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    minimum_tasks: 2
    maximum_tasks: 20
    policy_type: TargetTrackingScaling
    target_tracking_scaling_policy_configuration:
      TargetValue: 60
      PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}

- name: Add tasks in steps when an alarm goes off
  longshore.containers.application_autoscaling_policy:
    state: present
    policy_name: backlog
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    policy_type: StepScaling
    step_scaling_policy_configuration:
      AdjustmentType: ChangeInCapacity
      Cooldown: 60
      StepAdjustments:
        - {MetricIntervalLowerBound: 0, MetricIntervalUpperBound: 500, ScalingAdjustment: 1}
        - {MetricIntervalLowerBound: 500, ScalingAdjustment: 4}
  register: backlog

- name: Delete a policy
  longshore.containers.application_autoscaling_policy:
    state: absent
    policy_name: backlog
    service_namespace: ecs
    resource_id: service/prod/web
    scalable_dimension: ecs:service:DesiredCount
    policy_type: StepScaling
"""

RETURN = r"""
alarms:
  description: The C(alarm_name) and C(alarm_arn) of each CloudWatch alarm that triggers the policy.
  elements: dict
  returned: with state=present
  type: list
creation_time:
  description: When the policy was created.
  returned: with state=present
  type: str
max_capacity:
  description: Highest capacity of the target.
  returned: with state=present
  type: int
min_capacity:
  description: Lowest capacity of the target.
  returned: with state=present
  type: int
policy_arn:
  description: ARN of the policy, for the actions of a CloudWatch alarm.
  returned: with state=present
  type: str
policy_name:
  description: Name of the policy.
  returned: with state=present
  type: str
policy_type:
  description: Kind of policy.
  returned: with state=present
  type: str
resource_id:
  description: The resource that is scaled.
  returned: with state=present
  type: str
response:
  description: All the other values once more, where community.aws puts them.
  returned: with state=present
  type: dict
role_arn:
  description: Role with which AWS scales the resource.
  returned: with state=present
  type: str
scalable_dimension:
  description: The property that is scaled.
  returned: with state=present
  type: str
service_namespace:
  description: The AWS service that the resource belongs to.
  returned: with state=present
  type: str
step_scaling_policy_configuration:
  description: The configuration, with its keys in snake_case.
  returned: for a StepScaling policy
  type: dict
target_tracking_scaling_policy_configuration:
  description: The configuration, with its keys in snake_case.
  returned: for a TargetTrackingScaling policy
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "application_autoscaling_policy",
        argument_spec={
            "policy_name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'required': True, 'type': 'str'},
            "service_namespace": {'choices': ['appstream', 'dynamodb', 'ec2', 'ecs', 'elasticmapreduce'], 'required': True, 'type': 'str'},
            "resource_id": {'required': True, 'type': 'str'},
            "scalable_dimension": {
                'choices': [
                    'ecs:service:DesiredCount',
                    'ec2:spot-fleet-request:TargetCapacity',
                    'elasticmapreduce:instancegroup:InstanceCount',
                    'appstream:fleet:DesiredCapacity',
                    'dynamodb:table:ReadCapacityUnits',
                    'dynamodb:table:WriteCapacityUnits',
                    'dynamodb:index:ReadCapacityUnits',
                    'dynamodb:index:WriteCapacityUnits',
                ],
                'required': True,
                'type': 'str',
            },
            "policy_type": {'choices': ['StepScaling', 'TargetTrackingScaling'], 'required': True, 'type': 'str'},
            "step_scaling_policy_configuration": {'type': 'dict'},
            "target_tracking_scaling_policy_configuration": {
                'options': {
                    'CustomizedMetricSpecification': {'type': 'dict'},
                    'DisableScaleIn': {'type': 'bool'},
                    'PredefinedMetricSpecification': {'type': 'dict'},
                    'ScaleInCooldown': {'type': 'int'},
                    'ScaleOutCooldown': {'type': 'int'},
                    'TargetValue': {'type': 'float'},
                },
                'type': 'dict',
            },
            "minimum_tasks": {'type': 'int'},
            "maximum_tasks": {'type': 'int'},
            "override_task_capacity": {'type': 'bool'},
            "access_key": {'aliases': ['aws_access_key_id', 'aws_access_key', 'ec2_access_key'], 'no_log': False, 'type': 'str'},
            "secret_key": {'aliases': ['aws_secret_access_key', 'aws_secret_key', 'ec2_secret_key'], 'no_log': True, 'type': 'str'},
            "session_token": {'aliases': ['aws_session_token', 'security_token', 'aws_security_token', 'access_token'], 'no_log': True, 'type': 'str'},
            "profile": {'aliases': ['aws_profile'], 'type': 'str'},
            "assume_role": {
                'options': {
                    'external_id': {'type': 'str'},
                    'role_arn': {'aliases': ['arn'], 'required': True, 'type': 'str'},
                    'session_name': {'aliases': ['role_session_name'], 'default': 'longshore', 'type': 'str'},
                },
                'type': 'dict',
            },
            "region": {'aliases': ['aws_region', 'ec2_region'], 'type': 'str'},
            "endpoint_url": {'aliases': ['aws_endpoint_url', 'ec2_url'], 'type': 'str'},
            "aws_ca_bundle": {'type': 'path'},
            "validate_certs": {'default': True, 'type': 'bool'},
            "aws_config": {'type': 'dict'},
            "debug_botocore_endpoint_logs": {'default': False, 'type': 'bool'},
            "for_each": {'elements': 'dict', 'type': 'list'},
            "concurrency": {'default': 32, 'type': 'int'},
            "stop_on_failure": {'default': False, 'type': 'bool'},
            "rollback_together": {'default': False, 'type': 'bool'},
            "strict_check": {'default': False, 'type': 'bool'},
        },
    )


if __name__ == "__main__":
    main()
