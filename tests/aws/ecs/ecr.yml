- name: ecs_ecr
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_ecr
    writes: "{{ lookup('aws', 'writes') }}"
    repository: "{{ lookup('aws', 'ecr', 'DescribeRepositories').repositories | first | default({}) }}"
    policy: "{{ lookup('aws', 'ecr', 'GetRepositoryPolicy', repositoryName='shop/web') }}"
    lifecycle: "{{ lookup('aws', 'ecr', 'GetLifecyclePolicy', repositoryName='shop/web') }}"
    kept: "{{ (lifecycle.lifecyclePolicyText | from_json).rules[0].selection.countNumber }}"
    create:
      name: shop/web
      policy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {AWS: "210987654321"}, Action: [ecr:BatchGetImage]}]
      lifecycle_policy:
        rules: [{rulePriority: 1, selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: "50"}, action: {type: expire}}]
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {image_tag_mutability: immutable, scan_on_push: true}
        delete: {name: shop/web, state: absent}
        is_absent: "{{ repository == {} }}"
        is_created: "{{ repository.imageTagMutability == 'MUTABLE' and policy.policyText | from_json == create.policy and kept | int == 50 }}"
        is_updated: "{{ repository.imageTagMutability == 'IMMUTABLE' and repository.imageScanningConfiguration.scanOnPush }}"
        update_diff:
          before: {imageTagMutability: MUTABLE, imageScanningConfiguration: {scanOnPush: false}}
          after: {imageTagMutability: IMMUTABLE, imageScanningConfiguration: {scanOnPush: true}}

    - ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ create }}"
        step_changes: true
        step_then: "{{ step.created and step.state == 'present' and step.repository.repositoryUri == repository.repositoryUri }}"

    - name: Another spelling of the policy, or none, is no change
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - policy: >-
            {"Statement": {"Action": "ecr:BatchGetImage", "Principal": {"AWS": ["arn:aws:iam::210987654321:root"]}, "Effect": "Allow"},
             "Version": "2012-10-17"}
        - {}
      vars:
        step_args: "{{ item | combine({'name': 'shop/web'}) }}"
        step_changes: false
        step_then: "{{ not step.created and step.policy.Version == '2012-10-17' and kept | int == 50 }}"

    - name: Change both policies
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ create | to_json | replace('Allow', 'Deny') | replace('50', '9') | from_json }}"
        step_changes: true
        step_then: "{{ 'Deny' in policy.policyText and kept | int == 9 and step.diff.after.keys() | sort == ['lifecycle_policy', 'policy'] }}"

    - name: Purge them, and again
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [true, false]
      vars:
        step_args: {name: shop/web, purge_policy: true, purge_lifecycle_policy: true}
        step_changes: "{{ item }}"
        step_then: "{{ 'error' in policy and 'error' in lifecycle and step.policy is none and step.lifecycle_policy is none }}"

    - name: Images keep a repository
      longshore.containers.ecs_ecr:
        name: "{{ lookup('aws', 'ecr', 'PutImage', repositoryName='shop/web', imageManifest=manifest | to_json).image.repositoryName }}"
        state: absent
      vars:
        manifest: {mediaType: application/vnd.docker.distribution.manifest.v2+json, layers: []}
      register: refused
      failed_when: "'force_absent' not in refused.msg or repository == {}"

    - ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {name: shop/web, state: absent, force_absent: true}
        step_changes: true
        step_then: "{{ repository == {} and step.name == 'shop/web' }}"
