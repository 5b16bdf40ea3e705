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
  - Create, change and delete an AWS Batch compute environment.
  - An omitted option leaves an existing environment's setting alone. To create one, give C(type), and for a managed one C(compute_resource_type), C(maxv_cpus)
    and C(subnets); on Fargate also C(security_group_ids); on EC2 and Spot also C(instance_role) and C(instance_types).
  - On EC2 and Spot, a change to the instances' settings replaces the instances. Batch does that only for an environment that has the service-linked role and
    an allocation strategy other than C(BEST_FIT). A change that Batch cannot make fails and names the option; the module never re-creates an environment.
  - C(state=absent) disables the environment and deletes it. If a job queue still uses it, the task fails first.
  - An older name of C(batch_compute_environment).
extends_documentation_fragment:
  - longshore.containers.aws
  - longshore.containers.runner
module: aws_batch_compute_environment
options:
  allocation_strategy:
    choices:
      - BEST_FIT
      - BEST_FIT_PROGRESSIVE
      - BEST_FIT_PROGRESSIVE_ORDERED
      - SPOT_CAPACITY_OPTIMIZED
      - SPOT_PRICE_CAPACITY_OPTIMIZED
      - SPOT_CAPACITY_OPTIMIZED_PRIORITIZED
    description:
      - How Batch picks among the instance types. Its default is C(BEST_FIT).
    type: str
  bid_percentage:
    description:
      - Highest Spot price to pay, as a percentage of the On-Demand price.
    type: int
  capacity_tags:
    description:
      - All the tags of that capacity provider and its instances.
    type: dict
  compute_environment_name:
    description:
      - Name of the environment, or the ARN of one that exists.
    required: true
    type: str
  compute_environment_state:
    choices:
      - ENABLED
      - DISABLED
    default: ENABLED
    description:
      - Whether the environment takes jobs from its queues. The default applies only to a new one.
    type: str
  compute_resource_type:
    choices:
      - EC2
      - SPOT
      - FARGATE
      - FARGATE_SPOT
      - ECS_MANAGED_INSTANCES
    description:
      - Kind of capacity. It can change only between a kind and its Spot form.
    type: str
  desiredv_cpus:
    description:
      - vCPUs to start with. Batch moves this number as it scales, so a difference is no change. A higher number is also sent when the capacity changes in
        another way.
    type: int
  ec2_configuration:
    description:
      - 'Which images to use: one or two entries of C(image_type) and, if wanted, C(image_id_override).'
    elements: dict
    type: list
  ec2_key_pair:
    description:
      - Key pair for SSH to the instances. An empty string removes it.
    type: str
  ecs_settings:
    description:
      - 'Settings of the ECS cluster behind the environment: C(container_insights).'
    type: dict
  eks_configuration:
    description:
      - 'The EKS cluster that runs the jobs, in the place of ECS: C(eks_cluster_arn), C(kubernetes_namespace) and C(access_entry), which alone can be changed.'
    type: dict
  image_id:
    description:
      - AMI of the instances. An empty string goes back to Batch's own.
    type: str
  instance_role:
    description:
      - Instance profile of the instances, by name or ARN.
    type: str
  instance_types:
    description:
      - Instance types or families to launch, or C(optimal). The order counts only under the two strategies that rank them.
    elements: str
    type: list
  launch_template:
    description:
      - 'Launch template of the instances: C(launch_template_id) or C(launch_template_name), and C(version) and C(overrides) if wanted. For the same template,
        keys that are left out keep their values. An empty dict removes it.'
    type: dict
  managed_instances_provider:
    description:
      - The capacity provider that C(ECS_MANAGED_INSTANCES) needs, in the API's form. Its C(capacity_option_type) and C(fips_enabled) cannot be changed.
    type: dict
  maxv_cpus:
    description:
      - Most vCPUs to scale out to.
    type: int
  minv_cpus:
    description:
      - vCPUs to keep running when there are no jobs; 0 for a new environment if omitted.
    type: int
  placement_group:
    description:
      - Placement group of the instances. An empty string removes it.
    type: str
  purge_tags:
    default: true
    description:
      - Whether to remove tags that C(resource_tags) does not list.
    type: bool
  resource_tags:
    description:
      - Tags of the environment itself. Omitted, they are left alone.
    type: dict
  scaling_policy:
    description:
      - 'How long idle instances are kept: C(min_scale_down_delay_minutes).'
    type: dict
  security_group_ids:
    description:
      - Ids of the security groups of the instances or Fargate tasks.
    elements: str
    type: list
  service_role:
    description:
      - Role that Batch acts under, by name or ARN. Omitted, a new managed environment gets the service-linked role. An unmanaged one needs a role.
    type: str
  spot_iam_fleet_role:
    description:
      - Role for the Spot Fleet, which C(SPOT) needs under C(BEST_FIT). It cannot be changed.
    type: str
  state:
    choices:
      - present
      - absent
    default: present
    description:
      - Whether the environment should exist.
    type: str
  subnets:
    description:
      - Ids of the subnets to run in.
    elements: str
    type: list
  tags:
    description:
      - All the tags of the instances. For the environment's own, see C(resource_tags).
    type: dict
  type:
    choices:
      - MANAGED
      - UNMANAGED
    description:
      - Whether Batch launches the capacity (C(MANAGED)) or you do. It cannot be changed.
    type: str
  unmanagedv_cpus:
    description:
      - vCPUs of an unmanaged environment, for fair-share scheduling to divide.
    type: int
  update_policy:
    description:
      - 'What becomes of running jobs when instances are replaced: C(terminate_jobs_on_update) and C(job_execution_timeout_minutes).'
    type: dict
  update_to_latest_image_version:
    default: false
    description:
      - Whether instances that a change replaces get Batch's newest AMI. By itself it changes nothing.
    type: bool
  wait:
    default: true
    description:
      - Whether to wait until the resource is C(VALID), or gone, and to fail with Batch's reason if it is C(INVALID). The waits that Batch demands between two
        calls, such as disabling and deleting, happen either way.
    type: bool
  wait_timeout:
    default: 1200
    description:
      - Seconds that each wait may last.
    type: int
