- name: batch_job_definition
  hosts: localhost
  gather_facts: false
  vars:
    module: batch_job_definition
    writes: "{{ lookup('aws', 'writes') }}"
    active: "{{ lookup('aws', 'batch', 'DescribeJobDefinitions', jobDefinitionName='report', status='ACTIVE').jobDefinitions }}"
    revisions: "{{ active | map(attribute='revision') | list }}"
    create:
      job_definition_name: report
      type: container
      image: report:1
      vcpus: 1
      memory: 512
      command: [report, "Ref::input_file"]
      parameters: {input_file: a.csv}
      environment: [{name: A, value: 1}, {name: B, value: two}, {name: EMPTY, value: ""}]
      job_role_arn: arn:aws:iam::123456789012:role/report
      privileged: true
      attempts: 2
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {image: "report:2"}
        delete: {job_definition_name: report, state: absent}
        is_absent: "{{ active == [] }}"
        is_created: "{{ revisions == [1] and active[0].parameters == create.parameters and active[0].containerProperties.privileged is true }}"
        is_updated: "{{ revisions == [1, 2] and active[1].containerProperties.image == 'report:2' }}"
        update_diff: {before: {containerProperties: {image: "report:1"}}, after: {containerProperties: {image: "report:2"}}}

    - name: The old name registers what only an inactive revision has
      longshore.containers.aws_batch_job_definition: "{{ create }}"
      register: made
      failed_when: made.batch_job_definition_action != 'added' or made.response.revision != 3 or made.response.parameters != create.parameters

    - name: Other spellings and new tags make no revision, but leaving a setting out does
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - args:
            vcpus: null
            memory: null
            resource_requirements: [{type: MEMORY, value: 512}, {type: VCPU, value: "1.0"}]
            environment: [{name: B, value: two}, {name: A, value: "1"}]
            job_role_arn: report
            attempts: null
            retry_strategy: {attempts: "2"}
            platform_capabilities: [EC2]
            readonly_root_filesystem: false
          action: none
          revisions: [3]
        - {args: {tags: {team: data}}, action: updated, revisions: [3], tags: {team: data}}
        - {args: {attempts: null}, action: updated with new version, revisions: [3, 4], tags: {team: data}}
        - {args: {state: absent, job_definition_arn: "{{ made.response.job_definition_arn }}"}, action: deregistered, revisions: [4], tags: {team: data}}
      vars:
        step_args: "{{ create | combine(item.args) }}"
        step_changes: "{{ item.action != 'none' }}"
        step_then: >-
          {{ step.batch_job_definition_action == item.action and revisions == item.revisions
             and active[-1].tags == item.tags | default({}) }}
