- name: cloudwatchlogs_log_group
  hosts: localhost
  gather_facts: false
  vars:
    module: cloudwatchlogs_log_group
    writes: "{{ lookup('aws', 'writes') }}"
    groups_now: "{{ lookup('aws', 'logs', 'DescribeLogGroups', logGroupNamePrefix='/ecs/web').logGroups }}"
    tags_now: "{{ lookup('aws', 'logs', 'ListTagsLogGroup', logGroupName='/ecs/web').tags }}"
    create: {log_group_name: /ecs/web, retention: 7, tags: {Old: x}}
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {retention: 1096, tags: {Team: shop}}
        delete: {log_group_name: /ecs/web, state: absent}
        is_absent: "{{ groups_now == [] }}"
        is_created: "{{ groups_now[0].retentionInDays == 7 and tags_now == {'Old': 'x'} }}"
        is_updated: "{{ groups_now[0].retentionInDays == 1096 and tags_now == {'Team': 'shop'} }}"
        update_diff: {before: {retention: 7, tags: {Old: x}}, after: {retention: 1096, tags: {Team: shop}}}

    - name: What the original made is no change, and the results agree
      block:
        - amazon.aws.cloudwatchlogs_log_group: {log_group_name: /ecs/web, retention: 7, tags: {Old: x}}
          register: theirs
        - longshore.containers.cloudwatchlogs_log_group: {log_group_name: /ecs/web, retention: 7}
          register: ours
          failed_when: ours is changed or ours.log_groups != theirs.log_groups or ours.arn != theirs.arn

    - name: Keep events forever
      longshore.containers.cloudwatchlogs_log_group: {log_group_name: /ecs/web, purge_retention_policy: true}
      failed_when: groups_now[0].retentionInDays is defined

    - name: Overwrite it
      longshore.containers.cloudwatchlogs_log_group: {log_group_name: /ecs/web, overwrite: true}
      failed_when: groups_now[0].creationTime == theirs.creation_time