short_description: Create, change and delete an AWS Batch compute environment
"""

EXAMPLES = r"""
- name: A Fargate environment
  longshore.containers.batch_compute_environment:
    compute_environment_name: reports
    type: MANAGED
    compute_resource_type: FARGATE
    maxv_cpus: 16
    subnets: [subnet-0a1b2c3d]
    security_group_ids: [sg-0a1b2c3d]
    resource_tags: {team: data}

- name: Spot instances whose settings can be changed later
  longshore.containers.batch_compute_environment:
    compute_environment_name: renders
    type: MANAGED
    compute_resource_type: SPOT
    allocation_strategy: SPOT_PRICE_CAPACITY_OPTIMIZED
    minv_cpus: 0
    maxv_cpus: 256
    instance_types: [c7i, m7i]
    instance_role: ecsInstanceRole
    launch_template: {launch_template_name: big-disk, version: "3"}
    subnets: [subnet-0a1b2c3d]
    security_group_ids: [sg-0a1b2c3d]
    update_policy: {job_execution_timeout_minutes: 120}

- name: Disable and delete an environment
  longshore.containers.batch_compute_environment:
    compute_environment_name: renders
    state: absent
"""

RETURN = r"""
batch_compute_environment_action:
  description: 'What was done: C(none), C(added), C(updated) or C(deleted).'
  returned: success; a failure keeps it
  type: str
response:
  description: 'The environment as last seen, in snake_case: C(compute_environment_arn), C(compute_environment_name), C(type), C(state), C(status),
    C(status_reason), C(service_role), C(ecs_cluster_arn), C(compute_resources), C(tags) and more. Null if there was none.'
  returned: success; a failure keeps it
  type: dict
"""


def main() -> None:
    """Declare the options for ansible-lint. The action plugin runs the binary instead of this."""
    from ..plugin_utils.lint import declare

    declare(
        "batch_compute_environment",
        argument_spec={
            "compute_environment_name": {'required': True, 'type': 'str'},
            "state": {'choices': ['present', 'absent'], 'default': 'present', 'type': 'str'},
            "type": {'choices': ['MANAGED', 'UNMANAGED'], 'type': 'str'},
            "compute_environment_state": {'choices': ['ENABLED', 'DISABLED'], 'default': 'ENABLED', 'type': 'str'},
            "service_role": {'type': 'str'},
            "unmanagedv_cpus": {'type': 'int'},
            "update_policy": {'type': 'dict'},
            "ecs_settings": {'type': 'dict'},
            "eks_configuration": {'type': 'dict'},
            "resource_tags": {'type': 'dict'},
            "purge_tags": {'default': True, 'type': 'bool'},
            "compute_resource_type": {'choices': ['EC2', 'SPOT', 'FARGATE', 'FARGATE_SPOT', 'ECS_MANAGED_INSTANCES'], 'type': 'str'},
            "maxv_cpus": {'type': 'int'},
            "subnets": {'elements': 'str', 'type': 'list'},
            "security_group_ids": {'elements': 'str', 'type': 'list'},
            "minv_cpus": {'type': 'int'},
            "desiredv_cpus": {'type': 'int'},
            "instance_types": {'elements': 'str', 'type': 'list'},
            "instance_role": {'type': 'str'},
            "allocation_strategy": {
                'choices': [
                    'BEST_FIT',
                    'BEST_FIT_PROGRESSIVE',
                    'BEST_FIT_PROGRESSIVE_ORDERED',
                    'SPOT_CAPACITY_OPTIMIZED',
                    'SPOT_PRICE_CAPACITY_OPTIMIZED',
                    'SPOT_CAPACITY_OPTIMIZED_PRIORITIZED',
                ],
                'type': 'str',
            },
            "image_id": {'type': 'str'},
            "ec2_configuration": {'elements': 'dict', 'type': 'list'},
            "update_to_latest_image_version": {'default': False, 'type': 'bool'},
            "ec2_key_pair": {'no_log': False, 'type': 'str'},
            "launch_template": {'type': 'dict'},
            "placement_group": {'type': 'str'},
            "scaling_policy": {'type': 'dict'},
            "tags": {'type': 'dict'},
            "bid_percentage": {'type': 'int'},
            "spot_iam_fleet_role": {'type': 'str'},
            "managed_instances_provider": {'type': 'dict'},
            "capacity_tags": {'type': 'dict'},
            "wait": {'default': True, 'type': 'bool'},
            "wait_timeout": {'default': 1200, 'type': 'int'},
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
