- name: batch_compute_environment
  hosts: localhost
  gather_facts: false
  vars:
    module: batch_compute_environment
    writes: "{{ lookup('aws', 'writes') }}"
    found: "{{ lookup('aws', 'batch', 'DescribeComputeEnvironments', computeEnvironments=['render']).computeEnvironments }}"
    resources: "{{ found[0].computeResources }}"
    create:
      compute_environment_name: render
      type: MANAGED
      compute_resource_type: EC2
      allocation_strategy: BEST_FIT_PROGRESSIVE
      minv_cpus: 2
      maxv_cpus: 8
      instance_types: [c5, m5]
      instance_role: worker
      ec2_key_pair: ops
      subnets: "{{ network.subnets }}"
      security_group_ids: "{{ network.security_groups }}"
      tags: {cost_center: film}
      resource_tags: {team: art, OldKey: x}
  tasks:
    - ansible.builtin.set_fact:
        network: "{{ lookup('aws', 'network') }}"
        profile: "{{ lookup('aws', 'iam', 'CreateInstanceProfile', InstanceProfileName='worker').InstanceProfile.Arn }}"
        service_role: "{{ lookup('aws', 'iam', 'CreateRole', RoleName='batch', AssumeRolePolicyDocument='{}').Role.Arn }}"

    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {minv_cpus: 0, instance_types: [c5], ec2_key_pair: "", resource_tags: {team: film}}
        delete: {compute_environment_name: render, state: absent}
        is_absent: "{{ found == [] }}"
        is_created: "{{ resources.minvCpus == 2 and resources.tags == {'cost_center': 'film'} and found[0].tags == create.resource_tags }}"
        is_updated: >-
          {{ resources.minvCpus == 0 and resources.instanceTypes == ['c5'] and 'ec2KeyPair' not in resources
             and found[0].tags == {'team': 'film'} }}
        update_diff:
          before: {computeResources: {minvCpus: 2, instanceTypes: [c5, m5], ec2KeyPair: ops}, tags: {team: art, OldKey: x}}
          after: {computeResources: {minvCpus: 0, instanceTypes: [c5]}, tags: {team: film}}

    - name: The old name makes a disabled environment with an update policy
      longshore.containers.aws_batch_compute_environment: "{{ create | combine(later) }}"
      vars:
        later: {compute_environment_state: DISABLED, update_policy: {terminate_jobs_on_update: true}}
      register: made
      failed_when: >-
        made is not changed or made.batch_compute_environment_action != 'added' or found[0].state != 'DISABLED'
        or not found[0].updatePolicy.terminateJobsOnUpdate or made.response.tags != create.resource_tags

    - name: Other spellings, and a count that Batch has moved, are no change
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        other:
          compute_environment_state: DISABLED
          service_role: AWSServiceRoleForBatch
          instance_role: "{{ profile }}"
          instance_types: [m5, c5]
          subnets: "{{ network.subnets | reverse | list }}"
          security_group_ids: "{{ network.security_groups | reverse | list }}"
          desiredv_cpus: 6
        step_args: "{{ create | combine(other) }}"
        step_changes: false
        step_then: "{{ step.batch_compute_environment_action == 'none' and step.response.compute_resources.desiredv_cpus == 2 }}"

    - name: An unmanaged environment needs only a role, by name or ARN
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [{role: batch, changes: true}, {role: batch, changes: false}, {role: "{{ service_role }}", changes: false}]
      vars:
        step_args: {compute_environment_name: own, type: UNMANAGED, service_role: "{{ item.role }}", unmanagedv_cpus: 4}
        step_changes: "{{ item.changes }}"
        step_then: "{{ step.response.service_role == service_role and step.response.unmanagedv_cpus == 4 }}"
